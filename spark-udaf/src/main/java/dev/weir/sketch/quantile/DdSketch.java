package dev.weir.sketch.quantile;

import dev.weir.common.Words;
import dev.weir.sketch.family.Answer;
import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.family.Digest;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.ItemUse;
import dev.weir.sketch.family.Parameter;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.family.Weighting;
import dev.weir.sketch.format.ByteReader;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.item.ItemBatch;
import dev.weir.sketch.item.ItemType;
import java.util.OptionalLong;

/**
 * DDSketch (Masson, Rim and Lee, 2019): a histogram over a {@link LogScale}. No bucket is ever
 * collapsed, so the relative error is certain for every quantile.
 *
 * <p>It is written here rather than taken from sketches-java, which refuses infinities and sketches
 * of different accuracies, and counts in doubles, whose sums depend on their order.
 *
 * <pre>
 * | varint total | least (8) | greatest (8) | varint zeros | positive buckets | negative buckets |
 * </pre>
 */
public final class DdSketch extends Summary implements Quantiles {
  private static final Parameter RELATIVE_ACCURACY =
      Parameter.fraction(
          "relative_accuracy",
          0.01,
          0.00001,
          0.5,
          Parameter.Merging.LARGER,
          "The most that a quantile is off, as a share of its true value.");

  public static final Family FAMILY =
      Family.describe(
              6,
              "ddsketch",
              "ddsketch_quantiles",
              "Builds a DDSketch, whose every quantile is within relative_accuracy of the true"
                  + " value. It suits tails, such as the p99.9 of a latency.")
          .items(ItemUse.NUMBERS)
          .parameter(RELATIVE_ACCURACY)
          .weight(Weighting.WHOLE)
          .answers(Answer.QUANTILE)
          .laws(Family.Law.ORDER_FREE)
          .example("SELECT sketch_quantile(ddsketch_quantiles(id), 0.9) FROM range(1, 11)", "9.0")
          .build(DdSketch::new, (shape, stream) -> digest(shape));

  /** Added to a bucket, with the value's sign, to give keys that sort as the values do. */
  private static final long KEY_OFFSET = 1L << 32;

  private int level;
  private double bucketsPerDoubling;
  private long total;
  private long zeros;
  private double least = Double.POSITIVE_INFINITY;
  private double greatest = Double.NEGATIVE_INFINITY;
  private Buckets positive = new Buckets();
  private Buckets negative = new Buckets();

  /** Made when first asked, and dropped at any change. */
  private SortedWeights sorted;

  private DdSketch(Shape shape) {
    super(shape);
    reshape();
  }

  private static Digest digest(Shape shape) {
    if (shape.kind().type() != ItemType.INTEGER) {
      return batch -> System.arraycopy(batch.items, 0, batch.digests, 0, batch.size);
    }
    return batch -> {
      for (int i = 0; i < batch.size; i++) {
        batch.digests[i] = Words.bitsOf((double) batch.items[i]);
      }
    };
  }

  @Override
  public void add(ItemBatch batch, int from, int to) {
    sorted = null;
    // With buckets and counts in one loop, some processors finish each value before the next.
    int[] buckets = new int[to - from];
    for (int i = from; i < to; i++) {
      buckets[i - from] = bucket(Math.abs(Double.longBitsToDouble(batch.digests[i])));
    }
    for (int i = from; i < to; i++) {
      double value = Double.longBitsToDouble(batch.digests[i]);
      if (Double.isNaN(value)) {
        continue;
      }
      long weight = batch.weights == null ? 1 : batch.weights[i];
      include(value, value, weight);
      if (value > 0) {
        positive.add(buckets[i - from], weight);
      } else if (value < 0) {
        negative.add(buckets[i - from], weight);
      } else {
        zeros += weight;
      }
    }
  }

  private void include(double low, double high, long weight) {
    total = Weighting.total(total, weight);
    if (low < least) {
      least = low;
    }
    if (high > greatest) {
      greatest = high;
    }
  }

  /** Infinity gets the bucket of 2^2048, which no finite value shares at any level. */
  private int bucket(double magnitude) {
    return magnitude <= Double.MAX_VALUE
        ? LogScale.bucket(magnitude, bucketsPerDoubling)
        : (int) (2048 * bucketsPerDoubling);
  }

  @Override
  protected void reshape() {
    int finer = level;
    level = levelOf(shape());
    bucketsPerDoubling = LogScale.bucketsPerDoubling(level);
    if (!isEmpty() && finer > level) {
      positive = positive.coarsened(finer - level);
      negative = negative.coarsened(finer - level);
    }
  }

  private static int levelOf(Shape shape) {
    return LogScale.levelFor(shape.value(RELATIVE_ACCURACY).doubleValue());
  }

  @Override
  protected void writePayload(ByteWriter out) {
    out.putVarint(total);
    out.putDouble(least);
    out.putDouble(greatest);
    out.putVarint(zeros);
    positive.writeTo(out);
    negative.writeTo(out);
  }

  @Override
  protected void mergePayload(Shape other, ByteReader in) {
    long weight = in.getVarint();
    double low = in.getDouble();
    double high = in.getDouble();
    long otherZeros = in.getVarint();
    ByteReader.check(
        weight > 0 && low <= high && otherZeros >= 0 && otherZeros <= weight,
        "its header is impossible");
    sorted = null;
    include(low, high, weight);
    zeros += otherZeros;
    int shift = other == shape() ? 0 : levelOf(other) - level;
    long left = negative.merge(in, shift, positive.merge(in, shift, weight - otherZeros));
    ByteReader.check(left == 0, "its weights do not add up");
  }

  @Override
  public boolean isEmpty() {
    return total == 0;
  }

  @Override
  public OptionalLong totalWeight() {
    return OptionalLong.of(total);
  }

  @Override
  public long memoryBytes() {
    return 80 + positive.memoryBytes() + negative.memoryBytes();
  }

  @Override
  public boolean storesDoubles() {
    return true;
  }

  @Override
  public Number valueAt(long position) {
    return boundsAt(position, 1).estimate();
  }

  /** The bounds are certain: they are the ends of the bucket. The extremes are kept as doubles. */
  @Override
  public Bounds<Number> boundsAt(long position, double confidence) {
    if (position <= 1 || position >= total) {
      return Bounds.exactly(position <= 1 ? least : greatest);
    }
    return boundsOf(sorted().keyAt(position)).map(value -> value);
  }

  private Bounds<Double> boundsOf(long key) {
    if (key == 0) {
      return Bounds.exactly(0.0);
    }
    int bucket = (int) (Math.abs(key) - KEY_OFFSET);
    double near = LogScale.start(bucket, bucketsPerDoubling);
    double far = Math.max(near, Math.nextDown(LogScale.start(bucket + 1, bucketsPerDoubling)));
    if (shape().kind().type() == ItemType.INTEGER) {
      near = Math.ceil(near);
      far = Math.floor(far);
    }
    double lower = Math.max(least, key > 0 ? near : -far);
    double upper = Math.min(greatest, key > 0 ? far : -near);
    // The harmonic mean is as far from one end as from the other, in relative terms.
    double estimate = lower == upper ? lower : lower * (2 / (1 + lower / upper));
    return new Bounds<>(estimate, lower, upper);
  }

  /** A value's own bucket counts if its estimate is at or below the value. */
  @Override
  public long weightUpTo(Number number) {
    double value = number.doubleValue();
    if (value < least || value >= greatest) {
      return value < least ? 0 : total;
    }
    long key = value == 0 ? 0 : (long) Math.signum(value) * (KEY_OFFSET + bucket(Math.abs(value)));
    long weight = sorted().weightUpTo(boundsOf(key).estimate() <= value ? key : key - 1);
    return Math.max(1, Math.min(total - 1, weight));
  }

  private SortedWeights sorted() {
    if (sorted == null) {
      Buckets.Sorted below = negative.sorted();
      Buckets.Sorted above = positive.sorted();
      int zeroAt = below.buckets.length;
      long[] keys = new long[zeroAt + 1 + above.buckets.length];
      long[] weights = new long[keys.length];
      for (int i = 0; i < below.buckets.length; i++) {
        keys[zeroAt - 1 - i] = -(KEY_OFFSET + below.buckets[i]);
        weights[zeroAt - 1 - i] = below.counts[i];
      }
      weights[zeroAt] = zeros;
      for (int i = 0; i < above.buckets.length; i++) {
        keys[zeroAt + 1 + i] = KEY_OFFSET + above.buckets[i];
        weights[zeroAt + 1 + i] = above.counts[i];
      }
      sorted = new SortedWeights(keys, weights);
    }
    return sorted;
  }
}
