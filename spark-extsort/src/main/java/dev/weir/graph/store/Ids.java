package dev.weir.graph.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.common.ByteArea;
import dev.weir.common.LittleEndian;
import dev.weir.common.Spans;
import dev.weir.graph.GraphException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.OptionalLong;

/**
 * A list of vertex ids: all 64-bit integers, in signed order, or all strings, in the order of their
 * bytes. The fields are open because inner loops run over them.
 */
public final class Ids implements Serializable {
  /** The max length of a new graph's ids. A store's leaf of 512 ids is read as a whole. */
  public static final int MAX_ID_BYTES = 8192;

  private static final int EXCERPT_BYTES = 40;
  private static final long serialVersionUID = 1L;
  private static final int MAX_DIGITS = 19;

  /** Each integer, or each string's {@link Spans span}. */
  public long[] values = {};

  /** Null for integers. */
  public byte[] bytes;

  public int count;
  private int usedBytes;

  public Ids(boolean text) {
    bytes = text ? new byte[0] : null;
  }

  /** The integer that is written exactly so, if there is one: not for 007, +7 or -0. */
  public static OptionalLong integerOf(String text) {
    return integerOf(text, 0, text.length());
  }

  /** The same for a part of the text. */
  public static OptionalLong integerOf(String text, int start, int end) {
    int first = start < end && text.charAt(start) == '-' ? start + 1 : start;
    boolean plain = first < end && (text.charAt(first) != '0' || end - start == 1);
    long value = 0;
    for (int i = first; i < end; i++) {
      int digit = text.charAt(i) - '0';
      plain &= digit >= 0 && digit <= 9;
      value = 10 * value + digit;
    }
    // Among numbers of at most this many digits, those that are too large come out negative.
    boolean fits =
        end - first <= MAX_DIGITS && (value >= 0 || (value == Long.MIN_VALUE && first > start));
    return plain && fits ? OptionalLong.of(first > start ? -value : value) : OptionalLong.empty();
  }

  public boolean isText() {
    return bytes != null;
  }

  public void clear() {
    count = 0;
    usedBytes = 0;
  }

  public void add(long value) {
    if (count == values.length) {
      values = Arrays.copyOf(values, Math.max(16, count + count / 2));
    }
    values[count++] = value;
  }

  public void add(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    add(encoded, 0, encoded.length);
  }

  public void add(Ids other, int index) {
    if (isText()) {
      add(other.bytes, other.start(index), other.length(index));
    } else {
      add(other.values[index]);
    }
  }

  private void add(byte[] source, int start, int length) {
    int end = Math.addExact(usedBytes, length);
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(end, bytes.length + bytes.length / 2));
    }
    System.arraycopy(source, start, bytes, usedBytes, length);
    add(Spans.of(usedBytes, length));
    usedBytes = end;
  }

  public int start(int index) {
    return Spans.start(values[index]);
  }

  /** The bytes of a string, or 0 for an integer. */
  public int length(int index) {
    return isText() ? Spans.length(values[index]) : 0;
  }

  /** A {@code Long} or a {@code String}. */
  public Object get(int index) {
    return isText()
        ? new String(bytes, start(index), length(index), UTF_8)
        : (Object) values[index];
  }

  /** Throws if an id is longer than {@link #MAX_ID_BYTES}. */
  void checkLengths() {
    for (int index = 0; isText() && index < count; index++) {
      if (length(index) > MAX_ID_BYTES) {
        throw new GraphException(describeExcessLength(index));
      }
    }
  }

  /** The error message for an id that is longer than {@link #MAX_ID_BYTES}. */
  public String describeExcessLength(int index) {
    return String.format(
        Locale.ROOT,
        "The id '%s...' has %,d bytes, and Weir's limit is %,d. Filter out such edges, or replace"
            + " the ids with a hash such as sha2(id, 256).",
        new String(bytes, start(index), EXCERPT_BYTES, UTF_8).replaceAll("\\p{Cc}", "?"),
        length(index),
        MAX_ID_BYTES);
  }

  public long textBytes() {
    return usedBytes;
  }

  long memoryBytes() {
    return (long) values.length * Long.BYTES + (isText() ? bytes.length : 0);
  }

  boolean equal(int index, Ids other, int otherIndex) {
    return isText()
        ? length(index) == other.length(otherIndex) && compare(index, other, otherIndex) == 0
        : values[index] == other.values[otherIndex];
  }

  int compare(int index, Ids other, int otherIndex) {
    if (!isText()) {
      return Long.compare(values[index], other.values[otherIndex]);
    }
    int start = start(index);
    int otherStart = other.start(otherIndex);
    return Arrays.compareUnsigned(
        bytes,
        start,
        start + length(index),
        other.bytes,
        otherStart,
        otherStart + other.length(otherIndex));
  }

  /** How many of these sorted ids are at most the other list's id. */
  int countAtMost(Ids other, int otherIndex) {
    int low = 0;
    for (int high = count; low < high; ) {
      int middle = (low + high) >>> 1;
      if (compare(middle, other, otherIndex) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Puts the ids at these indexes first, second and so on. */
  void arrange(int[] order) {
    long[] before = values;
    values = new long[count];
    Arrays.setAll(values, place -> before[order[place]]);
  }

  /** Appends each integer as 8 bytes, or each string as its length in 4 and then its bytes. */
  void encode(int from, int to, ByteArea target) {
    if (!isText()) {
      int at = target.claim((long) (to - from) * Long.BYTES);
      LittleEndian.longs(target.array(), at, to - from).put(values, from, to - from);
      return;
    }
    for (int i = from; i < to; i++) {
      int at = target.claim(Integer.BYTES);
      LittleEndian.putInt(target.array(), at, length(i));
      target.putBytes(bytes, start(i), length(i));
    }
  }

  static Ids decode(ByteBuffer encoded, boolean text) {
    Ids ids = new Ids(text);
    if (!text) {
      ids.count = encoded.remaining() / Long.BYTES;
      ids.values = new long[ids.count];
      encoded.asLongBuffer().get(ids.values);
      return ids;
    }
    ids.bytes = new byte[encoded.remaining()];
    encoded.get(ids.bytes);
    while (ids.usedBytes < ids.bytes.length) {
      int length = LittleEndian.getInt(ids.bytes, ids.usedBytes);
      ids.add(Spans.of(ids.usedBytes + Integer.BYTES, length));
      ids.usedBytes += Integer.BYTES + length;
    }
    return ids;
  }
}
