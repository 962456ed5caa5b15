package dev.weir.sketch.frequency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.sketch.Sketch;
import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.testing.Exact;
import dev.weir.sketch.testing.Input;
import dev.weir.sketch.testing.Merges;
import dev.weir.sketch.testing.Rows;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each frequency family promises beyond the contract. */
class FrequencyGuaranteesTest {
  private static Sketch merged(
      String builder, Map<String, ? extends Number> parameters, Rows rows, int parts) {
    return Merges.balanced(
        rows.split(parts).stream()
            .map(part -> part.addTo(Sketch.create(builder, parameters)))
            .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"space_saving_topk", "misra_gries_topk", "cms_topk"})
  void nearUniformItemsStillGiveKRowsWithBoundsThatHold(String builder) {
    Rows rows = Input.UNIFORM.rows(100_000, 1);
    for (int parts : new int[] {1, 16}) {
      assertThat(merged(builder, Map.of("capacity", 64), rows, parts).topK(5))
          .hasSize(5)
          .allSatisfy(top ->
              assertThat(rows.exact().frequency((Long) top.item()))
                  .isBetween(top.lower(), top.upper()));
    }
  }

  /** A small sketch that is often full, so that any flaw in what it forgets would show. */
  @ParameterizedTest
  @ValueSource(strings = {"space_saving_topk", "misra_gries_topk", "cms_topk"})
  void aGuaranteedItemIsAmongTheTrueTop(String builder) {
    Map<String, Number> small =
        builder.equals("cms_topk")
            ? Map.of("capacity", 12, "epsilon", 0.03, "delta", 0.1)
            : Map.of("capacity", 12);
    int guaranteed = 0;
    for (int trial = 0; trial < 300; trial++) {
      Rows rows = Input.ZIPF.rows(100 + trial, trial).weighted(trial);
      for (TopItem top : merged(builder, small, rows, 1 + trial % 7).topK(3)) {
        long truth = rows.exact().frequency((Long) top.item());
        assertThat(truth).isBetween(top.lower(), top.upper());
        if (top.guaranteed()) {
          assertThat(rows.exact().valuesHeavierThan((double) truth)).hasSizeLessThan(3);
          guaranteed++;
        }
      }
    }
    assertThat(guaranteed).isGreaterThan(100);
  }

  @Test
  void misraGriesRemembersItsWeightWhenEveryCounterFallsToZero() {
    byte[] stored =
        Sketch.create("misra_gries_topk", Map.of("capacity", 24))
            .addAll(LongStream.range(0, 25).toArray())
            .toBytes();
    Sketch merged = Sketch.create("misra_gries_topk").merge(stored);
    assertThat(merged.totalWeight()).hasValue(25);
    for (long item = 0; item < 25; item++) {
      assertThat(merged.frequencyBounds(item, 0.95).upper()).isPositive();
    }
  }

  @Test
  void misraGriesIsNeverTooHighAndNeverFarTooLow() {
    Rows rows = Input.ZIPF.rows(100_000, 1);
    Sketch sketch = merged("misra_gries_topk", Map.of("capacity", 50), rows, 64);
    for (long value : rows.exact().valuesHeavierThan(5)) {
      long truth = rows.exact().frequency(value);
      assertThat(sketch.frequency(value)).isBetween(truth - rows.size() / 51, truth);
    }
  }

  @Test
  void aDeletionUndoesAnInsertionInAnyOrder() {
    Map<String, Double> coarse = Map.of("epsilon", 0.1);
    Rows kept = Input.ZIPF.rows(2000, 1);
    Sketch insertions = kept.addTo(Sketch.create("count_sketch", coarse));
    Sketch deletions = Sketch.create("count_sketch", coarse);
    Sketch expected = Sketch.read(insertions.toBytes());
    for (long item = 0; item < 5000; item++) {
      insertions.add(item, 1000 + item);
      deletions.add(item, -1000 - item);
    }
    Sketch net = Sketch.read(deletions.toBytes()).merge(insertions);
    assertThat(net.totalWeight()).hasValue(2000);
    for (long value : kept.exact().someValues(100)) {
      assertThat(net.frequencyBounds(value, 0.95)).isEqualTo(expected.frequencyBounds(value, 0.95));
    }
    assertThat(Sketch.create("count_sketch").add("a", -3).frequencyBounds("a", 0.95))
        .isEqualTo(Bounds.exactly(-3L));
    assertThatThrownBy(() -> net.add(1, Long.MIN_VALUE)).hasMessageContaining("overflows");
  }

  /** Chebyshev's worst case, of items just heavier than the error, and two usual ones. */
  @Test
  void countSketchErrsByMoreThanEpsilonLessOftenThanDelta() {
    for (Rows rows :
        List.of(
            Input.SORTED.rows(99, 1), Input.UNIFORM.rows(20_000, 1), Input.ZIPF.rows(20_000, 1))) {
      Exact exact = rows.exact();
      long[] values = exact.valuesHeavierThan(0);
      double norm =
          Math.sqrt(
              LongStream.of(values)
                  .mapToDouble(v -> Math.pow((double) exact.frequency(v), 2))
                  .sum());
      int asked = 0;
      int wrong = 0;
      for (int seed = 0; seed < 40; seed++) {
        Sketch sketch =
            merged(
                "count_sketch",
                Map.<String, Number>of("epsilon", 0.1, "delta", 0.1, "seed", seed),
                rows,
                2);
        // Items that cancel out leave the counters as they are, but no longer exact.
        LongStream.range(1, 300).forEach(item -> sketch.add(-item, 1).add(-item, -1));
        for (long value : exact.someValues(99)) {
          asked++;
          wrong +=
              (double) Math.abs(sketch.frequency(value) - exact.frequency(value)) > 0.1 * norm
                  ? 1
                  : 0;
        }
      }
      assertThat((double) wrong / asked).isLessThan(0.1);
    }
  }

  @Test
  void cmsTopKEstimatesAsCountMinDoes() {
    Rows rows = Input.ZIPF.rows(100_000, 1);
    Sketch top = merged("cms_topk", Map.of(), rows, 5);
    Sketch plain = merged("cms_sketch", Map.of(), rows, 1);
    for (long value : rows.exact().someValues(200)) {
      assertThat(top.frequencyBounds(value, 0.9)).isEqualTo(plain.frequencyBounds(value, 0.9));
    }
  }
}
