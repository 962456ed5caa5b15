package dev.weir.sketch.sql.group;

import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;

/** The buffer row of one of Spark's aggregates, for each group. It is created on first use. */
interface GroupBuffers {
  /** Passes the buffer of {@code group} and {@code input} to {@code updater}. */
  void update(int group, InternalRow input, BiConsumer<InternalRow, InternalRow> updater);

  /** Returns the buffer of {@code group} for the last time. It is valid until the next call. */
  InternalRow remove(int group);

  /** Takes constant time. */
  long memoryBytes();

  static GroupBuffers of(StructType schema, Supplier<InternalRow> initial) {
    return Arrays.stream(schema.fields()).allMatch(field -> UnsafeRow.isMutable(field.dataType()))
        ? new FixedWidthBuffers(UnsafeProjection.create(schema).apply(initial.get()))
        : new ObjectBuffers(schema, initial);
  }
}
