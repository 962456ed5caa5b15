package dev.weir.sketch.quantile;

import dev.weir.sketch.format.ByteReader;
import dev.weir.sketch.format.ByteWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Arrays;

/**
 * A t-digest's clusters of neighbouring values, in the order of their means. Each also keeps its
 * least and greatest value. Where those are equal it is <em>pure</em>, and may grow to any weight:
 * so a value that repeats is never smeared over its neighbours.
 *
 * <pre>
 * | varint count | packed weights | means (8 each) | 0 if all are pure, else 1, least values, greatest values |
 * </pre>
 */
public final class Centroids implements SortingSummary.Outline {
  private static final Centroids NONE = new Centroids(0);

  double[] means;
  double[] lows;
  double[] highs;
  long[] weights;
  int size;

  /** With room for so many at first. */
  public Centroids(int room) {
    means = new double[room];
    lows = new double[room];
    highs = new double[room];
    weights = new long[room];
  }

  /** Pure centroids of rising values. Takes over both arrays. */
  Centroids(double[] values, long[] weights, int size) {
    this.means = values;
    this.lows = values;
    this.highs = values;
    this.weights = weights;
    this.size = size;
  }

  /** Whether these are plain values, as the constructor above takes them. */
  @SuppressWarnings("ReferenceEquality")
  private boolean isBatch() {
    return lows == highs;
  }

  public int size() {
    return size;
  }

  public double mean(int index) {
    return means[index];
  }

  public long weight(int index) {
    return weights[index];
  }

  /** Appends a centroid whose mean is not below the last one's. */
  public void add(double mean, double low, double high, long weight) {
    if (size == means.length) {
      int room = 2 * size + 1;
      means = Arrays.copyOf(means, room);
      lows = Arrays.copyOf(lows, room);
      highs = Arrays.copyOf(highs, room);
      weights = Arrays.copyOf(weights, room);
    }
    means[size] = mean;
    lows[size] = low;
    highs[size] = high;
    weights[size++] = weight;
  }

  /**
   * Clusters the centroids of both, of which {@code a} may be null. A cluster may span a factor of
   * {@code growth} in the odds of its rank, so those in the tails stay small.
   */
  static Centroids merge(Centroids a, Centroids b, long total, double growth) {
    Centroids left = a == null ? NONE : a;
    Centroids merged = new Centroids(Math.min(left.size + b.size, left.size + left.size / 4 + 256));
    // Sums are taken over shares of the total, so that they cannot overflow.
    double share = 1 / (double) total;
    long before = 0;
    long room = 0;
    long weight = 0;
    double sum = 0;
    double low = Double.NaN;
    double high = Double.NaN;
    int i = 0;
    int j = 0;
    while (i < left.size || j < b.size) {
      boolean fromRight = j < b.size && (i == left.size || b.means[j] < left.means[i]);
      Centroids source = fromRight ? b : left;
      int at = fromRight ? j++ : i++;
      long more = source.weights[at];
      double mean = source.means[at];
      boolean fits = weight + more <= room && mean != Double.POSITIVE_INFINITY;
      if (!fits && !(low == source.highs[at] && high == source.lows[at])) {
        merged.close(sum / ((double) weight * share), low, high, weight);
        before += weight;
        room = mean == Double.NEGATIVE_INFINITY ? 0 : roomAfter(before, total, growth);
        weight = 0;
        sum = 0;
        low = source.lows[at];
        high = source.highs[at];
      }
      weight += more;
      sum += mean * ((double) more * share);
      low = source.lows[at] < low ? source.lows[at] : low;
      high = source.highs[at] > high ? source.highs[at] : high;
      if (b.isBatch()) {
        // Most of a batch of plain values joins the cluster in hand, which needs fewer questions.
        double next = i < left.size ? left.means[i] : Double.POSITIVE_INFINITY;
        int first = j;
        for (; j < b.size && b.means[j] < next && weight + b.weights[j] <= room; j++) {
          weight += b.weights[j];
          sum += b.means[j] * ((double) b.weights[j] * share);
        }
        high = j > first && b.means[j - 1] > high ? b.means[j - 1] : high;
      }
    }
    merged.close(sum / ((double) weight * share), low, high, weight);
    return merged;
  }

  /** Appends a cluster unless it is empty. Rounding must not move its mean out of order. */
  private void close(double mean, double low, double high, long weight) {
    if (weight > 0) {
      double least = size == 0 ? low : Math.max(low, means[size - 1]);
      double kept = mean > least ? Math.max(least, Math.min(mean, high)) : least;
      add(kept, low, Math.max(kept, high), weight);
    }
  }

  private static long roomAfter(long before, long total, double growth) {
    double grown = growth * (double) before;
    double end = (double) total * grown / ((double) (total - before) + grown);
    return Math.min((long) end, total - 1) - before;
  }

  @Override
  public void writeTo(ByteWriter out) {
    out.putVarint(size);
    out.putPacked(weights, 0, size);
    putDoubles(means, out);
    boolean pure = Arrays.equals(lows, 0, size, highs, 0, size);
    out.putByte(pure ? 0 : 1);
    if (!pure) {
      putDoubles(lows, out);
      putDoubles(highs, out);
    }
  }

  private void putDoubles(double[] values, ByteWriter out) {
    int at = out.claim((long) size * Double.BYTES);
    doubles(out.array(), at, size).put(values, 0, size);
  }

  /** Reads centroids that must weigh {@code total} in all. */
  static Centroids read(ByteReader in, long total) {
    int count = in.getCount(1 + Double.BYTES);
    ByteReader.Packed weights = in.getPacked(count);
    Centroids read = new Centroids(getDoubles(in, count), new long[count], count);
    if (in.getByte() != 0) {
      read.lows = getDoubles(in, count);
      read.highs = getDoubles(in, count);
    }
    for (int i = 0; i < count; i++) {
      double mean = read.means[i];
      ByteReader.check(
          read.lows[i] <= mean && mean <= read.highs[i] && (i == 0 || read.means[i - 1] <= mean),
          "its values are out of order");
      read.weights[i] = weights.get(i);
      ByteReader.check(
          read.weights[i] > 0 && read.weights[i] <= total, "its weights do not add up");
      total -= read.weights[i];
    }
    ByteReader.check(total == 0, "its weights do not add up");
    return read;
  }

  private static double[] getDoubles(ByteReader in, int count) {
    double[] values = new double[count];
    doubles(in.array(), in.skip((long) count * Double.BYTES), count).get(values);
    return values;
  }

  private static DoubleBuffer doubles(byte[] bytes, int at, int count) {
    return ByteBuffer.wrap(bytes, at, count * Double.BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asDoubleBuffer();
  }

  @Override
  public long memoryBytes() {
    return 96 + 32L * means.length;
  }
}
