package dev.weir.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.table.Batch;
import dev.weir.jobs.table.RollupTable;
import dev.weir.jobs.table.RollupTable.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The assertions of {@link LakehouseIT}. They run on Java 17, in an empty working directory. */
public final class LakehouseScenario {
  private static final String TABLE = "lake.web.daily";

  private final JobSession session = new JobSession();

  private LakehouseScenario() {}

  public static void main(String[] args) throws IOException {
    System.setProperty("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension");
    System.setProperty(
        "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
    for (String catalog : List.of("lake", "alias")) {
      String key = "spark.sql.catalog." + catalog;
      System.setProperty(key, "org.apache.iceberg.spark.SparkCatalog");
      System.setProperty(key + ".type", "hadoop");
      System.setProperty(key + ".warehouse", Path.of("lake").toAbsolutePath().toString());
    }
    LakehouseScenario scenario = new LakehouseScenario();
    scenario.session.startSpark(Map.of("spark.databricks.delta.snapshotPartitions", 1));
    try {
      scenario.checkBatchLifecycle();
      scenario.checkEmptyBatches();
      scenario.checkOutputCannotReplaceTable();
      scenario.checkConcurrentLoads();
      scenario.checkDeletedRowsAreNeverRead();
    } finally {
      scenario.session.getSpark().stop();
    }
  }

  private void checkBatchLifecycle() throws IOException {
    loadBatch(TABLE, "a", "x,1\ny,2\n").succeeds();
    loadBatch(TABLE, "b", "x,10\n").succeeds();
    assertThat(loadBatch(TABLE, "a", "y,2\nx,1\n").err()).contains("Nothing changed");
    loadBatch(TABLE, "a-retry", "x,1\ny,2\n").failsWith("as batch a:", "--allow-duplicate");
    loadBatch(TABLE, "b", "x,20\n").failsWith("other input", "--overwrite");
    loadBatch(TABLE, "b", "x,20\n", "--overwrite").succeeds();
    assertThat(queryTotals(TABLE)).isEqualTo("3,23");

    assertThat(session.runJob("compact", TABLE).err()).contains("3 rows into 2 groups");
    loadBatch(TABLE, "b", "x,30\n", "--overwrite").failsWith("has been compacted");
    loadBatch(TABLE, "c", "z,100\n").succeeds();
    session.runJob("compact", TABLE, "-o", "lake.web.copy").succeeds();
    loadBatch("lake.web.copy", "b-retry", "x,20\n").failsWith("as batch b:");
    loadBatch("lake.web.copy", "b-retry", "x,20\n", "--allow-duplicate").succeeds();
    assertThat(queryTotals("lake.web.copy")).isEqualTo("5,143");
  }

  private void checkEmptyBatches() throws IOException {
    String table = "lake.web.sparse";
    for (String id : List.of("saturday", "sunday")) {
      loadBatch(table, id, "").succeeds();
    }
    loadBatch(table, "monday", "x,1\n").succeeds();
    assertThat(queryTotals(table)).isEqualTo("1,1");
  }

  private void checkOutputCannotReplaceTable() {
    for (String output : List.of("lake", "lake/web/daily", "lake/web/daily/data")) {
      session.runJob("query", TABLE, "-o", output, "--overwrite").failsWith("replace the input");
    }
    session
        .runJob("compact", TABLE, "-o", "lake/web/daily/data/weir_batch=c", "--overwrite")
        .failsWith("inside the input");
    session
        .runJob("compact", TABLE, "--by=k=1", "-o", "alias.web.daily", "--overwrite")
        .failsWith("in place");
    assertThat(queryTotals(TABLE)).isEqualTo("4,123");
  }

  /** All loads start from one snapshot. In the second round, files have no column statistics. */
  private void checkConcurrentLoads() throws IOException {
    RollupTable table = RollupTable.at(session.getSpark(), TABLE, FileFormat.PARQUET, null);
    Dataset<Row> rows = session.getSpark().sql("SELECT 'w' k, 1L row_count, 1000L n_sum");
    Snapshot snapshot = table.look().orElseThrow();
    assertThat(snapshot.put(new Batch("d", "input 1", false), rows, true)).isTrue();
    assertThat(snapshot.put(new Batch("d", "input 2", false), rows, true)).isFalse();
    assertThat(snapshot.put(new Batch("d-retry", "input 1", false), rows, true)).isFalse();
    assertThat(snapshot.put(new Batch("e", "input 2", false), rows, true)).isTrue();
    assertThat(snapshot.compactInPlace(rows)).isFalse();

    runSql("ALTER TABLE " + TABLE + " SET TBLPROPERTIES ('write.metadata.metrics.default'='none')");
    loadBatch(TABLE, "f", "x,10000\n").succeeds();
    snapshot = table.look().orElseThrow();
    assertThat(snapshot.batches()).extracting(Batch::id).contains("f");
    assertThat(snapshot.put(new Batch("g", "input 3", false), rows, true)).isTrue();
    assertThat(snapshot.put(new Batch("g-retry", "input 3", false), rows, true)).isFalse();
    assertThat(queryTotals(TABLE)).isEqualTo("8,13123");
  }

  private void checkDeletedRowsAreNeverRead() {
    String delta = "delta.`" + Path.of("delta").toAbsolutePath() + "`";
    for (String table : List.of("lake.web.events USING iceberg", delta + " USING delta")) {
      String name = table.substring(0, table.indexOf(" USING"));
      runSql("CREATE TABLE " + table + " AS SELECT id, id + 1 AS next FROM range(0, 3, 1, 1)");
      runSql("DELETE FROM " + name + " WHERE id = 1");
      assertThat(runSql("SELECT count(*) FROM " + name)).endsWith("2");
    }
    Map.of(
            "lake/web/events/data", "an Iceberg table",
            "lake/web/events/*/*.parquet", "an Iceberg table",
            "delta/*.parquet", "a Delta table")
        .forEach((location, expected) -> {
          for (String job : List.of("rollup", "sort --by=id", "components", "query")) {
            session.runJob(List.of(job.split(" ", -1)), location, "-o", "out").failsWith(expected);
          }
          session.runJob("sql", "--table=t=" + location, "-e", "TABLE t").failsWith(expected);
        });
  }

  private Run loadBatch(String table, String id, String rows, String... options)
      throws IOException {
    Path input = Files.writeString(Path.of("in.csv"), "k,n\n" + rows);
    List<Object> job = List.of("rollup", input, "--by=k", "--sum=n", "--schema=k STRING, n BIGINT");
    return session.runJob(job, "-o", table, "--batch", id, List.of(options));
  }

  private String queryTotals(String table) {
    return session.runJob("query", table, "--format=csv").lines().get(1);
  }

  private List<String> runSql(String statement) {
    return session.runJob("sql", "--format=csv", "-e", statement).lines();
  }
}
