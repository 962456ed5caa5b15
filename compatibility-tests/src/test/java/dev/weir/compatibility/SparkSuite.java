package dev.weir.compatibility;

import dev.weir.WeirPlugin;
import java.nio.file.Path;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Runs a local Spark with the plugin for the duration of one test class. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SparkSuite {
  /** The directory into which Maven unpacks Spark's test jar. */
  static final Path SPARK_TESTS = Path.of(System.getProperty("weir.sparkTestsDirectory"));

  SparkSession spark;
  Path tempDirectory;

  @BeforeAll
  void startSpark(@TempDir Path directory) {
    tempDirectory = directory;
    spark =
        SparkSession.builder()
            .config("spark.plugins", WeirPlugin.class.getName())
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.warehouse.dir", directory.resolve("warehouse").toString())
            .config("spark.unsafe.exceptionOnMemoryLeak", true)
            // Spark's expected results were generated with this parallelism.
            .master("local[2]")
            .config("spark.sql.shuffle.partitions", 4)
            // The remaining settings reduce the fixed cost of a query.
            .config("spark.ui.enabled", false)
            .config("spark.sql.ui.explainMode", "simple")
            .config("spark.sql.artifact.isolation.enabled", false)
            .config("spark.broadcast.compress", false)
            .config("spark.buffer.pageSize", "256k")
            .config("spark.hadoop.fs.file.impl", NoChmodFileSystem.class.getName())
            .getOrCreate();
  }

  @AfterAll
  void stopSpark() {
    spark.stop();
  }

  /** Without its native library, Hadoop starts a chmod process for each file that it creates. */
  public static final class NoChmodFileSystem extends LocalFileSystem {
    public NoChmodFileSystem() {
      super(
          new RawLocalFileSystem() {
            @Override
            public void setPermission(org.apache.hadoop.fs.Path path, FsPermission permission) {}
          });
    }
  }
}
