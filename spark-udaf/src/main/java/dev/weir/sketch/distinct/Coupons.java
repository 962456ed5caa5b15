package dev.weir.sketch.distinct;

import dev.weir.common.LittleEndian;
import dev.weir.sketch.format.ByteWriter;
import java.util.Arrays;

/**
 * Sets of coupons: all that HyperLogLog needs of an item at any precision, as {@code address << 6 |
 * value}. The address is 26 bits of the hash, whose lowest choose the register.
 *
 * <p>A set is a bare array, because a query may hold millions. A coupon's place grows with the
 * coupon and neighbours are kept in order, so the array is always sorted, with zeros as gaps.
 */
final class Coupons {
  static final int ADDRESS_BITS = 26;

  private Coupons() {}

  static int of(int address, int value) {
    return (address << 6) | value;
  }

  static int address(int coupon) {
    return coupon >>> 6;
  }

  static int value(int coupon) {
    return coupon & 63;
  }

  /** Whether the table takes {@code count} coupons and stays at most two thirds full. */
  static boolean hasRoom(int[] table, int count) {
    return count + (count >>> 1) < table.length;
  }

  /** The same set, in a table that is half full with {@code count} coupons. */
  static int[] resized(int[] table, int count) {
    int[] larger = new int[2 * count + 2];
    for (int coupon : table) {
      if (coupon != 0) {
        add(larger, coupon);
      }
    }
    return larger;
  }

  /** Adds a coupon to a table that has room, and returns 1 if it is new, else 0. */
  static int add(int[] table, int coupon) {
    int at = (int) ((Integer.toUnsignedLong(coupon) * table.length) >>> 32);
    if (table[at] == 0) {
      table[at] = coupon;
      return 1;
    }
    // Find its place in the run of coupons around its home: before the first that is not smaller.
    while (at > 0 && table[at - 1] != 0 && Integer.compareUnsigned(table[at - 1], coupon) >= 0) {
      at--;
    }
    while (at < table.length && table[at] != 0 && Integer.compareUnsigned(table[at], coupon) < 0) {
      at++;
    }
    if (at < table.length && table[at] == coupon) {
      return 0;
    }
    // Push the larger ones up, or the smaller ones down where the run reaches the table's end.
    int gap = at;
    while (gap < table.length && table[gap] != 0) {
      gap++;
    }
    int step = gap < table.length ? 1 : -1;
    for (int i = step > 0 ? at : at - 1; coupon != 0; i += step) {
      int pushed = table[i];
      table[i] = coupon;
      coupon = pushed;
    }
    return 1;
  }

  /** The union of two tables without gaps, as another. It may be the second. */
  static int[] united(int[] a, int[] b) {
    if (a.length == 0) {
      return b;
    }
    int[] union = new int[a.length + b.length];
    int size = 0;
    int i = 0;
    int j = 0;
    while (i < a.length && j < b.length) {
      long difference = Integer.toUnsignedLong(a[i]) - Integer.toUnsignedLong(b[j]);
      union[size++] = b[j] + (int) (difference & (difference >> 63));
      i += (int) ((difference - 1) >>> 63);
      j += (int) (~difference >>> 63);
    }
    int rest = a.length - i + b.length - j;
    System.arraycopy(i < a.length ? a : b, i < a.length ? i : j, union, size, rest);
    return size + rest == union.length ? union : Arrays.copyOf(union, size + rest);
  }

  /** Writes the count, then the coupons in order (4 bytes each). */
  static void write(int[] table, int count, ByteWriter out) {
    out.putVarint(count);
    int at = out.claim((long) count * Integer.BYTES);
    int end = at + count * Integer.BYTES;
    byte[] bytes = out.array();
    for (int i = 0; at < end; i++) {
      LittleEndian.putInt(bytes, at, table[i]);
      at += Math.min(value(table[i]), 1) * Integer.BYTES;
    }
  }
}
