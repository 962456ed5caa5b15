package dev.weir.sort.row;

import dev.weir.common.ByteArea;
import dev.weir.common.LittleEndian;
import dev.weir.common.QuickCopy;
import dev.weir.common.Spans;
import dev.weir.common.sql.ColumnValues;
import dev.weir.common.sql.InputBatch;
import dev.weir.sort.Slices;
import java.util.Arrays;

/** Packs batches of rows, a column at a time. */
public final class RowPacker {
  private final RowLayout layout;
  private final ColumnValues fixed = new ColumnValues();
  private final ColumnValues[] variable;
  private final ByteArea area = new ByteArea();
  private final Slices rows = new Slices();
  private int[] starts = {};
  private int[] positions = {};
  private long unsafeBytes;

  public RowPacker(RowLayout layout) {
    this.layout = layout;
    variable = new ColumnValues[layout.variable.length];
    Arrays.setAll(variable, i -> new ColumnValues());
  }

  /** The size of all rows so far as unsafe rows, which is the size that Spark plans with. */
  public long unsafeBytes() {
    return unsafeBytes;
  }

  /** The batch's rows, valid until the next call. */
  public Slices pack(InputBatch batch) {
    if (batch instanceof PackedBatch packed) {
      addUnsafeBytes(packed.rows());
      return packed.rows();
    }
    int count = batch.size();
    byte[] bytes = layOut(batch, count);
    // Words are written whole and in the order of their places, so each mends the last one's
    // excess.
    for (int at = 0; at < layout.nullBytes; at += Long.BYTES) {
      for (int row = 0; row < count; row++) {
        LittleEndian.putLong(bytes, starts[row] + at, 0);
      }
    }
    for (int column = 0; column < layout.columns; column++) {
      if (layout.words[column] != null) {
        fixed.readWords(batch, column, layout.words[column]);
        putWords(fixed.values, layout.places[column], bytes, count);
        markNulls(fixed, column, bytes);
      }
    }
    for (int i = 0; i < variable.length; i++) {
      putBytes(variable[i], bytes, count);
      markNulls(variable[i], layout.variable[i], bytes);
    }
    rows.resize(count);
    rows.bytes = bytes;
    for (int row = 0; row < count; row++) {
      rows.spans[row] = Spans.of(starts[row], positions[row] - starts[row]);
    }
    return rows;
  }

  private void addUnsafeBytes(Slices packed) {
    long total = (long) packed.count * layout.unsafeFixedBytes;
    for (int row = 0; row < packed.count; row++) {
      int offset = Spans.start(packed.spans[row]) + layout.fixedBytes;
      for (int column : layout.variable) {
        long span = RowLayout.fieldAt(packed.bytes, offset);
        total += RowLayout.getUnsafeSize(Spans.length(span), layout.reserved[column]);
        offset = Spans.start(span) + Spans.length(span);
      }
    }
    unsafeBytes += total;
  }

  /** Gives each row room for its longest form and for what is written past its end. */
  private byte[] layOut(InputBatch batch, int count) {
    if (starts.length < count) {
      starts = new int[count];
      positions = new int[count];
    }
    int[] sizes = positions;
    Arrays.fill(
        sizes,
        0,
        count,
        layout.fixedBytes
            + variable.length * RowLayout.MAX_LENGTH_BYTES
            + (variable.length == 0 ? Long.BYTES : QuickCopy.BLOCK));
    long padded = (long) count * layout.unsafeFixedBytes;
    for (int i = 0; i < variable.length; i++) {
      variable[i].readBytes(batch, layout.variable[i]);
      long[] spans = variable[i].values;
      boolean reserved = layout.reserved[layout.variable[i]];
      for (int row = 0; row < count; row++) {
        sizes[row] += Spans.length(spans[row]);
        padded += RowLayout.getUnsafeSize(Spans.length(spans[row]), reserved);
      }
    }
    unsafeBytes += padded;
    int total = 0;
    for (int row = 0; row < count; row++) {
      starts[row] = total;
      total += sizes[row];
      positions[row] = starts[row] + layout.fixedBytes;
    }
    area.clear();
    area.claim(total);
    return area.array();
  }

  private void putWords(long[] values, int offset, byte[] bytes, int count) {
    for (int row = 0; row < count; row++) {
      LittleEndian.putLong(bytes, starts[row] + offset, values[row]);
    }
  }

  private void putBytes(ColumnValues column, byte[] bytes, int count) {
    for (int row = 0; row < count; row++) {
      int length = Spans.length(column.values[row]);
      int at = RowLayout.putLength(bytes, positions[row], length);
      QuickCopy.copy(column.bytes, Spans.start(column.values[row]), bytes, at, length);
      positions[row] = at + length;
    }
  }

  private void markNulls(ColumnValues values, int column, byte[] bytes) {
    for (int i = 0; i < values.nullCount; i++) {
      bytes[starts[values.nullRows[i]] + column / 8] |= (byte) (1 << (column % 8));
    }
  }
}
