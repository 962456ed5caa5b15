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
import dev.weir.sketch.hash.ItemHash;
import dev.weir.sketch.hash.Murmur3;
import dev.weir.sketch.item.ItemBatch;
import java.util.OptionalLong;

/**
 * Count-Min (Cormode and Muthukrishnan, 2005): {@code ln(1 / delta)} rows of {@code e / epsilon}
 * counters. The payload is that of {@link CounterRows}.
 */
public final class CountMin extends Summary implements FrequencyCounter {
  static final Parameter EPSILON =
      Parameter.fraction(
          "epsilon",
          0.001,
          0.000001,
          0.5,
          Parameter.Merging.MUST_MATCH,
          "The error, as a share of the total weight.");
  static final Parameter DELTA =
      Parameter.fraction(
          "delta",
          0.0001,
          0.000000001,
          0.5,
          Parameter.Merging.MUST_MATCH,
          "The chance of a larger error.");
  static final Parameter SEED =
      Parameter.seed(Murmur3.DEFAULT_SEED, Parameter.Merging.MUST_MATCH, "The hash seed.");

  public static final Family FAMILY =
      Family.describe(
              2,
              "cms",
              "cms_sketch",
              "Builds a Count-Min sketch, which estimates any item's frequency: never too low, and"
                  + " too high by more than epsilon * total only with probability delta.")
          .parameter(EPSILON)
          .parameter(DELTA)
          .weight(Weighting.WHOLE)
          .parameter(SEED)
          .answers(Answer.FREQUENCY)
          .laws(Family.Law.ORDER_FREE)
          .example(
              "SELECT sketch_frequency(cms_sketch(x, weight => w), 'a')"
                  + " FROM VALUES ('a', 2), ('b', 1), ('a', 5) t(x, w)",
              "7")
          .build(CountMin::new, (shape, stream) -> digest(shape));

  private CounterRows rows;

  private CountMin(Shape shape) {
    super(shape);
    reshape();
  }

  /** For any family with a {@link #SEED}. */
  static ItemHash digest(Shape shape) {
    return new ItemHash(shape, shape.value(SEED).longValue());
  }

  /** For any family with Count-Min's {@link #EPSILON} and {@link #DELTA}. */
  static CounterRows rowsFor(Shape shape) {
    return new CounterRows(
        (int) Math.ceil(Math.E / shape.value(EPSILON).doubleValue()),
        CounterRows.depthFor(shape.value(DELTA).doubleValue()),
        false);
  }

  /**
   * The upper bound is certain. An estimate is too high by more than some amount only if all its
   * rows are, which gives the lower one.
   */
  static Bounds<Long> frequency(CounterRows rows, long hash, double confidence) {
    long least = rows.least(hash);
    long noise = rows.noise(confidence, sure -> 1 - StrictMath.pow(1 - sure, 1.0 / rows.depth()));
    return new Bounds<>(least, Math.max(0, least - noise), least);
  }

  @Override
  public long estimate(ItemBatch item) {
    return rows.least(item.digests[0]);
  }

  @Override
  public Bounds<Long> frequency(ItemBatch item, double confidence) {
    return frequency(rows, item.digests[0], confidence);
  }

  @Override
  public void add(ItemBatch batch, int from, int to) {
    rows.addAll(batch, from, to);
  }

  @Override
  protected void reshape() {
    if (rows == null || isEmpty()) {
      rows = rowsFor(shape());
    }
  }

  @Override
  protected void writePayload(ByteWriter out) {
    rows.writeTo(out);
  }

  @Override
  protected void mergePayload(Shape other, ByteReader in) {
    rows.merge(in);
  }

  @Override
  public boolean isEmpty() {
    return rows.volume() == 0;
  }

  @Override
  public OptionalLong totalWeight() {
    return OptionalLong.of(rows.volume());
  }

  @Override
  public long memoryBytes() {
    return 24 + rows.memoryBytes();
  }
}
