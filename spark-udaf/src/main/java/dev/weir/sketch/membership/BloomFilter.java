package dev.weir.sketch.membership;

import dev.weir.common.LittleEndian;
import dev.weir.common.Spans;
import dev.weir.sketch.family.Answer;
import dev.weir.sketch.family.Digest;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.ItemUse;
import dev.weir.sketch.family.Parameter;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.format.ByteReader;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.hash.Murmur3;
import dev.weir.sketch.hash.XxHash64;
import dev.weir.sketch.item.ItemBatch;
import dev.weir.sketch.item.ItemType;
import dev.weir.sketch.primitive.LongMap;
import dev.weir.sketch.primitive.LongSort;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A Bloom filter (Bloom, 1970), sized and hashed as Apache DataSketches does, so that both set the
 * same bits. An item has two hashes, and its i-th bit is at {@code ((first + i * second) >>> 1) %
 * bits}. While that is far smaller, the filter keeps the hashes themselves, and is exact.
 *
 * <pre>
 * | 0 | varint count | sorted first hashes (8 each) | their second hashes (8 each) |
 * | 1 | the bits, in words (8 each) |
 * </pre>
 */
public final class BloomFilter extends Summary {
  private static final int MAX_ITEMS = 400_000_000;
  private static final Parameter EXPECTED_ITEMS =
      Parameter.whole(
          "expected_items",
          1_000_000,
          1,
          MAX_ITEMS,
          Parameter.Merging.MUST_MATCH,
          "How many distinct items the filter is to hold, after all merges.");
  private static final Parameter FPP =
      Parameter.fraction(
          "fpp",
          0.01,
          0.000000000001,
          0.75,
          Parameter.Merging.MUST_MATCH,
          "The share of other items that it then claims to hold.");
  private static final Parameter SEED =
      Parameter.seed(Murmur3.DEFAULT_SEED, Parameter.Merging.MUST_MATCH, "The hash seed.");

  public static final Family FAMILY =
      Family.describe(
              12,
              "bloom",
              "bloom_sketch",
              "Builds a Bloom filter, which finds every item that it holds, and of other items about"
                  + " the share fpp: more if it holds more than expected_items.")
          .items(ItemUse.HASHED_TWICE)
          .parameter(EXPECTED_ITEMS)
          .parameter(FPP)
          .parameter(SEED)
          .answers(Answer.MEMBERSHIP)
          .laws(Family.Law.ORDER_FREE, Family.Law.IDEMPOTENT)
          .example("SELECT sketch_contains(bloom_sketch(id), 7) FROM range(10)", "true")
          .layout(Size::of)
          .build(BloomFilter::new, (shape, stream) -> digest(shape));

  /** 512 MiB, and as far as DataSketches' own filter places bits rightly. */
  private static final long MAX_BITS = 1L << 32;

  private static final int SPARSE = 0;
  private static final int DENSE = 1;

  /** In memory, a pair of hashes takes up to this many words. */
  private static final int WORDS_PER_PAIR = 8;

  /** By default a lookup accepts this many times the {@code fpp} that the filter was built for. */
  private static final int MAX_FPP_FACTOR = 10;

  private static final long NEGATIVE_ZERO = Double.doubleToLongBits(-0.0);

  private Size size;
  private double defaultMaxFpp;

  /** An upper bound on the number of set bits, so that a lookup rarely has to count them. */
  private long maxSetBitCount;

  /** An upper bound on the false positive rate; infinite after a change. */
  private double fppUpperBound;

  /** 2^64 over the number of bits, which turns the division into a multiplication. */
  private long inverse;

  /** Second hashes by first. Null once dense. */
  private LongMap pairs = new LongMap();

  private long[] words;

  /** All that decides which bits an item sets. {@code bits} is a multiple of 64. */
  public record Size(long bits, int hashes, long seed) {
    private static final double LN_2 = StrictMath.log(2);

    static Size of(Shape shape) {
      long items = shape.value(EXPECTED_ITEMS).longValue();
      double fpp = shape.value(FPP).doubleValue();
      long bits = (long) Math.ceil((double) -items * StrictMath.log(fpp) / (LN_2 * LN_2));

      return new Size((bits + 63) & -64, hashesFor(bits, items), shape.value(SEED).longValue());
    }

    /** Parameters that come to this size, if any do. They aim at the middle of what is rounded. */
    public Map<String, Number> parameters() {
      double aim = (double) bits - Long.SIZE / 2.0 - 0.5;
      // A small filter's few items may fit only towards one end of its last word.
      for (long other = bits; other > bits - Long.SIZE && !fits(aim); other--) {
        aim = (double) other - 0.5;
      }
      long items = itemsFor(aim);
      double fpp = StrictMath.exp(-aim * LN_2 * LN_2 / (double) items);
      return Map.of(EXPECTED_ITEMS.name(), items, FPP.name(), fpp, SEED.name(), seed);
    }

    private long itemsFor(double aim) {
      return Math.max(1, Math.min(MAX_ITEMS, Math.round(aim * LN_2 / (hashes - 0.5))));
    }

    private boolean fits(double aim) {
      return hashesFor((long) Math.ceil(aim), itemsFor(aim)) == hashes;
    }

    private static int hashesFor(long bits, long items) {
      return (int) Math.ceil((double) bits / (double) items * LN_2);
    }

    public int words() {
      return (int) (bits / Long.SIZE);
    }
  }

  private BloomFilter(Shape shape) {
    super(shape);
    reshape();
  }

  private static Digest digest(Shape shape) {
    long seed = shape.value(SEED).longValue();
    if (shape.kind().type().isWord()) {
      return batch -> {
        for (int i = 0; i < batch.size; i++) {
          batch.digests[i] = XxHash64.hash(batch.items[i], seed);
          batch.items[i] = XxHash64.hash(batch.items[i], batch.digests[i]);
        }
      };
    }
    return batch -> {
      for (int i = 0; i < batch.size; i++) {
        int start = Spans.start(batch.items[i]);
        int length = Spans.length(batch.items[i]);
        batch.digests[i] = XxHash64.hash(batch.bytes, start, length, seed);
        batch.items[i] = XxHash64.hash(batch.bytes, start, length, batch.digests[i]);
      }
    };
  }

  @Override
  public void add(ItemBatch batch, int from, int to) {
    if (pairs != null) {
      pairs.expect(Math.min(to - from, size.words() / WORDS_PER_PAIR - pairs.size()));
    }
    for (; from < to && pairs != null; from++) {
      add(batch.digests[from], batch.items[from]);
    }
    if (from < to) {
      setAll(batch.digests, batch.items, from, to);
    }
  }

  /** Works out many places before it touches any, so that their cache misses overlap. */
  private void setAll(long[] firsts, long[] seconds, int from, int to) {
    recordSetBits((long) size.hashes * (to - from));
    long[] places = LongSort.scratch(to - from);
    for (int step = 1; step <= size.hashes; step++) {
      for (int i = from; i < to; i++) {
        places[i - from] = bitOf(firsts[i] + step * seconds[i]);
      }
      for (int i = 0; i < to - from; i++) {
        words[(int) (places[i] >>> 6)] |= 1L << places[i];
      }
    }
  }

  private void add(long first, long second) {
    if (pairs == null) {
      recordSetBits(size.hashes);
      set(words, first, second);
      return;
    }
    pairs.putIfAbsent(first, second);
    if (pairs.size() > size.words() / WORDS_PER_PAIR) {
      densify();
    }
  }

  private void set(long[] target, long first, long second) {
    long hash = first;
    for (int i = size.hashes; i > 0; i--) {
      hash += second;
      long bit = bitOf(hash);
      target[(int) (bit >>> 6)] |= 1L << bit;
    }
  }

  private long bitOf(long hash) {
    // The quotient is right or one too small, and then the remainder is too large by the divisor.
    long excess = (hash >>> 1) - (Math.multiplyHigh(hash >>> 1, inverse) + 1) * size.bits;
    return excess + (size.bits & (excess >> 63));
  }

  private void recordSetBits(long maxCount) {
    maxSetBitCount = Math.min(size.bits, maxSetBitCount + maxCount);
    fppUpperBound = Double.POSITIVE_INFINITY;
  }

  public double getDefaultMaxFpp() {
    return defaultMaxFpp;
  }

  /** Throws if the false positive rate, which follows from the set bits, exceeds {@code maxFpp}. */
  public void checkFpp(double maxFpp) {
    if (fppUpperBound > maxFpp && updateFppUpperBound() > maxFpp) {
      maxSetBitCount = Arrays.stream(words).map(Long::bitCount).sum();
      if (updateFppUpperBound() > maxFpp) {
        throw createOverfullException(maxFpp);
      }
    }
  }

  private double updateFppUpperBound() {
    fppUpperBound = Math.pow((double) maxSetBitCount / (double) size.bits, size.hashes);
    return fppUpperBound;
  }

  /** Estimates the item count from the unset bits, and adds three of their standard deviations. */
  private SketchException createOverfullException(double maxFpp) {
    double unsetBitCount = (double) Math.max(1, size.bits - maxSetBitCount);
    double itemsPerLog = (double) size.bits / size.hashes;
    double itemCount = itemsPerLog * Math.log((double) size.bits / unsetBitCount);
    String needed = roundUp(itemCount + 3 * itemsPerLog / Math.sqrt(unsetBitCount));
    return new SketchException(
        ("%s has a false positive rate of %s, above the limit of %s. Rebuild it with"
                + " expected_items => %s%s%s, or accept the rate with max_fpp (--max-fpp in weir"
                + " query).")
            .formatted(
                shape(),
                roundUp(fppUpperBound),
                Parameter.print((float) maxFpp),
                needed,
                maxSetBitCount == size.bits ? " or more (every bit is set)" : "",
                maxFpp < shape().value(FPP).doubleValue() ? " and a lower fpp" : ""));
  }

  /** Two significant digits, and no fraction from 1 up. */
  private static String roundUp(double value) {
    BigDecimal decimal = BigDecimal.valueOf(value > 1 ? Math.ceil(value) : value);
    return Parameter.print(decimal.round(new MathContext(2, RoundingMode.UP)));
  }

  /** Whether the filter may hold the first item of a digested batch. */
  public boolean mayHold(ItemBatch item) {
    return mayHold(item.digests[0], item.items[0]);
  }

  /** The same for an item that is a word. An imported filter may contain 0.0 as -0.0. */
  public boolean mayHold(long word) {
    return mayContainWord(word)
        || (word == 0
            && shape().kind().type() == ItemType.FLOATING
            && mayContainWord(NEGATIVE_ZERO));
  }

  private boolean mayContainWord(long word) {
    long first = XxHash64.hash(word, size.seed);
    return mayHold(first, XxHash64.hash(word, first));
  }

  private boolean mayHold(long first, long second) {
    if (pairs != null) {
      return pairs.contains(first);
    }
    // Half of the bits are set, so a branch for each would be mispredicted. Four settle most.
    long all = 1;
    int step = 1;
    if (size.hashes >= 4) {
      all &=
          bitAt(first + second)
              & bitAt(first + 2 * second)
              & bitAt(first + 3 * second)
              & bitAt(first + 4 * second);
      step = 5;
    }
    for (; step <= size.hashes && all != 0; step++) {
      all &= bitAt(first + step * second);
    }
    return all != 0;
  }

  /** A word whose lowest bit is the one that a hash picks. */
  private long bitAt(long hash) {
    long bit = bitOf(hash);
    return words[(int) (bit >>> 6)] >>> bit;
  }

  private void densify() {
    recordSetBits((long) size.hashes * pairs.size());
    words = bits();
    pairs = null;
  }

  /** The bits, which the caller must not change. */
  public long[] bits() {
    if (pairs == null) {
      return words;
    }
    long[] target = new long[size.words()];
    pairs.forEach((first, second) -> set(target, first, second));
    return target;
  }

  @Override
  protected void reshape() {
    size = (Size) shape().layout();
    if (size.bits > MAX_BITS) {
      throw new SketchException(
          "%s needs %s bits, and the limit is %s. Raise fpp, or expect fewer items."
              .formatted(shape(), size.bits, MAX_BITS));
    }
    inverse = Long.divideUnsigned(-1, size.bits);
    double fpp = shape().value(FPP).doubleValue();
    // The second limit stays below 1, so a saturated filter is an error for any fpp.
    defaultMaxFpp = Math.min(MAX_FPP_FACTOR * fpp, 1 - (1 - fpp) / MAX_FPP_FACTOR);
  }

  @Override
  protected void writePayload(ByteWriter out) {
    out.putByte(pairs != null ? SPARSE : DENSE);
    if (pairs == null) {
      out.putLongs(words, 0, words.length);
      return;
    }
    long[] firsts = pairs.sortedKeys();
    out.putVarint(firsts.length);
    out.putLongs(firsts, 0, firsts.length);
    out.putLongs(pairs.valuesOf(firsts), 0, firsts.length);
  }

  @Override
  protected void mergePayload(Shape other, ByteReader in) {
    int form = in.getByte();
    ByteReader.check(form <= DENSE, "it is neither sparse nor dense");
    if (form == DENSE) {
      mergeBits(in);
      return;
    }
    int count = in.getCount(2 * Long.BYTES);
    int firsts = in.skip((long) count * Long.BYTES);
    int seconds = in.skip((long) count * Long.BYTES);
    if (pairs != null) {
      pairs.reserve(count);
    }
    for (int at = 0; at < count * Long.BYTES; at += Long.BYTES) {
      add(
          LittleEndian.getLong(in.array(), firsts + at),
          LittleEndian.getLong(in.array(), seconds + at));
    }
  }

  /** Merges in the words of a filter of this size. */
  public void mergeBits(ByteReader in) {
    int start = in.skip(size.bits / Byte.SIZE);
    if (pairs != null) {
      densify();
    }
    recordSetBits(size.bits);
    byte[] bytes = in.array();
    for (int i = 0; i < words.length; i++) {
      words[i] |= LittleEndian.getLong(bytes, start + i * Long.BYTES);
    }
  }

  @Override
  public boolean isEmpty() {
    return pairs != null && pairs.size() == 0;
  }

  @Override
  public OptionalLong totalWeight() {
    return OptionalLong.empty();
  }

  @Override
  public long memoryBytes() {
    return 64 + (pairs != null ? pairs.memoryBytes() : 16 + 8L * words.length);
  }
}
