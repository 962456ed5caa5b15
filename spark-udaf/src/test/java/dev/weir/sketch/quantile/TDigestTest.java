package dev.weir.sketch.quantile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.sketch.Sketch;
import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.testing.Input;
import dev.weir.sketch.testing.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.tdigest.TDigestDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TDigestTest {
  private static final double[] EXTREMES = {
    Double.NEGATIVE_INFINITY,
    -Double.MAX_VALUE,
    -1e308,
    -1,
    0,
    Double.MIN_VALUE,
    1e-300,
    1e308,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY
  };

  private static List<Double> percentiles(Sketch sketch) {
    return IntStream.rangeClosed(0, 100)
        .mapToObj(percent -> sketch.quantile(percent / 100.0))
        .toList();
  }

  @Test
  void emptyDigestsBetweenOthersChangeNothing() {
    Sketch merged = Sketch.create("tdigest_quantiles");
    for (int part = 0; part < 50; part++) {
      merged.merge(Sketch.create("tdigest_quantiles"));
      merged.merge(
          Sketch.create("tdigest_quantiles")
              .addAll(new SplittableRandom(part).doubles(part * 7L).toArray()));
    }
    assertThat(merged.totalWeight()).hasValue(7 * 49 * 25);
    assertThat(percentiles(merged)).isSorted().allMatch(value -> value >= 0 && value <= 1);
  }

  @Property(seed = "1", tries = 200)
  void hugeTinyAndInfiniteValuesGiveRisingQuantilesWithinTheirBounds(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int from = random.nextInt(EXTREMES.length);
    int to = random.nextInt(from, EXTREMES.length) + 1;
    double[] values =
        random
            .ints(1000, from, to)
            .mapToDouble(i -> EXTREMES[i] * (1 - random.nextDouble() / 2) + 0.0)
            .toArray();
    Sketch sketch = Sketch.create("tdigest_quantiles", Map.of("compression", 10));
    for (int start = 0; start < values.length; start += 100) {
      sketch = Sketch.read(sketch.addAll(Arrays.copyOfRange(values, start, start + 100)).toBytes());
    }
    Arrays.sort(values);
    assertThat(percentiles(sketch)).isSorted();
    for (int percent = 1; percent <= 100; percent++) {
      Bounds<Double> bounds = sketch.quantileBounds(percent / 100.0, 0.95).map(Double.class::cast);
      assertThat(values[10 * percent - 1]).isBetween(bounds.lower(), bounds.upper());
      assertThat(bounds.estimate()).isBetween(bounds.lower(), bounds.upper());
    }
  }

  @Test
  void aValueThatRepeatsIsNotSmeared() {
    double[] values =
        new SplittableRandom(1)
            .doubles(200_000)
            .map(draw -> draw < 0.6 ? 0 : 1000 * draw)
            .toArray();
    Sketch sketch = Sketch.create("tdigest_quantiles").addAll(values);
    assertThat(sketch.quantile(0.59)).isZero();
    assertThat(sketch.quantile(0.61)).isBetween(600.0, 620.0);
  }

  @Test
  void fewDistinctValuesStayExact() {
    Rows rows = Input.UNIFORM.rows(100_000, 1).modulo(199);
    Sketch sketch = rows.addTo(Sketch.create("tdigest_quantiles"));
    for (double rank = 0; rank <= 1; rank += 0.013) {
      assertThat(sketch.quantileValue(rank)).isEqualTo(rows.exact().quantile(rank));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50})
  void isAsAccurateAsDataSketches(int parts) {
    double ownError = 0;
    double peerError = 0;
    for (int trial = 0; trial < 20; trial++) {
      SplittableRandom random = new SplittableRandom(trial);
      double[] values = random.doubles(100_000).map(_ -> Math.exp(random.nextGaussian())).toArray();
      Sketch own = Sketch.create("tdigest_quantiles");
      TDigestDouble peer = new TDigestDouble((short) 200);
      for (int start = 0; start < values.length; start += values.length / parts) {
        double[] part = Arrays.copyOfRange(values, start, start + values.length / parts);
        own.merge(Sketch.create("tdigest_quantiles").addAll(part));
        TDigestDouble one = new TDigestDouble((short) 200);
        Arrays.stream(part).forEach(one::update);
        peer.merge(TDigestDouble.heapify(Memory.wrap(one.toByteArray())));
      }
      Arrays.sort(values);
      for (double rank : new double[] {0.001, 0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 0.999}) {
        // DataSketches' ranks are its better side: its quantiles interpolate from the wrong end.
        double value = values[(int) (rank * values.length) - 1];
        double noise = Math.sqrt(rank * (1 - rank));
        ownError += Math.abs(own.rank(value) - rank) / noise;
        peerError += Math.abs(peer.getRank(value) - rank) / noise;
      }
    }
    assertThat(ownError / peerError).isLessThan(1.1);
  }
}
