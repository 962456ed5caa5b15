package dev.weir.graph.io;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;

/**
 * Deals tuples of ints out to the keys of a scratch file. {@link SectionFile#scan} gives a key's
 * back in order, and never cuts one in two. A key's tuples must be of one width.
 */
public final class TupleWriter implements Closeable {
  /** Tuples of every width fill a buffer of this size, or of a multiple, exactly. */
  private static final int FIRST_INTS = 12;

  /** Larger sections would leave the cache between being read and being used. */
  private static final int MAX_INTS = FIRST_INTS << 12;

  private static final int MIN_INTS = FIRST_INTS << 6;

  private final SectionWriter sections;
  private final int[][] buffers;
  private final int[] sizes;
  private final long[] written;
  private final long mostInts;

  public TupleWriter(String stem, int keys, Site site) {
    sections = new SectionWriter(stem, site);
    buffers = new int[keys][];
    Arrays.fill(buffers, new int[0]);
    sizes = new int[keys];
    written = new long[keys];
    long share = site.memoryBytes() / 2 / Integer.BYTES / Math.max(1, keys);
    mostInts = Math.max(MIN_INTS, Math.min(MAX_INTS, share));
  }

  public void add(int key, int first) throws IOException {
    int at = claim(key, 1);
    buffers[key][at] = first;
  }

  public void add(int key, int first, int second) throws IOException {
    int at = claim(key, 2);
    int[] buffer = buffers[key];
    buffer[at] = first;
    buffer[at + 1] = second;
  }

  public void add(int key, int first, int second, int third) throws IOException {
    add(key, first, second);
    add(key, third);
  }

  public void add(int key, int first, int second, int third, int fourth) throws IOException {
    int at = claim(key, 4);
    int[] buffer = buffers[key];
    buffer[at] = first;
    buffer[at + 1] = second;
    buffer[at + 2] = third;
    buffer[at + 3] = fourth;
  }

  /** How many ints a key has been given. */
  public long intCount(int key) {
    return written[key] + sizes[key];
  }

  private int claim(int key, int count) throws IOException {
    if (sizes[key] == buffers[key].length) {
      makeRoom(key);
    }
    int at = sizes[key];
    sizes[key] = at + count;
    return at;
  }

  private void makeRoom(int key) throws IOException {
    int doubled = Math.max(FIRST_INTS, 2 * sizes[key]);
    if (doubled <= mostInts) {
      buffers[key] = Arrays.copyOf(buffers[key], doubled);
    } else {
      flush(key);
    }
  }

  private void flush(int key) throws IOException {
    sections.write(key, buffers[key], 0, sizes[key]);
    written[key] += sizes[key];
    sizes[key] = 0;
  }

  public Tuples finish() throws IOException {
    for (int key = 0; key < sizes.length; key++) {
      if (sizes[key] > 0) {
        flush(key);
      }
    }
    return new Tuples(sections.finish(), written);
  }

  @Override
  public void close() throws IOException {
    sections.close();
  }
}
