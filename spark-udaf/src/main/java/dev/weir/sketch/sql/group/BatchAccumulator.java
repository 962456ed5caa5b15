package dev.weir.sketch.sql.group;

import dev.weir.common.sql.InputBatch;

/** An accumulator that adds a batch at a time, and grows by a bounded amount for each. */
public interface BatchAccumulator extends Accumulator {
  /** Growth in bytes after which the operator should reserve memory or spill before continuing. */
  long MAX_GROWTH_BYTES = 4 << 20;

  /** Adds each row of the batch to its group. There are {@code groupCount} groups so far. */
  void add(InputBatch batch, int[] groups, int groupCount);
}
