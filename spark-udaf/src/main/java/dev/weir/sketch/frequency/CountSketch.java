package dev.weir.sketch.frequency;

import dev.weir.sketch.family.Answer;
import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Parameter;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.family.Weighting;
import dev.weir.sketch.format.ByteReader;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.item.ItemBatch;
import java.util.OptionalLong;

/**
 * Count Sketch (Charikar, Chen and Farach-Colton, "Finding frequent items in data streams", 2002):
 * the median of signed rows of counters. It is linear, so a deletion undoes an insertion exactly,
 * in any order and in any partition.
 *
 * <pre>
 * | signed varint total | {@link CounterRows} |
 * </pre>
 */
public final class CountSketch extends Summary implements FrequencyCounter {
  private static final Parameter EPSILON =
      Parameter.fraction(
          "epsilon",
          0.01,
          0.001,
          0.5,
          Parameter.Merging.MUST_MATCH,
          "The error, as a share of the root of the sum of all items' squared frequencies.");
  private static final Parameter DELTA =
      Parameter.fraction(
          "delta",
          0.01,
          0.000000001,
          0.5,
          Parameter.Merging.MUST_MATCH,
          "The chance of a larger error.");

  public static final Family FAMILY =
      Family.describe(
              9,
              "count_sketch",
              "count_sketch",
              "Builds a Count Sketch, which estimates any item's frequency in a stream with"
                  + " deletions: negative weights. The estimate is as likely too low as too high.")
          .parameter(EPSILON)
          .parameter(DELTA)
          .weight(Weighting.SIGNED)
          .parameter(CountMin.SEED)
          .answers(Answer.FREQUENCY)
          .laws(Family.Law.ORDER_FREE)
          .example(
              "SELECT sketch_frequency(count_sketch(x, weight => w), 'a')"
                  + " FROM VALUES ('a', 5), ('b', 1), ('a', -2) t(x, w)",
              "3")
          .layout(Size::of)
          .build(CountSketch::new, (shape, stream) -> CountMin.digest(shape));

  /** 1 GiB of memory. */
  private static final long MAX_COUNTERS = 1 << 27;

  private CounterRows rows;
  private long total;

  /**
   * By Chebyshev's inequality, a row errs by more than epsilon with chance 1 / (width epsilon^2).
   */
  private record Size(long width, int depth, long seed) {
    static Size of(Shape shape) {
      double epsilon = shape.value(EPSILON).doubleValue();
      double delta = shape.value(DELTA).doubleValue();
      int depth = CounterRows.depthFor(delta) | 1;
      long width = (long) Math.ceil(1 / (rowChance(depth, delta) * epsilon * epsilon));
      return new Size(width, depth, shape.value(CountMin.SEED).longValue());
    }
  }

  private CountSketch(Shape shape) {
    super(shape);
    reshape();
  }

  /**
   * How often a row may err so that the median errs with the chance {@code delta}. For that, most
   * rows must err to the same side, and either side is as likely as the other.
   */
  private static double rowChance(int depth, double delta) {
    double chance = 0;
    for (double step = 0.5; step > 1e-6; step /= 2) {
      chance += 2 * chanceOfMost(depth, (chance + step) / 2) <= delta ? step : 0;
    }
    return chance;
  }

  /** The chance that more than half of the rows do what each does with the chance {@code each}. */
  private static double chanceOfMost(int depth, double each) {
    double term = 1;
    for (int row = 0; row < depth; row++) {
      term *= each;
    }
    double sum = 0;
    for (int count = depth; count > depth / 2; count--) {
      sum += term;
      term *= count * (1 - each) / ((depth - count + 1) * each);
    }
    return sum;
  }

  @Override
  public void add(ItemBatch batch, int from, int to) {
    rows.addAll(batch, from, to);
    for (int i = from; i < to; i++) {
      total += batch.weights == null ? 1 : batch.weights[i];
    }
  }

  @Override
  protected void reshape() {
    if (rows != null && !isEmpty()) {
      return;
    }
    Size size = (Size) shape().layout();
    if (size.width * size.depth > MAX_COUNTERS) {
      throw new SketchException(
          "%s needs %s counters, and the limit is %s. Raise epsilon or delta."
              .formatted(shape(), size.width * size.depth, MAX_COUNTERS));
    }
    rows = new CounterRows((int) size.width, size.depth, true);
  }

  @Override
  protected void writePayload(ByteWriter out) {
    out.putSignedVarint(total);
    rows.writeTo(out);
  }

  @Override
  protected void mergePayload(Shape other, ByteReader in) {
    long otherTotal = in.getSignedVarint();
    long volume = rows.merge(in);
    ByteReader.check(otherTotal >= -volume && otherTotal <= volume, "its weights do not add up");
    total += otherTotal;
  }

  /** A sketch whose rows have all been deleted again still knows its kind of item. */
  @Override
  public boolean isEmpty() {
    return rows.volume() == 0;
  }

  @Override
  public OptionalLong totalWeight() {
    return OptionalLong.of(total);
  }

  @Override
  public long memoryBytes() {
    return 32 + rows.memoryBytes();
  }

  @Override
  public long estimate(ItemBatch item) {
    return rows.median(item.digests[0]);
  }

  @Override
  public Bounds<Long> frequency(ItemBatch item, double confidence) {
    long estimate = rows.median(item.digests[0]);
    long noise = rows.noise(confidence, sure -> 1 - rowChance(rows.depth(), 1 - sure));
    long most = rows.volume();
    return new Bounds<>(
        estimate,
        estimate < noise - most ? -most : estimate - noise,
        estimate > most - noise ? most : estimate + noise);
  }
}
