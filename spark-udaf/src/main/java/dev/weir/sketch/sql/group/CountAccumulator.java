package dev.weir.sketch.sql.group;

import dev.weir.common.sql.InputBatch;
import dev.weir.common.sql.Selection;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;

/** {@code count}, which stands beside nearly every rollup's sketches. */
public final class CountAccumulator implements BatchAccumulator {
  private final int[] columns;
  private final Selection selection = new Selection();
  private long[] counts = new long[1];

  /** Counts the rows in which none of these columns is NULL. */
  public CountAccumulator(int[] columns) {
    this.columns = columns;
  }

  @Override
  public void add(InputBatch batch, int[] groups, int groupCount) {
    if (counts.length < groupCount) {
      counts = Arrays.copyOf(counts, 2 * groupCount);
    }
    selection.selectAll(batch.size());
    for (int column : columns) {
      batch.dropNulls(column, selection);
    }
    for (int i = 0; i < selection.count; i++) {
      counts[groups[selection.rows[i]]]++;
    }
  }

  @Override
  public void takePartial(int group, InternalRow output, int at) {
    output.update(at, counts[group]);
  }

  @Override
  public Object takeResult(int group) {
    return counts[group];
  }

  @Override
  public long memoryBytes() {
    return 8L * counts.length;
  }

  @Override
  public void clear() {
    counts = new long[1];
  }
}
