package dev.weir.sketch.query;

import dev.weir.sketch.item.ItemKind;
import dev.weir.sketch.item.ItemType;
import dev.weir.sketch.quantile.Quantiles;

/**
 * Which values of a quantile sketch may have been rounded to a double when they were added. A
 * decimal is exact if it is the one that its double prints as.
 *
 * @param exactLimit values of smaller magnitude are exact
 */
record ValuePrecision(double exactLimit) {
  /** The magnitude from which doubles skip integers. */
  static final double MAX_EXACT_INTEGER = 0x1p53;

  private static final int EXACT_DIGITS = 15;

  /** The largest scale that an {@link ItemKind} records; it also stands for all larger ones. */
  private static final int MAX_SCALE = 38;

  static ValuePrecision of(Quantiles quantiles, ItemKind kind) {
    if (kind.type() == ItemType.DECIMAL) {
      int scale = kind.greatestWidth();
      boolean isKnown = scale >= 0 && scale < MAX_SCALE;
      return new ValuePrecision(isKnown ? Math.pow(10, EXACT_DIGITS - scale) : Double.MIN_VALUE);
    }
    boolean isRounded = kind.type() != ItemType.FLOATING && quantiles.storesDoubles();
    return new ValuePrecision(isRounded ? MAX_EXACT_INTEGER : Double.NaN);
  }

  /** Always false for a limit of NaN. */
  boolean mayBeRounded(Number value) {
    return Math.abs(value.doubleValue()) >= exactLimit;
  }

  /** A number of the same class that is at most every value that is stored as {@code stored}. */
  Number getLowerBound(Number stored) {
    return mayBeRounded(stored) ? withClassOf(stored, Math.nextDown(stored.doubleValue())) : stored;
  }

  Number getUpperBound(Number stored) {
    return mayBeRounded(stored) ? withClassOf(stored, Math.nextUp(stored.doubleValue())) : stored;
  }

  private static Number withClassOf(Number example, double value) {
    return example instanceof Long ? (Number) (long) value : (Number) value;
  }
}
