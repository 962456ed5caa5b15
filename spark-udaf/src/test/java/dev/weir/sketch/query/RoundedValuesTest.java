package dev.weir.sketch.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.sketch.Sketch;
import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.testing.GoldenSketches;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bounds and ranks of values that a double cannot represent. */
class RoundedValuesTest {
  static final List<String> FAMILIES = List.of("kll", "gk", "ddsketch", "tdigest");

  private static Sketch createSketch(String family, List<?> values) {
    Sketch sketch = Sketch.create(family + "_quantiles");
    values.forEach(sketch::add);
    return Sketch.read(sketch.toBytes());
  }

  private static BigDecimal toDecimal(Object number) {
    return new BigDecimal(number.toString());
  }

  private static void assertBoundsContain(Sketch sketch, List<?> sorted) {
    for (int i = 0; i < sorted.size(); i++) {
      Bounds<BigDecimal> bounds =
          sketch.quantileBounds((i + 1.0) / sorted.size(), 0.95).map(RoundedValuesTest::toDecimal);
      assertThat(toDecimal(sorted.get(i))).isBetween(bounds.lower(), bounds.upper());
      assertThat(bounds.estimate()).isBetween(bounds.lower(), bounds.upper());
    }
    var bin = sketch.histogram(1).getFirst();
    assertThat(toDecimal(bin.low())).isLessThanOrEqualTo(toDecimal(sorted.getFirst()));
    assertThat(toDecimal(bin.high())).isGreaterThanOrEqualTo(toDecimal(sorted.getLast()));
  }

  @ParameterizedTest
  @FieldSource("FAMILIES")
  void boundsContainIntegersAndDecimalsOfEveryMagnitude(String family) {
    SplittableRandom random = new SplittableRandom(1);
    for (int shift = 0; shift < 20; shift++) {
      long limit = Long.MAX_VALUE >> shift;
      List<Long> integers =
          LongStream.concat(
                  random.longs(30, -limit, limit), LongStream.of(~limit, limit, limit - 1))
              .sorted()
              .boxed()
              .toList();
      assertBoundsContain(createSketch(family, integers), integers);
      for (int scale : new int[] {0, 2, 18, 38, 50}) {
        List<BigDecimal> decimals =
            integers.stream().map(unscaled -> BigDecimal.valueOf(unscaled, scale)).toList();
        assertBoundsContain(createSketch(family, decimals), decimals);
      }
    }
  }

  @ParameterizedTest
  @FieldSource("FAMILIES")
  void boundsOfTheFirstReleasesSketchesContainTheValues(String family) {
    assertBoundsContain(
        GoldenSketches.readSketch(family + ".BIGINT.rounded"), List.of(1L, 6001002003004005007L));
    Sketch decimals = GoldenSketches.readSketch(family + ".DECIMAL.rounded");
    assertBoundsContain(decimals, List.of("0.10000000000000000001", "1234567890123456789.01"));
    // The scale of later values says nothing about the stored ones.
    decimals.merge(createSketch(family, List.of(new BigDecimal("5.5")))).add(new BigDecimal("6.5"));
    assertBoundsContain(
        decimals, List.of("0.10000000000000000001", "5.5", "6.5", "1234567890123456789.01"));
  }

  @ParameterizedTest
  @FieldSource("FAMILIES")
  void decimalsOfUpTo15DigitsAreExact(String family) {
    Sketch prices =
        createSketch(family, Stream.of("0.15", "9999999999999.99").map(BigDecimal::new).toList());
    assertThat(prices.quantileBounds(0, 0.95)).isEqualTo(Bounds.exactly(0.15));
    assertThat(prices.quantileBounds(1, 0.95)).isEqualTo(Bounds.exactly(9999999999999.99));
    assertThat(prices.rank(new BigDecimal("0.15"))).isEqualTo(0.5);
    assertThat(prices.rank(new BigDecimal("0.14999999999999999999"))).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"kll", "gk", "tdigest"})
  void boundsContainDistantTimestamps(String family) {
    List<Instant> times =
        List.of(
            Instant.parse("0001-01-01T00:00:00.000001Z"),
            Instant.parse("9999-12-31T23:59:59.999999Z"));
    Sketch sketch = createSketch(family, times);
    for (int i = 0; i < times.size(); i++) {
      Bounds<Instant> bounds = sketch.quantileBounds(i, 0.95).map(Instant.class::cast);
      assertThat(times.get(i)).isBetween(bounds.lower(), bounds.upper());
    }
  }

  @ParameterizedTest
  @FieldSource("FAMILIES")
  void ranksDoNotRoundTheirArgumentUp(String family) {
    Sketch integers = createSketch(family, List.of(1, 5));
    assertThat(integers.rank(new BigDecimal("4.99999999999999999999"))).isEqualTo(0.5);
    assertThat(integers.rank(new BigDecimal("1e30"))).isEqualTo(1);
    assertThat(integers.rank(new BigDecimal("-9223372036854775809"))).isZero();
    Sketch doubles = createSketch(family, List.of(1.0, 9007199254740996.0));
    assertThat(doubles.rank(9007199254740995L)).isEqualTo(0.5);
    assertThat(createSketch(family, List.of(1L, 6001002003004005007L)).rank(6001002003004005007L))
        .isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"kll", "gk"})
  void adjacentLargeIntegersHaveExactRanksAndBins(String family) {
    Sketch sketch =
        createSketch(family, LongStream.range(0, 10).map(i -> Long.MAX_VALUE - i).boxed().toList());
    assertThat(sketch.rank(BigDecimal.valueOf(Long.MAX_VALUE - 1))).isEqualTo(0.9);
    assertThat(sketch.histogram(2))
        .containsExactly(
            new Bin<>(Long.MAX_VALUE - 9, Long.MAX_VALUE - 5, 5),
            new Bin<>(Long.MAX_VALUE - 5, Long.MAX_VALUE, 5));
  }

  @ParameterizedTest
  @FieldSource("FAMILIES")
  void aRankAmongValuesThatRoundToOneDoubleIsAnError(String family) {
    List<BigDecimal> ids =
        LongStream.range(0, 100)
            .mapToObj(i -> new BigDecimal("1e20").add(BigDecimal.valueOf(i)))
            .toList();
    Sketch sketch = createSketch(family, ids);
    assertThatThrownBy(() -> sketch.rank(ids.get(50)))
        .hasMessageContainingAll("100000000000000000050", "100 of its 100 values");
    assertThat(sketch.rank(1e20)).isEqualTo(1);
  }

  @Test
  void repeatedShortValuesOfAWideScaleHaveARank() {
    BigDecimal price = new BigDecimal("19.99").setScale(18);
    Sketch sketch = createSketch("kll", List.of(price, price, price, price.add(price)));
    assertThat(sketch.rank(price)).isEqualTo(0.75);
  }
}
