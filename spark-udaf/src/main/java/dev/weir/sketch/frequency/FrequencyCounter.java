package dev.weir.sketch.frequency;

import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.item.ItemBatch;

/** A sketch that estimates the total weight of an item. */
public interface FrequencyCounter {
  /** The weight of the first item of a digested batch. */
  Bounds<Long> frequency(ItemBatch item, double confidence);

  /** The estimate alone, where that takes less work than its bounds. */
  default long estimate(ItemBatch item) {
    return frequency(item, 1).estimate();
  }
}
