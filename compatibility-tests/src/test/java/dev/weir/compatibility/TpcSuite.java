package dev.weir.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weir.compatibility.ResultChecker.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Runs the queries of one TPC benchmark without Weir, and then with Weir in each given pass. */
abstract class TpcSuite extends SparkSuite {
  private final RunStatistics statistics = new RunStatistics();
  private final List<String> emptyQueries = new ArrayList<>();
  private final List<Pass> passes;

  TpcSuite(Pass... passes) {
    this.passes = List.of(passes);
  }

  /** Returns a test for each query in {@code queryDirectory}, and a last one for the totals. */
  Stream<DynamicTest> createTests(
      String queryDirectory, List<GeneratedTable> tables, int queryCount, int maxEmptyQueries)
      throws IOException {
    // On data this small, some divisors are zero.
    spark.conf().set("spark.sql.ansi.enabled", false);
    for (GeneratedTable table : tables) {
      table.createView(spark, tempDirectory);
    }
    List<Path> queries;
    try (Stream<Path> files = Files.list(SPARK_TESTS.resolve(queryDirectory))) {
      queries = files.sorted().toList();
    }
    assertThat(queries).hasSize(queryCount);
    return Stream.concat(
        queries.stream()
            .map(query -> dynamicTest(query.getFileName().toString(), () -> checkQuery(query))),
        Stream.of(dynamicTest("totals", () -> checkTotals(queryDirectory, maxEmptyQueries))));
  }

  private void checkQuery(Path query) throws IOException {
    String name = query.getFileName().toString();
    String sql = Files.readString(query);
    Execution baseline = Pass.DEFAULT.runWithoutWeir(spark, () -> spark.sql(sql));
    assertThat(baseline.exception()).as("exception of %s without Weir", name).isNull();
    if (baseline.result().rows().replace("NULL", "").isBlank()) {
      emptyQueries.add(name);
    }
    for (Pass pass : passes) {
      Check check = new ResultChecker(spark, statistics).check(pass, sql, baseline.result());
      assertThat(check.verdict())
          .as("%s%s", name, check)
          .isNotIn(Verdict.DIFFERENT, Verdict.BASELINE_ERROR);
    }
  }

  private void checkTotals(String title, int maxEmptyQueries) {
    statistics.print(title);
    statistics.assertWeirRan();
    assertThat(emptyQueries)
        .as("queries that return no rows, or only NULL")
        .hasSizeLessThanOrEqualTo(maxEmptyQueries);
  }
}
