package dev.weir.jobs.core;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** The Spark that one job runs on: the one that spark-submit describes, or else an embedded one. */
public final class Session implements AutoCloseable {
  private static final String PLUGIN = "dev.weir.WeirPlugin";
  private static final String MAIN_CLASS = "dev.weir.jobs.Main";
  private static final String WAREHOUSE_PREFIX = "weir-warehouse-";
  private static final String LOOPBACK = "127.0.0.1";

  private final SparkSession spark;
  private final Progress progress;
  private final Path warehouse;
  private final Console console;

  private Session(SparkSession spark, Path warehouse, Console console) {
    this.spark = spark;
    this.progress =
        new Progress(
            JavaSparkContext.fromSparkContext(spark.sparkContext()).statusTracker(), console);
    this.warehouse = warehouse;
    this.console = console;
  }

  static Session start(
      String name, Map<String, String> settings, boolean verbose, Console console) {
    gatherTemporaryFiles();
    Path warehouse =
        Path.of(System.getProperty("java.io.tmpdir"), WAREHOUSE_PREFIX + UUID.randomUUID());
    SparkConf conf = configure(new SparkConf(), settings, warehouse);
    // Without --name, spark-submit names an application after its main class.
    if (conf.get("spark.app.name", MAIN_CLASS).equals(MAIN_CLASS)) {
      conf.setAppName(name);
    }
    if (!verbose) {
      conf.setIfMissing("spark.log.level", "OFF");
    } else if (!conf.contains("spark.submit.deployMode")) {
      conf.setIfMissing("spark.log.level", "INFO");
    }
    return new Session(SparkSession.builder().config(conf).getOrCreate(), warehouse, console);
  }

  /** The launcher's JVM runs one job, so all that Spark and its libraries leave can go with it. */
  private static void gatherTemporaryFiles() {
    String parent = System.getProperty("weir.tmpdir");
    if (parent == null) {
      return;
    }
    try {
      Scratch scratch = Scratch.in(Path.of(parent).toAbsolutePath());
      Exit.closing(scratch);
      System.setProperty("java.io.tmpdir", scratch.files().toString());
    } catch (IOException e) {
      throw new Mistake(
          "Cannot write to %s: %s Name another place in TMPDIR."
              .formatted(parent, Failures.reason(e)),
          e);
    }
  }

  /** Adds the user's settings, and Weir's defaults for whatever the user left open. */
  static SparkConf configure(SparkConf conf, Map<String, String> settings, Path warehouse) {
    boolean submitted = conf.contains("spark.master");
    settings.forEach(conf::set);
    if (!submitted && conf.get("spark.master", "local").startsWith("local")) {
      // Spark's 200 partitions suit a cluster. On one machine each costs a file in every task.
      int partitions = 4 * Runtime.getRuntime().availableProcessors();
      conf.setIfMissing("spark.master", "local[*]")
          .setIfMissing("spark.driver.bindAddress", LOOPBACK)
          .setIfMissing("spark.driver.host", LOOPBACK)
          .setIfMissing("spark.ui.enabled", "false")
          // Otherwise a task that runs out of memory ends the JVM without a word.
          .setIfMissing("spark.executor.killOnFatalError.depth", "0")
          .setIfMissing("spark.sql.shuffle.partitions", Integer.toString(partitions))
          .setIfMissing("spark.sql.warehouse.dir", warehouse.toString());
    }
    return conf.set("spark.plugins", withWeir(conf.get("spark.plugins", "")))
        .setIfMissing("spark.ui.showConsoleProgress", "false")
        .setIfMissing("spark.sql.session.timeZone", "UTC")
        .setIfMissing("spark.sql.ansi.enabled", "true")
        // java.sql dates would pass through the machine's time zone.
        .set("spark.sql.datetime.java8API.enabled", "true");
  }

  private static String withWeir(String plugins) {
    return Stream.concat(Arrays.stream(plugins.split(",")), Stream.of(PLUGIN))
        .map(String::strip)
        .filter(plugin -> !plugin.isEmpty())
        .distinct()
        .collect(Collectors.joining(","));
  }

  /** Whether tables, and whatever has a relative LOCATION, are deleted when the job ends. */
  public static boolean endsWithJob(SparkSession spark) {
    return spark.conf().get("spark.sql.warehouse.dir").contains(WAREHOUSE_PREFIX);
  }

  SparkSession spark() {
    return spark;
  }

  @Override
  public void close() throws IOException {
    progress.close();
    // Spark prints a stack trace for any cleanup that is still under way.
    Console.quietly(spark::stop);
    if (Files.exists(warehouse)) {
      File folder = warehouse.toFile();
      if (FileUtil.list(folder).length > 0) {
        console.note(
            "Tables without a LOCATION end with the job. Give an absolute one to keep a table.");
      }
      FileUtil.fullyDelete(folder);
    }
  }
}
