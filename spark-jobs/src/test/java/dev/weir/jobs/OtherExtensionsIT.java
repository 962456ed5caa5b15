package dev.weir.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.jobs.SparkProcess.Result;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Weir beside Comet, Delta and Iceberg, on Spark 4.1. */
class OtherExtensionsIT {
  private static final String ROWS = "SELECT id, id % 7 g FROM range(0, 1000, 1, 2)";
  private static final String ROLLUP =
      "SELECT g, sketch_distinct(hll_sketch(id)) FROM t WHERE g < 2 GROUP BY g ORDER BY g";

  @TempDir Path directory;

  private SparkProcess createProcess(String extension) throws Exception {
    String javaHome = System.getenv("JAVA17_HOME");
    assumeTrue(javaHome != null, "JAVA17_HOME is not set");
    return new SparkProcess(
        Path.of(javaHome), SparkClasspath.resolve("4.1.4", extension), directory);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dev.weir.WeirPlugin,org.apache.spark.CometPlugin",
        "org.apache.spark.CometPlugin,dev.weir.WeirPlugin"
      })
  void cometKeepsItsOperators(String plugins) throws Exception {
    String join =
        "SELECT /*+ MERGE(b) */ count(*), sum(a.g) FROM t a JOIN t b ON a.id = b.id + 993";

    List<Result> results =
        createProcess("comet")
            .runStatements(
                List.of(
                    "-Dspark.plugins=" + plugins,
                    "-Dspark.shuffle.manager=org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
                    "-Dspark.memory.offHeap.enabled=true",
                    "-Dspark.memory.offHeap.size=512m",
                    "-Dspark.sql.shuffle.partitions=3"),
                List.of(
                    "CREATE TABLE t USING parquet AS " + ROWS,
                    join,
                    ROLLUP,
                    "SET spark.comet.exec.sort.enabled=false",
                    join,
                    "SET spark.comet.exec.sort.enabled=true",
                    "SET spark.sql.adaptive.enabled=false",
                    join));

    for (Result nativeJoin : List.of(results.get(1), results.get(7))) {
      assertThat(nativeJoin.rows()).isEqualTo("[[7,21]]");
      assertThat(nativeJoin.nodeNames())
          .contains("CometSort", "CometSortMergeJoin")
          .noneMatch(name -> name.startsWith("Weir"));
    }
    assertThat(results.get(2).rows()).isEqualTo("[[0,143], [1,143]]");
    assertThat(results.get(2).nodeNames()).contains("WeirAggregate");
    assertThat(results.get(4).rows()).isEqualTo("[[7,21]]");
    assertThat(results.get(4).nodeNames()).contains("WeirSort", "CometExchange");
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg"})
  void tableFormatsWriteThroughWeirOperators(String format) throws Exception {
    List<String> settings =
        format.equals("delta")
            ? List.of(
                "-Dspark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
                "-Dspark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
                "-Dspark.databricks.delta.snapshotPartitions=2")
            : List.of(
                "-Dspark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                "-Dspark.sql.defaultCatalog=lake",
                "-Dspark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
                "-Dspark.sql.catalog.lake.type=hadoop",
                "-Dspark.sql.catalog.lake.warehouse=" + directory.resolve("lake"));

    List<Result> results =
        createProcess(format)
            .runStatements(
                settings,
                List.of(
                    "SET spark.sql.shuffle.partitions=3",
                    "SET spark.sql.autoBroadcastJoinThreshold=-1",
                    "CREATE TABLE t USING %s PARTITIONED BY (g) AS %s".formatted(format, ROWS),
                    """
                    MERGE INTO t USING (SELECT id, 1 g FROM range(990, 1010)) s ON t.id = s.id
                    WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT *\
                    """,
                    ROLLUP,
                    "EXPLAIN SELECT * FROM t ORDER BY id"));

    assertThat(results.get(3).nodeNames()).contains("WeirSort", "WeirExchange");
    assertThat(results.get(4).rows()).isEqualTo("[[0,142], [1,152]]");
    assertThat(results.get(4).nodeNames()).contains("WeirAggregate", "WeirSort", "WeirExchange");
    assertThat(results.get(5).rows()).contains("WeirSort", "WeirExchange");
  }
}
