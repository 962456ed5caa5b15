package dev.weir.benchmarks;

import static dev.weir.benchmarks.Lab.printHeader;
import static dev.weir.benchmarks.Lab.printRow;
import static java.util.stream.Collectors.joining;

import dev.weir.benchmarks.Lab.Entry;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.sketch.CountMinSketch;

/** Times sketch queries beside Spark's own at equal accuracy, and prints a Markdown table. */
public final class SketchBenchmarks {
  private static final Map<String, String> TUNED = tuned();

  /**
   * One side's SQL for a sketch: to build it, to merge the column {@code %s}, and to read a number
   * from that.
   */
  private record Side(String build, String merge, String read) {}

  /** A sketch on both sides. Their numbers may differ by {@code tolerance} on average. */
  private record Pair(String name, String column, Side weir, Side spark, double tolerance) {}

  private static final Pair HLL = hll("user_id");
  private static final Pair TOP = top(100);
  private static final Pair KLL =
      new Pair(
          "KLL",
          "latency",
          new Side("kll_quantiles(latency, 200)", "sketch_merge(%s)", "sketch_quantile(%s, 0.5)"),
          new Side(
              "kll_sketch_agg_double(latency, 200)",
              "kll_merge_agg_double(%s)",
              "kll_sketch_get_quantile_double(%s, 0.5)"),
          0.03);

  /** Spark has no function that reads a Count-Min sketch, so only the contract tests compare it. */
  private static final Pair COUNT_MIN =
      new Pair(
          "Count-Min",
          "url",
          new Side("cms_sketch(url, 0.001, 0.0001)", null, null),
          new Side("count_min_sketch(url, 0.001D, 0.9999D, 1)", null, null),
          0);

  /** Each against the nearest of Spark's functions, which is given no tighter a guarantee. */
  private static final List<Pair> OTHER_FAMILIES =
      List.of(
          new Pair(
              "theta",
              "user_id",
              new Side("theta_sketch(user_id, 12)", null, "sketch_distinct(%s)"),
              new Side("theta_sketch_agg(user_id, 12)", null, "theta_sketch_estimate(%s)"),
              0.001),
          median("Greenwald-Khanna", "gk_quantiles(latency, 0.01)"),
          median("t-digest", "tdigest_quantiles(latency)"),
          topTen("Misra-Gries", "misra_gries_topk(url, 128)"),
          // Spark's 100 items err by up to 1.4% of the total.
          topTen("cms_topk", "cms_topk(url, 100, 0.01)"),
          topTen("cms_topk, ten times as accurate", "cms_topk(url, 100)"),
          frequency("cms_sketch", "cms_sketch(url, 0.01, 0.0001)"),
          // Its epsilon is a share of the frequencies' norm, which here is under a tenth of their
          // total.
          frequency("count_sketch", "count_sketch(url, 0.1, 0.0001)"));

  private final Lab lab;
  private final Pattern filter;

  private SketchBenchmarks(Lab lab, Pattern filter) {
    this.lab = lab;
    this.filter = filter;
  }

  /** Takes the data folder, and a pattern for the names of the workloads to run. */
  public static void main(String[] args) {
    try (Lab lab = new Lab(Path.of(args[0]))) {
      lab.useEvents();
      new SketchBenchmarks(lab, Pattern.compile(args[1])).run();
    }
  }

  private void run() {
    printHeader("Work", "Weir, s", "Spark, s", "Spark tuned, s", "Times Spark", "Times tuned");
    grouped("rollup, 5,970 groups", "day, country", List.of(HLL, KLL, TOP), ", count(*)");
    grouped(
        "rollup with sums, 5,970 groups",
        "day, country",
        List.of(HLL, KLL, TOP),
        ", count(*), sum(latency), max(latency), avg(item)");
    for (Pair pair : List.of(HLL, KLL, TOP)) {
      grouped(pair.name + ", 5,970 groups", "day, country", List.of(pair), "");
    }
    grouped("HLL, 500,000 groups", "item", List.of(HLL), "");
    for (Pair pair : List.of(HLL, KLL, TOP)) {
      merged("merge 143,000 stored " + pair.name + " by country", pair);
    }
    lab.sql("SELECT 1")
        .sparkSession()
        .udf()
        .register(
            "count_min_estimate",
            (byte[] sketch, String item) -> CountMinSketch.readFrom(sketch).estimateCount(item),
            DataTypes.LongType);
    for (Pair pair : OTHER_FAMILIES) {
      grouped(pair.name + ", 5,970 groups", "day, country", List.of(pair), "");
    }
    if (filter.matcher("Bloom filter").find()) {
      LookupBenchmarks.run(lab);
    }
    printHeader("No groups", "Scan, s", "Weir, s", "Spark, s", "Time above the scan, of Spark's");
    List.of(HLL, hll("url"), KLL, top(1000), COUNT_MIN).forEach(this::ungrouped);
  }

  private void grouped(String name, String keys, List<Pair> pairs, String extra) {
    if (filter.matcher(name).find()) {
      Function<Function<Pair, Side>, String> query =
          side ->
              pairs.stream()
                  .map(pair -> side.apply(pair).build + " s" + pairs.indexOf(pair))
                  .collect(
                      joining(
                          ", ", "SELECT " + keys + ", ", extra + " FROM events GROUP BY " + keys));
      compare(name, keys, pairs, query.apply(Pair::weir), query.apply(Pair::spark));
    }
  }

  private void merged(String name, Pair pair) {
    if (filter.matcher(name).find()) {
      String hourly = "SELECT country, %s s FROM events GROUP BY day, item %% 24, country";
      String sparks = "hourly_spark_" + pair.column;
      lab.useTable("hourly_weir", hourly.formatted(pair.weir.build), true);
      lab.useTable(sparks, hourly.formatted(pair.spark.build), false);
      String merge = "SELECT country, %s s0 FROM %s GROUP BY country";
      compare(
          name,
          "country",
          List.of(pair),
          merge.formatted(pair.weir.merge.formatted("s"), "hourly_weir"),
          merge.formatted(pair.spark.merge.formatted("s"), sparks));
    }
  }

  private void compare(
      String name, String keys, List<Pair> pairs, String weirQuery, String sparkQuery) {
    Entry weir = new Entry(weirQuery, Map.of());
    lab.requireInPlan("WeirAggregate", weir);
    requireAgreement(keys, pairs, weirQuery, sparkQuery);
    double[] times =
        lab.race(List.of(weir, new Entry(sparkQuery, Lab.STOCK), new Entry(sparkQuery, TUNED)));
    printRow(name, times[0], times[1], times[2], times[1] / times[0], times[2] / times[0]);
  }

  private void ungrouped(Pair pair) {
    String name = pair.name + " of " + pair.column;
    if (filter.matcher("no groups: " + name).find()) {
      Entry weir = new Entry("SELECT 0 g, " + pair.weir.build + " s0 FROM events", Map.of());
      Entry spark = new Entry("SELECT 0 g, " + pair.spark.build + " s0 FROM events", Lab.STOCK);
      // The bare scan is the faster of two ways to decode the column and do nothing with it.
      Entry select = new Entry("SELECT " + pair.column + " FROM events", Lab.STOCK);
      Entry scan = new Entry("SELECT count(" + pair.column + ") FROM events", Lab.STOCK);
      lab.requireInPlan("WeirAggregate", weir);
      if (pair.weir.read != null) {
        requireAgreement("g", List.of(pair), weir.query(), spark.query());
      }
      double[] times = lab.race(List.of(scan, weir, spark, select));
      double scanTime = Math.min(times[0], times[3]);
      printRow(name, scanTime, times[1], times[2], (times[1] - scanTime) / (times[2] - scanTime));
    }
  }

  private void requireAgreement(
      String keys, List<Pair> pairs, String weirQuery, String sparkQuery) {
    String differences =
        pairs.stream()
            .map(pair ->
                "avg(abs(%s / %s - 1))"
                    .formatted(
                        pair.weir.read.formatted("w.s" + pairs.indexOf(pair)),
                        pair.spark.read.formatted("s.s" + pairs.indexOf(pair))))
            .collect(joining(", "));
    Row row =
        lab.sql(
                "SELECT %s, count_if(w.s0 IS NULL OR s.s0 IS NULL) FROM (%s) w FULL JOIN (%s) s USING (%s)"
                    .formatted(differences, weirQuery, sparkQuery, keys))
            .head();
    for (int i = 0; i < pairs.size(); i++) {
      if (row.getLong(pairs.size()) > 0 || row.getDouble(i) > pairs.get(i).tolerance) {
        throw new IllegalStateException("The answers differ: " + row + " for " + weirQuery);
      }
    }
  }

  private static Pair hll(String column) {
    return new Pair(
        "HLL",
        column,
        new Side("hll_sketch(" + column + ", 12)", "sketch_merge(%s)", "sketch_distinct(%s)"),
        new Side(
            "hll_sketch_agg(" + column + ", 12)", "hll_union_agg(%s)", "hll_sketch_estimate(%s)"),
        0.04);
  }

  private static Pair top(int tracked) {
    return new Pair(
        "top-k",
        "url",
        new Side(
            "space_saving_topk(url, " + tracked + ")",
            "sketch_merge(%s)",
            "sketch_topk(%s, 1)[0].count"),
        new Side(
            "approx_top_k_accumulate(url, " + tracked + ")",
            "approx_top_k_combine(%s, " + tracked + ")",
            "approx_top_k_estimate(%s, 1)[0].count"),
        0.03);
  }

  private static Pair median(String name, String builder) {
    return new Pair(
        name,
        "latency",
        new Side("sketch_quantile(" + builder + ", 0.5)", null, "%s"),
        new Side("percentile_approx(latency, 0.5, 100)", null, "%s"),
        0.03);
  }

  private static Pair topTen(String name, String builder) {
    return new Pair(
        name,
        "url",
        new Side("sketch_topk(" + builder + ", 10)", null, "%s[0].count"),
        new Side("approx_top_k(url, 10, 100)", null, "%s[0].count"),
        0.03);
  }

  /** The most frequent page has 5% of the rows, and Spark's estimate may add 1%. */
  private static Pair frequency(String name, String builder) {
    return new Pair(
        name,
        "url",
        new Side(builder, null, "sketch_frequency(%s, '/product/1/view')"),
        new Side(
            "count_min_sketch(url, 0.01D, 0.9999D, 1)",
            null,
            "count_min_estimate(%s, '/product/1/view')"),
        0.2);
  }

  private static Map<String, String> tuned() {
    Map<String, String> tuned = new HashMap<>(Lab.STOCK);
    tuned.put("spark.sql.objectHashAggregate.sortBased.fallbackThreshold", "10000000");
    return tuned;
  }
}
