package dev.weir.sketch.sql.group;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Buffers that contain arbitrary objects, with an upper bound on each one's size.
 *
 * <p>A buffer cannot grow by more than the thread allocates while updating it, so that is added to
 * its bound. When the bound has doubled, the buffer is measured to discount the garbage. Unlike a
 * sample of groups, this cannot miss a few large ones among many.
 */
final class ObjectBuffers implements GroupBuffers {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** Bytes allocated between two measurements of a small buffer, to amortize their cost. */
  private static final long MIN_MEASUREMENT_INTERVAL = 2048;

  private static final int BYTES_PER_SLOT = 3 * Long.BYTES;

  private final StructType schema;
  private final Supplier<InternalRow> initial;

  /** Strings and fixed-width fields are measured faster than the allocation counter is read. */
  private final boolean measuresEveryUpdate;

  private InternalRow[] buffers = {};
  private long[] measuredBytes = {};
  private long[] boundBytes = {};
  private long totalBoundBytes;

  ObjectBuffers(StructType schema, Supplier<InternalRow> initial) {
    this.schema = schema;
    this.initial = initial;
    this.measuresEveryUpdate =
        Arrays.stream(schema.fields())
            .map(StructField::dataType)
            .allMatch(type -> type instanceof StringType || UnsafeRow.isFixedLength(type));
  }

  @Override
  public void update(int group, InternalRow input, BiConsumer<InternalRow, InternalRow> updater) {
    if (group >= buffers.length) {
      int capacity = group + group / 2 + 1;
      buffers = Arrays.copyOf(buffers, capacity);
      measuredBytes = Arrays.copyOf(measuredBytes, capacity);
      boundBytes = Arrays.copyOf(boundBytes, capacity);
    }
    long allocatedBefore = measuresEveryUpdate ? 0 : THREADS.getCurrentThreadAllocatedBytes();
    if (buffers[group] == null) {
      buffers[group] = initial.get();
    }
    updater.accept(buffers[group], input);
    long bound =
        measuresEveryUpdate
            ? ObjectSizes.estimateRow(buffers[group], schema)
            : computeBound(group, THREADS.getCurrentThreadAllocatedBytes() - allocatedBefore);
    totalBoundBytes += bound - boundBytes[group];
    boundBytes[group] = bound;
  }

  private long computeBound(int group, long allocatedBytes) {
    long bound = boundBytes[group] + allocatedBytes;
    if (bound > 2 * measuredBytes[group] + MIN_MEASUREMENT_INTERVAL) {
      // A larger measurement includes objects that all groups share.
      bound = Math.min(bound, ObjectSizes.estimateRow(buffers[group], schema));
      measuredBytes[group] = bound;
    }
    return bound;
  }

  @Override
  public InternalRow remove(int group) {
    if (group >= buffers.length || buffers[group] == null) {
      return initial.get();
    }
    InternalRow buffer = buffers[group];
    buffers[group] = null;
    totalBoundBytes -= boundBytes[group];
    return buffer;
  }

  @Override
  public long memoryBytes() {
    return totalBoundBytes + (long) BYTES_PER_SLOT * buffers.length;
  }
}
