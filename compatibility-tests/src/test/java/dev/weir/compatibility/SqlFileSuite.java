package dev.weir.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weir.compatibility.ResultChecker.Check;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs Spark's SQL test files with Weir. The system property {@code weir.sqlFiles} selects them by
 * a regular expression on their relative paths; {@code .*} selects all.
 *
 * <p>Every statement runs in the default pass, and a query that can sort or shuffle runs again with
 * forced sorts and spills. The passes use the last and the first alternative of each {@code
 * --CONFIG_DIM}, instead of all combinations.
 */
abstract class SqlFileSuite extends SparkSuite {
  /** The excluded directories repeat these topics with a UDF or inside a subquery. */
  private static final String DEFAULT_FILES =
      "(?!udf/|udaf/|subquery/).*(group|order|window|join|collation).*";

  private static final int SHARD_COUNT = 2;

  /** A query on a path with a URI scheme would open a network connection, so it is skipped. */
  private static final Pattern REMOTE_PATH = Pattern.compile("`\\w+://");

  /** Spark's expected results mask the paths, times and owners that these statements print. */
  private static final Pattern METADATA_STATEMENT = Pattern.compile("(?i)desc|show");

  /**
   * Statements per file that should succeed, but fail without Weir too. In any other file, that is
   * a harness fault.
   */
  private static final Map<String, Integer> UNSUPPORTED_STATEMENT_COUNTS =
      Map.of(
          // A view of a data source that exists only in Spark's tests.
          "describe.sql",
          3,
          // The JVM replacement for the pandas aggregate accepts no struct.
          "udaf/udaf-group-by.sql",
          1,
          // Table functions that Spark's runner implements in Python.
          "udtf/udtf.sql",
          19);

  final RunStatistics statistics = new RunStatistics();
  private final int shardIndex;

  SqlFileSuite(int shardIndex) {
    this.shardIndex = shardIndex;
  }

  @TestFactory
  Stream<DynamicTest> resultsMatchSpark() throws IOException {
    Pattern selection = Pattern.compile(System.getProperty("weir.sqlFiles", DEFAULT_FILES));
    List<String> selected =
        SqlFile.listNames().stream().filter(selection.asMatchPredicate()).toList();
    assertThat(selected).as("files that match weir.sqlFiles=%s", selection).isNotEmpty();
    List<String> names =
        IntStream.range(0, selected.size())
            .filter(index -> index % SHARD_COUNT == shardIndex)
            .mapToObj(selected::get)
            .toList();
    SqlFileFixtures fixtures = new SqlFileFixtures(spark, tempDirectory.resolve("tables"));
    return Stream.concat(
        names.stream().map(name -> dynamicTest(name, () -> checkFile(name, fixtures))),
        Stream.of(dynamicTest("totals", () -> checkTotals(selection, names.size()))));
  }

  void checkFile(String name, SqlFileFixtures fixtures) throws IOException {
    SqlFile file = SqlFile.read(name);
    List<Check> checks = runStatements(file, fixtures.createSession(file));
    assertThat(checks)
        .filteredOn(check -> check.verdict() == Verdict.DIFFERENT)
        .as("statements of %s whose result Weir changes", name)
        .isEmpty();
    assertThat(checks)
        .filteredOn(check -> check.verdict() == Verdict.BASELINE_ERROR)
        .filteredOn(check -> !check.reference().isError())
        .as("statements of %s that should succeed, but fail without Weir too", name)
        .hasSize(UNSUPPORTED_STATEMENT_COUNTS.getOrDefault(name, 0));
    // A few results depend on the partitioning or on the code generation mode.
    assertThat(checks)
        .filteredOn(check -> check.verdict() == Verdict.BASELINE_ROWS)
        .filteredOn(check -> check.pass() == Pass.DEFAULT)
        .filteredOn(check -> !METADATA_STATEMENT.matcher(check.sql()).lookingAt())
        // The JVM replacement for the pandas aggregate has no such restriction.
        .filteredOn(check -> !check.reference().error().equals("INVALID_PANDAS_UDF_PLACEMENT"))
        .as("statements of %s that return unexpected rows without Weir too", name)
        .hasSizeLessThanOrEqualTo(Math.ceilDiv(file.statements().size(), 20));
  }

  private List<Check> runStatements(SqlFile file, SparkSession session) {
    ResultChecker checker = new ResultChecker(session, statistics);
    file.getDimensionSettings(List::getLast).forEach(session.conf()::set);
    Map<String, String> secondPassSettings = file.getDimensionSettings(List::getFirst);
    List<Check> checks = new ArrayList<>();
    for (SqlFile.Statement statement : file.statements()) {
      if (REMOTE_PATH.matcher(statement.sql()).find()) {
        continue;
      }
      checks.add(checker.check(Pass.DEFAULT, statement.sql(), statement.expected()));
      if (checks.getLast().actual().mayShuffle()) {
        checks.add(
            Pass.runWithSettings(
                session,
                secondPassSettings,
                () -> checker.check(Pass.SORT_AND_SPILL, statement.sql(), statement.expected())));
      }
    }
    return checks;
  }

  private void checkTotals(Pattern selection, int fileCount) {
    statistics.print(fileCount + " SQL files");
    assumeTrue(
        List.of(DEFAULT_FILES, ".*").contains(selection.pattern()),
        "A custom selection of files may contain no sort, shuffle or join.");
    statistics.assertWeirRan();
  }
}
