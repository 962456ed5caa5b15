package dev.weir.sort.row;

import dev.weir.common.ByteArea;
import dev.weir.common.Spans;
import dev.weir.common.sql.ColumnValues;
import dev.weir.common.sql.InputBatch;
import dev.weir.common.sql.Inputs;
import dev.weir.common.sql.Word;
import dev.weir.sort.KeyBytes;
import dev.weir.sort.Slices;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Descending$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;

/**
 * Makes one {@link KeyBytes key} of all of a row's sort columns, a column at a time. The key is
 * never cut short, so it alone decides sorting, merging and routing. Each column gives a byte that
 * places its NULLs, and then its value.
 */
public final class KeyEncoder {
  private static final byte NULL_FIRST = 0;
  private static final byte PRESENT = 1;
  private static final byte NULL_LAST = 2;

  private final Column[] columns;
  private final UnaryOperator<InputBatch> keyValues;
  private final ByteArea area = new ByteArea();
  private final Slices keys = new Slices();
  private int[] starts = {};
  private int[] positions = {};

  /** A sort column. Its value is bound to the positions of the input's columns. */
  public record Order(Expression value, boolean descending, boolean nullsFirst)
      implements Serializable {
    public static List<Order> bind(List<SortOrder> orders, List<Attribute> input) {
      return orders.stream()
          .map(order ->
              new Order(
                  Inputs.bind(order.child(), input),
                  order.direction() instanceof Descending$,
                  order.nullOrdering() instanceof NullsFirst$))
          .toList();
    }
  }

  public KeyEncoder(List<Order> orders, int partition) {
    boolean plain = orders.stream().allMatch(order -> order.value instanceof BoundReference);
    keyValues =
        plain
            ? batch -> batch
            : Inputs.computing(orders.stream().map(Order::value).toList(), partition);
    columns = new Column[orders.size()];
    Arrays.setAll(
        columns,
        i ->
            new Column(
                orders.get(i), plain ? ((BoundReference) orders.get(i).value).ordinal() : i));
  }

  /**
   * The keys of the first rows, valid until the next call. That is all rows unless computed keys
   * are very large, and at least one.
   */
  public Slices encode(InputBatch rows) {
    InputBatch batch = keyValues.apply(rows);
    int count = batch.size();
    if (starts.length < count) {
      starts = new int[count];
      positions = new int[count];
    }
    Arrays.fill(positions, 0, count, KeyBytes.SLACK);
    for (Column column : columns) {
      column.read(batch, positions);
    }
    long total = 0;
    for (int row = 0; row < count; row++) {
      starts[row] = (int) total;
      total += positions[row];
      positions[row] = starts[row];
    }
    area.clear();
    area.claim(total);
    for (Column column : columns) {
      column.write(area.array(), positions, count);
    }
    keys.resize(count);
    keys.bytes = area.array();
    for (int row = 0; row < count; row++) {
      keys.spans[row] = Spans.of(starts[row], positions[row] - starts[row]);
    }
    return keys;
  }

  private static final class Column {
    private final int ordinal;
    private final DataType type;
    private final long flip;
    private final byte nullMark;
    private final Word word;
    private final boolean plainBytes;
    private final ColumnValues read = new ColumnValues();

    /** For other types: the values' keys, at which {@link #read} has spans. */
    private final ByteArea encoded = new ByteArea();

    private int[] nullPositions = {};

    Column(Order order, int ordinal) {
      this.ordinal = ordinal;
      type = order.value.dataType();
      flip = order.descending ? -1 : 0;
      nullMark = order.nullsFirst ? NULL_FIRST : NULL_LAST;
      word = Word.of(type);
      plainBytes =
          type instanceof BinaryType
              || (type instanceof StringType string && string.collationId() == 0);
    }

    /** Reads the values, and adds the most that each takes to {@code sizes}. */
    void read(InputBatch batch, int[] sizes) {
      int count = batch.size();
      if (word != null) {
        read.readWords(batch, ordinal, word);
        for (int row = 0; row < count; row++) {
          sizes[row] += 1 + word.width();
        }
        return;
      }
      if (plainBytes) {
        read.readBytes(batch, ordinal);
      } else {
        encoded.clear();
        read.compute(batch, ordinal, row -> encodeValue(batch, row));
        read.bytes = encoded.array();
      }
      for (int row = 0; row < count; row++) {
        int length = Spans.length(read.values[row]);
        sizes[row] =
            Math.toIntExact(sizes[row] + 1 + (plainBytes ? KeyBytes.maxLength(length) : length));
      }
    }

    private long encodeValue(InputBatch batch, int row) {
      int start = encoded.size();
      ValueKeys.put(batch.row(row), ordinal, type, encoded);
      return Spans.of(start, encoded.size() - start);
    }

    /** Writes a NULL as a zero or as no bytes, and then corrects its mark. */
    void write(byte[] bytes, int[] positions, int count) {
      nullPositions = nullPositions.length < read.nullCount ? new int[count] : nullPositions;
      for (int i = 0; i < read.nullCount; i++) {
        nullPositions[i] = positions[read.nullRows[i]];
      }
      if (word != null) {
        writeWords(bytes, positions, count);
      } else if (plainBytes) {
        writeStrings(bytes, positions, count);
      } else {
        writeEncoded(bytes, positions, count);
      }
      for (int i = 0; i < read.nullCount; i++) {
        bytes[nullPositions[i]] = nullMark;
      }
    }

    private void writeWords(byte[] bytes, int[] positions, int count) {
      long[] values = read.values;
      for (int row = 0; row < count && (word == Word.DOUBLE || word == Word.FLOAT); row++) {
        values[row] = ValueKeys.ordered(word, values[row]);
      }
      int width = word.width();
      for (int row = 0; row < count; row++) {
        bytes[positions[row]] = PRESENT;
        positions[row] = KeyBytes.putSigned(bytes, positions[row] + 1, values[row], width, flip);
      }
    }

    private void writeStrings(byte[] bytes, int[] positions, int count) {
      for (int row = 0; row < count; row++) {
        long span = read.values[row];
        bytes[positions[row]] = PRESENT;
        positions[row] =
            KeyBytes.putBytes(
                bytes, positions[row] + 1, read.bytes, Spans.start(span), Spans.length(span), flip);
      }
    }

    private void writeEncoded(byte[] bytes, int[] positions, int count) {
      for (int row = 0; row < count; row++) {
        int start = Spans.start(read.values[row]);
        int length = Spans.length(read.values[row]);
        bytes[positions[row]++] = PRESENT;
        for (int i = 0; i < length; i++) {
          bytes[positions[row] + i] = (byte) (read.bytes[start + i] ^ flip);
        }
        positions[row] += length;
      }
    }
  }
}
