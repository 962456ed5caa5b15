package dev.weir.sketch.sql.group;

import dev.weir.common.sql.InputBatch;
import dev.weir.common.sql.Selection;
import dev.weir.sketch.family.Digest;
import dev.weir.sketch.family.ItemUse;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.item.ItemBatch;
import dev.weir.sketch.query.SketchDetector;
import dev.weir.sketch.sql.input.ItemColumn;
import dev.weir.sketch.sql.input.WeightColumn;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;

/** Builds a sketch for each group from its rows. */
public final class BuildAccumulator implements BatchAccumulator {
  /** Runs this long on average make up for fetching each sketch from memory. */
  private static final long ROWS_PER_GROUP = 1024;

  /** Sketches of this size in all stay in the cache from one batch to the next. */
  private static final long CACHED_BYTES = 1 << 20;

  private final Shape shape;
  private final Digest digest;
  private final ItemColumn itemColumn;
  private final WeightColumn weightColumn;

  private final WaitingItems waiting;
  private final BatchRuns runs = new BatchRuns();
  private final Selection selection = new Selection();
  private final ItemBatch items = new ItemBatch(0);

  private Summary[] sketches = {};
  private int groupCount;
  private long waitingRows;
  private long sketchBytes;

  /** {@code weight} may be null. See {@link Digest.Factory#create} for {@code stream}. */
  public BuildAccumulator(
      Shape shape, BoundReference item, BoundReference weight, long stream, SortingSpace space) {
    ItemUse use = shape.family().itemUse();
    this.shape = shape;
    this.digest = shape.newDigest(stream);
    this.itemColumn = new ItemColumn(item, use);
    this.weightColumn =
        weight == null ? null : new WeightColumn(weight, shape.family().weighting());
    this.waiting =
        new WaitingItems(
            use == ItemUse.KEPT || use == ItemUse.HASHED_TWICE,
            shape.kind().type().isWord() || use == ItemUse.HASHED_TWICE,
            weight != null,
            space);
  }

  @Override
  public void add(InputBatch batch, int[] groups, int count) {
    groupCount = count;
    try {
      read(batch);
      if (count == 1) {
        addRun(0, items, 0, items.size);
      } else if (!runs.handOnClusters(items, selection, groups, this::addCluster)) {
        addScattered(groups);
      }
    } catch (SketchException e) {
      throw e.in(shape.family().function());
    }
  }

  /** The group's earlier items go first. */
  private void addCluster(int group, ItemBatch run, int from, int to) {
    waiting.drain(GroupOrder.bucketOf(group), groupCount, this::addRun);
    addRun(group, run, from, to);
  }

  private void addScattered(int[] groups) {
    if (groupCount <= BatchRuns.MAX_RUNS && sketchBytes <= CACHED_BYTES && waiting.isEmpty()) {
      runs.handOnSorted(items, selection, groups, this::addRun);
      return;
    }
    waiting.add(items, selection, groups);
    waitingRows += items.size;
    boolean isFull = waitingRows >= groupCount * ROWS_PER_GROUP;
    waiting.drainIncrementally(isFull, groupCount, this::addRun, () -> sketchBytes);
    if (isFull) {
      waitingRows = 0;
    }
  }

  private void read(InputBatch batch) {
    itemColumn.selectPresent(batch, selection);
    if (weightColumn != null) {
      items.reserve(batch.size());
      items.weights = items.weights == null ? new long[items.items.length] : items.weights;
      weightColumn.read(batch, selection, items.weights);
    }
    itemColumn.read(batch, selection, items);
    SketchDetector.rejectSketches(items, shape.kind());
    digest.apply(items);
  }

  private void addRun(int group, ItemBatch run, int from, int to) {
    Summary sketch = sketchOf(group);
    long before = sketch.memoryBytes();
    sketch.add(run, from, to);
    sketchBytes += sketch.memoryBytes() - before;
  }

  private Summary sketchOf(int group) {
    if (group >= sketches.length) {
      sketches = Arrays.copyOf(sketches, groupCount + groupCount / 4 + 1);
    }
    if (sketches[group] == null) {
      sketches[group] = shape.newSummary();
      sketchBytes += sketches[group].memoryBytes();
    }
    return sketches[group];
  }

  @Override
  public void takePartial(int group, InternalRow output, int at) {
    output.update(at, takeResult(group));
  }

  @Override
  public Object takeResult(int group) {
    try {
      waiting.drain(GroupOrder.bucketOf(group), groupCount, this::addRun);
      Summary sketch = sketchOf(group);
      sketches[group] = null;
      sketchBytes -= sketch.memoryBytes();
      return sketch.toBytes();
    } catch (SketchException e) {
      throw e.in(shape.family().function());
    }
  }

  @Override
  public long memoryBytes() {
    return sketchBytes + 4L * groupCount + waiting.memoryBytes();
  }

  @Override
  public void clear() {
    waiting.clear();
    sketches = new Summary[0];
    groupCount = 0;
    waitingRows = 0;
    sketchBytes = 0;
  }
}
