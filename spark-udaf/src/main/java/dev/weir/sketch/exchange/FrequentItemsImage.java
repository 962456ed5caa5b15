package dev.weir.sketch.exchange;

import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.frequency.MisraGries;
import dev.weir.sketch.frequency.SpaceSaving;
import dev.weir.sketch.frequency.TopItem;
import dev.weir.sketch.frequency.TopItems;
import dev.weir.sketch.item.ItemBatch;
import java.util.List;
import java.util.Map;

/**
 * Frequent items, which is Misra-Gries: an item weighs at least its count, and at most that plus
 * the floor. The table holds items in three quarters of its places.
 *
 * <pre>
 * | preamble longs | 1 | 10 | log2 of the largest table | log2 of the table | flags | unused (2) |
 * unless empty: | count (4) | unused (4) | total (8) | floor (8) | counts (8 each) | items |
 * </pre>
 */
final class FrequentItemsImage implements Image {
  private static final int ID = 10;
  private static final int EMPTY = 5;
  private static final int SMALLEST_TABLE = 3;

  @Override
  public String name() {
    return "frequent_items";
  }

  @Override
  public List<Family> families() {
    return List.of(MisraGries.FAMILY, SpaceSaving.FAMILY);
  }

  @Override
  public Summary read(ImageReader in) {
    in.start(ID, 1, 1);
    int table = in.getByte();
    in.skip(1);
    boolean empty = (in.getByte() & EMPTY) != 0;
    in.skip(2);
    in.check(table >= SMALLEST_TABLE && table < Integer.SIZE, "its size is impossible");
    // The largest sketches are written with a table that has room for more than they may hold.
    long capacity =
        table == tableFor(SpaceSaving.MAX_CAPACITY) ? SpaceSaving.MAX_CAPACITY : 3L << (table - 2);
    Summary sketch = in.newSummary(MisraGries.FAMILY, Map.of("capacity", capacity));
    if (empty) {
      return sketch;
    }
    long[] counts = new long[in.fitting(in.get(Integer.BYTES), Long.BYTES)];
    in.skip(Integer.BYTES);
    long total = in.getLong();
    long floor = in.getLong();
    in.check(floor >= 0 && floor < total, "its weights do not add up");
    long left = total - floor;
    for (int i = 0; i < counts.length; i++) {
      counts[i] = in.getLong();
      in.check(counts[i] > 0 && counts[i] <= left, "its weights do not add up");
      left -= counts[i];
    }
    ItemBatch items = ImageItems.read(in, counts.length);
    items.weights = counts;
    ((SpaceSaving) sketch).mergeCounts(items, floor, total);
    return sketch;
  }

  @Override
  public void write(Summary summary, ByteWriter out) {
    int table = tableFor(summary.shape().parameters().get("capacity").intValue());
    if (summary.isEmpty()) {
      Image.putBytes(out, 1, 1, ID, table, SMALLEST_TABLE, EMPTY, 0, 0);
      return;
    }
    long floor = ((TopItems) summary).mostUnheld();
    List<TopItem> held =
        ((TopItems) summary)
            .largest(Integer.MAX_VALUE).stream().filter(top -> top.upper() > floor).toList();
    Image.putBytes(out, 4, 1, ID, table, tableFor(held.size()), 0, 0, 0);
    out.putLong(held.size());
    out.putLong(summary.totalWeight().orElseThrow());
    out.putLong(floor);
    held.forEach(top -> out.putLong(top.upper() - floor));
    ImageItems.write(held.stream().map(TopItem::item).toList(), summary.shape().kind(), out);
  }

  private static int tableFor(int items) {
    int table = SMALLEST_TABLE;
    while (3 << (table - 2) < items) {
      table++;
    }
    return table;
  }
}
