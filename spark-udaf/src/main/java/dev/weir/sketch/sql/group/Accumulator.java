package dev.weir.sketch.sql.group;

import org.apache.spark.sql.catalyst.InternalRow;

/**
 * One aggregate's state for every group. After the batches, each group is taken at most once, in
 * {@link GroupOrder}, which frees its memory; then the accumulator is cleared.
 */
public interface Accumulator {
  /** Writes a group's buffer, as Spark passes it between steps, to the fields from {@code at}. */
  void takePartial(int group, InternalRow output, int at);

  Object takeResult(int group);

  /** About how much of the heap this takes. */
  long memoryBytes();

  void clear();
}
