package dev.weir.sketch.sql.operator;

import dev.weir.common.sql.InputBatch;
import java.util.Iterator;

/** A position in a sequence of batches, which may lie inside a batch. */
final class BatchCursor {
  private final Iterator<InputBatch> batches;

  /** The unconsumed rows of the current batch, or null if there are none. */
  private InputBatch remainder;

  BatchCursor(Iterator<InputBatch> batches) {
    this.batches = batches;
  }

  boolean hasNext() {
    return remainder != null || batches.hasNext();
  }

  /** The next rows. They stay valid until all of them are consumed. */
  InputBatch peek() {
    if (remainder == null) {
      remainder = batches.next();
    }
    return remainder;
  }

  /** Consumes the first {@code rowCount} rows of {@link #peek}. */
  void advance(int rowCount) {
    remainder = rowCount == remainder.size() ? null : remainder.slice(rowCount, remainder.size());
  }
}
