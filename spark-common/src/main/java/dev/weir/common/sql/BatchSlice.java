package dev.weir.common.sql;

import org.apache.spark.sql.catalyst.InternalRow;

/** A view of consecutive rows of another batch. */
final class BatchSlice extends InputBatch {
  private final InputBatch parent;
  private final int offset;
  private final int size;

  BatchSlice(InputBatch parent, int offset, int size) {
    this.parent = parent;
    this.offset = offset;
    this.size = size;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public InputBatch slice(int start, int end) {
    return parent.slice(offset + start, offset + end);
  }

  @Override
  public InternalRow row(int index) {
    return parent.row(offset + index);
  }

  @Override
  public void dropNulls(int column, Selection selection) {
    Selection shifted = shiftToParent(selection);
    parent.dropNulls(column, shifted);
    for (int i = 0; i < shifted.count; i++) {
      selection.rows[i] = shifted.rows[i] - offset;
    }
    selection.narrowTo(shifted.count);
  }

  @Override
  public void readWords(int column, Word word, Selection selection, long[] words) {
    parent.readWords(column, word, shiftToParent(selection), words);
  }

  @Override
  public byte[] readBytes(int column, Selection selection, long[] spans) {
    return parent.readBytes(column, shiftToParent(selection), spans);
  }

  private Selection shiftToParent(Selection selection) {
    Selection shifted = new Selection();
    shifted.rows = new int[selection.count];
    shifted.count = selection.count;
    for (int i = 0; i < selection.count; i++) {
      shifted.rows[i] = selection.rows[i] + offset;
    }
    return shifted;
  }
}
