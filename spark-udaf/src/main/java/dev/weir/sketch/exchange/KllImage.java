package dev.weir.sketch.exchange;

import dev.weir.common.Words;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.item.ItemKind;
import dev.weir.sketch.item.ItemType;
import dev.weir.sketch.quantile.Kll;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * KLL over longs, doubles or floats, which the bytes do not tell apart. A level's start is its
 * place in a table that is as long as all levels' capacities, and that fills from its end.
 *
 * <pre>
 * | preamble ints | version | 15 | flags | k (2) | least capacity | unused |
 * one value: | the value |
 * more:      | total (8) | least k merged in (2) | level count | unused | each level's start (4) |
 *            | least | greatest | values, from level 0 |
 * </pre>
 */
final class KllImage implements Image {
  private static final int ID = 15;
  private static final int SHORT_PREAMBLE = 2;
  private static final int FULL_PREAMBLE = 5;
  private static final int SINGLE_VERSION = 2;
  private static final int EMPTY = 1;
  private static final int SINGLE = 4;
  private static final int LEAST_CAPACITY = 8;
  private static final int MAX_LEVELS = 61;
  private static final int MAX_K = 65_535;

  /** How an image holds its values. */
  private enum Values {
    LONGS,
    DOUBLES,
    FLOATS;

    static Values of(ItemKind kind) {
      if (kind.type() != ItemType.FLOATING && kind.type() != ItemType.DECIMAL) {
        return LONGS;
      }
      return kind.equals(ItemKind.FLOAT) ? FLOATS : DOUBLES;
    }

    int width() {
      return this == FLOATS ? Float.BYTES : Long.BYTES;
    }

    long readKey(ImageReader in) {
      if (this == LONGS) {
        return in.getLong();
      }
      double value = in.getReal(width());
      in.check(!Double.isNaN(value), "it holds NaN");
      return Words.sortable(Words.bitsOf(value));
    }

    /** Writes a key of a sketch whose own values are {@code from}. */
    void writeKey(long key, Values from, ByteWriter out) {
      double value = from == LONGS ? (double) key : Double.longBitsToDouble(Words.sortable(key));
      switch (this) {
        case LONGS -> out.putLong(key);
        case DOUBLES -> out.putDouble(value);
        case FLOATS -> out.putInt(Float.floatToIntBits((float) value));
      }
    }
  }

  @Override
  public String name() {
    return "kll";
  }

  @Override
  public List<Family> families() {
    return List.of(Kll.FAMILY);
  }

  @Override
  public Summary read(ImageReader in) {
    int preamble = in.start(ID, 1, SINGLE_VERSION).preamble();
    boolean empty = (in.getByte() & EMPTY) != 0;
    int k = in.getShort();
    int leastCapacity = in.getByte();
    in.skip(1);
    in.check(
        preamble == SHORT_PREAMBLE || (preamble == FULL_PREAMBLE && !empty),
        "its preamble has an unknown length");
    Kll kll = (Kll) in.newSummary(Kll.FAMILY, Map.of("k", k));
    if (!empty) {
      Values values = Values.of(in.kind());
      Kll.Levels levels =
          preamble == FULL_PREAMBLE
              ? readLevels(in, values, k, leastCapacity)
              : readSingle(in, values);
      in.check(
          values != Values.DOUBLES || !areSmallLongs(levels),
          "its values are those of whole numbers");
      in.check(values != Values.LONGS || !areDoubleBits(levels), "its values are those of doubles");
      kll.mergeLevels(levels);
    }
    return kll;
  }

  private static Kll.Levels readSingle(ImageReader in, Values values) {
    long key = values.readKey(in);
    return new Kll.Levels(List.of(new long[] {key}), key, key, 0);
  }

  private static Kll.Levels readLevels(ImageReader in, Values values, int k, int leastCapacity) {
    long total = in.getLong();
    int leastK = in.getShort();
    int count = in.getByte();
    in.skip(1);
    in.check(
        total > 0 && leastK > 0 && count >= 1 && count <= MAX_LEVELS, "its preamble is impossible");
    long[] starts = new long[count + 1];
    Arrays.setAll(
        starts, level -> level < count ? in.get(Integer.BYTES) : capacity(k, leastCapacity, count));
    long least = values.readKey(in);
    long greatest = values.readKey(in);
    List<long[]> keys = new ArrayList<>();
    long left = total;
    for (int level = 0; level < count; level++) {
      long[] own = new long[in.fitting(starts[level + 1] - starts[level], values.width())];
      in.check(own.length <= left >> level, "its weights do not add up");
      left -= (long) own.length << level;
      for (int i = 0; i < own.length; i++) {
        own[i] = values.readKey(in);
        long floor = level == 0 || i == 0 ? least : own[i - 1];
        in.check(floor <= own[i] && own[i] <= greatest, "its values are out of order");
      }
      keys.add(own);
    }
    in.check(left == 0, "its weights do not add up");
    return new Kll.Levels(keys, least, greatest, count == 1 ? 0 : variance(leastK, total));
  }

  /**
   * The variance at which Weir's 99% bounds are as wide as those that DataSketches has measured.
   */
  private static double variance(int k, long total) {
    double error = 2.296 / StrictMath.pow(k, 0.9723) * (double) total;
    return error * error / (2 * StrictMath.log(2 / 0.01));
  }

  /** Whole numbers below 2^52, read as doubles, are all subnormal. Negative ones are NaN. */
  private static boolean areSmallLongs(Kll.Levels levels) {
    return levels.least() >= 0
        && levels.greatest() > 0
        && levels.greatest() < Words.bitsOf(Double.MIN_NORMAL);
  }

  /**
   * Whether longs are the bits of doubles. Those of magnitudes from 2^-64 to 2^64 are 6% of the
   * longs. Real longs are not confined to them while they span a binade, or print as short
   * decimals.
   */
  private static boolean areDoubleBits(Kll.Levels levels) {
    double[] magnitudes =
        levels.keys().stream()
            .flatMapToLong(Arrays::stream)
            .mapToDouble(key -> Math.abs(Double.longBitsToDouble(key)))
            .filter(magnitude -> magnitude != 0)
            .sorted()
            .distinct()
            .toArray();
    int count = magnitudes.length;
    if (count < 2 || !(magnitudes[0] > 0x1p-64 && magnitudes[count - 1] < 0x1p64)) {
      return false;
    }
    return (count >= 16 && magnitudes[count - 1] >= 2 * magnitudes[0])
        || Arrays.stream(magnitudes).allMatch(value -> BigDecimal.valueOf(value).precision() <= 12);
  }

  /** Each level holds two thirds of the one above. The rounding must be DataSketches' own. */
  private static int capacity(int k, int leastCapacity, int levels) {
    int sum = 0;
    for (int depth = 0; depth < levels; depth++) {
      BigInteger twice =
          BigInteger.valueOf(2L * k).shiftLeft(depth).divide(BigInteger.valueOf(3).pow(depth));
      sum += Math.max(leastCapacity, (twice.intValue() + 1) / 2);
    }
    return sum;
  }

  @Override
  public void write(Summary summary, ByteWriter out) {
    write(summary, null, out);
  }

  @Override
  public void write(Summary summary, ItemKind valueKind, ByteWriter out) {
    ItemKind kind = summary.shape().kind();
    Values own = Values.of(kind);
    Values values = valueKind == null ? own : Values.of(valueKind);
    if (valueKind != null
        && !summary.isEmpty()
        && !valueKind.sameAs(kind)
        && (values == Values.LONGS || !kind.type().isNumber())) {
      throw new SketchException(
          "the sketch holds %s values, which cannot be given as %s. Leave the type out."
              .formatted(kind, valueKind));
    }
    int k = summary.shape().parameters().get("k").intValue();
    long total = summary.totalWeight().orElseThrow();
    if (total <= 1) {
      int version = total == 0 ? 1 : SINGLE_VERSION;
      Image.putBytes(
          out,
          SHORT_PREAMBLE,
          version,
          ID,
          total == 0 ? EMPTY : SINGLE,
          k,
          k >>> 8,
          LEAST_CAPACITY,
          0);
      if (total == 1) {
        values.writeKey(((Kll) summary).levels().least(), own, out);
      }
      return;
    }
    Kll.Levels levels = ((Kll) summary).levels();
    writePreamble(k, total, levels.keys(), out);
    values.writeKey(levels.least(), own, out);
    values.writeKey(levels.greatest(), own, out);
    levels.keys().stream()
        .flatMapToLong(Arrays::stream)
        .forEach(key -> values.writeKey(key, own, out));
  }

  private static void writePreamble(int k, long total, List<long[]> keys, ByteWriter out) {
    int size = keys.stream().mapToInt(level -> level.length).sum();
    // Weir's levels may hold a little more than DataSketches' of the same k.
    int roomyK = k;
    while (roomyK <= MAX_K && capacity(roomyK, LEAST_CAPACITY, keys.size()) < size) {
      roomyK++;
    }
    if (keys.size() > MAX_LEVELS || roomyK > MAX_K) {
      throw new SketchException(
          "a KLL image cannot hold %s values in %s levels. Lower k, or scale the weights down."
              .formatted(size, keys.size()));
    }
    Image.putBytes(out, FULL_PREAMBLE, 1, ID, 0, roomyK, roomyK >>> 8, LEAST_CAPACITY, 0);
    out.putLong(total);
    Image.putBytes(out, k, k >>> 8, keys.size(), 0);
    int start = capacity(roomyK, LEAST_CAPACITY, keys.size()) - size;
    for (long[] level : keys) {
      out.putInt(start);
      start += level.length;
    }
  }
}
