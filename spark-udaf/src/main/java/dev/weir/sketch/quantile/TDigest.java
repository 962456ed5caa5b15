package dev.weir.sketch.quantile;

import dev.weir.sketch.family.Answer;
import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.ItemUse;
import dev.weir.sketch.family.Parameter;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.family.Weighting;
import dev.weir.sketch.format.ByteReader;

/**
 * The merging t-digest (Dunning and Ertl, "Computing extremely accurate quantiles using t-digests",
 * 2019), with the scale function k2, and sized as DataSketches' is. Its estimates have no
 * guarantee. Its bounds follow from the ranges of its {@link Centroids}, so they are certain, and
 * much wider than the usual error.
 */
public final class TDigest extends SortingSummary<Centroids> implements Quantiles {
  private static final Parameter COMPRESSION =
      Parameter.whole(
          "compression",
          200,
          10,
          10_000,
          Parameter.Merging.SMALLER,
          "The sketch keeps somewhat more than this many clusters of values.");

  public static final Family FAMILY =
      Family.describe(
              13,
              "tdigest",
              "tdigest_quantiles",
              "Builds a t-digest, which interpolates quantiles. It is exact up to compression"
                  + " distinct values; then it is most accurate in the tails, but promises no error.")
          .items(ItemUse.NUMBERS_AND_TIMES)
          .parameter(COMPRESSION)
          .weight(Weighting.WHOLE)
          .answers(Answer.QUANTILE)
          .example("SELECT sketch_quantile(tdigest_quantiles(id), 0.5) FROM range(1, 100)", "50.0")
          .build(TDigest::new, (shape, stream) -> SortKeys.of(shape).digest());

  /** The last one made, and the centroids that it is of. */
  private CentroidCurve curve;

  private Centroids curved;

  private TDigest(Shape shape) {
    super(shape);
  }

  private int compression() {
    return shape().value(COMPRESSION).intValue();
  }

  @Override
  protected int batchSize() {
    return 8 * compression();
  }

  @Override
  protected Centroids outlineOf(long[] rising, long[] weights, int count) {
    SortKeys keys = SortKeys.of(shape());
    double[] values = new double[count];
    for (int i = 0; i < count; i++) {
      values[i] = keys.doubleOf(rising[i]);
    }
    return new Centroids(values, weights, count);
  }

  @Override
  protected Centroids read(ByteReader in, long weight) {
    return Centroids.read(in, weight);
  }

  @Override
  protected Centroids combine(Centroids first, Centroids second, long weight) {
    int compression = compression();
    // A growth of 1 joins only equal values, which may leave few enough.
    if (second.size <= compression && (first == null || first.size <= compression)) {
      Centroids all = Centroids.merge(first, second, weight, 1);
      if (all.size <= compression) {
        return all;
      }
    }
    double steps = 2.0 * compression;
    double growth = StrictMath.exp((4 * StrictMath.log((double) weight / steps) + 24) / steps);
    return Centroids.merge(first, second, weight, growth);
  }

  private CentroidCurve curve() {
    if (curved != outline()) {
      curved = outline();
      curve = new CentroidCurve(curved);
    }
    return curve;
  }

  @Override
  public boolean storesDoubles() {
    return true;
  }

  @Override
  public Number valueAt(long position) {
    return boundsAt(position, 1).estimate();
  }

  /** The extremes are kept as doubles. */
  @Override
  public Bounds<Number> boundsAt(long position, double confidence) {
    double lower = curve().lowerAt(position);
    double upper = curve().upperAt(position);
    Bounds<Double> bounds =
        position <= 1 || position >= total()
            ? Bounds.exactly(position <= 1 ? lower : upper)
            : new Bounds<>(curve().valueAt(position), lower, upper);
    return SortKeys.of(shape()) == SortKeys.WHOLE ? bounds.map(Math::round) : bounds.map(v -> v);
  }

  /** The last position whose value is at or below this one, so that ranks and quantiles agree. */
  @Override
  public long weightUpTo(Number value) {
    long position = 0;
    for (long step = Long.highestOneBit(total()); step > 0; step /= 2) {
      if (step <= total() - position
          && valueAt(position + step).doubleValue() <= value.doubleValue()) {
        position += step;
      }
    }
    return position;
  }
}
