package dev.weir.sketch.sample;

import dev.weir.common.Fingerprint;
import dev.weir.common.LittleEndian;
import dev.weir.sketch.family.Answer;
import dev.weir.sketch.family.Digest;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.ItemUse;
import dev.weir.sketch.family.Parameter;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.family.Weighting;
import dev.weir.sketch.format.ByteReader;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.hash.Murmur3;
import dev.weir.sketch.item.HeldItems;
import dev.weir.sketch.item.ItemBatch;
import dev.weir.sketch.primitive.LongMap;
import dev.weir.sketch.primitive.LongSort;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * A sample without replacement (Efraimidis and Spirakis, "Weighted random sampling with a
 * reservoir", 2006). Each row draws an exponential key with its weight as the rate, and the {@code
 * k} smallest keys are the sample, so a merge is as good as one pass over all rows.
 *
 * <p>A key also identifies its row, so a merge retains a row once if both samples have it. See
 * {@link SharedRows}.
 *
 * <p>Keys are doubles that are never negative, kept as their bits, which sort as they do. Memory
 * holds up to twice {@code k}, in order of arrival.
 *
 * <pre>
 * | total (a double, 8) | varint count | keys (8 each) | items |
 * </pre>
 */
public final class Reservoir extends Summary implements Sample {
  private static final Parameter K =
      Parameter.whole("k", 100, 1, 1_000_000, Parameter.Merging.SMALLER, "The size of the sample.");
  private static final Parameter SEED =
      Parameter.seed(
          null,
          Parameter.Merging.SMALLER,
          "Makes the sample repeat, given the same rows in the same partitions and order.");

  public static final Family FAMILY =
      Family.describe(
              5,
              "reservoir",
              "reservoir_sample",
              "Draws k rows at random without replacement: uniformly, or each in turn with a chance"
                  + " in proportion to its weight.")
          .items(ItemUse.KEPT)
          .parameter(K)
          .weight(Weighting.FRACTIONAL)
          .parameter(SEED)
          .answers(Answer.SAMPLE)
          .example("SELECT size(sketch_sample(reservoir_sample(id, 3))) FROM range(100)", "3")
          .build(Reservoir::new, RandomDraws::new);

  private static final long[] NO_KEYS = {};
  private static final double[] INVERSE_ODDS = {
    1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1
  };

  private int k;
  private double total;
  private HeldItems items;
  private long[] keys = NO_KEYS;
  private int size;

  /** No key from this up can be among the smallest. */
  private long threshold = Long.MAX_VALUE;

  /** The slot of each of the first {@link #indexedCount} keys. Only a merge builds it. */
  private LongMap slotsByKey;

  private int indexedCount;

  private Reservoir(Shape shape) {
    super(shape);
    reshape();
  }

  /**
   * Gives each row random bits, from the seed, the stream and all items up to its own. So builds
   * that reuse a seed are independent from the first row in which they differ.
   */
  private static final class RandomDraws implements Digest {
    /** Knuth's MMIX multiplier. With an odd increment, a constant input has the full period. */
    private static final long MULTIPLIER = 6364136223846793005L;

    private final HeldItems hasher;
    private final boolean words;
    private long state;

    RandomDraws(Shape shape, long stream) {
      hasher = new HeldItems(shape.kind());
      words = shape.kind().type().isWord();
      state = Murmur3.avalanche(Murmur3.avalanche(shape.value(SEED).longValue()) + stream);
    }

    @Override
    public void apply(ItemBatch batch) {
      if (!words) {
        hasher.fingerprintAll(batch);
      }
      long[] items = words ? batch.items : batch.digests;
      long row = state;
      for (int i = 0; i < batch.size; i++) {
        row = row * MULTIPLIER + (Long.rotateLeft(items[i] * Fingerprint.GOLDEN, 32) | 1);
        batch.digests[i] = Murmur3.avalanche(row);
      }
      state = row;
    }
  }

  @Override
  public void add(ItemBatch batch, int from, int to) {
    // A key is at least its uniform draw over its weight, so few rows need the logarithm.
    if (batch.weights == null) {
      addRows(to - from);
      long limit = uniformLimit();
      for (int i = from; i < to; i++) {
        if (batch.digests[i] >>> 11 <= limit) {
          offer(key(uniform(batch.digests[i]), 1), batch.items[i], batch.bytes, to - i);
          limit = uniformLimit();
        }
      }
      return;
    }
    for (int i = from; i < to; i++) {
      double weight = Double.longBitsToDouble(batch.weights[i]);
      addWeight(weight);
      double uniform = uniform(batch.digests[i]);
      if (Double.doubleToRawLongBits(uniform / weight) < threshold) {
        offer(key(uniform, weight), batch.items[i], batch.bytes, to - i);
      }
    }
  }

  private long uniformLimit() {
    return threshold == Long.MAX_VALUE
        ? Long.MAX_VALUE
        : (long) (Double.longBitsToDouble(threshold) * 0x1p53);
  }

  private static double uniform(long randomBits) {
    return (double) (randomBits >>> 11) * 0x1p-53;
  }

  private static long key(double uniform, double weight) {
    return Double.doubleToRawLongBits(exponential(uniform) / weight);
  }

  /** -ln(1 - u). Most keys are small, where a series is as exact as the slow strict logarithm. */
  private static double exponential(double u) {
    if (u > 0.125) {
      return -StrictMath.log1p(-u);
    }
    double z = u / (2 - u);
    double sum = 0;
    for (double inverse : INVERSE_ODDS) {
      sum = sum * z * z + inverse;
    }
    return Math.max(u, 2 * z * sum);
  }

  /** A sum that may round is made a row at a time, so that batches cannot change it. */
  private void addRows(int count) {
    if (total == Math.rint(total) && total < 0x1p52) {
      total += count;
      return;
    }
    for (int row = 0; row < count; row++) {
      total++;
    }
  }

  private void addWeight(double weight) {
    if (total + weight > Double.MAX_VALUE) {
      throw Weighting.overflow();
    }
    total += weight;
  }

  /** Keeps an item if its key may be among the smallest. At most {@code coming} items remain. */
  private void offer(long key, long item, byte[] bytes, int coming) {
    if (key >= threshold) {
      return;
    }
    if (size == keys.length) {
      if (size >= 2 * k) {
        trim();
      } else {
        keys = Arrays.copyOf(keys, Math.min(2 * k, size + Math.max(size, coming)));
        items.resize(keys.length);
      }
    }
    keys[size] = key;
    items.set(size++, item, bytes);
  }

  /** Drops all but the sample. When this happens changes nothing that can be seen. */
  private void trim() {
    if (size <= k) {
      return;
    }
    threshold = LongSort.select(keys, size, k - 1);
    int ties = k;
    for (int i = 0; i < size; i++) {
      ties -= (int) ((keys[i] - threshold) >>> 63);
    }
    int kept = 0;
    for (int i = 0; i < size; i++) {
      long key = keys[i];
      keys[kept] = key;
      items.swap(i, kept);
      kept += key == threshold && ties-- > 0 ? 1 : (int) ((key - threshold) >>> 63);
    }
    size = k;
    slotsByKey = null;
  }

  @Override
  protected void reshape() {
    k = shape().value(K).intValue();
    if (isEmpty()) {
      items = new HeldItems(shape().kind());
    }
  }

  @Override
  protected void writePayload(ByteWriter out) {
    trim();
    out.putDouble(total);
    out.putVarint(size);
    out.putLongs(keys, 0, size);
    items.writeTo(out, null, size);
  }

  @Override
  protected void mergePayload(Shape other, ByteReader in) {
    double weight = in.getDouble();
    ByteReader.check(weight > 0, "its total weight is impossible");
    int count = in.getCount(Long.BYTES);
    int keysAt = in.skip((long) count * Long.BYTES);
    IntToLongFunction otherItems = items.read(in, count);
    SerializedSample sample = new SerializedSample(in.array(), keysAt, count, otherItems);
    addWeight(weight);
    BitSet shared = findSharedRows(sample, other.value(SEED).longValue());
    for (int i = 0; i < count; i++) {
      long key = sample.getKey(i);
      if (key < threshold && !shared.get(i)) {
        ByteReader.check(key >= 0, "it holds an impossible key");
        offer(key, otherItems.applyAsLong(i), in.array(), count - i);
      }
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // A view of the input; never compared.
  private record SerializedSample(byte[] bytes, int keysOffset, int size, IntToLongFunction items) {
    long getKey(int index) {
      return LittleEndian.getLong(bytes, keysOffset + index * Long.BYTES);
    }
  }

  /** The indexes of the other sample's rows that this sample already has. */
  private BitSet findSharedRows(SerializedSample other, long otherSeed) {
    BitSet matches = findMatches(other);
    if (!SharedRows.mayBeReused(otherSeed)) {
      return matches;
    }
    // Only a full sample can have lost all but a few of its shared rows.
    int minMatchCount = other.size >= k ? 1 : SharedRows.MIN_MATCH_RATIO;
    if (matches.cardinality() < minMatchCount) {
      return new BitSet(0);
    }
    // The decision must not depend on when the sample was last trimmed.
    trim();
    matches = findMatches(other);
    long[] ownItems = new long[size];
    Arrays.setAll(ownItems, slot -> items.fingerprint(items.item(slot), items.bytes()));
    long[] otherItems = new long[other.size];
    Arrays.setAll(otherItems, i -> items.fingerprint(other.items.applyAsLong(i), other.bytes));
    long matchCount = matches.stream().mapToLong(other::getKey).distinct().count();
    return matchCount >= minMatchCount && SharedRows.exceedsChance(matchCount, ownItems, otherItems)
        ? matches
        : new BitSet(0);
  }

  /** The indexes of the other sample's entries whose key and item are in this one. */
  private BitSet findMatches(SerializedSample other) {
    BitSet matches = new BitSet(0);
    for (int i = 0; i < other.size && size > 0; i++) {
      long key = other.getKey(i);
      int slot = key <= threshold ? findSlot(key) : -1;
      if (slot >= 0 && items.holds(slot, other.items.applyAsLong(i), other.bytes)) {
        matches.set(i);
      }
    }
    return matches;
  }

  /** The first slot with this key, or -1. */
  private int findSlot(long key) {
    if (slotsByKey == null) {
      slotsByKey = new LongMap();
      slotsByKey.reserve(size);
      indexedCount = 0;
    }
    for (; indexedCount < size; indexedCount++) {
      slotsByKey.putIfAbsent(keys[indexedCount], indexedCount + 1L);
    }
    return (int) slotsByKey.get(key) - 1;
  }

  /** Merges in a sample of rows of this total weight, whose digests are its keys. */
  public void mergeKeyed(ItemBatch sample, double weight) {
    addWeight(weight);
    for (int i = 0; i < sample.size; i++) {
      offer(sample.digests[i], sample.items[i], sample.bytes, sample.size - i);
    }
  }

  @Override
  public boolean isEmpty() {
    return total == 0;
  }

  @Override
  public OptionalLong totalWeight() {
    boolean whole = total == Math.rint(total) && total <= 0x1p53;
    return whole ? OptionalLong.of((long) total) : OptionalLong.empty();
  }

  @Override
  public long memoryBytes() {
    long indexBytes = slotsByKey == null ? 0 : slotsByKey.memoryBytes();
    return 72 + 8L * keys.length + items.memoryBytes() + indexBytes;
  }

  @Override
  public List<Object> sample() {
    trim();
    return IntStream.range(0, size)
        .boxed()
        .sorted(Comparator.comparingLong(slot -> keys[slot]))
        .map(slot -> items.decode(slot, shape().kind()))
        .toList();
  }
}
