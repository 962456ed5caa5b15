package dev.weir.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** One Spark on two cores, in which Weir and its peers take turns on the same data. */
final class Lab implements AutoCloseable {
  /** Turns every part of Weir's plugin off. */
  static final Map<String, String> STOCK =
      Map.of(
          "spark.weir.aggregate.enabled",
          "false",
          "spark.weir.sort.enabled",
          "false",
          "spark.weir.shuffle.enabled",
          "false");

  static final int ROUNDS = Integer.getInteger("rounds", 3);

  /** Short queries vary more, and are not yet compiled when they end, so they get more rounds. */
  private static final double LEAST_SECONDS = 12;

  private static final int MOST_ROUNDS = 40;

  private static final String EVENTS =
      """
      SELECT CAST(pmod(xxhash64(id, 1), 30) AS INT) day,
             concat('c', CAST(floor(pow(200, rand(1))) AS INT)) country,
             CAST(pmod(xxhash64(id, 5), 500000) AS INT) item,
             xxhash64(pmod(xxhash64(id, 2), 5000000)) user_id,
             concat('/product/', CAST(floor(pow(1000000, rand(3))) AS INT), '/view') url,
             exp(3 + randn(4)) latency
      FROM range(0, 20000000, 1, 4)\
      """;

  private final SparkSession spark;
  private final Path data;

  /** A query with the session settings under which it runs. */
  record Entry(String query, Map<String, String> settings) {}

  /** Generated tables are kept in {@code data} for the next run. */
  Lab(Path data) {
    this(data, Map.of("spark.plugins", "dev.weir.WeirPlugin"));
  }

  Lab(Path data, Map<String, String> plugin) {
    this.data = data;
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.warehouse.dir", data.resolve("warehouse").toString());
    plugin.forEach(builder::config);
    spark = builder.getOrCreate();
  }

  Path folderOf(String table) {
    return data.resolve(table);
  }

  /** 20M rows of six columns. */
  void useEvents() {
    useTable("events", EVENTS, false);
  }

  /** {@code scale} times 15M rows of a 10-byte key and a 90-byte value. */
  void useRecords(String name, int scale) {
    String records =
        """
        SELECT substring(unhex(md5(CAST(id AS STRING))), 1, 10) k,
               concat(unhex(sha2(CAST(id AS STRING), 256)),
                      CAST(repeat(substring(md5(CAST(id + 1 AS STRING)), 1, 2), 29) AS BINARY)) v
        FROM range(0, 15000000 * %1$s, 1, 8 * %1$s)\
        """
            .formatted(scale);
    useTable(name, records, false);
  }

  /** Makes a view of a query's rows in Parquet, written now if {@code fresh} or not yet there. */
  void useTable(String name, String query, boolean fresh) {
    if (fresh || !Files.exists(folderOf(name).resolve("_SUCCESS"))) {
      System.err.println("Writing " + name);
      spark.sql(query).write().mode("overwrite").parquet(folderOf(name).toString());
    }
    spark.read().parquet(folderOf(name).toString()).createOrReplaceTempView(name);
  }

  Dataset<Row> sql(String query) {
    return spark.sql(query);
  }

  /** Fails unless the plan has this node, so that no figure can come from Spark's by mistake. */
  void requireInPlan(String node, Entry entry) {
    String plan =
        under(entry.settings, () -> sql(entry.query).queryExecution().executedPlan().toString());
    if (!plan.contains(node)) {
      throw new IllegalStateException("No " + node + " in the plan:\n" + plan);
    }
  }

  /** Each entry's best time in seconds. They take turns, so that noise falls on all alike. */
  double[] race(List<Entry> entries) {
    double[] best = new double[entries.size()];
    Arrays.fill(best, Double.MAX_VALUE);
    double spent = 0;
    for (int round = 0; round < ROUNDS || (spent < LEAST_SECONDS && round < MOST_ROUNDS); round++) {
      for (int i = 0; i < best.length; i++) {
        double seconds = seconds(entries.get(i));
        best[i] = Math.min(best[i], seconds);
        spent += seconds;
      }
    }
    return best;
  }

  /** The time to run a command, or a query into Spark's {@code noop} sink. */
  double seconds(Entry entry) {
    return under(
        entry.settings,
        () -> {
          long start = System.nanoTime();
          sql(entry.query).write().format("noop").mode("overwrite").save();
          return (System.nanoTime() - start) / 1e9;
        });
  }

  <T> T under(Map<String, String> settings, Supplier<T> action) {
    settings.forEach(spark.conf()::set);
    try {
      return action.get();
    } finally {
      settings.keySet().forEach(spark.conf()::unset);
    }
  }

  /**
   * Deletes the files of the shuffles so far, which Spark does only when it next collects garbage.
   */
  void dropShuffles() {
    for (int id = spark.sparkContext().newShuffleId() - 1; id >= 0; id--) {
      spark.sparkContext().cleaner().get().doCleanupShuffle(id, true);
    }
  }

  /** Starts a Markdown table. */
  static void printHeader(String... titles) {
    System.out.println();
    printRow((Object[]) titles);
    System.out.println("|---".repeat(titles.length) + "|");
  }

  static void printRow(Object... cells) {
    System.out.println(
        Arrays.stream(cells)
            .map(cell ->
                cell instanceof Double number
                    ? String.format(Locale.ROOT, "%.2f", number)
                    : cell.toString())
            .collect(Collectors.joining(" | ", "| ", " |")));
  }

  @Override
  public void close() {
    spark.stop();
  }
}
