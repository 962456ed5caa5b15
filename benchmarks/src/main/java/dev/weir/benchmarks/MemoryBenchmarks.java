package dev.weir.benchmarks;

import static dev.weir.benchmarks.Lab.printHeader;
import static dev.weir.benchmarks.Lab.printRow;

import dev.weir.sketch.Families;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Parameter;
import java.nio.file.Path;
import org.apache.spark.sql.Row;

/** Shows that ten million groups fit a small heap, and what sketches take when stored. */
public final class MemoryBenchmarks {
  private MemoryBenchmarks() {}

  /** Takes the data folder. */
  public static void main(String[] args) {
    try (Lab lab = new Lab(Path.of(args[0]))) {
      lab.useEvents();
      manyGroups(lab);
      printHeader("Stored sketch", "Weir, bytes", "Spark, bytes", "Share");
      Row dense =
          lab.sql(
                  "SELECT length(hll_sketch(user_id, 12)), length(hll_sketch_agg(user_id, 12)) FROM events")
              .head();
      printRow(
          "dense HLL, precision 12",
          dense.getInt(0),
          dense.getInt(1),
          (double) dense.getInt(0) / dense.getInt(1));
      for (Family family : Families.all()) {
        boolean needsWindow = family.parameters().stream().anyMatch(Parameter::isRequired);
        printRow(
            "`" + family + "` of one `BIGINT`",
            lab.sql("SELECT length(" + family + (needsWindow ? "(42L, 60))" : "(42L))"))
                .head()
                .get(0),
            "",
            "");
      }
    }
  }

  private static void manyGroups(Lab lab) {
    long start = System.nanoTime();
    Row totals =
        lab.sql(
                """
                SELECT count(*), sum(sketch_distinct(users)), sum(sketch_info(latency).total_weight),
                       sum(sketch_info(pages).total_weight)
                FROM (SELECT hll_sketch(user_id, 12) users, kll_quantiles(latency) latency, space_saving_topk(url, 100) pages
                      FROM events GROUP BY item, day)\
                """)
            .head();
    if (totals.getLong(1) < 19_990_000
        || totals.getLong(2) != 20_000_000
        || totals.getLong(3) != 20_000_000) {
      throw new IllegalStateException("Rows were lost or doubled: " + totals);
    }
    printHeader("Groups of three sketches", "Heap, MB", "Time, s");
    printRow(
        totals.getLong(0),
        Runtime.getRuntime().maxMemory() >> 20,
        (System.nanoTime() - start) / 1e9);
  }
}
