package dev.weir.sketch.sql.group;

import dev.weir.common.Spans;
import dev.weir.common.sql.InputBatch;
import dev.weir.common.sql.Selection;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.item.ItemBatch;
import dev.weir.sketch.sql.function.Combination;
import dev.weir.sketch.sql.function.SketchAggregate;
import dev.weir.sketch.sql.function.SketchBuffer;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Merges each group's stored sketches: a column of them, or partial results. A few groups' are
 * merged where they lie. Those of many {@link WaitingItems wait}, and are merged a bucket at a
 * time.
 */
public final class MergeAccumulator implements BatchAccumulator {
  private static final SketchBuffer NOTHING = new SketchBuffer();

  /** So many groups' sketches stay in the cache. */
  private static final int FEW_GROUPS = 512;

  /** This much for each group makes up for fetching its sketch from memory. */
  private static final long WAITING_BYTES_PER_GROUP = 1 << 15;

  private final String function;
  private final Combination combination;
  private final int column;
  private final boolean readsPartials;
  private final Selection selection = new Selection();
  private final ItemBatch stored = new ItemBatch(0);
  private final WaitingItems waiting;
  private Shape likely;

  private SketchBuffer[] buffers = {};
  private long bufferBytes;
  private int groupCount;

  public MergeAccumulator(
      SketchAggregate aggregate, int column, boolean readsPartials, SortingSpace space) {
    this.waiting = new WaitingItems(true, false, false, space);
    this.function = aggregate.prettyName();
    this.combination = aggregate.combination();
    this.column = column;
    this.readsPartials = readsPartials;
  }

  @Override
  public void add(InputBatch batch, int[] groups, int count) {
    groupCount = count;
    selection.selectAll(batch.size());
    batch.dropNulls(column, selection);
    stored.reserve(batch.size());
    stored.size = selection.count;
    stored.bytes = batch.readBytes(column, selection, stored.items);
    if (count <= FEW_GROUPS) {
      for (int i = 0; i < stored.size; i++) {
        merge(groups[selection.rows[i]], stored, i, i + 1);
      }
      return;
    }
    waiting.add(stored, selection, groups);
    boolean isFull = waiting.heldBytes() >= count * WAITING_BYTES_PER_GROUP;
    waiting.drainIncrementally(isFull, count, this::merge, () -> bufferBytes);
  }

  private void merge(int group, ItemBatch sketches, int from, int to) {
    if (group >= buffers.length) {
      buffers = Arrays.copyOf(buffers, groupCount + groupCount / 4);
    }
    if (buffers[group] == null) {
      buffers[group] = new SketchBuffer();
    } else {
      bufferBytes -= buffers[group].memoryBytes();
    }
    SketchBuffer buffer = buffers[group];
    try {
      for (int i = from; i < to; i++) {
        long span = sketches.items[i];
        if (Spans.length(span) > 0 || !readsPartials) {
          likely =
              buffer.merge(
                  combination, likely, sketches.bytes, Spans.start(span), Spans.length(span));
        }
      }
    } catch (SketchException e) {
      throw e.in(function);
    }
    bufferBytes += buffer.memoryBytes();
  }

  private SketchBuffer take(int group) {
    waiting.drain(GroupOrder.bucketOf(group), groupCount, this::merge);
    if (group >= buffers.length || buffers[group] == null) {
      return NOTHING;
    }
    SketchBuffer buffer = buffers[group];
    buffers[group] = null;
    bufferBytes -= buffer.memoryBytes();
    return buffer;
  }

  @Override
  public void takePartial(int group, InternalRow output, int at) {
    output.update(at, take(group).toPartial());
  }

  @Override
  public Object takeResult(int group) {
    return take(group).toBytes();
  }

  @Override
  public long memoryBytes() {
    return bufferBytes + 4L * groupCount + waiting.memoryBytes();
  }

  @Override
  public void clear() {
    waiting.clear();
    buffers = new SketchBuffer[0];
    groupCount = 0;
    bufferBytes = 0;
  }
}
