package dev.weir.sketch.primitive;

import static dev.weir.common.Words.lessMask;

import java.util.Arrays;

/**
 * Sorting, merging and selection for the few hundred longs that a sketch holds. At that size
 * mispredicted branches are most of what {@code Arrays.sort} costs, so here few comparisons branch.
 */
public final class LongSort {
  private static final int MAX_KEPT_SCRATCH = 1 << 16;
  private static final ThreadLocal<long[]> SCRATCH = ThreadLocal.withInitial(() -> new long[1024]);

  /** Up to here, moving values one by one is cheaper than dealing them into buckets. */
  private static final int INSERTION_LIMIT = 12;

  private static final int MAX_BUCKET_BITS = 11;
  private static final ThreadLocal<int[]> BUCKETS =
      ThreadLocal.withInitial(() -> new int[1 << MAX_BUCKET_BITS]);

  /** From this ratio of sizes, a merge's branches are predicted well enough to use them. */
  private static final int LOPSIDED = 8;

  private LongSort() {}

  /** An array of at least {@code length} longs, the caller's until this thread asks again. */
  public static long[] scratch(int length) {
    long[] scratch = SCRATCH.get();
    if (scratch.length < length) {
      scratch = new long[length];
      if (length <= MAX_KEPT_SCRATCH) {
        SCRATCH.set(scratch);
      }
    }
    return scratch;
  }

  /** Sorts {@code count} values, overwriting as many at the start of {@code scratch}. */
  public static void sort(long[] values, int from, int count, long[] scratch) {
    if (!isSorted(values, from, count)) {
      if (count > INSERTION_LIMIT) {
        distribute(values, from, from + count, scratch, BUCKETS.get());
      }
      insertEach(values, from, from + count);
    }
  }

  private static boolean isSorted(long[] values, int from, int count) {
    for (int i = from + 1; i < from + count; i++) {
      if (values[i - 1] > values[i]) {
        return false;
      }
    }
    return true;
  }

  /** Deals values into about as many buckets of equal width, and so on within the crowded ones. */
  private static void distribute(long[] values, int from, int to, long[] scratch, int[] next) {
    long least = values[from];
    long greatest = least;
    for (int i = from; i < to; i++) {
      least = Math.min(least, values[i]);
      greatest = Math.max(greatest, values[i]);
    }
    if (least == greatest) {
      return;
    }
    int bits =
        Math.min(MAX_BUCKET_BITS, Integer.SIZE + 1 - Integer.numberOfLeadingZeros(to - from));
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(greatest - least) - bits);
    int buckets = (int) ((greatest - least) >>> shift) + 1;
    Arrays.fill(next, 0, buckets, 0);
    for (int i = from; i < to; i++) {
      next[(int) ((values[i] - least) >>> shift)]++;
    }
    for (int bucket = 0, start = 0; bucket < buckets; bucket++) {
      int size = next[bucket];
      next[bucket] = start;
      start += size;
    }
    for (int i = from; i < to; i++) {
      scratch[next[(int) ((values[i] - least) >>> shift)]++] = values[i];
    }
    System.arraycopy(scratch, 0, values, from, to - from);
    // Any bucket of twice the stride has two neighbours among these probes.
    int stride = INSERTION_LIMIT / 2;
    for (int probe = from; shift > 0 && probe + stride < to; probe += stride) {
      long bucket = (values[probe] - least) >>> shift;
      int start = probe;
      if ((values[probe + stride] - least) >>> shift == bucket) {
        while (start > from && (values[start - 1] - least) >>> shift == bucket) {
          start--;
        }
        while (probe + 1 < to && (values[probe + 1] - least) >>> shift == bucket) {
          probe++;
        }
        distribute(values, start, probe + 1, scratch, next);
      }
    }
  }

  private static void insertEach(long[] values, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long value = values[i];
      int place = i;
      for (; place > from && value < values[place - 1]; place--) {
        values[place] = values[place - 1];
      }
      values[place] = value;
    }
  }

  /**
   * Merges two sorted ranges that lie one after the other. It works from both ends at once, as two
   * chains of loads that do not wait for each other, for as long as neither range can run out.
   */
  private static void merge(
      long[] source, int from, int leftCount, int rightCount, long[] target, int to) {
    int left = from;
    int right = from + leftCount;
    int leftEnd = right - 1;
    int rightEnd = right + rightCount - 1;
    int last = to + leftCount + rightCount - 1;
    for (int steps = Math.min(leftCount, rightCount);
        steps > 0;
        steps = Math.min(leftEnd - left, rightEnd - right) + 1) {
      for (int i = 0; i < steps; i++) {
        long a = source[left];
        long b = source[right];
        long takeRight = lessMask(b, a);
        target[to + i] = a ^ ((a ^ b) & takeRight);
        left += 1 + (int) takeRight;
        right -= (int) takeRight;

        long c = source[leftEnd];
        long d = source[rightEnd];
        long takeLeft = lessMask(d, c);
        target[last - i] = d ^ ((c ^ d) & takeLeft);
        leftEnd += (int) takeLeft;
        rightEnd -= 1 + (int) takeLeft;
      }
      to += steps;
      last -= steps;
    }
    for (int rest = left <= leftEnd ? left : right; to <= last; ) {
      target[to++] = source[rest++];
    }
  }

  /**
   * Merges the sorted {@code extra[0, extraCount)} into the sorted {@code values[from, to)}, which
   * grows at its end. {@code extra} must have room for both.
   */
  public static void mergeInto(long[] values, int from, int to, long[] extra, int extraCount) {
    int ownCount = to - from;
    if (Math.min(ownCount, extraCount) * (long) LOPSIDED > Math.max(ownCount, extraCount)) {
      System.arraycopy(values, from, extra, extraCount, ownCount);
      merge(extra, 0, extraCount, ownCount, values, from);
      return;
    }
    int place = to + extraCount;
    while (extraCount > 0 && to > from) {
      values[--place] = values[to - 1] > extra[extraCount - 1] ? values[--to] : extra[--extraCount];
    }
    System.arraycopy(extra, 0, values, from, extraCount);
  }

  /** The value that would stand at {@code index} if the first {@code count} were sorted. */
  public static long select(long[] values, int count, int index) {
    long[] candidates = values;
    long[] kept = scratch(count);
    // Pivots hop about, so that no regular order of the input makes each of them a bad one.
    for (int hop = count >>> 1; ; hop = hop * 1_103_515_245 + 12_345) {
      long pivot = candidates[(hop >>> 1) % count];
      int below = 0;
      int above = 0;
      for (int i = 0; i < count; i++) {
        below -= (int) lessMask(candidates[i], pivot);
        above -= (int) lessMask(pivot, candidates[i]);
      }
      if (index >= below && index < count - above) {
        return pivot;
      }
      // Complementing both sides turns "less" into "greater".
      long flip = index < below ? 0 : -1;
      int keptCount = 0;
      for (int i = 0; i < count; i++) {
        long value = candidates[i];
        kept[keptCount] = value;
        keptCount -= (int) lessMask(value ^ flip, pivot ^ flip);
      }
      index -= index < below ? 0 : count - above;
      candidates = kept;
      count = keptCount;
    }
  }
}
