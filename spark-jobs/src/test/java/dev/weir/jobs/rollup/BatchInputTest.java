package dev.weir.jobs.rollup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.jobs.JobSession;
import dev.weir.jobs.Run;
import dev.weir.jobs.table.Merge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** How {@code rollup --batch} recognizes an input that a table already contains. */
class BatchInputTest {
  private static final String ROWS = "A,9\nB,304\n";

  @RegisterExtension static final JobSession SESSION = new JobSession();

  @TempDir Path directory;
  private Path table;

  @BeforeEach
  void nameTable() {
    table = directory.resolve("table");
  }

  @Test
  void inputsWithEqual32BitChecksumsDiffer() throws IOException {
    loadBatch("a", ROWS).succeeds();
    assertThat(loadBatch("a", "A,48\nB,680\n", "--overwrite").err()).contains("Replaced batch a");
    assertThat(queryTotal()).isEqualTo("728");
  }

  @Test
  void sameInputUnderAnotherIdRequiresOption() throws IOException {
    loadBatch("a", ROWS).succeeds();
    loadBatch("b", "C,1\n").succeeds();
    loadBatch("a-retry", "B,304\nA,9\n").failsWith("as batch a:", "--allow-duplicate");
    loadBatch("b", ROWS, "--overwrite").failsWith("as batch a:");
    assertThat(queryTotal()).isEqualTo("314");

    loadBatch("a-retry", ROWS, "--allow-duplicate").succeeds();
    assertThat(loadBatch("a-retry", ROWS).succeeds().err()).contains("Nothing changed");
    assertThat(queryTotal()).isEqualTo("627");
  }

  @Test
  void emptyBatchesAreNotDuplicates() throws IOException {
    loadBatch("a", ROWS).succeeds();
    loadBatch("saturday", "").succeeds();
    assertThat(loadBatch("sunday", "").succeeds().err()).contains("Added batch sunday");
  }

  @Test
  void compactedBatchIsRecognizedAlsoWithoutItsKeys() throws IOException {
    loadBatch("a", ROWS).succeeds();
    Path compacted = directory.resolve("compacted");
    SESSION.runJob("compact", table, "-o", compacted).succeeds();
    table = compacted;
    loadBatch("a-retry", ROWS).failsWith("as batch a:");

    table = directory.resolve("total");
    SESSION.runJob("compact", compacted, "--by=k='all'", "-o", table).succeeds();
    List<Object> job = List.of("rollup", "--by=k='all'", "--sum=amount", "-o", table);
    SESSION.runJob(job, writeInput(ROWS), "--batch=a-retry").failsWith("as batch a:");
    assertThat(SESSION.runJob(job, writeInput(ROWS), "--batch=a").succeeds().err())
        .contains("Nothing changed");
    SESSION.runJob(job, writeInput("A,9\nB,305\n"), "--batch=b").succeeds();
  }

  @Test
  void countOnlyBatchIsRecognizedByRowCountWithoutItsKeys() throws IOException {
    Path input = writeInput(ROWS);
    Path compacted = directory.resolve("compacted");
    SESSION.runJob("rollup", input, "--by=account,amount", "-o", table, "--batch=a").succeeds();
    SESSION.runJob("compact", table, "--by=account", "-o", compacted).succeeds();

    SESSION
        .runJob("rollup", input, "--by=account", "-o", compacted, "--batch=a-retry")
        .failsWith("may already be", "as batch a:", "--allow-duplicate");
  }

  @Test
  void concurrentLoadsOfOneInputAddItOnce() throws Exception {
    loadBatch("first", "C,1\n").succeeds();
    List<Callable<Run>> loads =
        Stream.of("a", "b", "c").<Callable<Run>>map(id -> () -> loadBatch(id, ROWS)).toList();
    try (ExecutorService pool = Executors.newFixedThreadPool(loads.size())) {
      assertThat(pool.invokeAll(loads).stream().map(Future::resultNow))
          .filteredOn(run -> run.exitCode() != 0)
          .hasSize(2)
          .allSatisfy(run -> run.failsWith("--allow-duplicate"));
    }
    assertThat(queryTotal()).isEqualTo("314");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          (1, INT(NULL))                          | (INT(NULL), 1)
          (1, 2)                                  | (2, 1)
          (1, 2), (3, 4)                          | (1, 4), (3, 2)
          (1, 1), (1, 1)                          | (1, 2), (1, 2)
          ('ab', 'c')                             | ('a', 'bc')
          (1, array('a, b'))                      | (1, array('a', 'b'))
          (1, array('null', NULL))                | (1, array(NULL, 'null'))
          (1, 'a' COLLATE UTF8_LCASE)             | (1, 'A' COLLATE UTF8_LCASE)
          (1, array(timestamp_micros(1)))         | (1, array(timestamp_micros(2)))
          """)
  void checksumDistinguishesRows(String firstRows, String secondRows) {
    assertThat(computeChecksum(firstRows).digest())
        .isNotEqualTo(computeChecksum(secondRows).digest());
  }

  /** Tables store this value, so it must never change. */
  @Test
  void serializedChecksumIsStable() {
    assertThat(computeChecksum("('A', array(9)), ('B', NULL)").serialize())
        .isEqualTo("613bb925bbbad89873f4267d4ab84027:2:2:1671239830");
  }

  private static InputChecksum computeChecksum(String values) {
    Rollup rollup =
        new Rollup(
            CommandLine.populateCommand(new Grouping(), "--by=k"),
            List.of(
                new CustomMeasure("row_count", "count(*)", Merge.SUM),
                new CustomMeasure("n", "count(v)", Merge.SUM)));
    String query = "VALUES " + values + " AS t(k, v)";
    return InputChecksum.compute(rollup, SESSION.getSpark().sql(query), false).checksum();
  }

  private Path writeInput(String rows) throws IOException {
    return Files.writeString(
        Files.createTempFile(directory, "in", ".csv"), "account,amount\n" + rows);
  }

  private Run loadBatch(String id, String rows, String... options) throws IOException {
    List<Object> job = List.of("rollup", writeInput(rows), "--by=account", "--sum=amount");
    return SESSION.runJob(job, "-o", table, "--batch", id, List.of(options));
  }

  private String queryTotal() {
    String query = "SELECT BIGINT(sum(amount_sum)) FROM parquet.`" + table + "`";
    return SESSION.getSpark().newSession().sql(query).head().mkString();
  }
}
