package dev.weir.shuffle;

import dev.weir.common.sql.InputBatch;
import dev.weir.sort.row.KeyEncoder;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.spark.TaskContext;

/**
 * The keys of some of a partition's rows: one at random from each stretch of equally many.
 *
 * @param keys the sampled keys
 * @param rows how many rows they stand for
 */
record KeySample(List<byte[]> keys, long rows) implements Serializable {
  /** Once a sample is this large, long keys count against its size, lest they fill the driver. */
  private static final int USUAL_KEY_BYTES = 256;

  private static final int LEAST_SIZE = 8;

  /** Draws between {@code size} and twice as many keys, or all if there are fewer. */
  static KeySample draw(
      Iterator<InputBatch> batches, List<KeyEncoder.Order> order, int size, int partition) {
    KeyEncoder encoder = new KeyEncoder(order, partition);
    SplittableRandom random = new SplittableRandom(partition);
    List<byte[]> keys = new ArrayList<>();
    long keyBytes = 0;
    long rows = 0;
    long stretch = 1;
    long stretchStart = 0;
    long nextRow = 0;
    while (batches.hasNext()) {
      TaskContext.get().killTaskIfInterrupted();
      InputBatch batch = batches.next();
      for (; nextRow < rows + batch.size(); nextRow = stretchStart + random.nextLong(stretch)) {
        int index = (int) (nextRow - rows);
        byte[] key = encoder.encode(batch.slice(index, index + 1)).copyOf(0);
        keys.add(key);
        keyBytes += key.length;
        stretchStart += stretch;
        boolean tooLong = keyBytes > 2L * size * USUAL_KEY_BYTES && keys.size() >= 2 * LEAST_SIZE;
        if (keys.size() % 2 == 0 && (keys.size() >= 2 * size || tooLong)) {
          keys = halved(keys, random);
          keyBytes = keys.stream().mapToLong(kept -> kept.length).sum();
          stretch *= 2;
        }
      }
      rows += batch.size();
    }
    return new KeySample(keys, rows);
  }

  private static List<byte[]> halved(List<byte[]> keys, SplittableRandom random) {
    List<byte[]> half = new ArrayList<>();
    for (int i = 0; i < keys.size(); i += 2) {
      half.add(keys.get(i + random.nextInt(2)));
    }
    return half;
  }
}
