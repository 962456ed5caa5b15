package dev.weir.sketch.exchange;

import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.item.ItemBatch;
import dev.weir.sketch.sample.Reservoir;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * A uniform sample.
 *
 * <pre>
 * | preamble longs | 2 | 11 | flags | k (4) | unless empty: rows seen (8) | items |
 * </pre>
 */
final class ReservoirImage implements Image {
  private static final int ID = 11;
  private static final int VERSION = 2;
  private static final int EMPTY = 4;
  private static final int GROWS_EIGHTFOLD = 0xC0;
  private static final long MAX_ROWS = (1L << 48) - 1;

  @Override
  public String name() {
    return "reservoir";
  }

  @Override
  public List<Family> families() {
    return List.of(Reservoir.FAMILY);
  }

  @Override
  public Summary read(ImageReader in) {
    in.start(ID, VERSION, VERSION);
    boolean empty = (in.getByte() & EMPTY) != 0;
    long k = in.get(Integer.BYTES);
    // Equal images are common, and would merge with a bias if they drew equal keys.
    long seed = in.seed();
    Reservoir sample = (Reservoir) in.newSummary(Reservoir.FAMILY, Map.of("k", k, "seed", seed));
    if (!empty) {
      long rows = in.getLong();
      in.check(rows > 0 && rows <= MAX_ROWS, "its number of rows is impossible");
      ItemBatch items = ImageItems.read(in, Math.min(k, rows));
      drawKeys(items, rows, new Random(seed));
      sample.mergeKeyed(items, (double) rows);
    }
    return sample;
  }

  /**
   * Gives the items, in random order, the smallest of the keys that so many rows would have drawn.
   * Among n exponential keys, the smallest is exponential with rate n, and so is each step from
   * there.
   */
  private static void drawKeys(ItemBatch items, long rows, Random random) {
    double key = 0;
    for (int i = 0; i < items.size; i++) {
      key -= StrictMath.log1p(-random.nextDouble()) / (double) (rows - i);
      int other = random.nextInt(i + 1);
      items.digests[i] = items.digests[other];
      items.digests[other] = Double.doubleToLongBits(key);
    }
  }

  @Override
  public void write(Summary summary, ByteWriter out) {
    int k = summary.shape().parameters().get("k").intValue();
    long rows = summary.totalWeight().orElse(-1);
    List<Object> items = ((Reservoir) summary).sample();
    if (k < 2 || rows > MAX_ROWS || items.size() != Math.min(k, rows)) {
      throw new SketchException(
          "a reservoir image holds a uniform sample with a k of at least 2, which %s with %s items is"
                  .formatted(summary.shape(), items.size())
              + " not. Build it with a larger k, without weights, and from no row twice.");
    }
    Image.putBytes(out, GROWS_EIGHTFOLD | (rows == 0 ? 1 : 2), VERSION, ID, rows == 0 ? EMPTY : 0);
    out.putInt(k);
    if (rows > 0) {
      out.putLong(rows);
      ImageItems.write(items, summary.shape().kind(), out);
    }
  }
}
