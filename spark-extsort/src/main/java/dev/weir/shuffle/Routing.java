package dev.weir.shuffle;

import dev.weir.common.sql.InputBatch;
import dev.weir.common.sql.Inputs;
import dev.weir.sort.KeyRanges;
import dev.weir.sort.Slices;
import dev.weir.sort.row.KeyEncoder;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;

/**
 * Which <em>slot</em> of a shuffle's files each row goes to. That depends on the row alone. Each of
 * the partitions that Spark sees is the same number of neighbouring slots.
 */
sealed interface Routing extends Serializable {
  int partitions();

  int slotsPerPartition();

  default int slots() {
    return partitions() * slotsPerPartition();
  }

  /** The order in which a sort should take the slots one by one; empty if it should not. */
  List<KeyEncoder.Order> slotOrder();

  Router newRouter(int mapPartition);

  /** Routes one task's rows. */
  interface Router {
    void route(InputBatch batch, int[] slots);
  }

  /** By Spark's own expression for the partition, bound to the input's columns. */
  record ByHash(Expression partitionId, int partitions) implements Routing {
    @Override
    public int slotsPerPartition() {
      return 1;
    }

    @Override
    public List<KeyEncoder.Order> slotOrder() {
      return List.of();
    }

    @Override
    public Router newRouter(int mapPartition) {
      UnsafeProjection projection = Inputs.projection(List.of(partitionId), mapPartition);
      return (batch, slots) -> {
        for (int row = 0; row < batch.size(); row++) {
          slots[row] = projection.apply(batch.row(row)).getInt(0);
        }
      };
    }
  }

  /** By the range of the row's key. {@code largeSlots} says that each is worth its own fetch. */
  record ByRange(
      List<KeyEncoder.Order> order, KeyRanges ranges, int slotsPerPartition, boolean largeSlots)
      implements Routing {
    @Override
    public List<KeyEncoder.Order> slotOrder() {
      return largeSlots ? order : List.of();
    }

    @Override
    public int partitions() {
      return ranges.count() / slotsPerPartition;
    }

    @Override
    public Router newRouter(int mapPartition) {
      KeyEncoder keys = new KeyEncoder(order, mapPartition);
      KeyRanges.Finder finder = ranges.new Finder();
      return (batch, slots) -> {
        for (int start = 0; start < batch.size(); ) {
          Slices encoded = keys.encode(batch.slice(start, batch.size()));
          int[] found = start == 0 ? slots : new int[encoded.count];
          finder.find(encoded, found);
          System.arraycopy(found, 0, slots, start, encoded.count);
          start += encoded.count;
        }
      };
    }
  }
}
