package dev.weir.jobs;

import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Failures;
import dev.weir.jobs.core.Job;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Runs the jobs of a test class on one Spark context, which is faster and allows concurrent jobs.
 */
public final class JobSession implements BeforeAllCallback, AfterAllCallback {
  private SparkSession spark;

  @Override
  public void beforeAll(ExtensionContext context) {
    startSpark(Map.of());
  }

  void startSpark(Map<String, Object> settings) {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.log.level", "OFF")
            .config("spark.plugins", "dev.weir.WeirPlugin")
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.datetime.java8API.enabled", true)
            .config("spark.sql.warehouse.dir", "target/warehouse-" + UUID.randomUUID())
            .config("spark.hadoop.fs.mount.impl", MountedFileSystem.class.getName())
            .config(settings)
            .getOrCreate();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    spark.stop();
    SparkSession.clearActiveSession();
  }

  public SparkSession getSpark() {
    return spark;
  }

  /** As {@link Run#weir}, in a new session of the shared context. */
  public Run runJob(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Console console = new Console(new PrintWriter(out), new PrintWriter(err), false);
    Job job =
        Main.parser()
            .parseArgs(Run.words(arguments))
            .subcommand()
            .commandSpec()
            .commandLine()
            .getCommand();
    SparkSession session = spark.newSession();
    SparkSession.setActiveSession(session);
    try {
      job.run(session, console);
      return new Run(0, out.toString(), err.toString());
    } catch (Exception failure) {
      return new Run(1, out.toString(), err + Failures.describe(failure));
    } finally {
      SparkSession.setActiveSession(spark);
    }
  }
}
