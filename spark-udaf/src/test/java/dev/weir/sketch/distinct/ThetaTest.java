package dev.weir.sketch.distinct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.sketch.Sketch;
import dev.weir.sketch.family.Bounds;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Set algebra. */
class ThetaTest {
  private static Sketch of(int precision, long from, long to) {
    return Sketch.create("theta_sketch", Map.of("precision", precision))
        .addAll(LongStream.range(from, to).toArray());
  }

  private static Sketch of(Set<Long> items) {
    return Sketch.create("theta_sketch").addAll(items.stream().mapToLong(item -> item).toArray());
  }

  @Property(seed = "1", tries = 300)
  void smallSetsAreExact(
      @ForAll Set<@LongRange(min = 0, max = 60) Long> a,
      @ForAll Set<@LongRange(min = 0, max = 60) Long> b) {
    Set<Long> both = new HashSet<>(a);
    both.retainAll(b);
    int either = a.size() + b.size() - both.size();
    assertThat(of(a).intersect(of(b)).distinctBounds(0.95))
        .isEqualTo(Bounds.exactly((long) both.size()));
    assertThat(of(a).intersect(of(b)).toBytes()).isEqualTo(of(b).intersect(of(a)).toBytes());
    assertThat(of(a).difference(of(b)).distinct()).isEqualTo(a.size() - both.size());
    assertThat(of(a).jaccard(of(b))).isEqualTo(either == 0 ? 1 : (double) both.size() / either);
  }

  @Test
  void anEmptySketchEmptiesAnIntersectionAndTakesNothingAway() {
    Sketch empty = Sketch.create("theta_sketch", Map.of("precision", 4));
    for (Sketch some : new Sketch[] {of(12, 1, 3), of(12, 0, 100_000)}) {
      assertThat(some.intersect(empty).isEmpty()).isTrue();
      assertThat(empty.intersect(some).distinctBounds(0.95)).isEqualTo(Bounds.exactly(0L));
      assertThat(empty.difference(some).isEmpty()).isTrue();
      assertThat(some.difference(empty).toBytes()).isEqualTo(some.toBytes());
      assertThat(some.jaccard(empty)).isZero();
    }
  }

  /** Also where the sample holds few shared items or none, and the precisions differ. */
  @ParameterizedTest
  @ValueSource(ints = {0, 30, 300, 10_000})
  void boundsOnAnIntersectionHold(int shared) {
    int trials = 400;
    int covered = 0;
    for (long start = 0; start < trials * 100_000L; start += 100_000) {
      Sketch both =
          of(8, start, start + 20_000).intersect(of(9, start + 20_000 - shared, start + 40_000));
      Bounds<Long> bounds = Sketch.read(both.toBytes()).distinctBounds(0.95);
      covered += bounds.lower() <= shared && shared <= bounds.upper() ? 1 : 0;
      assertThat(bounds.upper()).isPositive().isLessThan(2 * shared + 1500);
    }
    assertThat((double) covered / trials).isGreaterThan(0.95 - 2 * Math.sqrt(0.95 * 0.05 / trials));
  }

  @Test
  void aSmallSetIsNotLikeASampleOfNothing() {
    Sketch nothing = of(4, 0, 100_000).difference(of(4, 0, 100_000));
    assertThat(nothing.jaccard(of(12, 1, 4))).isZero();
    assertThat(nothing.jaccard(nothing)).isEqualTo(1);
  }

  /** Pieces of a sorted run are not uniform. Placing them as if they were would take hours. */
  @Test
  void aLargeSetIsImportedAndMergedWhole() {
    Sketch large = of(21, 0, 1_500_000);
    assertThat(Sketch.importImage(large.exportImage(), "theta", "bigint").toBytes())
        .isEqualTo(large.toBytes());
    assertThat(of(21, 0, 100).merge(of(21, 100, 110)).merge(large).toBytes())
        .isEqualTo(large.toBytes());
  }

  @Test
  void otherKindsOfItemAreRefused() {
    Sketch ids = of(12, 0, 5);
    Sketch names = Sketch.create("theta_sketch").add("1");
    assertThatThrownBy(() -> ids.intersect(names)).hasMessageContainingAll("bigint", "string");
    assertThatThrownBy(() -> ids.difference(names)).hasMessageContainingAll("bigint", "string");
    assertThatThrownBy(() -> ids.jaccard(names)).hasMessageContainingAll("bigint", "string");
  }
}
