package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Compares the rows or the error of a query with Weir's operators on and off. */
abstract class DifferentialTest extends SparkTest {
  static final Map<String, String> WEIR_OFF =
      Map.of(
          "spark.weir.sort.enabled", "false",
          "spark.weir.shuffle.enabled", "false",
          "spark.weir.aggregate.enabled", "false");

  static final Map<String, String> INTERPRETED =
      Map.of(
          "spark.sql.codegen.factoryMode", "NO_CODEGEN", "spark.sql.codegen.wholeStage", "false");

  /**
   * The outcome of a query.
   *
   * @param rows in the order returned; empty after an error
   * @param errorCondition Spark's name for the error, or null
   * @param plan the executed plan
   */
  record Outcome(List<String> rows, String errorCondition, String plan) {}

  static int getTrialCount() {
    return Integer.getInteger("weir.trials", 24);
  }

  /** The query must define the order of its rows. Returns the outcome with Weir on. */
  Outcome assertSameOutcome(String query, Map<String, String> settings) {
    Map<String, String> baselineSettings = new HashMap<>(settings);
    baselineSettings.putAll(WEIR_OFF);
    Outcome expected = with(baselineSettings, () -> runQuery(query));
    Outcome actual = with(settings, () -> runQuery(query));

    assertThat(expected.plan).doesNotContain("Weir");
    assertThat(actual.errorCondition)
        .as("%s under %s", query, settings)
        .isEqualTo(expected.errorCondition);
    assertThat(actual.rows).as("%s under %s", query, settings).isEqualTo(expected.rows);
    return actual;
  }

  private Outcome runQuery(String query) {
    Dataset<Row> result = spark.sql(query);
    List<String> rows = List.of();
    String condition = null;
    try {
      rows = result.collectAsList().stream().map(Row::json).toList();
    } catch (Exception e) {
      if (!(e instanceof SparkThrowable error) || error.getCondition() == null) {
        throw e;
      }
      condition = error.getCondition();
    }
    return new Outcome(rows, condition, result.queryExecution().executedPlan().toString());
  }
}
