package dev.weir.benchmarks;

import static org.apache.spark.sql.functions.col;

import dev.weir.benchmarks.Lab.Entry;
import dev.weir.sketch.SketchAggregators;
import dev.weir.sketch.Sketches;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import scala.Tuple2;

/** Sketches where Weir's operator helps least: other interfaces, types, sizes and window frames. */
public final class PathBenchmarks {
  private static final String ORDERS =
      """
      SELECT id, INT(pmod(xxhash64(id, 1), 300)) shop, IF(rand(7) < 0.9, 0, id) buyer,
             CAST(rand(1) * 1e5 AS DECIMAL(12, 2)) price, md5(STRING(id)) token,
             named_struct('shelf', id % 1000, 'box', STRING(id % 777)) place,
             lpad(STRING(INT(pow(50000, rand(2)))), 200, 'x') note, timestamp_seconds(1700000000 + id) time
      FROM range(0, 4000000, 1, 4)\
      """;

  /** The calls in a workload's query: a sketch of {@code $1}, and a number from that. */
  private record Calls(String weir, String spark) {}

  private static final Map<String, Calls> CALLS =
      Map.of(
          "DISTINCT", new Calls("sketch_distinct($1)", "hll_sketch_estimate($1)"),
          "HLL", new Calls("hll_sketch($1, 12)", "hll_sketch_agg($1, 12)"),
          "UNION", new Calls("sketch_merge($1)", "hll_union_agg($1)"),
          "MEDIAN",
              new Calls("sketch_quantile($1, 0.5)", "kll_sketch_get_quantile_double($1, 0.5)"),
          "KLL", new Calls("kll_quantiles($1)", "kll_sketch_agg_double(DOUBLE($1))"),
          "RANKS", new Calls("sketch_merge($1)", "kll_merge_agg_double($1)"),
          "MOST", new Calls("sketch_topk($1, 3)[0].count", "approx_top_k_estimate($1, 3)[0].count"),
          "TOP", new Calls("space_saving_topk($1, 100)", "approx_top_k_accumulate($1, 100)"),
          "STORED", new Calls("million_weir", "million_spark"));

  /** The first column of both queries must have about the same sum. */
  private record Work(String name, String weir, String spark) {
    /** From one query, in which {@code NAME<argument>} stands for a side's call. */
    Work(String name, String query) {
      this(name, filledIn(query, true), filledIn(query, false));
    }
  }

  private static final String BY_DAY = "SELECT DISTINCT<HLL<user_id>> FROM events GROUP BY day";
  private static final String FEW = " FROM orders WHERE id < 500000";
  private static final String IN_SHOP = " OVER (PARTITION BY shop";

  private static final List<Work> WORKS =
      List.of(
          new Work("SQL, 30 groups", BY_DAY),
          viaView("`Column`", "by_column"),
          viaView("registered `Aggregator`", "by_udaf"),
          viaView("`Aggregator` over objects, beside Spark's function", "by_objects"),
          new Work(
              "`Aggregator` over objects, beside one of DataSketches",
              "SELECT sketch_distinct(s) FROM by_objects",
              "SELECT hll_sketch_estimate(s) FROM by_peer"),
          new Work(
              "1,000 rows", "SELECT DISTINCT<HLL<id>>, KLL<id> FROM range(1000) GROUP BY id % 7"),
          new Work(
              "200M rows", "SELECT DISTINCT<HLL<user_id>>, KLL<latency> FROM year GROUP BY day"),
          new Work(
              "a filter and a computed key",
              "SELECT DISTINCT<HLL<user_id>> FROM events WHERE latency > 5 GROUP BY day % 7, country"),
          new Work(
              "sums by a date",
              "SELECT DISTINCT<HLL<id>>, sum(price), max(time) FROM orders GROUP BY DATE(time)"),
          new Work(
              "one hot key of 400,000",
              "SELECT DISTINCT<HLL<id>>, avg(price) FROM orders GROUP BY buyer"),
          new Work(
              "3.3M decimal keys",
              "SELECT DISTINCT<HLL<id>>, max(time) FROM orders GROUP BY price"),
          new Work("decimal values", "SELECT MEDIAN<KLL<price>> FROM orders GROUP BY shop"),
          new Work(
              "collated items",
              "SELECT DISTINCT<HLL<token COLLATE UTF8_LCASE>> FROM orders GROUP BY shop"),
          new Work(
              "struct items, hashed for Spark",
              filledIn("SELECT DISTINCT<HLL<place>> FROM orders GROUP BY shop", true),
              filledIn("SELECT DISTINCT<HLL<xxhash64(place)>> FROM orders GROUP BY shop", false)),
          new Work("items of 200 bytes", "SELECT MOST<TOP<note>> FROM orders GROUP BY shop"),
          new Work(
              "window: a whole partition", "SELECT DISTINCT<HLL<token>" + IN_SHOP + ")>" + FEW),
          new Work(
              "window: running", "SELECT DISTINCT<HLL<token>" + IN_SHOP + " ORDER BY id)>" + FEW),
          new Work(
              "window: 30 rows",
              "SELECT MEDIAN<KLL<price>" + IN_SHOP + " ORDER BY id ROWS 29 PRECEDING)>" + FEW),
          new Work(
              "window: 7 stored",
              "SELECT DISTINCT<UNION<users> OVER (PARTITION BY item % 100 ORDER BY item ROWS 6 PRECEDING)> FROM STORED<> WHERE item < 150000"),
          new Work("asking 1M stored HLL", "SELECT DISTINCT<users> FROM STORED<>"),
          new Work("asking 1M stored KLL", "SELECT MEDIAN<ranks> FROM STORED<>"),
          new Work("asking 1M stored top-k", "SELECT MOST<pages> FROM STORED<>"),
          new Work("merging 1M stored HLL", "SELECT DISTINCT<UNION<users>> FROM STORED<>"),
          new Work("merging 1M stored KLL", "SELECT MEDIAN<RANKS<ranks>> FROM STORED<>"));

  private PathBenchmarks() {}

  /** Takes the data folder, and a pattern for the names of the workloads to run. */
  public static void main(String[] args) {
    try (Lab lab = new Lab(Path.of(args[0]))) {
      lab.useEvents();
      lab.useTable("orders", ORDERS, false);
      String million =
          "SELECT item, HLL<user_id> users, KLL<latency> ranks, TOP<url> pages FROM events GROUP BY item, day % 2";
      lab.useTable("million_weir", filledIn(million, true), false);
      lab.useTable("million_spark", filledIn(million, false), false);
      createViews(lab.sql("SELECT day, user_id FROM events"));
      Lab.printHeader("Work", "Weir, s", "Spark, s", "Times Spark");
      for (Work work : WORKS) {
        if (Pattern.compile(args[1]).matcher(work.name).find()) {
          run(work, lab);
        }
      }
    }
  }

  private static void run(Work work, Lab lab) {
    if (work.weir.contains("FROM year")) {
      lab.useTable("year", YearBenchmark.YEAR, false);
    }
    double ratio = sum(lab, work.weir) / lab.under(Lab.STOCK, () -> sum(lab, work.spark));
    if (Math.abs(ratio - 1) > 0.03) {
      throw new IllegalStateException("The answers differ by a factor of " + ratio + ": " + work);
    }
    double[] times =
        lab.race(List.of(new Entry(work.weir, Map.of()), new Entry(work.spark, Lab.STOCK)));
    Lab.printRow(work.name, times[0], times[1], times[1] / times[0]);
    lab.dropShuffles();
  }

  private static double sum(Lab lab, String query) {
    Dataset<Row> rows = lab.sql(query);
    String first = "`" + rows.columns()[0] + "`";
    return rows.agg(functions.sum(col(first).cast("double"))).head().getDouble(0);
  }

  private static Work viaView(String name, String view) {
    return new Work(name, "SELECT sketch_distinct(s) FROM " + view, filledIn(BY_DAY, false));
  }

  private static void createViews(Dataset<Row> events) {
    events
        .groupBy("day")
        .agg(Sketches.hll_sketch(col("user_id"), 12).as("s"))
        .createOrReplaceTempView("by_column");
    var udaf = functions.udaf(SketchAggregators.<Long>hll_sketch(12), Encoders.LONG());
    events
        .groupBy("day")
        .agg(udaf.apply(col("user_id")).as("s"))
        .createOrReplaceTempView("by_udaf");
    var byDay =
        events
            .as(Encoders.tuple(Encoders.INT(), Encoders.LONG()))
            .groupByKey((MapFunction<Tuple2<Integer, Long>, Integer>) Tuple2::_1, Encoders.INT());
    byDay.agg(new HllAggregator().toColumn()).toDF("day", "s").createOrReplaceTempView("by_peer");
    byDay
        .agg(SketchAggregators.hll_sketch(12).<Tuple2<Integer, Long>>of(Tuple2::_2).toColumn())
        .toDF("day", "s")
        .createOrReplaceTempView("by_objects");
  }

  /** Replaces the innermost calls first. */
  private static String filledIn(String query, boolean forWeir) {
    String filled = query;
    for (Map.Entry<String, Calls> call : CALLS.entrySet()) {
      Calls sides = call.getValue();
      filled = filled.replaceAll(call.getKey() + "<([^<>]*)>", forWeir ? sides.weir : sides.spark);
    }
    return filled.equals(query) ? query : filledIn(filled, forWeir);
  }
}
