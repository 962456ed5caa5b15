package dev.weir.sketch.distinct;

import dev.weir.sketch.family.Answer;
import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Parameter;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.format.ByteReader;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.hash.ItemHash;
import dev.weir.sketch.hash.Murmur3;
import dev.weir.sketch.item.ItemBatch;
import java.util.Arrays;
import java.util.OptionalLong;

/**
 * The theta sketch (Dasgupta, Lang, Rhodes and Thaler, "A framework for estimating stream
 * expression cardinalities", 2016), hashed as Apache DataSketches does. The hashes below theta are
 * a uniform sample of the distinct items, and the same sample in every sketch, so sets can be
 * intersected and subtracted.
 *
 * <pre>
 * | varint 2^63 - 1 less theta | {@link SmallestHashes} |
 * </pre>
 */
public final class Theta extends Summary implements DistinctCounter {
  private static final Parameter PRECISION =
      Parameter.whole(
          "precision",
          12,
          4,
          26,
          Parameter.Merging.SMALLER,
          "The sketch keeps up to 2^precision hashes of 8 bytes.");

  public static final Family FAMILY =
      Family.describe(
              7,
              "theta",
              "theta_sketch",
              "Builds a theta sketch, for distinct counts of sets and of their intersections and"
                  + " differences. It is exact up to 2^precision items, and then has a standard"
                  + " error of 1 / sqrt(2^precision): 1.6% by default.")
          .parameter(PRECISION)
          .answers(Answer.DISTINCT, Answer.SET_ALGEBRA)
          .laws(Family.Law.ORDER_FREE, Family.Law.IDEMPOTENT)
          .example("SELECT sketch_distinct(theta_sketch(id % 40)) FROM range(100)", "40")
          .build(Theta::new, (shape, stream) -> new ItemHash(shape, Murmur3.DEFAULT_SEED));

  /** The theta that marks a partial intersection of exact sets with no item in common. */
  private static final long DISJOINT = SmallestHashes.ALL - 1;

  private final SmallestHashes hashes;

  private Theta(Shape shape) {
    this(shape, new SmallestHashes());
  }

  private Theta(Shape shape, SmallestHashes hashes) {
    super(shape);
    this.hashes = hashes;
    reshape();
  }

  @Override
  public void add(ItemBatch batch, int from, int to) {
    hashes.addAll(batch.digests, from, to);
  }

  @Override
  protected void reshape() {
    hashes.setCapacity(1 << shape().value(PRECISION).intValue());
  }

  @Override
  protected void writePayload(ByteWriter out) {
    out.putVarint(SmallestHashes.ALL - hashes.settle().theta());
    hashes.writeTo(out);
  }

  @Override
  protected void mergePayload(Shape other, ByteReader in) {
    long theta = SmallestHashes.ALL - in.getVarint();
    ByteReader.check(theta > 0, "its theta is impossible");
    hashes.lowerTheta(theta);
    hashes.merge(in);
  }

  @Override
  public boolean isEmpty() {
    return hashes.isEmpty();
  }

  @Override
  public OptionalLong totalWeight() {
    return OptionalLong.empty();
  }

  @Override
  public long memoryBytes() {
    return 24 + hashes.memoryBytes();
  }

  /** The sorted hashes, which are all that the sketch has seen below {@link #theta}. */
  public long[] hashes() {
    long[] all = new long[hashes.settle().size()];
    Arrays.setAll(all, hashes::get);
    return all;
  }

  public long theta() {
    return hashes.settle().theta();
  }

  /** Merges in another sketch's {@link #theta} and {@link #hashes}. */
  public void mergeHashes(long theta, long[] others) {
    hashes.lowerTheta(theta);
    hashes.addAll(Arrays.stream(others).map(hash -> hash << 1).toArray(), 0, others.length);
  }

  /** A new sketch of the items that are in both. */
  public Theta intersection(Theta other) {
    return new Theta(shapeWith(other), hashes.filtered(other.hashes, true));
  }

  /**
   * An associative {@link #intersection}, for {@link #finishIntersection}. An empty sketch absorbs
   * the thetas of later operands, so only an empty operand may make the partial result empty.
   */
  public Theta intersectPartial(Theta other) {
    Theta result = intersection(other);
    if (result.isEmpty() && !isEmpty() && !other.isEmpty()) {
      result.hashes.lowerTheta(DISJOINT);
    }
    return result;
  }

  public Summary finishIntersection() {
    return theta() == DISJOINT && hashes.size() == 0 ? shape().newSummary() : this;
  }

  /** A new sketch of the items that are not in the other. */
  public Theta difference(Theta other) {
    return new Theta(shapeWith(other), hashes.filtered(other.hashes, false));
  }

  /** The share of the items in either that are in both. Two empty sets are equal, and give 1. */
  public double jaccard(Theta other) {
    int both = intersection(other).hashes.size();
    int onlyOwn = hashes.filtered(other.hashes, false).size();
    int either = both + onlyOwn + other.hashes.filtered(hashes, false).size();
    if (either == 0) {
      // One side may still hold hashes above the other's theta.
      return hashes.size() + other.hashes.size() == 0 ? 1 : 0;
    }
    return (double) both / either;
  }

  /** As in a merge, an empty side has no say, and another kind of item is refused. */
  private Shape shapeWith(Theta other) {
    if (isEmpty()) {
      return other.isEmpty() ? shape().either(other.shape()) : other.shape();
    }
    return other.isEmpty() ? shape() : shape().mergedWith(other.shape());
  }

  @Override
  public long distinct() {
    return Math.round(hashes.settle().size() / sampledShare());
  }

  /**
   * Each item is held with the same chance, so the number held is binomial. This is its score
   * interval, corrected for continuity, which also serves an intersection that holds few or none.
   */
  @Override
  public Bounds<Long> distinctBounds(double confidence) {
    long estimate = distinct();
    if (hashes.theta() == SmallestHashes.ALL) {
      return Bounds.exactly(estimate);
    }
    double share = sampledShare();
    double spread = Math.pow(Normal.deviationsFor(confidence), 2) * (1 - share);
    double few = Math.max(0, hashes.size() - 0.5);
    double many = hashes.size() + 0.5;
    double lower = (few + spread / 2 - Math.sqrt(spread * (few + spread / 4))) / share;
    double upper = (many + spread / 2 + Math.sqrt(spread * (many + spread / 4))) / share;
    return new Bounds<>(estimate, Math.max(hashes.size(), (long) lower), (long) Math.ceil(upper));
  }

  private double sampledShare() {
    return (double) hashes.theta() * 0x1p-63;
  }
}
