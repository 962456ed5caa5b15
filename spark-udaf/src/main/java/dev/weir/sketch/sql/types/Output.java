package dev.weir.sketch.sql.types;

import dev.weir.common.Words;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.item.ItemKind;
import dev.weir.sketch.item.ItemType;
import dev.weir.sketch.item.Items;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StringType;
import scala.Option;

/** Gives a sketch's items and values the type that a query asked for. */
public final class Output {
  private final ItemKind kind;
  private final DataType type;
  private final ItemKind typeKind;

  /** Null unless items that are not strings are wanted as strings. */
  private final Cast printer;

  public Output(ItemKind kind, DataType type, String timeZone) {
    this.kind = kind;
    this.type = type;
    this.typeKind = SparkKinds.kindOf(type);
    boolean prints = type instanceof StringType && kind.type() != ItemType.STRING;
    BoundReference value = prints ? new BoundReference(0, SparkKinds.typeOf(kind), true) : null;
    this.printer = prints ? new Cast(value, type, Option.apply(timeZone)) : null;
  }

  public ItemKind kind() {
    return kind;
  }

  /** A raw item, exactly: printed, or in a type of its own kind that holds it. */
  public Object item(Object item) {
    if (printer != null) {
      Object value = SparkValues.fromRaw(item, printer.child().dataType(), true);
      return printer.eval(new GenericInternalRow(new Object[] {value}));
    }
    if (kind.type() != typeKind.type() && !(kind.type().isNumber() && typeKind.type().isNumber())) {
      throw new SketchException(
          "the sketch holds %s values, which cannot be given as %s. Name their type: '%s'."
              .formatted(kind, type.sql(), SparkKinds.typeOf(kind).catalogString()));
    }
    return SparkValues.fromRaw(Items.convert(item, kind, typeKind), type, false);
  }

  /** A value of a quantile sketch. It is an estimate, so it is rounded to a numeric type. */
  public Object value(Number value) {
    return value(value, RoundingMode.HALF_UP);
  }

  /** The same with {@code FLOOR} for a lower bound, or {@code CEILING} for an upper bound. */
  public Object value(Number value, RoundingMode mode) {
    if (!kind.type().isNumber() || !(printer != null || typeKind.type().isNumber())) {
      return item(value);
    }
    if (printer != null) {
      boolean whole = kind.type() == ItemType.INTEGER && value instanceof Long;
      return new Output(
              whole ? ItemKind.INTEGER : ItemKind.DOUBLE, type, printer.timeZoneId().get())
          .item(whole ? value : (Object) Words.bitsOf(value.doubleValue()));
    }
    if (typeKind.type() == ItemType.FLOATING) {
      return type instanceof FloatType
          ? (Object) toFloat(value, mode)
          : (Object) toDouble(value, mode);
    }
    if (!Double.isFinite(value.doubleValue())) {
      throw SparkValues.tooNarrow(value, type);
    }
    int scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
    BigDecimal rounded = new BigDecimal(value.toString()).setScale(scale, mode);
    if (type instanceof DecimalType) {
      return SparkValues.fromRaw(rounded, type, false);
    }
    if (rounded.unscaledValue().bitLength() <= 63) {
      return SparkValues.fromRaw(rounded.longValue(), type, false);
    }
    if (kind.type() != ItemType.INTEGER || value instanceof BigDecimal) {
      throw SparkValues.tooNarrow(value, type);
    }
    // Only rounding to a double takes a sketch's integers out of range.
    return SparkValues.fromRaw(value.longValue(), type, false);
  }

  /** A bound on an integer stays one both as a binary number and as the decimal that is printed. */
  private static double toDouble(Number value, RoundingMode mode) {
    double result = value.doubleValue();
    if (mode != RoundingMode.HALF_UP
        && value instanceof Long integer
        && Math.abs(result) >= 0x1p53) {
      BigDecimal exact = BigDecimal.valueOf(integer);
      int wrongSign = mode == RoundingMode.FLOOR ? 1 : -1;
      while (new BigDecimal(result).compareTo(exact) == wrongSign
          || BigDecimal.valueOf(result).compareTo(exact) == wrongSign) {
        result = mode == RoundingMode.FLOOR ? Math.nextDown(result) : Math.nextUp(result);
      }
    }
    return result;
  }

  private static float toFloat(Number value, RoundingMode mode) {
    double bound = toDouble(value, mode);
    float nearest = (float) bound;
    if (mode == RoundingMode.FLOOR && nearest > bound) {
      return Math.nextDown(nearest);
    }
    return mode == RoundingMode.CEILING && nearest < bound ? Math.nextUp(nearest) : nearest;
  }
}
