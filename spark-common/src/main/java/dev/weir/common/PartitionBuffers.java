package dev.weir.common;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A growing run of bytes for each partition, as a chain of equal chunks cut from shared pages. */
public final class PartitionBuffers {
  private static final int NONE = -1;
  private static final int CACHE_LINE = 64;

  /** Pages start with this many chunks and double, so that little input takes little memory. */
  private static final int FIRST_PAGE_CHUNKS = 4;

  private final int stride;
  private final int chunkSize;
  private final List<byte[]> pages = new ArrayList<>();
  private long memoryBytes;

  /** For each chunk: its page and start, and its successor in its partition or among the free. */
  private byte[][] chunkPages = {};

  private int[] chunkStarts = {};
  private int[] successors = {};
  private int chunkCount;
  private int firstFree = NONE;
  private int freeCount;

  private final int[] firstChunks;
  private final int[] lastChunks;
  private final long[] capacities;

  /** For each partition: its last chunk's page, and the free part of that chunk. */
  private final byte[][] tails;

  private final int[] positions;
  private final int[] ends;

  /** Takes a partition's bytes, a piece at a time. */
  public interface Sink<E extends Exception> {
    void write(byte[] bytes, int start, int length) throws E;
  }

  /** A chunk for every partition takes about {@code spreadBytes} in all. */
  public PartitionBuffers(int partitions, int spreadBytes) {
    // An odd number of cache lines keeps the chunks from aliasing.
    stride =
        Math.max(512, Math.min(1 << 16, Integer.highestOneBit(spreadBytes / partitions)))
            - CACHE_LINE;
    chunkSize = stride - QuickCopy.BLOCK;
    firstChunks = new int[partitions];
    lastChunks = new int[partitions];
    capacities = new long[partitions];
    tails = new byte[partitions][];
    positions = new int[partitions];
    ends = new int[partitions];
  }

  public long length(int partition) {
    return capacities[partition] - (ends[partition] - positions[partition]);
  }

  public boolean isEmpty() {
    return freeCount == chunkCount;
  }

  public long memoryBytes() {
    return memoryBytes;
  }

  public long freeBytes() {
    return (long) freeCount * stride;
  }

  /**
   * Appends room for the caller to fill, also by {@link QuickCopy}, and returns where it starts in
   * {@link #tail}. Returns -1 if it would not lie in one piece: then {@link #append} the bytes.
   */
  public int claim(int partition, int length) {
    int at = positions[partition];
    if (length > ends[partition] - at) {
      return NONE;
    }
    positions[partition] = at + length;
    return at;
  }

  public byte[] tail(int partition) {
    return tails[partition];
  }

  public void append(int partition, byte[] bytes, int start, int length) {
    while (length > 0) {
      if (positions[partition] == ends[partition]) {
        addChunk(partition);
      }
      int part = Math.min(length, ends[partition] - positions[partition]);
      System.arraycopy(bytes, start, tails[partition], positions[partition], part);
      positions[partition] += part;
      start += part;
      length -= part;
    }
  }

  /** Hands over a partition's bytes, and frees its chunks. */
  public <E extends Exception> void drain(int partition, Sink<E> sink) throws E {
    int chunk = firstChunks[partition];
    for (long left = length(partition); left > 0; left -= chunkSize) {
      sink.write(chunkPages[chunk], chunkStarts[chunk], (int) Math.min(left, chunkSize));
      int drained = chunk;
      chunk = successors[chunk];
      free(drained);
    }
    capacities[partition] = 0;
    tails[partition] = null;
    positions[partition] = 0;
    ends[partition] = 0;
  }

  /** Forgets all bytes, and gives back the pages. */
  public void release() {
    if (pages.isEmpty()) {
      return;
    }
    pages.forEach(Pages::giveBack);
    pages.clear();
    memoryBytes = 0;
    Arrays.fill(chunkPages, null);
    Arrays.fill(tails, null);
    Arrays.fill(capacities, 0);
    Arrays.fill(positions, 0);
    Arrays.fill(ends, 0);
    chunkCount = 0;
    firstFree = NONE;
    freeCount = 0;
  }

  private void addChunk(int partition) {
    if (firstFree == NONE) {
      addPage();
    }
    int chunk = firstFree;
    firstFree = successors[chunk];
    freeCount--;
    if (capacities[partition] == 0) {
      firstChunks[partition] = chunk;
    } else {
      successors[lastChunks[partition]] = chunk;
    }
    lastChunks[partition] = chunk;
    capacities[partition] += chunkSize;
    tails[partition] = chunkPages[chunk];
    positions[partition] = chunkStarts[chunk];
    ends[partition] = chunkStarts[chunk] + chunkSize;
  }

  private void addPage() {
    byte[] page =
        Pages.take(
            (int) Math.min(Pages.SIZE, Math.max(memoryBytes, (long) FIRST_PAGE_CHUNKS * stride)));
    pages.add(page);
    memoryBytes += page.length;
    int end = chunkCount + page.length / stride;
    if (end > successors.length) {
      chunkPages = Arrays.copyOf(chunkPages, 2 * end);
      chunkStarts = Arrays.copyOf(chunkStarts, 2 * end);
      successors = Arrays.copyOf(successors, 2 * end);
    }
    for (int chunk = end - 1; chunk >= chunkCount; chunk--) {
      chunkPages[chunk] = page;
      chunkStarts[chunk] = (chunk - chunkCount) * stride;
      free(chunk);
    }
    chunkCount = end;
  }

  private void free(int chunk) {
    successors[chunk] = firstFree;
    firstFree = chunk;
    freeCount++;
  }
}
