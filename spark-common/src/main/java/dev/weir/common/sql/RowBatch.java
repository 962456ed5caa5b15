package dev.weir.common.sql;

import dev.weir.common.ByteArea;
import dev.weir.common.Spans;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.bitset.BitSetMethods;

/** Unsafe rows, copied end to end into an array that fits the cache. */
final class RowBatch extends InputBatch {

  private final ByteArea bytes = new ByteArea();
  private final int[] starts = new int[MAX_ROWS + 1];
  private final UnsafeRow view;
  private final int nullBytes;
  private int size;

  RowBatch(int columns) {
    view = new UnsafeRow(columns);
    nullBytes = UnsafeRow.calculateBitSetWidthInBytes(columns);
  }

  void clear() {
    bytes.clear();
    size = 0;
  }

  int sizeInBytes() {
    return bytes.size();
  }

  boolean isFull() {
    return size == MAX_ROWS || bytes.size() >= FULL_BYTES;
  }

  void add(UnsafeRow row) {
    int start = bytes.claim(row.getSizeInBytes());
    row.writeToMemory(bytes.array(), address(start));
    starts[++size] = bytes.size();
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public InternalRow row(int index) {
    view.pointTo(bytes.array(), address(starts[index]), starts[index + 1] - starts[index]);
    return view;
  }

  @Override
  public void dropNulls(int column, Selection selection) {
    byte[] array = bytes.array();
    int[] rows = selection.rows;
    int kept = 0;
    for (int i = 0; i < selection.count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += BitSetMethods.isSet(array, address(starts[row]), column) ? 0 : 1;
    }
    selection.narrowTo(kept);
  }

  @Override
  public void readWords(int column, Word word, Selection selection, long[] words) {
    byte[] array = bytes.array();
    long field = address(nullBytes + column * Long.BYTES);
    for (int i = 0; i < selection.count; i++) {
      long at = field + starts[selection.rows[i]];
      words[i] = word.signExtended(Platform.getLong(array, at));
    }
  }

  @Override
  public byte[] readBytes(int column, Selection selection, long[] spans) {
    // Such a field is already a span, from the start of its row.
    readWords(column, Word.LONG, selection, spans);
    for (int i = 0; i < selection.count; i++) {
      spans[i] += Spans.of(starts[selection.rows[i]], 0);
    }
    return bytes.array();
  }

  private static long address(int index) {
    return (long) Platform.BYTE_ARRAY_OFFSET + index;
  }
}
