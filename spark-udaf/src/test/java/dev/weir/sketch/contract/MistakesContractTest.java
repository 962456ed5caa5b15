package dev.weir.sketch.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.sketch.Families;
import dev.weir.sketch.Sketch;
import dev.weir.sketch.family.Answer;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Parameter;
import dev.weir.sketch.family.Weighting;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.testing.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A mistake is an error, never a plausible number. */
class MistakesContractTest {
  static Stream<Family> wholeWeighted() {
    return Families.all().stream()
        .filter(family ->
            family.weighting() == Weighting.WHOLE || family.weighting() == Weighting.SIGNED);
  }

  @Test
  void familiesDifferInIdNameAndFunction() {
    assertThat(Families.all()).extracting(Family::id).doesNotHaveDuplicates();
    assertThat(Families.all()).extracting(Family::name).doesNotHaveDuplicates();
    assertThat(Families.all()).extracting(Family::function).doesNotHaveDuplicates();
  }

  @EachFamily
  void aQuestionForAnotherFamilyNamesThoseThatCan(Family family) {
    Sketch sketch = Recipe.of(family).empty().add(1);
    for (Family other : Families.all()) {
      for (Answer answer : other.answers()) {
        if (!family.answers().contains(answer)) {
          assertRefused(
              () -> Questions.ask(sketch, answer, 1), family.function(), other.function());
        }
      }
    }
  }

  @EachFamily
  void anItemOfAnotherKindIsRefused(Family family) {
    Sketch sketch = Recipe.of(family).empty().add(1);
    assertRefused(() -> sketch.add("1"), "string", "bigint");
    assertRefused(() -> sketch.add(1.5), "1.5", "bigint");
    for (Answer answer :
        List.of(Answer.FREQUENCY, Answer.QUANTILE, Answer.MEMBERSHIP, Answer.WINDOW_COUNT)) {
      if (family.answers().contains(answer)) {
        assertRefused(() -> Questions.ask(sketch, answer, "1"), "string", "bigint");
        assertRefused(() -> Questions.ask(sketch, answer, null), "null");
      }
    }
    for (Kind kind : Kind.values()) {
      if (!Kind.takenBy(family).contains(kind)) {
        assertRefused(Recipe.of(family).holding(kind)::empty, family.itemUse().description());
      }
    }
  }

  @EachFamily
  void nullsAndZeroWeightsAreSkipped(Family family) {
    Sketch sketch = Recipe.of(family).empty().add(null).add(null, 1).add(1, null).add(1, 0);
    assertThat(sketch.add(1, -0.0).toBytes()).isEqualTo(Recipe.of(family).empty().toBytes());
  }

  @EachFamily
  void aWeightMustBeFiniteAndNotNegative(Family family) {
    Sketch sketch = Recipe.of(family).empty();
    if (family.weighting() != Weighting.SIGNED) {
      assertRefused(() -> sketch.add(1, -1), "-1", "count_sketch");
    }
    assertRefused(() -> sketch.add(1, Double.NaN), "NaN");
    assertRefused(() -> sketch.add(1, Double.POSITIVE_INFINITY), "Infinity");
    assertThat(sketch.isEmpty()).isTrue();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("wholeWeighted")
  void aFractionalWeightIsRefused(Family family) {
    Sketch sketch = Recipe.of(family).empty();
    assertRefused(() -> sketch.add(1, 1.5), "1.5", "whole number");
    assertRefused(() -> sketch.add(1, new BigDecimal("1.00000000000000000001")), "whole number");
    assertThat(sketch.add(1, 2.0).add(1, new BigDecimal("3.00")).totalWeight()).hasValue(5);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("wholeWeighted")
  void aTotalThatOverflowsIsRefused(Family family) {
    Recipe recipe = Recipe.of(family);
    byte[] full = recipe.empty().add(1, Long.MAX_VALUE - 1).add(2, 1).toBytes();
    assertThat(Sketch.read(full).totalWeight()).hasValue(Long.MAX_VALUE);
    assertRefused(() -> Sketch.read(full).add(3, 1), "overflows");
    assertRefused(() -> Sketch.read(full).add(3).toBytes(), "overflows");
    assertRefused(() -> Sketch.read(full).merge(full), "overflows");
    assertRefused(() -> recipe.empty().add(1, 0x1p63), "overflows");
  }

  @EachFamily
  void aParameterOutOfRangeIsRefusedWithTheRange(Family family) {
    assertRefused(() -> Sketch.create(family.function(), Map.of("size", 1)), "no parameter size");
    for (Parameter parameter : family.parameters()) {
      BigDecimal step = new BigDecimal(parameter.isWhole() ? "1" : "1e-12");
      List<Number> wrong = new ArrayList<>();
      wrong.add(new BigDecimal(parameter.least().toString()).subtract(step));
      wrong.add(new BigDecimal(parameter.greatest().toString()).add(step));
      wrong.add(parameter.isWhole() ? 10.5 : Double.NaN);
      for (Number value : wrong) {
        assertRefused(
            Recipe.of(family).with(parameter, value)::empty, parameter.name(), parameter.range());
      }
      for (Number end : List.of(parameter.least(), parameter.greatest())) {
        byte[] stored = Recipe.of(family).with(parameter, end).empty().add(1).add(2).toBytes();
        assertThat(Sketch.read(stored).parameters()).containsEntry(parameter.name(), end);
      }
    }
  }

  private static void assertRefused(ThrowingCallable mistake, String... words) {
    assertThatThrownBy(mistake).isInstanceOf(SketchException.class).hasMessageContainingAll(words);
  }
}
