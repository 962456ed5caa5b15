package dev.weir.sketch.distinct;

import dev.weir.common.LittleEndian;
import dev.weir.common.Spans;
import dev.weir.sketch.family.Answer;
import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.family.Digest;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Parameter;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.format.ByteReader;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.hash.Murmur3;
import dev.weir.sketch.item.ItemBatch;
import java.util.Arrays;
import java.util.OptionalLong;

/**
 * HyperLogLog (Flajolet, Fusy, Gandouet and Meunier, 2007), hashed as Apache DataSketches does, so
 * that both have the same registers. It estimates from the registers alone (Ertl, "New cardinality
 * estimation algorithms for HyperLogLog sketches", 2017), so order cannot matter.
 *
 * <p>It keeps {@link Coupons}, which count all but exactly, for as long as they take no more room
 * than {@link Registers}. The payload is a 0 and the coupons, or a 1 and the registers.
 */
public final class HyperLogLog extends Summary implements DistinctCounter {
  private static final Parameter PRECISION =
      Parameter.whole(
          "precision",
          14,
          4,
          21,
          Parameter.Merging.SMALLER,
          "The sketch has 2^precision registers of half a byte.");

  public static final Family FAMILY =
      Family.describe(
              1,
              "hll",
              "hll_sketch",
              "Builds a HyperLogLog sketch, which counts distinct items with a standard error of"
                  + " 1.04 / sqrt(2^precision): 0.8% by default.")
          .parameter(PRECISION)
          .answers(Answer.DISTINCT)
          .laws(Family.Law.ORDER_FREE, Family.Law.IDEMPOTENT)
          .example(
              "SELECT sketch_distinct(hll_sketch(x)) FROM VALUES ('a'), ('b'), ('a') t(x)", "2")
          .build(HyperLogLog::new, (shape, stream) -> digest(shape));

  private static final int SPARSE = 0;
  private static final int DENSE = 1;
  private static final int[] NO_COUPONS = {};

  /** Two items share a coupon once in this many pairs: values agree one time in three. */
  private static final double PAIRS_PER_COLLISION = 3.0 * (1 << Coupons.ADDRESS_BITS);

  /** Up to this ratio of sizes, a pass over both sets is quicker than adding one's to the other. */
  private static final int LOPSIDED = 16;

  private int precision;
  private int[] coupons = NO_COUPONS;
  private int couponCount;

  /** Null while sparse. */
  private Registers registers;

  private HyperLogLog(Shape shape) {
    super(shape);
    reshape();
  }

  private static Digest digest(Shape shape) {
    if (shape.kind().type().isWord()) {
      return batch -> {
        Murmur3 hash = new Murmur3(Murmur3.DEFAULT_SEED);
        for (int i = 0; i < batch.size; i++) {
          hash.hash(batch.items[i]);
          batch.digests[i] = coupon(hash);
        }
      };
    }
    return batch -> {
      Murmur3 hash = new Murmur3(Murmur3.DEFAULT_SEED);
      for (int i = 0; i < batch.size; i++) {
        long span = batch.items[i];
        hash.hash(batch.bytes, Spans.start(span), Spans.length(span));
        batch.digests[i] = coupon(hash);
      }
    };
  }

  private static int coupon(Murmur3 hash) {
    return Coupons.of((int) hash.first(), Long.numberOfLeadingZeros(hash.second() | 2) + 1);
  }

  @Override
  public void add(ItemBatch batch, int from, int to) {
    long[] digests = batch.digests;
    while (registers == null && from < to) {
      int end = from + reserve(to - from);
      int added = 0;
      for (; from < end; from++) {
        added += Coupons.add(coupons, (int) digests[from]);
      }
      couponCount += added;
      densifyIfFull();
    }
    if (registers != null) {
      registers.addAll(digests, from, to);
    }
  }

  /** Makes room for up to {@code wanted} coupons, and returns for how many: at least one. */
  private int reserve(int wanted) {
    // A run may repeat one item, so it is given room only in proportion to what is there.
    int extra = Math.min(wanted, Math.min(maxCoupons() + 1, 4 * couponCount + 64));
    int needed = Math.min(couponCount + extra, maxCoupons() + maxCoupons() / 4 + 1);
    if (!Coupons.hasRoom(coupons, needed)) {
      coupons = Coupons.resized(coupons, needed);
    }
    return needed - couponCount;
  }

  private int maxCoupons() {
    return 1 << (precision - 3);
  }

  private void densifyIfFull() {
    if (couponCount > maxCoupons()) {
      densify();
    }
  }

  private void densify() {
    registers = new Registers(precision);
    for (int coupon : coupons) {
      registers.add(coupon);
    }
    coupons = NO_COUPONS;
    couponCount = 0;
  }

  @Override
  protected void reshape() {
    precision = shape().value(PRECISION).intValue();
    if (registers == null) {
      densifyIfFull();
    } else if (registers.count() > 1 << precision) {
      Registers finer = registers;
      registers = new Registers(precision);
      registers.addAll(finer);
    }
  }

  @Override
  protected void writePayload(ByteWriter out) {
    out.putByte(registers == null ? SPARSE : DENSE);
    if (registers == null) {
      Coupons.write(coupons, couponCount, out);
    } else {
      registers.writeTo(out);
    }
  }

  @Override
  protected void mergePayload(Shape other, ByteReader in) {
    int form = in.getByte();
    if (form == SPARSE) {
      mergeCoupons(in);
      return;
    }
    ByteReader.check(form == DENSE, "it is neither sparse nor dense");
    if (registers == null) {
      densify();
    }
    int otherPrecision = other == shape() ? precision : other.value(PRECISION).intValue();
    if (otherPrecision == precision) {
      registers.mergeNibbles(in);
    } else {
      Registers finer = new Registers(otherPrecision);
      finer.mergeNibbles(in);
      registers.addAll(finer);
    }
    mergeCoupons(in);
  }

  private void mergeCoupons(ByteReader in) {
    int count = in.getCount(Integer.BYTES);
    int at = in.skip((long) count * Integer.BYTES);
    int end = at + count * Integer.BYTES;
    byte[] bytes = in.array();
    if (registers != null) {
      for (; at < end; at += Integer.BYTES) {
        registers.add(LittleEndian.getInt(bytes, at));
      }
      return;
    }
    if (couponCount == coupons.length
        && couponCount <= LOPSIDED * (long) count
        && uniteIfSorted(bytes, at, count)) {
      return;
    }
    // Sorted coupons would pile up at one end of a table that grew as they came.
    if (!Coupons.hasRoom(coupons, couponCount + count)) {
      coupons = Coupons.resized(coupons, couponCount + count);
    }
    for (; at < end; at += Integer.BYTES) {
      int coupon = LittleEndian.getInt(bytes, at);
      ByteReader.check(Coupons.value(coupon) > 0, "it holds an impossible hash");
      couponCount += Coupons.add(coupons, coupon);
    }
    densifyIfFull();
  }

  /** A table without gaps has no room, so it is spread out if anything is added to it. */
  private boolean uniteIfSorted(byte[] bytes, int start, int count) {
    int[] table = new int[count];
    long previous = 0;
    for (int i = 0; i < count; i++) {
      table[i] = LittleEndian.getInt(bytes, start + i * Integer.BYTES);
      if (Integer.toUnsignedLong(table[i]) <= previous || Coupons.value(table[i]) == 0) {
        return false;
      }
      previous = Integer.toUnsignedLong(table[i]);
    }
    coupons = Coupons.united(coupons, table);
    couponCount = coupons.length;
    densifyIfFull();
    return true;
  }

  @Override
  public boolean isEmpty() {
    return registers == null && couponCount == 0;
  }

  /** A count of rows would change when an item came again. */
  @Override
  public OptionalLong totalWeight() {
    return OptionalLong.empty();
  }

  @Override
  public long memoryBytes() {
    return 48 + (registers == null ? 4L * coupons.length : registers.memoryBytes());
  }

  /** The {@link Coupons} in order, or null if the sketch has only registers. */
  public int[] coupons() {
    return registers != null
        ? null
        : Arrays.stream(coupons).filter(coupon -> coupon != 0).toArray();
  }

  /** Merges in another sketch's {@link #coupons}, in any order. */
  public void mergeCoupons(int[] others) {
    ByteWriter out = new ByteWriter();
    Coupons.write(others, others.length, out);
    mergeCoupons(new ByteReader(out.array(), 0, out.size()));
  }

  /** Merges in the {@link #registerValues} of a sketch of this precision. */
  public void mergeRegisters(byte[] values) {
    if (registers == null) {
      densify();
    }
    registers.addAll(values);
  }

  /** Every register's value, as DataSketches would have it. */
  public byte[] registerValues() {
    byte[] values = new byte[1 << precision];
    for (int coupon : coupons) {
      int register = Coupons.address(coupon) & (values.length - 1);
      values[register] = (byte) Math.max(values[register], Coupons.value(coupon));
    }
    for (int register = 0; registers != null && register < values.length; register++) {
      values[register] = (byte) registers.get(register);
    }
    return values;
  }

  @Override
  public long distinct() {
    return Math.round(registers == null ? couponCount + expectedCollisions() : estimate());
  }

  @Override
  public Bounds<Long> distinctBounds(double confidence) {
    double deviations = Normal.deviationsFor(confidence);
    if (registers == null) {
      double collisions = expectedCollisions();
      double unseen =
          collisions < Math.min(0.5, 1 - confidence)
              ? 0
              : Math.ceil(
                  collisions + deviations * Math.sqrt(collisions) + deviations * deviations / 6);
      return new Bounds<>(distinct(), (long) couponCount, couponCount + (long) unseen);
    }
    // The error is close to log-normal. The 2 matters only for the smallest precisions.
    double factor = Math.exp(deviations * 1.04 / Math.sqrt(registers.count() - 2));
    double estimate = estimate();
    return new Bounds<>(
        Math.round(estimate), (long) (estimate / factor), (long) Math.ceil(estimate * factor));
  }

  private double expectedCollisions() {
    return couponCount * (couponCount - 1.0) / 2 / PAIRS_PER_COLLISION;
  }

  private double estimate() {
    double m = registers.count();
    int zeros = registers.zeroCount();
    double zeroShare = zeros / m;
    double sum = registers.sumOfInversePowers() - zeros + m * sigma(zeroShare);
    // The estimator runs high by 0.5 / m when nearly empty, and by 1.079 / m when full.
    return m * m / (2 * Math.log(2) * sum) / (1 + (1.079 - 0.579 * zeroShare) / m);
  }

  /** Ertl's correction for empty registers: x + x^2 + 2x^4 + 4x^8 + ... */
  private static double sigma(double x) {
    double sum = x;
    double previous = -1;
    for (double weight = 1; sum != previous; weight *= 2) {
      previous = sum;
      x *= x;
      sum += x * weight;
    }
    return sum;
  }
}
