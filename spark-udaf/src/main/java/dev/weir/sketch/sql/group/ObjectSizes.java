package dev.weir.sketch.sql.group;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeMapData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.SizeEstimator;
import scala.collection.Iterator;
import scala.collection.mutable.ArrayBuffer;
import scala.collection.mutable.HashSet;

/**
 * Estimates the heap size of aggregation buffers. Catalyst's values and the collections of {@code
 * collect_list} and {@code collect_set} are summed directly, because {@link SizeEstimator} is slow
 * and samples long arrays, which misses a few large elements.
 */
final class ObjectSizes {
  /** The headers of a wrapper and its array, and the reference to it. */
  private static final int WRAPPER_BYTES = 64;

  private static final int BOXED_BYTES = 32;
  private static final int DECIMAL_BYTES = 128;

  private ObjectSizes() {}

  static long estimateRow(InternalRow row, StructType schema) {
    long bytes = WRAPPER_BYTES;
    for (int i = 0; i < row.numFields(); i++) {
      bytes += BOXED_BYTES + estimateValue(row.get(i, schema.fields()[i].dataType()));
    }
    return bytes;
  }

  private static long estimateValue(Object value) {
    if (value == null || isBoxedPrimitive(value)) {
      return BOXED_BYTES;
    } else if (value instanceof UTF8String string) {
      return WRAPPER_BYTES + (long) string.numBytes();
    } else if (value instanceof byte[] bytes) {
      return BOXED_BYTES + (long) bytes.length;
    } else if (value instanceof Decimal) {
      return DECIMAL_BYTES;
    } else if (value instanceof UnsafeRow row) {
      return WRAPPER_BYTES + (long) row.getSizeInBytes();
    } else if (value instanceof UnsafeArrayData array) {
      return WRAPPER_BYTES + (long) array.getSizeInBytes();
    } else if (value instanceof UnsafeMapData map) {
      return 3L * WRAPPER_BYTES + map.getSizeInBytes();
    } else if (value instanceof GenericInternalRow row) {
      return estimateElements(row.values());
    } else if (value instanceof GenericArrayData array) {
      return estimateElements(array.array());
    } else if (value instanceof ArrayBuffer<?> list) {
      return estimateElements(list.iterator());
    } else if (value instanceof HashSet<?> set) {
      return estimateElements(set.iterator()) + (long) BOXED_BYTES * set.size();
    }
    return SizeEstimator.estimate(value);
  }

  private static boolean isBoxedPrimitive(Object value) {
    return value instanceof Boolean
        || (value instanceof Number && value.getClass().getPackageName().equals("java.lang"));
  }

  private static long estimateElements(Object[] elements) {
    long bytes = WRAPPER_BYTES;
    for (Object element : elements) {
      bytes += estimateValue(element);
    }
    return bytes;
  }

  private static long estimateElements(Iterator<?> elements) {
    long bytes = WRAPPER_BYTES;
    while (elements.hasNext()) {
      bytes += estimateValue(elements.next());
    }
    return bytes;
  }
}
