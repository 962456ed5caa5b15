package dev.weir.sketch.distinct;

import dev.weir.common.LittleEndian;
import dev.weir.sketch.format.ByteReader;
import dev.weir.sketch.format.ByteWriter;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * HyperLogLog's registers at four bits each: what a register has above a common base, up to 15. The
 * few registers that are higher still are listed as outliers. The base is written as the least
 * register, so equal registers give equal bytes:
 *
 * <pre>
 * | base (1) | registers, the even one in each byte's low half | varint count | outliers (4 each) |
 * </pre>
 */
final class Registers {
  private static final int MAX_NIBBLE = 15;
  private static final int MAX_VALUE = 63;

  /** From here so few items exceed the base that a branch is faster than always writing. */
  private static final int SELECTIVE_BASE = 3;

  private static final long EACH_NIBBLE = 0x1111111111111111L;
  private static final long NIBBLE_TOPS = 0x8888888888888888L;
  private static final int[] NO_OUTLIERS = {};

  /** For each byte, the sum of 2^(15 - nibble) over its two. */
  private static final int[] UNITS_OF_PAIR =
      IntStream.range(0, 256)
          .map(pair -> (1 << (~pair & MAX_NIBBLE)) + (1 << (~pair >>> 4 & MAX_NIBBLE)))
          .toArray();

  private final long[] nibbles;
  private int base;
  private int sinceBaseCheck;

  /** Coupons whose address is the register, sorted, one for each register above the nibbles. */
  private int[] outliers = NO_OUTLIERS;

  Registers(int precision) {
    nibbles = new long[1 << (precision - 4)];
  }

  int count() {
    return nibbles.length << 4;
  }

  /** Raises registers by the coupons in the low halves of {@code coupons[from, to)}. */
  void addAll(long[] coupons, int from, int to) {
    if (base < SELECTIVE_BASE) {
      for (int i = from; i < to; i++) {
        add((int) coupons[i]);
      }
    } else {
      for (int i = from; i < to; i++) {
        if (Coupons.value((int) coupons[i]) > base) {
          add((int) coupons[i]);
        }
      }
    }
    sinceBaseCheck += to - from;
    if (sinceBaseCheck > count()) {
      sinceBaseCheck = 0;
      raiseBaseToLeast();
    }
  }

  void add(int coupon) {
    int register = Coupons.address(coupon) & (count() - 1);
    int above = Coupons.value(coupon) - base;
    int shift = register << 2;
    long word = nibbles[register >>> 4];
    int rise = Math.max(0, Math.min(above, MAX_NIBBLE) - ((int) (word >>> shift) & MAX_NIBBLE));
    nibbles[register >>> 4] = word + ((long) rise << shift);
    if (above > MAX_NIBBLE) {
      addOutlier(register, Coupons.value(coupon));
    }
  }

  int get(int register) {
    int at = outlierIndex(register);
    return at >= 0
        ? Coupons.value(outliers[at])
        : base + ((int) (nibbles[register >>> 4] >>> (register << 2)) & MAX_NIBBLE);
  }

  /** Raises these registers by those of a sketch of at least this precision. */
  void addAll(Registers finer) {
    for (int register = 0; register < finer.count(); register++) {
      add(Coupons.of(register, finer.get(register)));
    }
  }

  /** Raises each register to its value. The base goes first, or all high ones would be outliers. */
  void addAll(byte[] values) {
    int least = MAX_VALUE - MAX_NIBBLE;
    for (byte value : values) {
      least = Math.min(least, value);
    }
    if (least > base) {
      raiseBase(least - base);
    }
    for (int register = 0; register < values.length; register++) {
      add(Coupons.of(register, values[register]));
    }
  }

  /** The sum of 2^-value over all registers. */
  double sumOfInversePowers() {
    long units = 0;
    for (long word : nibbles) {
      for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
        units += UNITS_OF_PAIR[(int) (word >>> shift) & 0xFF];
      }
    }
    double sum = Math.scalb((double) (units - outliers.length), -base - MAX_NIBBLE);
    for (int outlier : outliers) {
      sum += Math.scalb(1.0, -Coupons.value(outlier));
    }
    return sum;
  }

  int zeroCount() {
    int zeros = 0;
    for (int i = 0; base == 0 && i < nibbles.length; i++) {
      long pairs = nibbles[i] | (nibbles[i] >>> 2);
      zeros += Long.bitCount(~(pairs | (pairs >>> 1)) & EACH_NIBBLE);
    }
    return zeros;
  }

  void writeTo(ByteWriter out) {
    raiseBaseToLeast();
    out.putByte(base);
    out.putLongs(nibbles, 0, nibbles.length);
    Coupons.write(outliers, outliers.length, out);
  }

  /** Merges in stored registers of the same precision, up to their outliers. */
  void mergeNibbles(ByteReader in) {
    int otherBase = in.getByte();
    ByteReader.check(otherBase + MAX_NIBBLE <= MAX_VALUE, "its registers are impossibly high");
    int start = in.skip((long) nibbles.length * Long.BYTES);
    byte[] bytes = in.array();
    if (otherBase > base) {
      raiseBase(otherBase - base);
    }
    int drop = base - otherBase;
    if (drop == 0) {
      for (int i = 0; i < nibbles.length; i++) {
        nibbles[i] = max(nibbles[i], LittleEndian.getLong(bytes, start + i * Long.BYTES));
      }
    } else {
      for (int i = 0; i < nibbles.length; i++) {
        long other = lowered(LittleEndian.getLong(bytes, start + i * Long.BYTES), drop);
        nibbles[i] = max(nibbles[i], other);
      }
    }
  }

  long memoryBytes() {
    return 64 + 8L * nibbles.length + 4L * outliers.length;
  }

  /** The place of a register's outlier, or the complement of where it would go. */
  private int outlierIndex(int register) {
    int at = ~Arrays.binarySearch(outliers, Coupons.of(register, 0));
    return at < outliers.length && Coupons.address(outliers[at]) == register ? at : ~at;
  }

  /** Outliers become common when the base lags, so it is checked here too. */
  private void addOutlier(int register, int value) {
    int at = outlierIndex(register);
    if (at >= 0) {
      outliers[at] = Math.max(outliers[at], Coupons.of(register, value));
      return;
    }
    at = ~at;
    outliers = Arrays.copyOf(outliers, outliers.length + 1);
    System.arraycopy(outliers, at, outliers, at + 1, outliers.length - 1 - at);
    outliers[at] = Coupons.of(register, value);
    raiseBaseToLeast();
  }

  private void raiseBaseToLeast() {
    while (!hasZeroNibble()) {
      raiseBase(1);
    }
  }

  private boolean hasZeroNibble() {
    for (long word : nibbles) {
      if (((word - EACH_NIBBLE) & ~word & NIBBLE_TOPS) != 0) {
        return true;
      }
    }
    return false;
  }

  /** Raises the base, and with it any register that is below the new one. */
  private void raiseBase(int rise) {
    base += rise;
    for (int i = 0; i < nibbles.length; i++) {
      nibbles[i] = lowered(nibbles[i], rise);
    }
    int kept = 0;
    for (int outlier : outliers) {
      int register = Coupons.address(outlier);
      int above = Coupons.value(outlier) - base;
      long nibble = Math.max(0, Math.min(above, MAX_NIBBLE));
      nibbles[register >>> 4] = max(nibbles[register >>> 4], nibble << (register << 2));
      if (above > MAX_NIBBLE) {
        outliers[kept++] = outlier;
      }
    }
    outliers = Arrays.copyOf(outliers, kept);
  }

  /** The greater of each pair of nibbles. */
  private static long max(long a, long b) {
    // A nibble's top bit survives the subtraction where a's low three bits are at least b's.
    long lowAtLeast = (a | NIBBLE_TOPS) - (b & ~NIBBLE_TOPS);
    long differ = a ^ b;
    long atLeast = (lowAtLeast ^ ((lowAtLeast ^ a) & differ)) & NIBBLE_TOPS;
    return b ^ (differ & (atLeast | (atLeast - (atLeast >>> 3))));
  }

  /** Each nibble less {@code drop}, or zero. */
  private static long lowered(long word, int drop) {
    long drops = Math.min(drop, MAX_NIBBLE) * EACH_NIBBLE;
    return max(word, drops) - drops;
  }
}
