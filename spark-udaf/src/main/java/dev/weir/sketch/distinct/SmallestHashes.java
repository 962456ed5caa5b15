package dev.weir.sketch.distinct;

import dev.weir.common.LittleEndian;
import dev.weir.sketch.format.ByteReader;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.primitive.LongSort;
import java.util.Arrays;

/**
 * The set of all hashes below <em>theta</em>, which falls as far as it must to keep the set within
 * its capacity. So the set depends on the hashes that came, and not on their order. Hashes have 63
 * bits and are not 0. New ones wait behind the sorted ones until they are {@link #settle settled}.
 *
 * <pre>
 * | varint count | sorted hashes (8 each) |
 * </pre>
 */
final class SmallestHashes {
  /** The theta of a set that has dropped nothing. */
  static final long ALL = Long.MAX_VALUE;

  private static final long[] NONE = {};

  /** A run may repeat one item, so it gets no more room than this beyond what is there. */
  private static final int ROOM_ON_TRUST = 1024;

  /** Sorting takes four times their room. */
  private static final int MAX_WAITING = 1 << 20;

  /** In a table this sparse, five hashes in six find their place free. */
  private static final int PLACES_PER_HASH = 3;

  /** Uniform hashes take far fewer steps than this to find their places. */
  private static final int MAX_STEPS_PER_HASH = 8;

  private int capacity = Integer.MAX_VALUE - 1;
  private long theta = ALL;
  private long[] hashes = NONE;
  private int sorted;
  private int end;

  /** The 63 bits that stand for a 64-bit hash, as in DataSketches. */
  static long shortened(long hash) {
    return Math.max(1, hash >>> 1);
  }

  void setCapacity(int newCapacity) {
    capacity = newCapacity;
    dropExcess();
  }

  void lowerTheta(long limit) {
    if (limit < theta) {
      theta = limit;
      int below = Arrays.binarySearch(hashes, 0, sorted, theta);
      keepSorted(below < 0 ? ~below : below);
    }
  }

  /** Adds 64-bit hashes. */
  void addAll(long[] digests, int from, int to) {
    for (int i = from; i < to; i++) {
      long hash = shortened(digests[i]);
      if (hash < theta) {
        append(hash, to - i);
      }
    }
  }

  private void append(long hash, int coming) {
    if (end == hashes.length) {
      settle();
      int room =
          Math.min(MAX_WAITING, Math.max(sorted, Math.min(coming, 3 * sorted + ROOM_ON_TRUST)));
      if (hashes.length - sorted <= room / 2) {
        hashes = Arrays.copyOf(hashes, sorted + room);
      }
    }
    hashes[end++] = hash;
  }

  /** Sorts in the hashes that wait. When this happens changes nothing that can be seen. */
  SmallestHashes settle() {
    int waiting = end - sorted;
    if (waiting > 0) {
      long[] scratch = LongSort.scratch((PLACES_PER_HASH + 1) * waiting + end + 1);
      int count = sortWaiting(scratch);
      end = sorted;
      unite(scratch, count);
    }
    return this;
  }

  /** Hashes are uniform, so each one's size says nearly where it belongs. Repeats drop out. */
  private int sortWaiting(long[] table) {
    int places = PLACES_PER_HASH * (end - sorted);
    Arrays.fill(table, 0, places + end - sorted + 1, 0);
    double scale = places / (double) theta;
    long stepsLeft = (long) MAX_STEPS_PER_HASH * (end - sorted);
    for (int i = sorted; i < end; i++) {
      if (stepsLeft < 0) {
        return sortCrowded(table);
      }
      long hash = hashes[i];
      if (hash < theta) {
        int at = (int) ((double) hash * scale);
        for (long held = table[at]; held != 0 && held != hash; held = table[++at]) {
          table[at] = Math.min(held, hash);
          hash = Math.max(held, hash);
          stepsLeft--;
        }
        table[at] = hash;
      }
    }
    int count = 0;
    for (int at = 0; at <= places || table[at] != 0; at++) {
      long hash = table[at];
      table[count] = hash;
      count += (int) (-hash >>> 63);
    }
    return count;
  }

  /** The same for hashes that lie close together, as a piece of a sorted run does. */
  private int sortCrowded(long[] table) {
    Arrays.sort(hashes, sorted, end);
    int count = 0;
    for (int i = sorted; i < end && hashes[i] < theta; i++) {
      if (count == 0 || hashes[i] != table[count - 1]) {
        table[count++] = hashes[i];
      }
    }
    return count;
  }

  /** Merges in the sorted start of an array that has room for the own hashes too. None may wait. */
  private void unite(long[] others, int count) {
    int ownEnd = count + sorted;
    int most = (int) Math.min(ownEnd, capacity + 1L);
    System.arraycopy(hashes, 0, others, count, sorted);
    long[] united = hashes.length >= most ? hashes : new long[most];
    int size = 0;
    int own = count;
    int other = 0;
    while (own < ownEnd && other < count && size < most) {
      long difference = others[own] - others[other];
      united[size++] = others[other] + (difference & (difference >> 63));
      own += (int) ((difference - 1) >>> 63);
      other += (int) (~difference >>> 63);
    }
    int rest = Math.min(most - size, ownEnd - own + count - other);
    System.arraycopy(others, own < ownEnd ? own : other, united, size, rest);
    hashes = united;
    sorted = size + rest;
    end = sorted;
    dropExcess();
  }

  private void dropExcess() {
    if (sorted > capacity) {
      theta = hashes[capacity];
      keepSorted(capacity);
    }
  }

  private void keepSorted(int count) {
    System.arraycopy(hashes, sorted, hashes, count, end - sorted);
    end -= sorted - count;
    sorted = count;
  }

  /** A new set of the hashes that the other has too, or else of those that it lacks. */
  SmallestHashes filtered(SmallestHashes other, boolean shared) {
    SmallestHashes result = new SmallestHashes();
    if (isEmpty() || (shared && other.isEmpty())) {
      return result;
    }
    result.theta = Math.min(settle().theta, other.settle().theta);
    result.hashes = new long[sorted];
    for (int own = 0, at = 0; own < sorted && hashes[own] < result.theta; own++) {
      while (at < other.sorted && other.hashes[at] < hashes[own]) {
        at++;
      }
      if ((at < other.sorted && other.hashes[at] == hashes[own]) == shared) {
        result.hashes[result.sorted++] = hashes[own];
      }
    }
    result.end = result.sorted;
    return result;
  }

  boolean isEmpty() {
    return end == 0 && theta == ALL;
  }

  /** As of the last settling, like {@link #size} and {@link #get}. */
  long theta() {
    return theta;
  }

  int size() {
    return sorted;
  }

  long get(int index) {
    return hashes[index];
  }

  void writeTo(ByteWriter out) {
    out.putVarint(settle().sorted);
    out.putLongs(hashes, 0, sorted);
  }

  /** Merges in a stored set. Its hashes from theta up are not even read. */
  void merge(ByteReader in) {
    int stored = in.getCount(Long.BYTES);
    int start = in.skip((long) stored * Long.BYTES);
    int count = 0;
    for (long previous = 0; count < stored; count++) {
      long hash = LittleEndian.getLong(in.array(), start + count * Long.BYTES);
      ByteReader.check(hash > previous, "its hashes are out of order");
      if (hash >= theta) {
        break;
      }
      previous = hash;
    }
    // A few hashes wait for more, rather than cost a pass over the whole set.
    if (count < sorted / 2 || end > sorted) {
      for (int i = 0; i < count; i++) {
        append(LittleEndian.getLong(in.array(), start + i * Long.BYTES), count - i);
      }
    } else {
      long[] others = LongSort.scratch(count + sorted);
      LittleEndian.longs(in.array(), start, count).get(others, 0, count);
      unite(others, count);
    }
  }

  long memoryBytes() {
    return 56 + 8L * hashes.length;
  }
}
