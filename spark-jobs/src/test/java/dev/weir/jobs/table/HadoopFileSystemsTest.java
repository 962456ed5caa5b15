package dev.weir.jobs.table;

import static dev.weir.jobs.table.CrashingFileSystems.runUntilCrash;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.jobs.JobSession;
import dev.weir.jobs.MountedFileSystem;
import dev.weir.jobs.Run;
import dev.weir.jobs.core.FileFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Outputs and batches on a real HDFS, also through WebHDFS and viewfs, and on a simulated ABFS. */
class HadoopFileSystemsTest {
  private static final Definition COUNTS =
      new Definition(
          List.of(new Definition.Entry("row_count", "sum", "count(*)", "BIGINT", Map.of())));

  @RegisterExtension static final JobSession SESSION = new JobSession();

  @TempDir static java.nio.file.Path directory;
  private static MiniDFSCluster cluster;
  private static FileSystem fs;
  private static String hdfs;
  private static String webhdfs;
  private static String abfs;

  @BeforeAll
  static void startCluster() throws IOException {
    Configuration serverConf = new Configuration();
    // MiniDFSCluster binds the DataNode's servers to 127.0.0.1 by itself.
    for (String server : List.of("rpc", "servicerpc", "lifeline.rpc", "http", "https")) {
      serverConf.set("dfs.namenode." + server + "-bind-host", "127.0.0.1");
    }
    cluster = new MiniDFSCluster.Builder(serverConf, directory.resolve("dfs").toFile()).build();
    fs = cluster.getFileSystem();
    hdfs = "hdfs://127.0.0.1:" + cluster.getNameNodePort();
    webhdfs = "webhdfs://127.0.0.1:" + cluster.getNameNode().getHttpAddress().getPort();
    abfs =
        MountedFileSystem.mountDirectory("abfs", Files.createDirectory(directory.resolve("abfs")));

    Configuration conf = SESSION.getSpark().sparkContext().hadoopConfiguration();
    conf.set("dfs.replication", "1");
    conf.set("fs.abfs.impl", CrashingFileSystems.Abfs.class.getName());
    conf.set("fs.webhdfs.impl", CrashingFileSystems.WebHdfs.class.getName());
    conf.set("fs.viewfs.mounttable.view.link./all", hdfs + "/");
    conf.set("fs.viewfs.mounttable.view.link./day", hdfs + "/raw/day");
    conf.set("fs.viewfs.mounttable.view.link./azure", abfs + "/");
    writeFile("/raw/day/a.csv", "k,n\nx,1\nx,2\n");
    writeFile("/other/b.csv", "k,n\ny,40\n");
  }

  @AfterAll
  static void stopCluster() {
    cluster.shutdown();
  }

  @Test
  void outputThatOverlapsInputIsRejectedUnderEveryName() throws IOException {
    String alias = hdfs.replace("127.0.0.1", "localhost");
    for (String root : List.of(alias, webhdfs, "viewfs://view/all")) {
      for (String input : List.of(hdfs + "/raw", hdfs + "/r*/*/*.csv", "viewfs://view/day")) {
        runRollup(input, root + "/raw", "--overwrite").failsWith("would replace the input");
      }
      runRollup(hdfs + "/raw", root + "/raw/day/out").failsWith("inside the input");
    }
    assertThat(fs.getContentSummary(new Path("/raw")).getFileAndDirectoryCount()).isEqualTo(3);
  }

  @Test
  void batchesAreAddedReplacedAndCompacted() {
    String table = hdfs + "/daily";
    runRollup(hdfs + "/raw", table, "--batch=a").succeeds();
    runRollup(hdfs + "/raw", webhdfs + "/daily", "--batch=a-retry").failsWith("as batch a:");
    runRollup(hdfs + "/other", "viewfs://view/all/daily", "--batch=a", "--overwrite").succeeds();
    runRollup("viewfs://view/day", table, "--batch=b").succeeds();
    runRollup(hdfs + "/raw", hdfs + "/compacted").succeeds();
    SESSION.runJob("compact", table, "-o", hdfs + "/compacted", "--overwrite").succeeds();
    assertThat(SESSION.runJob("query", hdfs + "/compacted", "--by=k", "--format=csv").lines())
        .containsExactly("k,row_count,n_sum", "x,2,3", "y,1,40");
  }

  @Test
  void crashDuringReplacementOnWebHdfsLeavesOldOrNewBatch() throws IOException {
    RollupTable table = createTable(webhdfs + "/replaced");
    Set<List<Long>> states = new HashSet<>();
    for (int steps = 0; runUntilCrash(steps, () -> putBatch(table, "a", 2)); steps++) {
      List<Long> counts = readCounts(hdfs + "/replaced");
      states.add(counts);
      if (counts.contains(2L)) {
        putBatch(table, "a", 1);
      }
    }
    assertThat(states).containsExactlyInAnyOrder(List.of(1L), List.of(2L));
  }

  @Test
  void crashDuringAdditionOnAbfsLeavesTableWithOrWithoutBatch() throws IOException {
    RollupTable table = createTable(abfs + "/added");
    Path batchFile = new Path(abfs + "/added/" + FolderFiles.nameOf("b"));
    Set<List<Long>> states = new HashSet<>();
    for (int steps = 0; runUntilCrash(steps, () -> putBatch(table, "b", 2)); steps++) {
      states.add(readCounts(abfs + "/added"));
      batchFile
          .getFileSystem(SESSION.getSpark().sparkContext().hadoopConfiguration())
          .delete(batchFile, false);
    }
    assertThat(states).containsExactlyInAnyOrder(List.of(1L), List.of(1L, 2L));
  }

  @Test
  void replacementOnAbfsIsRejectedBeforeAnyMutation() throws IOException {
    createTable(abfs + "/kept");
    for (String location : List.of(abfs + "/kept", "viewfs://view/azure/kept")) {
      RollupTable table = RollupTable.at(SESSION.getSpark(), location, FileFormat.PARQUET, null);
      assertThatThrownBy(() -> runUntilCrash(0, () -> putBatch(table, "a", 2)))
          .hasMessageContaining("--overwrite cannot replace batch a");
    }
    assertThat(readCounts(abfs + "/kept")).containsExactly(1L);
  }

  /** Creates a table whose batch a has the row count 1. */
  private static RollupTable createTable(String location) throws IOException {
    RollupTable table = RollupTable.at(SESSION.getSpark(), location, FileFormat.PARQUET, null);
    table.create(COUNTS, new Batch("a", "1", false), createRows(1));
    return table;
  }

  private static void putBatch(RollupTable table, String id, long rowCount) throws IOException {
    Batch batch = new Batch(id, Long.toString(rowCount), false);
    table.look().orElseThrow().put(batch, createRows(rowCount), true);
  }

  private static Dataset<Row> createRows(long rowCount) {
    return SESSION.getSpark().sql("SELECT " + rowCount + "L AS row_count");
  }

  /** Reads the table as ordinary Parquet. */
  private static List<Long> readCounts(String location) {
    Dataset<Row> rows = SESSION.getSpark().read().schema("row_count BIGINT").parquet(location);
    return rows.as(Encoders.LONG()).collectAsList().stream().sorted().toList();
  }

  private static Run runRollup(String input, String output, String... options) {
    return SESSION.runJob("rollup", input, "--by=k", "--sum=n", "-o", output, List.of(options));
  }

  private static void writeFile(String path, String content) throws IOException {
    try (OutputStream out = fs.create(new Path(path))) {
      out.write(content.getBytes(UTF_8));
    }
  }
}
