package dev.weir.sketch.item;

import dev.weir.common.Words;
import dev.weir.sketch.format.SketchException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Conversion and order of raw items, the values that {@link ItemType} lists. */
public final class Items {
  private Items() {}

  /**
   * The item as one of kind {@code to}. A string takes any collation, and a number any numeric kind
   * that holds it exactly.
   *
   * @throws SketchException if the item is of another kind
   */
  public static Object convert(Object item, ItemKind from, ItemKind to) {
    if (item == null
        || (from.type() == to.type() && from.parts().isEmpty() && to.parts().isEmpty())) {
      return item;
    }
    if (from.type().isNumber() && to.type().isNumber()) {
      return convertNumber(item, from, to);
    }
    if (from.type() != to.type() || from.parts().size() != to.parts().size()) {
      throw mismatch(from, to);
    }
    List<Object> converted = new ArrayList<>();
    for (Object value : (List<?>) item) {
      converted.add(convert(value, from.part(converted.size()), to.part(converted.size())));
    }
    return converted;
  }

  public static SketchException mismatch(Object given, ItemKind wanted) {
    return new SketchException(
        "got %s where %s is needed, which is another kind of item. Cast one to the other."
            .formatted(given, wanted));
  }

  /** A raw number as a {@code Long}, a {@code Double} or a {@code BigDecimal}. */
  public static Number toNumber(Object item, ItemKind kind) {
    if (kind.type() == ItemType.FLOATING) {
      return Double.longBitsToDouble((Long) item);
    }
    return (Number) item;
  }

  private static Object convertNumber(Object item, ItemKind from, ItemKind to) {
    Number number = toNumber(item, from);
    BigDecimal value = decimalOf(number);
    if (value != null) {
      if (to.type() == ItemType.DECIMAL) {
        return value;
      }
      if (to.type() == ItemType.INTEGER && isSame(value, value.longValue())) {
        return value.longValue();
      }
      if (to.type() == ItemType.FLOATING && isSame(value, value.doubleValue())) {
        return Words.bitsOf(value.doubleValue());
      }
    }
    throw mismatch("the " + from + " " + number, to);
  }

  private static boolean isSame(BigDecimal value, Number converted) {
    BigDecimal back = decimalOf(converted);
    return back != null && back.compareTo(value) == 0;
  }

  /**
   * A double with a fraction counts as the decimal that it prints as, so that 0.1 is 0.1. So does
   * one beyond the longs. Infinities and NaN give null.
   */
  public static BigDecimal decimalOf(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    if (number instanceof Double real) {
      if (!Double.isFinite(real)) {
        return null;
      }
      boolean whole = real == Math.rint(real) && Math.abs(real) <= 0x1p63;
      return whole ? new BigDecimal(real) : BigDecimal.valueOf(real);
    }
    return BigDecimal.valueOf(number.longValue());
  }

  /** The order of items by value, NULL first. Strings go by their bytes. */
  public static Comparator<Object> order(ItemKind kind) {
    return (a, b) -> compare(a, b, kind);
  }

  private static int compare(Object a, Object b, ItemKind kind) {
    if (a == null || b == null) {
      return Boolean.compare(a != null, b != null);
    }
    if (a instanceof Long word) {
      return kind.type() == ItemType.FLOATING
          ? Long.compare(Words.sortable(word), Words.sortable((Long) b))
          : Long.compare(word, (Long) b);
    }
    if (a instanceof byte[] bytes) {
      return Arrays.compareUnsigned(bytes, (byte[]) b);
    }
    if (a instanceof BigDecimal decimal) {
      return decimal.compareTo((BigDecimal) b);
    }
    List<?> left = (List<?>) a;
    List<?> right = (List<?>) b;
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      int order = compare(left.get(i), right.get(i), kind.part(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.size(), right.size());
  }
}
