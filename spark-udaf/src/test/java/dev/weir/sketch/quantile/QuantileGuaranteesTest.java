package dev.weir.sketch.quantile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.sketch.Sketch;
import dev.weir.sketch.family.Bounds;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

/** What is certain, rather than likely, about each quantile family. */
class QuantileGuaranteesTest {
  private static final List<Double> ACCURACIES = List.of(0.00001, 0.001, 0.01, 0.03, 0.5);

  @Property(seed = "1", tries = 200)
  void kllIsExactUpToKValues(@ForAll @Size(min = 1, max = 200) long[] values) {
    int half = values.length / 2;
    Sketch sketch =
        Sketch.create("kll_quantiles")
            .addAll(Arrays.copyOf(values, half))
            .merge(
                Sketch.create("kll_quantiles")
                    .addAll(Arrays.copyOfRange(values, half, values.length)));
    long[] sorted = Arrays.stream(values).sorted().toArray();
    for (int i = 0; i < sorted.length; i++) {
      assertThat(sketch.quantileBounds((i + 1.0) / sorted.length, 0.95))
          .isEqualTo(Bounds.exactly(sorted[i]));
    }
  }

  @Property(seed = "2", tries = 300)
  void ddSketchKeepsTheCoarserAccuracyForAnyDoubles(@ForAll long seed) {
    Random random = new Random(seed);
    int spread = List.of(1, 20, 1000).get(random.nextInt(3));
    double[] odd = {0, Double.MAX_VALUE, Double.MIN_NORMAL, Double.POSITIVE_INFINITY, 1, 2};
    double[] values =
        IntStream.range(0, 2 + random.nextInt(200))
            .mapToDouble(i ->
                random.nextInt(20) == 0
                    ? odd[random.nextInt(odd.length)]
                    : Math.pow(2, random.nextDouble(-spread, spread)))
            .map(value -> random.nextInt(3) == 0 ? 0 - value : value)
            .toArray();
    double first = ACCURACIES.get(random.nextInt(ACCURACIES.size()));
    double second = ACCURACIES.get(random.nextInt(ACCURACIES.size()));
    double accuracy = Math.max(first, second);
    int half = values.length / 2;

    Sketch merged =
        ddSketch(first)
            .addAll(Arrays.copyOf(values, half))
            .merge(ddSketch(second).addAll(Arrays.copyOfRange(values, half, values.length)));

    assertThat(merged.toBytes()).isEqualTo(ddSketch(accuracy).addAll(values).toBytes());
    Arrays.sort(values);
    for (int i = 0; i < values.length; i++) {
      Bounds<Object> bounds = merged.quantileBounds((i + 1.0) / values.length, 0.95);
      double estimate = (Double) bounds.estimate();
      assertThat(values[i]).isBetween((Double) bounds.lower(), (Double) bounds.upper());
      assertThat(estimate == values[i] ? 0 : Math.abs(estimate / values[i] - 1))
          .isLessThanOrEqualTo(accuracy);
    }
  }

  private static Sketch ddSketch(double accuracy) {
    return Sketch.create("ddsketch_quantiles", Map.of("relative_accuracy", accuracy));
  }
}
