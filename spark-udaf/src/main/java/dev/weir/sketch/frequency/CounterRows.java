package dev.weir.sketch.frequency;

import dev.weir.common.Fingerprint;
import dev.weir.common.LittleEndian;
import dev.weir.sketch.family.Weighting;
import dev.weir.sketch.format.ByteReader;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.hash.Murmur3;
import dev.weir.sketch.item.ItemBatch;
import dev.weir.sketch.primitive.LongMap;
import dev.weir.sketch.primitive.LongSort;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.LongStream;

/**
 * Rows of counters, in each of which an item's hash picks one to add to. Signed rows also pick
 * whether to add or subtract. While the rows would be larger, each 64-bit hash is counted by
 * itself.
 *
 * <p>The <em>volume</em> is the sum of the weights without their signs. No counter can exceed it.
 * Signed counts are stored with the sign in their lowest bit.
 *
 * <pre>
 * | varint volume | 0 | varint count | sorted hashes (8 each) | packed counts |
 * | varint volume | 1 | packed counters, row by row |
 * </pre>
 */
final class CounterRows {
  private static final int SPARSE = 0;
  private static final int DENSE = 1;

  /** A stored hash takes the room of this many small counters. */
  private static final int COUNTERS_PER_HASH = 8;

  private static final int MAX_KEPT_NOISES = 1024;

  /** Each row places a hash by multiplying it with its own odd number. */
  private static final long[] ROW_FACTORS =
      LongStream.rangeClosed(1, 32)
          .map(row -> Murmur3.avalanche(row * Fingerprint.GOLDEN) | 1)
          .toArray();

  private final int width;
  private final int depth;
  private final boolean signed;
  private long volume;

  /** Null once dense. */
  private LongMap byHash = new LongMap();

  private long[] counters;

  /**
   * The noise by confidence, as of {@link #noiseVolume}: every change to a counter changes that.
   */
  private Map<Double, Long> noises;

  private long noiseVolume;

  CounterRows(int width, int depth, boolean signed) {
    this.width = width;
    this.depth = depth;
    this.signed = signed;
  }

  static int depthFor(double delta) {
    return (int) Math.ceil(-StrictMath.log(delta));
  }

  int depth() {
    return depth;
  }

  long volume() {
    return volume;
  }

  boolean isExact() {
    return byHash != null;
  }

  void addAll(ItemBatch batch, int from, int to) {
    long[] hashes = batch.digests;
    long[] weights = batch.weights;
    expect(batch, from, to);
    for (; from < to && byHash != null; from++) {
      add(hashes[from], weights == null ? 1 : weights[from]);
    }
    // A row at a time, because one row fits the fastest cache and all of them do not.
    for (int row = 0; row < depth && from < to; row++) {
      addToRow(row, hashes, weights, from, to);
    }
  }

  private void addToRow(int row, long[] hashes, long[] weights, int from, int to) {
    long factor = ROW_FACTORS[row];
    for (int i = from; i < to; i++) {
      long product = hashes[i] * factor;
      long weight = weights == null ? 1 : weights[i];
      counters[place(row, product)] += signed ? withSign(product, weight) : weight;
    }
  }

  /**
   * The same for rows that are not signed, noting from the start of {@code leasts} each item's
   * {@link #least} just after it came.
   *
   * @return how many of those are exact counts: they come first
   */
  int addAll(ItemBatch batch, int from, int to, long[] leasts) {
    long[] hashes = batch.digests;
    long[] weights = batch.weights;
    expect(batch, from, to);
    int next = from;
    for (; next < to && byHash != null; next++) {
      leasts[next - from] = byHash.add(hashes[next], weights == null ? 1 : weights[next]);
      densifyIfFull();
    }
    Arrays.fill(leasts, next - from, to - from, Long.MAX_VALUE);
    for (int row = 0; row < depth && next < to; row++) {
      long factor = ROW_FACTORS[row];
      for (int i = next; i < to; i++) {
        int place = place(row, hashes[i] * factor);
        long count = counters[place] + (weights == null ? 1 : weights[i]);
        counters[place] = count;
        long excess = count - leasts[i - from];
        leasts[i - from] += excess & (excess >> 63);
      }
    }
    return next - from;
  }

  private void expect(ItemBatch batch, int from, int to) {
    volume = Weighting.total(volume, batch, from, to);
    if (byHash != null) {
      byHash.expect(Math.min(to - from, maxHashes() - byHash.size()));
    }
  }

  private int maxHashes() {
    return width * depth / COUNTERS_PER_HASH;
  }

  private void add(long hash, long weight) {
    if (byHash != null) {
      byHash.add(hash, weight);
      densifyIfFull();
      return;
    }
    for (int row = 0; row < depth; row++) {
      long product = hash * ROW_FACTORS[row];
      counters[place(row, product)] += signed ? withSign(product, weight) : weight;
    }
  }

  /** {@code product} is the hash times the row's factor. */
  private int place(int row, long product) {
    return row * width + (int) (((product >>> 32) * width) >>> 32);
  }

  /** The sign is the highest bit of the product that {@link #place} leaves unused. */
  private static long withSign(long product, long weight) {
    long flip = product << 32 >> 63;
    return (weight ^ flip) - flip;
  }

  private void densifyIfFull() {
    if (byHash.size() > maxHashes()) {
      densify();
    }
  }

  private void densify() {
    LongMap sparse = byHash;
    byHash = null;
    counters = new long[width * depth];
    sparse.forEach(this::add);
  }

  /** Count-Min's estimate. */
  long least(long hash) {
    if (byHash != null) {
      return byHash.get(hash);
    }
    long least = Long.MAX_VALUE;
    for (int row = 0; row < depth; row++) {
      least = Math.min(least, counters[place(row, hash * ROW_FACTORS[row])]);
    }
    return least;
  }

  /** Count Sketch's estimate, for an odd number of signed rows. */
  long median(long hash) {
    if (byHash != null) {
      return byHash.get(hash);
    }
    long[] estimates = new long[depth];
    for (int row = 0; row < depth; row++) {
      long product = hash * ROW_FACTORS[row];
      estimates[row] = withSign(product, counters[place(row, product)]);
    }
    Arrays.sort(estimates);
    return estimates[depth / 2];
  }

  /**
   * The most that other items move a counter, in the share of all cases that an estimate needs for
   * this confidence. What they add is distributed like a counter picked at random: on skewed input
   * that is far less than Markov's or Chebyshev's inequality allows.
   */
  long noise(double confidence, DoubleUnaryOperator shareNeeded) {
    if (byHash != null) {
      return 0;
    }
    if (noiseVolume != volume || noises.size() > MAX_KEPT_NOISES) {
      noises = new HashMap<>();
      noiseVolume = volume;
    }
    return noises.computeIfAbsent(
        confidence,
        sure -> {
          long[] sizes = signed ? Arrays.stream(counters).map(Math::abs).toArray() : counters;
          double index = Math.ceil(shareNeeded.applyAsDouble(sure) * sizes.length);
          return LongSort.select(sizes, sizes.length, (int) Math.min(sizes.length - 1, index));
        });
  }

  void writeTo(ByteWriter out) {
    out.putVarint(volume);
    out.putByte(byHash != null ? SPARSE : DENSE);
    long[] counts = counters;
    if (byHash != null) {
      long[] hashes = byHash.sortedKeys();
      out.putVarint(hashes.length);
      out.putLongs(hashes, 0, hashes.length);
      counts = byHash.valuesOf(hashes);
    }
    if (signed) {
      counts = counts.clone();
      for (int i = 0; i < counts.length; i++) {
        counts[i] = (counts[i] << 1) ^ (counts[i] >> 63);
      }
    }
    out.putPacked(counts, 0, counts.length);
  }

  /** Merges in stored rows of the same size, and returns their volume. */
  long merge(ByteReader in) {
    long otherVolume = in.getVarint();
    int form = in.getByte();
    ByteReader.check(otherVolume > 0 && form <= DENSE, "its header is impossible");
    volume = Weighting.total(volume, otherVolume);
    if (form == SPARSE) {
      mergeHashes(in, otherVolume);
      return otherVolume;
    }
    ByteReader.Packed others = in.getPacked(width * depth);
    if (byHash != null) {
      densify();
    }
    for (int i = 0; i < counters.length; i++) {
      counters[i] += unpacked(others.get(i));
    }
    return otherVolume;
  }

  private void mergeHashes(ByteReader in, long volumeLeft) {
    int count = in.getCount(Long.BYTES);
    int hashes = in.skip((long) count * Long.BYTES);
    ByteReader.Packed weights = in.getPacked(count);
    if (byHash != null) {
      byHash.reserve(Math.min(byHash.size() + count, maxHashes()));
    }
    for (int i = 0; i < count; i++) {
      long weight = unpacked(weights.get(i));
      long size = signed ? Math.abs(weight) : weight;
      ByteReader.check(size >= 0 && size <= volumeLeft, "its weights do not add up");
      volumeLeft -= size;
      add(LittleEndian.getLong(in.array(), hashes + i * Long.BYTES), weight);
    }
  }

  private long unpacked(long stored) {
    return signed ? (stored >>> 1) ^ -(stored & 1) : stored;
  }

  long memoryBytes() {
    return 48 + (byHash != null ? byHash.memoryBytes() : 16 + 8L * counters.length);
  }
}
