package dev.weir.sketch.quantile;

import dev.weir.sketch.family.Bounds;
import java.util.OptionalLong;

/**
 * A sketch of a distribution. A value is a {@code Long} where a whole number, a date or a timestamp
 * is known exactly, and otherwise a {@code Double}. Only a sketch that is not empty may be asked.
 */
public interface Quantiles {
  OptionalLong totalWeight();

  /** Whether integers and times are rounded to doubles. Decimals always are. */
  default boolean storesDoubles() {
    return false;
  }

  /** The value at this position in weighted order: 1 is the least, and the total the greatest. */
  Number valueAt(long position);

  Bounds<Number> boundsAt(long position, double confidence);

  /** The weight of the values at or below this one, which is not NaN. */
  long weightUpTo(Number value);

  /** The first position whose share of the total is at least {@code rank}. */
  default long position(double rank) {
    long total = totalWeight().orElseThrow();
    if (rank == 1) {
      return total;
    }
    // The product may round either way: 0.1 * 30 is more than 3.
    long position = (long) Math.ceil(rank * (double) total);
    if ((double) (position - 1) / (double) total >= rank) {
      position--;
    } else if ((double) position / (double) total < rank) {
      position++;
    }
    return Math.max(1, Math.min(total, position));
  }
}
