package dev.weir.sketch.sample;

import dev.weir.sketch.primitive.LongMap;

/**
 * Decides whether entries that two samples have in common, in both key and item, are the same rows.
 * They are if the samples descend from one sample. But builds that reuse a seed can also give equal
 * keys to different rows with equal items, and dropping those would under-represent frequent items.
 */
final class SharedRows {
  /** How many times more matches than chance explains count as common ancestry. */
  static final int MIN_MATCH_RATIO = 4;

  private SharedRows() {}

  /** A generated seed has 64 random bits, so a small one was chosen by the user. */
  static boolean mayBeReused(long seed) {
    return seed == (int) seed;
  }

  /**
   * Whether {@code matchCount} distinct keys are too many for separate builds with one seed, in
   * which an entry matches with at most the relative frequency of its item. The arrays are item
   * fingerprints.
   */
  static boolean exceedsChance(long matchCount, long[] ownItems, long[] otherItems) {
    LongMap frequencies = new LongMap();
    for (long item : ownItems) {
      frequencies.add(item, 1);
    }
    long equalPairCount = 0;
    for (long item : otherItems) {
      equalPairCount += frequencies.get(item);
    }
    long sampleSize = Math.max(ownItems.length, otherItems.length);
    return matchCount * sampleSize >= MIN_MATCH_RATIO * equalPairCount;
  }
}
