package dev.weir.jobs.rollup;

import static dev.weir.jobs.Run.sql;
import static dev.weir.jobs.Run.weir;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.jobs.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code rollup --batch} and {@code compact}, on folders. */
class BatchTest {
  private static final List<String> REQUESTS =
      List.of("--by=day,shop", "--distinct=code", "--quantiles=ms", "--sum=price");

  @TempDir Path folder;
  private Path table;

  @BeforeEach
  void nameTable() {
    table = folder.resolve("daily [1]");
  }

  @Test
  void aBatchCountsOnceAndIsReplacedOnlyWhenAsked() throws IOException {
    load("mon", "2026-03-02,1,7,10,1.50\n2026-03-02,1,8,20,2\n").succeeds();
    assertThat(load("mon", "2026-03-02,1,8,20,2\n2026-03-02,1,7,10,1.50\n").succeeds().err())
        .contains("Nothing changed");
    load("late/Mon", "2026-03-02,1,9,30,4\n").succeeds();
    Path unnamed = Files.writeString(folder.resolve("unnamed.csv"), "a\n1\n");
    weir("rollup", unnamed, "-o", table).failsWith("--batch ID", "replaces all");
    load("mon", "2026-03-02,1,7,10,1.50\n2026-03-02,1,8,21,2\n")
        .failsWith("other input", "--overwrite");
    assertThat(totals(table)).isEqualTo("2,3,3,7.50");

    load("mon", "2026-03-02,1,9,10,1\n", "--overwrite").succeeds();
    assertThat(totals(table)).isEqualTo("2,2,1,5.00");
    try (Stream<Path> files = Files.list(table)) {
      assertThat(files).hasSize(2).allMatch(file -> file.toString().endsWith(".parquet"));
    }
  }

  @Test
  void idsSurviveCompaction() throws IOException {
    load("a", "2026-03-02,1,7,10,1.50\n").succeeds();
    load("b", "2026-03-02,1,8,10,1\n2026-04-01,2,8,10,1\n").succeeds();
    weir("compact", table).failsWith("--output");
    weir("compact", table, "--output", table, "--overwrite").failsWith("replace the input");
    Path compacted = folder.resolve("compacted");
    assertThat(weir("compact", table, "--output", compacted).succeeds().err())
        .contains("Compacted 3 rows into 2 groups");
    assertThat(totals(compacted)).isEqualTo("2,3,2,3.50");

    table = compacted;
    assertThat(load("a", "2026-03-02,1,7,10,1.50\n").succeeds().err()).contains("Nothing changed");
    load("a", "2026-03-02,1,7,10,9\n", "--overwrite").failsWith("has been compacted");
    load("c", "2026-03-09,3,9,10,1\n").succeeds();

    table = folder.resolve("monthly");
    weir("compact", compacted, "--by=month=trunc(day, 'month')", "-o", table).succeeds();
    assertThat(totals(table)).isEqualTo("2,4,3,4.50");
    assertThat(Files.readString(table.resolve("_compacted_batches.json")))
        .contains("\"a\"", "\"b\"", "\"c\"");
  }

  @Test
  void theFirstBatchFixesTheTypes() throws IOException {
    load("empty", "2026-03-01,x1,,,\n").succeeds();
    load("digits", "2026-03-02,007,12,10,2\n2026-03-02,7,12,10,2\n").succeeds();
    load("mixed", "2026-03-03,7,012,10.5,0.25\n").succeeds();
    load("none", "").succeeds();
    assertThat(totals(table)).isEqualTo("4,4,2,4.250000000");
    assertThat(weir("query", table, "--by=shop", "--columns=row_count", "--format=csv").lines())
        .containsExactly("shop,row_count", "007,1", "7,2", "x1,1");

    load("late", "tomorrow,7,1,1,1\n").failsWith("day", "tomorrow");
    load("more", "2026-03-03,7,1,1,1\n", "--top=code").failsWith("code_top", "the first");
    assertThat(totals(table)).isEqualTo("4,4,2,4.250000000");
  }

  @Test
  void aTypedBatchIsConvertedOnlyIfNothingIsLost() {
    sql(
        Stream.of("1 id, 2 n", "2L id, 3.0D n", "3L id, 3.5D n")
            .map(row ->
                "INSERT OVERWRITE DIRECTORY '%s/in%s' USING parquet SELECT %s;"
                    .formatted(folder, row.charAt(0), row))
            .reduce("", String::concat));
    List<Object> requests = List.of("--agg=ids=hll_sketch(id, 12)", "--sum=n", "-o", table);
    weir("rollup", folder.resolve("in1"), requests).succeeds();
    weir("rollup", folder.resolve("in2"), requests, "--batch=2").succeeds();
    weir("rollup", folder.resolve("in3"), requests, "--batch=3").failsWith("n holds '3.5'", "INT");
    weir(
            "rollup",
            folder.resolve("in2"),
            "--agg=ids=hll_sketch(n, 12)",
            "--sum=n",
            "-o",
            table,
            "--batch=4")
        .failsWith("ids is hll_sketch(id, 12)");
    assertThat(weir("query", table, "--columns=n_sum,row_count", "--format=csv").lines())
        .contains("5,2");
  }

  /** It has the compacted batch a, and the batch b. */
  @Test
  void aTableOfTheFirstReleaseIsReadAndTakesBatches() throws Exception {
    FileUtils.copyDirectory(new File(getClass().getResource("/rollup-v1").toURI()), table.toFile());
    assertThat(load("a", "2026-03-02,1,7,10,1.50\n").succeeds().err()).contains("Nothing changed");
    assertThat(load("b", "2026-03-03,1,8,20,1\n").succeeds().err()).contains("Nothing changed");
    load("a-retry", "2026-03-02,1,7,10,1.50\n").failsWith("as batch a:", "--allow-duplicate");
    load("b-retry", "2026-03-03,1,8,20,1\n").failsWith("as batch b:");
    // A 32-bit checksum cannot rule out a collision, so --overwrite takes effect once.
    assertThat(load("b", "2026-03-03,1,8,20,1\n", "--overwrite").err()).contains("Replaced");
    assertThat(load("b", "2026-03-03,1,8,20,1\n", "--overwrite").err()).contains("Nothing changed");
    load("c", "2026-03-04,2,8,30,2\n").succeeds();
    assertThat(weir("query", table, "--ranks=0.5", "--format=csv").lines())
        .endsWith("3,2,2,2,20.0,20.0,20.0,4.50");
  }

  private Run load(String id, String rows, String... options) throws IOException {
    Path input = Files.writeString(folder.resolve("in.csv"), "day,shop,code,ms,price\n" + rows);
    return weir("rollup", input, REQUESTS, "--output", table, "--batch", id, List.of(options));
  }

  /** As plain SQL reads the table: its rows, the raw rows, the different codes and the revenue. */
  private static String totals(Path table) {
    return sql("""
    SELECT count(*), sum(row_count), sketch_distinct(sketch_merge(code_distinct)), sum(price_sum)
    FROM parquet.`%s`\
    """
            .formatted(table.toString().replace("[", "\\[").replace("]", "\\]")))
        .get(1);
  }
}
