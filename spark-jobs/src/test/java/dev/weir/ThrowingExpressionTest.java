package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A query throws with Weir exactly where it throws without. */
class ThrowingExpressionTest extends DifferentialTest {
  /** Each throws for the row whose id is 3. */
  private static final List<String> THROWING =
      List.of(
          "1 / (id - 3)",
          "INT(IF(id = 3, 'x', '7'))",
          "array(1, 2)[IF(id = 3, 2, 0)]",
          "9223372036854775807 + INT(id = 3)",
          "coalesce(nullif(id, 3), raise_error('id is 3'))");

  private static final List<String> TEMPLATES =
      List.of(
          "SELECT id FROM range(0, 9, 1, 1) SORT BY %1$s, %2$s, id",
          "SELECT id FROM range(0, 9, 1, 2) SORT BY %2$s, %1$s, id",
          "SELECT id FROM range(0, 9, 1, 2) ORDER BY %1$s DESC, %2$s, id",
          "SELECT id FROM range(0, 9, 1, 1) ORDER BY %1$s DESC, %2$s, id",
          "SELECT id FROM (SELECT /*+ REPARTITION(2, id) */ id FROM range(9)) SORT BY %1$s, %2$s, id",
          "SELECT count(nullif(%1$s, 3), %2$s), hll_sketch(id) FROM range(0, 9, 1, 2)",
          "SELECT count(%2$s) FILTER (WHERE %1$s <> 3), hll_sketch(id) FROM range(0, 9, 1, 2)",
          "SELECT hll_sketch(%2$s) FILTER (WHERE %1$s <> 3) FROM range(0, 9, 1, 2)",
          "SELECT cms_sketch(nullif(%1$s, 3), weight => sign(%2$s) + 1) FROM range(0, 9, 1, 2)",
          "SELECT max_by(%2$s, id) FILTER (WHERE %1$s <> 3), hll_sketch(id) FROM range(0, 9, 1, 2)");

  @Test
  void randomQueriesThrowAsInSpark() {
    Random random = new Random(11);
    List<Outcome> outcomes = new ArrayList<>();
    for (int trial = 0; trial < 2 * getTrialCount(); trial++) {
      // Under the second, the row that throws ties with others, or is not skipped.
      String guard = trial / TEMPLATES.size() % 2 == 0 ? "id" : "id % 2";
      String query =
          TEMPLATES
              .get(trial % TEMPLATES.size())
              .formatted(guard, THROWING.get(random.nextInt(THROWING.size())));
      Map<String, String> settings = new HashMap<>(random.nextBoolean() ? INTERPRETED : Map.of());
      settings.put("spark.sql.adaptive.enabled", String.valueOf(random.nextBoolean()));
      outcomes.add(assertSameOutcome(query, settings));
    }

    for (String node : List.of("WeirSort", "WeirExchange", "WeirAggregate")) {
      assertThat(outcomes)
          .anyMatch(each -> each.plan().contains(node) && each.errorCondition() != null);
    }
    assertThat(outcomes).anyMatch(each -> each.plan().contains("Weir") && !each.rows().isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "range(0, 5, 1, 1) SORT BY id, 1 / id | false",
        "range(0, 5, 1, 1) SORT BY id + 1, nullif(id, 2) IS NULL, lower(IF(id > 2, 'a', 'B')) | true",
        "range(1, 6, 1, 2) ORDER BY id % 2, 1 / id | true",
      })
  void laterKeyRunsOnWeirOnlyIfEvaluatingItIsSafe(String rest, boolean runsOnWeir) {
    Outcome outcome = assertSameOutcome("SELECT id FROM " + rest, Map.of());

    assertThat(outcome.rows()).hasSize(5);
    assertThat(outcome.plan().contains("WeirSort")).isEqualTo(runsOnWeir);
  }

  @Test
  void sumThrowsOnIntermediateOverflow() {
    saveAs(
        "extremes",
        "SELECT array(9223372036854775807, 1, -9223372036854775807)[id] v FROM range(0, 3, 1, 1)");
    String query = "SELECT sum(v), hll_sketch(v) FROM extremes";

    Outcome strict = assertSameOutcome(query, Map.of());
    Outcome wrapping = assertSameOutcome(query, Map.of("spark.sql.ansi.enabled", "false"));

    assertThat(strict.errorCondition()).isEqualTo("ARITHMETIC_OVERFLOW");
    assertThat(strict.plan()).contains("WeirAggregate");
    assertThat(wrapping.rows().getFirst()).contains("\"sum(v)\":1,");
  }
}
