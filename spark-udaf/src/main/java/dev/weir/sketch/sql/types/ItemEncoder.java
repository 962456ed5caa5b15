package dev.weir.sketch.sql.types;

import dev.weir.common.Words;
import dev.weir.sketch.family.ItemUse;
import dev.weir.sketch.item.ItemBatch;
import dev.weir.sketch.item.ItemCodec;
import dev.weir.sketch.item.ItemKind;
import java.util.stream.DoubleStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;

/** Turns one Catalyst value at a time into an item of a batch. It takes every type of item. */
public final class ItemEncoder {
  private static final int EXACT_DIGITS = 15;
  private static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> 10 * power).limit(EXACT_DIGITS + 1).toArray();

  private final DataType type;
  private final ItemCodec codec;
  private final boolean asDouble;

  public ItemEncoder(DataType type, ItemUse use) {
    ItemKind kind = SparkKinds.kindOf(type);
    this.type = type;
    this.codec = new ItemCodec(kind, SparkKinds.COLLATION_KEYS, use == ItemUse.KEPT);
    this.asDouble = use.takesAsDouble(kind);
  }

  /** What stands in the batch for a value that is not null. */
  public long encode(Object value, ItemBatch batch) {
    if (asDouble) {
      return Words.bitsOf(doubleOf((Decimal) value));
    }
    return batch.encode(SparkValues.toRaw(value, type), codec);
  }

  /** Where both parts are exact as doubles, one division rounds as the slow conversion does. */
  private static double doubleOf(Decimal value) {
    return value.precision() <= EXACT_DIGITS && value.scale() >= 0 && value.scale() <= EXACT_DIGITS
        ? (double) value.toUnscaledLong() / POWERS_OF_TEN[value.scale()]
        : value.toDouble();
  }
}
