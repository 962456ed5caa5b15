package dev.weir.sort;

import dev.weir.common.QuickCopy;
import dev.weir.common.Spans;
import java.util.Arrays;

/** Records in memory: first added, then sorted, then read in order. */
final class MemoryRun extends RecordCursor {
  /** The cache misses of this many records are taken together, so that they overlap. */
  private static final int LOOK_AHEAD = 32;

  private static final int CACHE_LINE = 64;
  private static final int LONG_RECORD = 8 * CACHE_LINE;

  private RecordPages records;
  private final CommonPrefix prefix = new CommonPrefix();
  private int[] addresses;
  private int count;
  private int longestRecord;
  private int next;
  private boolean scattered = true;

  /** Keeps the look-ahead's loads from being optimised away. */
  @SuppressWarnings("UnusedVariable")
  private int touched;

  /** The expectations only save growing. */
  MemoryRun(long expectedBytes, int expectedCount) {
    records = new RecordPages(expectedBytes);
    addresses = new int[expectedCount + expectedCount / 8];
  }

  int count() {
    return count;
  }

  CommonPrefix prefix() {
    return prefix;
  }

  boolean isFull(long limit) {
    return records.usedBytes() >= limit || records.pageCount() >= RecordPages.FULL_PAGE_COUNT;
  }

  long memoryBytes() {
    return records.memoryBytes() + 4L * addresses.length;
  }

  void add(Slices keys, Slices values) {
    prefix.include(keys);
    if (count + keys.count > addresses.length) {
      addresses = Arrays.copyOf(addresses, Math.max(count + keys.count, count + count / 2));
    }
    int longest = longestRecord;
    for (int i = 0; i < keys.count; i++) {
      int keyBytes = Spans.length(keys.spans[i]);
      int valueBytes = Spans.length(values.spans[i]);
      int length = Math.addExact(Records.headerLength(keyBytes, valueBytes) + keyBytes, valueBytes);
      int address = records.allocate(length);
      byte[] page = records.page(address);
      int at = Records.putHeader(page, RecordPages.offset(address), keyBytes, valueBytes);
      QuickCopy.copy(keys.bytes, Spans.start(keys.spans[i]), page, at, keyBytes);
      QuickCopy.copy(values.bytes, Spans.start(values.spans[i]), page, at + keyBytes, valueBytes);
      addresses[count + i] = address;
      longest = Math.max(longest, length);
    }
    count += keys.count;
    longestRecord = longest;
  }

  int longestRecord() {
    return longestRecord;
  }

  void sort(RadixSorter sorter, Workspace workspace) {
    sorter.sort(records, addresses, count, prefix.length(), prefix.longestKey(), workspace);
    int rising = 0;
    for (int i = 1; i < count; i++) {
      rising += (addresses[i - 1] - addresses[i]) >>> 31;
    }
    // The cache follows a walk through memory in either direction.
    scattered = rising > 0 && rising < count - 1;
  }

  /** Whether reading the sorted records would miss the cache for little data each time. */
  boolean gainsFromLayingOut() {
    return scattered && records.usedBytes() < (long) count * LONG_RECORD;
  }

  /**
   * Copies the sorted records into their order. Done now, while they are in the cache, this is far
   * cheaper than fetching each from anywhere in memory when it is merged or spilled.
   */
  void layOutInOrder() {
    RecordPages inOrder = new RecordPages(records.memoryBytes());
    while (advance()) {
      int address = inOrder.allocate(end() - start);
      QuickCopy.copy(
          bytes, start, inOrder.page(address), RecordPages.offset(address), end() - start);
      addresses[next - 1] = address;
    }
    records.release();
    records = inOrder;
    next = 0;
    scattered = false;
  }

  @Override
  boolean advance() {
    if (next == count) {
      return false;
    }
    if (scattered && next % LOOK_AHEAD == 0) {
      lookAhead();
    }
    int address = addresses[next++];
    show(records.page(address), RecordPages.offset(address));
    return true;
  }

  private void lookAhead() {
    int sum = 0;
    for (int i = next; i < Math.min(count, next + LOOK_AHEAD); i++) {
      byte[] page = records.page(addresses[i]);
      int at = RecordPages.offset(addresses[i]);
      sum += page[at] + page[Math.min(at + CACHE_LINE, page.length - 1)];
    }
    touched = sum;
  }

  /** Makes the current record the next one again. */
  void stepBack() {
    next--;
  }

  void release() {
    records.release();
    addresses = new int[0];
    bytes = null;
  }
}
