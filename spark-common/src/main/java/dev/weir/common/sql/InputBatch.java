package dev.weir.common.sql;

import dev.weir.common.Spans;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Rows of an operator's {@link Inputs}, read a column at a time. A batch is small enough to stay in
 * the cache, unless one row is not, and is valid until the next.
 */
public abstract class InputBatch {
  public static final int MAX_ROWS = 1024;

  /** A batch ends with the row that takes it to this size. */
  static final int FULL_BYTES = 1 << 18;

  public abstract int size();

  /** A row, valid until another is asked for. */
  public abstract InternalRow row(int index);

  /** Drops from the selection the rows in which this column is NULL. */
  public abstract void dropNulls(int column, Selection selection);

  /** Reads the selected values, none of them NULL, as words. */
  public abstract void readWords(int column, Word word, Selection selection, long[] words);

  /**
   * Reads the selected values of varying length, none of them NULL, as {@link Spans} of the array
   * returned.
   */
  public abstract byte[] readBytes(int column, Selection selection, long[] spans);

  /** The rows from {@code start} to before {@code end}, valid as long as this batch is. */
  public InputBatch slice(int start, int end) {
    return start == 0 && end == size() ? this : new BatchSlice(this, start, end - start);
  }
}
