package dev.weir.sort.row;

import dev.weir.common.LittleEndian;
import dev.weir.common.Spans;
import dev.weir.common.sql.Word;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.UserDefinedType;

/**
 * A <em>packed row</em>: an unsafe row without its padding, at about half the size.
 *
 * <pre>
 * | a bit for each NULL | fixed-width fields, each at its own width | other fields: length, bytes |
 * </pre>
 *
 * <p>A length takes one byte, or 255 and four more. A NULL is a zero, or has no bytes.
 */
public final class RowLayout {
  /** What an unsafe row sets aside for a wide decimal or an interval, even for a NULL. */
  static final int RESERVED_BYTES = 16;

  static final int MAX_LENGTH_BYTES = 1 + Integer.BYTES;

  private static final int LONG_LENGTH = 255;

  final int columns;
  final int nullBytes;

  /** The size of an unsafe row before its variable part. */
  final int unsafeFixedBytes;

  /** Where the fields of other lengths start. */
  final int fixedBytes;

  /** For each column: how it is held, or null if its length varies. */
  final Word[] words;

  /**
   * For each column: its offset if it has a fixed width, else its place among {@link #variable}.
   */
  final int[] places;

  final boolean[] reserved;

  /** For each column with room set aside: the length that Spark gives its NULLs. */
  final int[] nullLengths;

  final int[] variable;

  public RowLayout(List<DataType> types) {
    columns = types.size();
    nullBytes = (columns + 7) / 8;
    unsafeFixedBytes = UnsafeRow.calculateBitSetWidthInBytes(columns) + Long.BYTES * columns;
    words = new Word[columns];
    places = new int[columns];
    reserved = new boolean[columns];
    nullLengths = new int[columns];
    int offset = nullBytes;
    int variableCount = 0;
    for (int column = 0; column < columns; column++) {
      DataType type = asStored(types.get(column));
      if (UnsafeRow.isFixedLength(type)) {
        words[column] = Word.of(type) == null ? Word.LONG : Word.of(type);
        places[column] = offset;
        offset += words[column].width();
      } else {
        places[column] = variableCount++;
        reserved[column] = UnsafeRow.isMutable(type);
        nullLengths[column] =
            reserved[column] && !(type instanceof DecimalType) ? RESERVED_BYTES : 0;
      }
    }
    fixedBytes = offset;
    variable = IntStream.range(0, columns).filter(column -> words[column] == null).toArray();
  }

  private static DataType asStored(DataType type) {
    return type instanceof UserDefinedType<?> own ? asStored(own.sqlType()) : type;
  }

  /** Writes a field's length, and returns where its bytes go. */
  static int putLength(byte[] bytes, int at, int length) {
    if (length < LONG_LENGTH) {
      bytes[at] = (byte) length;
      return at + 1;
    }
    bytes[at] = (byte) LONG_LENGTH;
    LittleEndian.putInt(bytes, at + 1, length);
    return at + MAX_LENGTH_BYTES;
  }

  /** The span of the bytes of the field that starts here. */
  static long fieldAt(byte[] bytes, int at) {
    int length = bytes[at] & 0xFF;
    return length < LONG_LENGTH
        ? Spans.of(at + 1, length)
        : Spans.of(at + MAX_LENGTH_BYTES, LittleEndian.getInt(bytes, at + 1));
  }

  /** The bytes that a field of this length takes in the variable part of an unsafe row. */
  static int getUnsafeSize(int length, boolean reserved) {
    return reserved ? RESERVED_BYTES : padded(length);
  }

  static int padded(int length) {
    return (length + 7) & -8;
  }
}
