package dev.weir.sort.row;

import dev.weir.common.ByteArea;
import dev.weir.common.LittleEndian;
import dev.weir.common.QuickCopy;
import dev.weir.common.Spans;
import dev.weir.sort.Slices;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/** Makes batches of packed rows into unsafe rows, byte for byte as Spark would write them. */
public final class RowUnpacker implements RowView {
  private final RowLayout layout;
  private final ByteArea area = new ByteArea();
  private final UnsafeRow view;

  /** How much longer than its packed form a row can be. */
  private final int growth;

  /** For each row: where it is read from, where it starts, and where it ends so far. */
  private int[] sources = {};

  private int[] starts = {};
  private int[] ends = {};

  public RowUnpacker(RowLayout layout) {
    this.layout = layout;
    view = new UnsafeRow(layout.columns);
    growth =
        layout.unsafeFixedBytes
            - layout.fixedBytes
            + RowLayout.RESERVED_BYTES * layout.variable.length
            + (layout.variable.length == 0 ? Long.BYTES : QuickCopy.BLOCK);
  }

  @Override
  public UnsafeRow row(int index) {
    long address = (long) Platform.BYTE_ARRAY_OFFSET + starts[index];
    view.pointTo(area.array(), address, ends[index] - starts[index]);
    return view;
  }

  @Override
  public void show(Slices rows) {
    int count = rows.count;
    layOut(rows);
    int fields = layout.unsafeFixedBytes - Long.BYTES * layout.columns;
    for (int at = 0; at < fields; at += Long.BYTES) {
      copyWords(rows.bytes, at, Math.min(Long.BYTES, layout.nullBytes - at), at, count);
    }
    for (int column = 0; column < layout.columns; column++) {
      if (layout.words[column] != null) {
        copyWords(
            rows.bytes,
            layout.places[column],
            layout.words[column].width(),
            fields + Long.BYTES * column,
            count);
      }
    }
    for (int column : layout.variable) {
      copyBytes(rows, column, fields + Long.BYTES * column);
    }
  }

  private void layOut(Slices rows) {
    if (starts.length < rows.count) {
      sources = new int[rows.count];
      starts = new int[rows.count];
      ends = new int[rows.count];
    }
    int total = 0;
    for (int row = 0; row < rows.count; row++) {
      sources[row] = Spans.start(rows.spans[row]);
      starts[row] = total;
      ends[row] = total + layout.unsafeFixedBytes;
      total += RowLayout.padded(Spans.length(rows.spans[row]) + growth);
    }
    area.clear();
    area.claim(total);
  }

  private void copyWords(byte[] packed, int offset, int width, int field, int count) {
    byte[] bytes = area.array();
    for (int row = 0; row < count; row++) {
      long word = LittleEndian.getPartial(packed, sources[row] + offset, width);
      LittleEndian.putLong(bytes, starts[row] + field, word);
    }
  }

  private void copyBytes(Slices rows, int column, int field) {
    byte[] bytes = area.array();
    int skipped = layout.places[column] == 0 ? layout.fixedBytes : 0;
    boolean reserved = layout.reserved[column];
    int nullLength = layout.nullLengths[column];
    for (int row = 0; row < rows.count; row++) {
      long span = RowLayout.fieldAt(rows.bytes, sources[row] + skipped);
      int length = Spans.length(span);
      int at = ends[row];
      QuickCopy.copy(rows.bytes, Spans.start(span), bytes, at, length);
      LittleEndian.putLong(bytes, at + length, 0);
      if (reserved) {
        LittleEndian.putLong(bytes, at + length + Long.BYTES, 0);
      }
      // A NULL's field is zero, unless room is set aside for it.
      long present = reserved ? -1 : ((bytes[starts[row] + column / 8] >> (column % 8)) & 1) - 1L;
      long place = Spans.of(at - starts[row], Math.max(length, nullLength));
      LittleEndian.putLong(bytes, starts[row] + field, place & present);
      sources[row] = Spans.start(span) + length;
      ends[row] = at + RowLayout.getUnsafeSize(length, reserved);
    }
  }
}
