package dev.weir.jobs.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.jobs.JobSession;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.table.RollupTable.Snapshot;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that overlap or die, played one step at a time. */
class FolderTableTest {
  private static final Definition COUNTS =
      new Definition(
          List.of(new Definition.Entry("row_count", "sum", "count(*)", "BIGINT", Map.of())));

  @RegisterExtension static final JobSession SESSION = new JobSession();

  private final SparkSession spark = SESSION.getSpark();

  @TempDir Path folder;
  private RollupTable table;

  @BeforeEach
  void nameTable() throws IOException {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    table =
        RollupTable.at(
            spark, folder + "/table", FileFormat.PARQUET, new Console(nowhere, nowhere, false));
  }

  @Test
  void ofTwoJobsWithOneIdOnlyOneAddsIt() throws IOException {
    assertThat(table.create(COUNTS, batch("first"), rows("1"))).isTrue();
    assertThat(table.create(COUNTS, batch("other first"), rows("2"))).isFalse();
    Snapshot seenByAll = table.look().orElseThrow();

    assertThat(seenByAll.put(batch("a"), rows("10"), false)).isTrue();
    assertThat(seenByAll.put(batch("a"), rows("20"), false)).isFalse();
    assertThat(seenByAll.put(batch("A"), rows("100"), false)).isTrue();

    assertThat(counts()).containsExactlyInAnyOrder(1L, 10L, 100L);
    assertThat(folder.toFile().list()).containsExactly("table");
  }

  @Test
  void concurrentLoadOfSameInputConflicts() throws IOException {
    table.create(COUNTS, batch("first"), rows("1"));
    Snapshot snapshot = table.look().orElseThrow();

    assertThat(snapshot.put(new Batch("a", "x", false), rows("10"), true)).isTrue();
    assertThat(snapshot.put(new Batch("a-retry", "x", false), rows("10"), true)).isFalse();
    assertThat(snapshot.put(new Batch("first", "x", false), rows("10"), true)).isFalse();
    assertThat(snapshot.put(new Batch("b", "y", false), rows("100"), true)).isTrue();

    assertThat(counts()).containsExactlyInAnyOrder(1L, 10L, 100L);
  }

  @Test
  void loadRevokesPendingFileOfSameInputOnly() throws IOException {
    table.create(COUNTS, batch("first"), rows("1"));
    Path same = Files.createFile(folder.resolve("table/" + FolderFiles.getPendingPrefix("x") + 1));
    Path other = Files.createFile(folder.resolve("table/" + FolderFiles.getPendingPrefix("y") + 1));

    assertThat(table.look().orElseThrow().put(new Batch("a", "x", false), rows("10"), true))
        .isTrue();

    assertThat(same).doesNotExist();
    assertThat(other).exists();
  }

  @Test
  void snapshotReadsBatchThatWasReplacedAfterListing() throws IOException {
    table.create(COUNTS, batch("a"), rows("1"));
    Snapshot snapshot = table.look().orElseThrow();
    Batch replacement = new Batch("a", "a checksum that makes the file longer", false);
    table.look().orElseThrow().put(replacement, rows("2"), false);
    assertThat(snapshot.batches()).containsExactly(replacement);
  }

  @Test
  void aFirstBatchThatIsOnOfferGoesBeforeOneWithOtherColumns() throws IOException {
    table.create(COUNTS, batch("a"), rows("1"));
    Path file = folder.resolve("table").resolve(FolderFiles.nameOf("a"));
    Path offer = Files.createDirectory(file.resolveSibling(FolderFiles.FIRST_BATCH));
    Files.move(file, offer.resolve(file.getFileName()));

    Definition other =
        new Definition(
            List.of(new Definition.Entry("row_count", "sum", "count(x)", "BIGINT", Map.of())));
    assertThat(table.create(other, batch("b"), rows("2"))).isFalse();
    assertThat(table.look().orElseThrow().definition()).isEqualTo(COUNTS);
    assertThat(file.getParent().toFile().listFiles()).containsExactly(file.toFile());
  }

  @Test
  void anAddedOrReplacedBatchOutdatesWhatCompactionSaw() throws IOException {
    table.create(COUNTS, batch("a"), rows("1"));
    for (String id : List.of("b", "a")) {
      Snapshot seen = table.look().orElseThrow();
      assertThat(seen.isCurrent()).isTrue();
      table.look().orElseThrow().put(batch(id), rows("2"), false);
      assertThat(seen.isCurrent()).isFalse();
    }
  }

  @Test
  void aJobThatDiesChangesNothing() throws IOException {
    Files.createFile(Files.createDirectory(folder.resolve("table")).resolve(".keep"));
    assertThat(table.create(COUNTS, batch("a"), rows("1"))).isTrue();
    Snapshot seen = table.look().orElseThrow();
    assertThatThrownBy(() -> seen.put(batch("a"), rows("raise_error('dies')"), false))
        .hasMessageContaining("dies");
    RollupTable.Step dies =
        () -> {
          throw new IOException("dies");
        };
    assertThatThrownBy(
            () -> table.write(new RollupTable.Content(COUNTS, rows("2"), List.of()), true, dies))
        .hasMessage("dies");

    assertThat(counts()).containsExactly(1L);
    assertThat(seen.isCurrent()).isTrue();
  }

  private static Batch batch(String id) {
    return new Batch(id, "input", false);
  }

  private Dataset<Row> rows(String count) {
    return spark.sql("SELECT BIGINT(" + count + ") row_count FROM range(1)");
  }

  private List<Long> counts() {
    return spark.read().parquet(folder + "/table").collectAsList().stream()
        .map(row -> row.getLong(0))
        .toList();
  }
}
