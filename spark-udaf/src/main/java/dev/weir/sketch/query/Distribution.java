package dev.weir.sketch.query;

import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.item.ItemKind;
import dev.weir.sketch.item.ItemType;
import dev.weir.sketch.item.Items;
import dev.weir.sketch.quantile.Quantiles;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** The questions for a quantile sketch that is not empty. See {@link Quantiles} for its values. */
public final class Distribution {
  /** Twice the default rank error of KLL and Greenwald-Khanna. */
  private static final double MAX_TIED_FRACTION = 0.02;

  private final Quantiles quantiles;
  private final ItemKind kind;
  private final long total;
  private final ValuePrecision precision;

  Distribution(Quantiles quantiles, ItemKind kind) {
    this.quantiles = quantiles;
    this.kind = kind;
    this.precision = ValuePrecision.of(quantiles, kind);
    this.total = quantiles.totalWeight().orElseThrow();
  }

  public Number quantile(double rank) {
    return quantiles.valueAt(quantiles.position(Limits.rank(rank)));
  }

  /** The bounds allow for the rounding of values to doubles. */
  public Bounds<Number> quantileBounds(double rank, double confidence) {
    Bounds<Number> stored =
        quantiles.boundsAt(quantiles.position(Limits.rank(rank)), Limits.confidence(confidence));
    return new Bounds<>(
        stored.estimate(),
        precision.getLowerBound(stored.lower()),
        precision.getUpperBound(stored.upper()));
  }

  /** A raw item as a value of this distribution. Any number is comparable with any other. */
  public Number valueOf(Object item, ItemKind itemKind) {
    if (itemKind.type() != kind.type() && !(itemKind.type().isNumber() && kind.type().isNumber())) {
      throw Items.mismatch(itemKind, kind);
    }
    return Items.toNumber(item, itemKind);
  }

  /** The share of values at or below this one. NaN is above them all, as in Spark. */
  public double rank(Number value) {
    return (double) weightUpTo(value) / (double) total;
  }

  /** Bins of equal width from the least value to the greatest. */
  public List<Bin<Number>> histogram(long bins) {
    int count = Limits.bins(bins);
    Number least = quantiles.valueAt(1);
    Number greatest = quantiles.valueAt(total);
    double low = least.doubleValue();
    double high = greatest.doubleValue();
    if (Double.isInfinite(low) || Double.isInfinite(high)) {
      throw new SketchException(
          "the values run from %s to %s, which bins of equal width cannot cover. Give splits."
              .formatted(least, greatest));
    }
    List<Number> edges = new ArrayList<>(List.of(precision.getLowerBound(least)));
    for (int i = 1; i < count; i++) {
      edges.add(interpolate(least, greatest, i, count));
    }
    edges.add(precision.getUpperBound(greatest));
    return binsBetween(edges);
  }

  /** The edge after {@code index} of {@code count} equal bins; an integer where it has to be. */
  private Number interpolate(Number min, Number max, int index, int count) {
    double low = min.doubleValue();
    double high = max.doubleValue();
    boolean isLarge = Math.max(-low, high) >= ValuePrecision.MAX_EXACT_INTEGER;
    if (isLarge && min instanceof Long first && max instanceof Long last) {
      BigInteger range = BigInteger.valueOf(last).subtract(BigInteger.valueOf(first));
      return first
          + range.multiply(BigInteger.valueOf(index)).divide(BigInteger.valueOf(count)).longValue();
    }
    double width = (high - low) * index / count;
    double edge =
        Double.isFinite(width)
            ? low + width
            : (low / count * (count - index) + high / count * index);
    edge = Math.min(edge, high);
    return kind.type().isNumber() ? (Number) edge : (Number) (long) Math.floor(edge);
  }

  /** A bin up to each split and one above the last, so that the counts add up to the total. */
  public List<Bin<Number>> histogram(List<Number> splits) {
    for (int i = 0; i < splits.size(); i++) {
      Number split = splits.get(i);
      if (split == null
          || Double.isNaN(split.doubleValue())
          || (i > 0 && !isLess(splits.get(i - 1), split))) {
        throw new SketchException(
            "the splits must rise and hold no NULL or NaN, but split %s does not."
                .formatted(i + 1));
      }
    }
    Number least = precision.getLowerBound(quantiles.valueAt(1));
    Number greatest = precision.getUpperBound(quantiles.valueAt(total));
    List<Number> edges = new ArrayList<>();
    edges.add(splits.isEmpty() || isLess(least, splits.get(0)) ? least : splits.get(0));
    edges.addAll(splits);
    Number last = edges.get(edges.size() - 1);
    edges.add(isLess(last, greatest) ? greatest : last);
    return binsBetween(edges);
  }

  private List<Bin<Number>> binsBetween(List<Number> edges) {
    List<Bin<Number>> bins = new ArrayList<>();
    long before = 0;
    for (int i = 1; i < edges.size(); i++) {
      long upTo = i == edges.size() - 1 ? total : Math.max(before, weightUpTo(edges.get(i)));
      bins.add(new Bin<>(edges.get(i - 1), edges.get(i), upTo - before));
      before = upTo;
    }
    return bins;
  }

  private long weightUpTo(Number value) {
    double nearest = value.doubleValue();
    if (Double.isNaN(nearest)) {
      return total;
    }
    if (precision.mayBeRounded(value)) {
      return getRoundedWeightUpTo(value);
    }
    if (value instanceof Double) {
      return quantiles.weightUpTo(value);
    }
    // Rounding the argument up would count values above it.
    if (kind.type() == ItemType.FLOATING || kind.type() == ItemType.DECIMAL) {
      boolean isExact = kind.type() == ItemType.DECIMAL || value instanceof Long;
      boolean isRoundedUp = isExact && isLess(value, nearest);
      return quantiles.weightUpTo(isRoundedUp ? Math.nextDown(nearest) : nearest);
    }
    return quantiles.weightUpTo(
        value instanceof BigDecimal decimal ? toIntegerArgument(decimal) : value);
  }

  /** A long or a double with the same integers at or below it as {@code decimal}. */
  private static Number toIntegerArgument(BigDecimal decimal) {
    double nearest = decimal.doubleValue();
    if (nearest != Math.rint(nearest)) {
      return nearest;
    }
    BigInteger floor = decimal.setScale(0, RoundingMode.FLOOR).toBigInteger();
    return floor.bitLength() < Long.SIZE ? (Number) floor.longValue() : (Number) (2 * nearest);
  }

  /**
   * Values that were rounded to the same double as the argument count as equal to it. That is an
   * error if they are many, and the argument is a number with more digits than the double has.
   */
  private long getRoundedWeightUpTo(Number value) {
    double nearest = value.doubleValue();
    long weight = quantiles.weightUpTo(nearest);
    boolean needsMoreDigits =
        kind.type().isNumber()
            && !(value instanceof Double)
            && (Math.abs(nearest) >= ValuePrecision.MAX_EXACT_INTEGER
                || isLess(value, nearest)
                || isLess(nearest, value));
    if (needsMoreDigits) {
      long tiedWeight = weight - quantiles.weightUpTo(Math.nextDown(nearest));
      if (tiedWeight > 1 && (double) tiedWeight > MAX_TIED_FRACTION * (double) total) {
        throw new SketchException(
            ("the rank of %s is unknown: the sketch rounded %s of its %s values to the same double,"
                    + " %s. Subtract an offset from the values, or build kll_quantiles of BIGINTs,"
                    + " which are exact. To compare as doubles, pass the argument as a DOUBLE.")
                .formatted(value, tiedWeight, total, nearest));
      }
    }
    return weight;
  }

  private static boolean isLess(Number a, Number b) {
    double left = a.doubleValue();
    return (left == b.doubleValue() && Double.isFinite(left))
        ? Items.decimalOf(a).compareTo(Items.decimalOf(b)) < 0
        : left < b.doubleValue();
  }
}
