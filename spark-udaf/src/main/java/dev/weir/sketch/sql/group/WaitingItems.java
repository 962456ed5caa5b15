package dev.weir.sketch.sql.group;

import dev.weir.common.ByteArea;
import dev.weir.common.LittleEndian;
import dev.weir.common.PartitionBuffers;
import dev.weir.common.QuickCopy;
import dev.weir.common.Spans;
import dev.weir.common.sql.Selection;
import dev.weir.sketch.item.ItemBatch;
import java.util.Arrays;
import java.util.function.LongSupplier;

/**
 * Digested items on their way to many sketches. Thousands of sketches do not fit the cache, so
 * updating them row by row would miss it on every row. Instead items wait in their group's {@link
 * GroupOrder bucket}, whose sketches do fit, and each sketch then gets long runs of them.
 *
 * <pre>
 * | place in the bucket (4) | digest (8) | if kept: weight (8) | if kept: word (8), or length (4) and bytes |
 * </pre>
 */
final class WaitingItems {
  /** So much of a bucket is sorted at a time, which keeps it in the cache. */
  private static final int SLICE_BYTES = 1 << 18;

  private static final int DIGEST_AT = Integer.BYTES;
  private static final int WEIGHT_AT = DIGEST_AT + Long.BYTES;

  private final boolean keepsWords;
  private final boolean keepsBytes;
  private final boolean keepsWeights;
  private final int itemAt;
  private final int fixedBytes;
  private final PartitionBuffers buckets;
  private final ByteArea slice;
  private final ItemBatch sorted;
  private final SortingSpace space;
  private int[] nextInRun = {};

  /** Where the current pass continues; {@code BUCKETS} if none is in progress. */
  private int nextBucket = GroupOrder.BUCKETS;

  /** Takes a group's next items, in the order in which they came. */
  interface Runs {
    void add(int group, ItemBatch items, int from, int to);
  }

  WaitingItems(
      boolean keepsItems, boolean itemsAreWords, boolean keepsWeights, SortingSpace space) {
    this.space = space;
    this.buckets = new PartitionBuffers(GroupOrder.BUCKETS, space.spreadBytes);
    this.slice = space.slice;
    this.sorted = space.sorted;
    this.keepsWords = keepsItems && itemsAreWords;
    this.keepsBytes = keepsItems && !itemsAreWords;
    this.keepsWeights = keepsWeights;
    itemAt = WEIGHT_AT + (keepsWeights ? Long.BYTES : 0);
    fixedBytes = itemAt + (keepsWords ? Long.BYTES : keepsBytes ? Integer.BYTES : 0);
  }

  /** Adds a batch's items, which come from the selected rows. */
  void add(ItemBatch batch, Selection selection, int[] rowGroups) {
    if (fixedBytes == WEIGHT_AT) {
      addDigests(batch, selection.rows, rowGroups);
      return;
    }
    for (int i = 0; i < batch.size; i++) {
      int group = rowGroups[selection.rows[i]];
      int bucket = GroupOrder.bucketOf(group);
      int length = fixedBytes + (keepsBytes ? Spans.length(batch.items[i]) : 0);
      int at = buckets.claim(bucket, length);
      if (at >= 0) {
        put(buckets.tail(bucket), at, group, batch, i);
      } else {
        addAcrossChunks(length, group, batch, i);
      }
    }
  }

  /** The usual records, in a loop that is compiled for them alone. */
  private void addDigests(ItemBatch batch, int[] rows, int[] rowGroups) {
    long[] digests = batch.digests;
    for (int i = 0; i < batch.size; i++) {
      int group = rowGroups[rows[i]];
      int bucket = GroupOrder.bucketOf(group);
      int at = buckets.claim(bucket, WEIGHT_AT);
      if (at >= 0) {
        putDigest(buckets.tail(bucket), at, group, digests[i]);
      } else {
        addAcrossChunks(WEIGHT_AT, group, batch, i);
      }
    }
  }

  private void addAcrossChunks(int length, int group, ItemBatch batch, int i) {
    slice.claim(length);
    put(slice.array(), 0, group, batch, i);
    buckets.append(GroupOrder.bucketOf(group), slice.array(), 0, length);
    slice.clear();
  }

  private static void putDigest(byte[] target, int at, int group, long digest) {
    LittleEndian.putInt(target, at, GroupOrder.placeOf(group));
    LittleEndian.putLong(target, at + DIGEST_AT, digest);
  }

  private void put(byte[] target, int at, int group, ItemBatch batch, int i) {
    putDigest(target, at, group, batch.digests[i]);
    if (keepsWeights) {
      LittleEndian.putLong(target, at + WEIGHT_AT, batch.weights[i]);
    }
    if (keepsWords) {
      LittleEndian.putLong(target, at + itemAt, batch.items[i]);
    } else if (keepsBytes) {
      int length = Spans.length(batch.items[i]);
      LittleEndian.putInt(target, at + itemAt, length);
      QuickCopy.copy(batch.bytes, Spans.start(batch.items[i]), target, at + fixedBytes, length);
    }
  }

  /**
   * Continues a pass over all buckets, or starts one if {@code isFull}. Sketches can be many times
   * larger than their buffered items, so it pauses once {@code sketchBytes} has grown by {@link
   * BatchAccumulator#MAX_GROWTH_BYTES}.
   */
  void drainIncrementally(boolean isFull, int groupCount, Runs runs, LongSupplier sketchBytes) {
    if (isFull && nextBucket == GroupOrder.BUCKETS) {
      nextBucket = 0;
    }
    long maxBytes = sketchBytes.getAsLong() + BatchAccumulator.MAX_GROWTH_BYTES;
    while (nextBucket < GroupOrder.BUCKETS && sketchBytes.getAsLong() < maxBytes) {
      drain(nextBucket++, groupCount, runs);
    }
  }

  /** Hands on a bucket's items. There are {@code groupCount} groups in all. */
  void drain(int bucket, int groupCount, Runs runs) {
    if (buckets.length(bucket) == 0) {
      return;
    }
    int places = GroupOrder.places(groupCount);
    nextInRun = nextInRun.length <= places ? new int[2 * places] : nextInRun;
    buckets.drain(
        bucket,
        (bytes, start, length) -> {
          slice.putBytes(bytes, start, length);
          if (slice.size() >= SLICE_BYTES) {
            handOnSlice(bucket, places, runs);
          }
        });
    handOnSlice(bucket, places, runs);
  }

  /** Sorts the slice's whole records by group, and keeps the start of one that is cut off. */
  private void handOnSlice(int bucket, int places, Runs runs) {
    byte[] bytes = slice.array();
    int[] next = nextInRun;
    Arrays.fill(next, 0, places + 1, 0);
    int end = 0;
    while (end <= slice.size() - fixedBytes && lengthAt(bytes, end) <= slice.size() - end) {
      next[LittleEndian.getInt(bytes, end) + 1]++;
      end += lengthAt(bytes, end);
    }
    if (end == 0) {
      return;
    }
    for (int place = 0; place < places; place++) {
      next[place + 1] += next[place];
    }
    space.reserve(next[places], keepsWeights);
    sorted.bytes = bytes;
    scatter(bytes, end, next);
    for (int place = 0, from = 0; place < places; from = next[place++]) {
      if (from < next[place]) {
        runs.add(GroupOrder.groupAt(bucket, place), sorted, from, next[place]);
      }
    }
    System.arraycopy(bytes, end, bytes, 0, slice.size() - end);
    slice.truncate(slice.size() - end);
  }

  private void scatter(byte[] bytes, int end, int[] next) {
    for (int at = 0; at < end; at += lengthAt(bytes, at)) {
      int to = next[LittleEndian.getInt(bytes, at)]++;
      sorted.digests[to] = LittleEndian.getLong(bytes, at + DIGEST_AT);
      if (keepsWeights) {
        sorted.weights[to] = LittleEndian.getLong(bytes, at + WEIGHT_AT);
      }
      if (keepsWords) {
        sorted.items[to] = LittleEndian.getLong(bytes, at + itemAt);
      } else if (keepsBytes) {
        sorted.items[to] = Spans.of(at + fixedBytes, LittleEndian.getInt(bytes, at + itemAt));
      }
    }
  }

  private int lengthAt(byte[] bytes, int at) {
    return fixedBytes + (keepsBytes ? LittleEndian.getInt(bytes, at + itemAt) : 0);
  }

  /** The memory that is in use, rather than kept for the next items. */
  long heldBytes() {
    return buckets.memoryBytes() - buckets.freeBytes();
  }

  boolean isEmpty() {
    return buckets.isEmpty();
  }

  long memoryBytes() {
    return buckets.memoryBytes();
  }

  void clear() {
    buckets.release();
    nextBucket = GroupOrder.BUCKETS;
    slice.clear();
  }
}
