package dev.weir.sketch;

import dev.weir.common.Words;
import dev.weir.sketch.exchange.Exchange;
import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.frequency.TopItem;
import dev.weir.sketch.item.Collation;
import dev.weir.sketch.item.ItemKind;
import dev.weir.sketch.item.JavaItems;
import dev.weir.sketch.query.Bin;
import dev.weir.sketch.query.Distribution;
import dev.weir.sketch.query.Limits;
import dev.weir.sketch.query.RawSketch;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A sketch of any family in plain Java. It needs no Spark, and its bytes are those of the SQL
 * functions. Not safe for use by several threads.
 *
 * <pre>{@code
 * Sketch users = Sketch.read(stored).add("ada").merge(otherStored);
 * long count = users.distinct();
 * }</pre>
 *
 * <p>Items are numbers, strings, byte arrays, booleans and {@code java.time} values; arrays and
 * structs are lists. Integers come back as longs, and floats as doubles. Every mistake that is an
 * error in SQL is a {@link SketchException} here.
 */
public final class Sketch implements Serializable {
  private static final long serialVersionUID = 1L;

  private transient RawSketch raw;

  /** See {@link dev.weir.sketch.family.Digest.Factory#create} for {@code stream}. */
  Sketch(Summary summary, long stream) {
    this(new RawSketch(summary, Collation.Keys.UNAVAILABLE, stream));
  }

  private Sketch(RawSketch raw) {
    this.raw = raw;
  }

  /** Opens a stored sketch. The array is neither kept nor changed. */
  public static Sketch read(byte[] bytes) {
    return new Sketch(RawSketch.read(bytes, null, Collation.Keys.UNAVAILABLE));
  }

  /** The sketch in an Apache DataSketches image, with the arguments of {@code sketch_import}. */
  public static Sketch importImage(byte[] image, String family, String itemType) {
    long seed = ThreadLocalRandom.current().nextLong();
    return new Sketch(Exchange.read(image, family, Exchange.kindNamed(itemType), seed), 0);
  }

  /** An empty sketch as from this SQL builder, such as {@code "hll_sketch"}, with its defaults. */
  public static Sketch create(String builder) {
    return create(builder, Map.of());
  }

  /**
   * An empty sketch with parameters by their SQL names. Its first item sets its kind of item. A
   * window over dates or timestamps is given in microseconds.
   */
  public static Sketch create(String builder, Map<String, ? extends Number> parameters) {
    Family family = Families.builtBy(builder);
    return new Sketch(family.shape(family.values(parameters), ItemKind.VOID).newSummary(), 0);
  }

  public Sketch add(long item) {
    raw.add(item, ItemKind.INTEGER);
    return this;
  }

  public Sketch add(double item) {
    raw.add(Words.bitsOf(item), ItemKind.DOUBLE);
    return this;
  }

  /** The same as adding each in turn, and faster. */
  public Sketch addAll(long[] items) {
    raw.addAll(items, ItemKind.INTEGER);
    return this;
  }

  public Sketch addAll(double[] items) {
    raw.addAll(Arrays.stream(items).mapToLong(Words::bitsOf).toArray(), ItemKind.DOUBLE);
    return this;
  }

  /** Adds an item, unless it is null. */
  public Sketch add(Object item) {
    if (item != null) {
      JavaItems.Typed typed = toAddedItem(item);
      raw.add(typed.item(), typed.kind());
    }
    return this;
  }

  /** Adds an item, unless it is null or its weight is null or zero. */
  public Sketch add(Object item, Number weight) {
    if (item != null && weight != null) {
      JavaItems.Typed typed = toAddedItem(item);
      raw.add(typed.item(), typed.kind(), weight);
    }
    return this;
  }

  /** Merges a stored sketch into this one. */
  public Sketch merge(byte[] stored) {
    raw.merge(stored);
    return this;
  }

  /** Merges another sketch into this one, and leaves the other as it was. */
  public Sketch merge(Sketch other) {
    return merge(other.toBytes());
  }

  /** The stored form. */
  public byte[] toBytes() {
    return raw.summary().toBytes();
  }

  /** The Apache DataSketches image. */
  public byte[] exportImage() {
    return Exchange.write(raw.summary(), null);
  }

  /** The image of a KLL sketch, with its values as {@code "double"} or {@code "float"}. */
  public byte[] exportImage(String type) {
    return Exchange.write(raw.summary(), Exchange.kindNamed(type));
  }

  /** The family's name, as in {@code sketch_info}. */
  public String family() {
    return raw.summary().shape().family().name();
  }

  /** The kind of item, such as {@code bigint} or {@code string}. */
  public String itemType() {
    return raw.kind().toString();
  }

  public Map<String, Number> parameters() {
    return raw.summary().shape().parameters();
  }

  public boolean isEmpty() {
    return raw.summary().isEmpty();
  }

  /**
   * The sum of the weights. Families that ignore repeats keep none, and a sample's may not be a
   * whole number.
   */
  public OptionalLong totalWeight() {
    return raw.summary().totalWeight();
  }

  public long distinct() {
    return raw.distinct();
  }

  public Bounds<Long> distinctBounds(double confidence) {
    return raw.distinctBounds(confidence);
  }

  public long frequency(Object item) {
    JavaItems.Typed typed = JavaItems.toRaw(item, raw.kind());
    return raw.frequency(typed.item(), typed.kind());
  }

  public Bounds<Long> frequencyBounds(Object item, double confidence) {
    JavaItems.Typed typed = JavaItems.toRaw(item, raw.kind());
    return raw.frequencyBounds(typed.item(), typed.kind(), confidence);
  }

  /** The smallest number whose rank is at least {@code rank}; NaN if the sketch is empty. */
  public double quantile(double rank) {
    Object value = quantileValue(rank);
    if (value != null && !(value instanceof Number)) {
      throw new SketchException("the sketch holds " + itemType() + " values. Use quantileValue.");
    }
    return value == null ? Double.NaN : ((Number) value).doubleValue();
  }

  /** The same as a long, a double or a {@code java.time} value; null if the sketch is empty. */
  public Object quantileValue(double rank) {
    Distribution distribution = raw.distribution();
    return distribution == null ? null : toJava(distribution.quantile(rank));
  }

  /** Bounds on {@link #quantileValue}; null if the sketch is empty. */
  public Bounds<Object> quantileBounds(double rank, double confidence) {
    Distribution distribution = raw.distribution();
    return distribution == null
        ? null
        : distribution.quantileBounds(rank, confidence).map(this::toJava);
  }

  /** The share of values at or below this one; NaN if the sketch is empty. */
  public double rank(Object value) {
    Distribution distribution = raw.distribution();
    return distribution == null ? Double.NaN : distribution.rank(valueIn(distribution, value));
  }

  /** Bins of equal width from the least value to the greatest; none if the sketch is empty. */
  public List<Bin<Object>> histogram(int bins) {
    Distribution distribution = raw.distribution();
    return distribution == null ? List.of() : binsToJava(distribution.histogram(bins));
  }

  /** A bin up to each split and one above the last; none if the sketch is empty. */
  public List<Bin<Object>> histogram(List<?> splits) {
    Distribution distribution = raw.distribution();
    if (distribution == null) {
      return List.of();
    }
    return binsToJava(
        distribution.histogram(splits.stream().map(s -> valueIn(distribution, s)).toList()));
  }

  /** The {@code k} most frequent items, largest first, ties by item. */
  public List<TopItem> topK(int k) {
    return topToJava(raw.topK(k));
  }

  /** Every item that may exceed this share of the total weight. */
  public List<TopItem> heavyHitters(double share) {
    return topToJava(raw.heavyHitters(share));
  }

  /** The sampled items, in the order drawn. */
  public List<Object> sample() {
    return raw.sample().stream().map(item -> JavaItems.fromRaw(item, raw.kind())).toList();
  }

  /**
   * Whether a Bloom filter may contain the item. False is certain.
   *
   * @throws SketchException if the filter's false positive rate exceeds ten times its {@code fpp}
   */
  public boolean contains(Object item) {
    JavaItems.Typed typed = JavaItems.toRaw(item, raw.kind());
    return raw.contains(typed.item(), typed.kind(), null);
  }

  /** The same, accepting a false positive rate of up to {@code maxFpp}. */
  public boolean contains(Object item, double maxFpp) {
    JavaItems.Typed typed = JavaItems.toRaw(item, raw.kind());
    return raw.contains(typed.item(), typed.kind(), maxFpp);
  }

  /** The number of events at or after this time, which must lie within the window. */
  public long windowCount(Object since) {
    return windowCountBounds(since, Limits.DEFAULT_CONFIDENCE).estimate();
  }

  public Bounds<Long> windowCountBounds(Object since, double confidence) {
    JavaItems.Typed typed = JavaItems.toRaw(since, raw.kind());
    return raw.windowCount(typed.item(), typed.kind(), confidence);
  }

  /** A new sketch of the items that are in both theta sketches. */
  public Sketch intersect(Sketch other) {
    return new Sketch(raw.set().intersection(other.raw.set()), 0);
  }

  /** A new sketch of the items that are in this theta sketch and not in the other. */
  public Sketch difference(Sketch other) {
    return new Sketch(raw.set().difference(other.raw.set()), 0);
  }

  /** The share of the items in either theta sketch that are in both; 1 if both are empty. */
  public double jaccard(Sketch other) {
    return raw.set().jaccard(other.raw.set());
  }

  @Override
  public String toString() {
    return raw.summary().shape().toString();
  }

  /** A {@code Sketch} is rejected with the same error as its bytes. */
  private JavaItems.Typed toAddedItem(Object item) {
    return JavaItems.toRaw(item instanceof Sketch sketch ? sketch.toBytes() : item, raw.kind());
  }

  private Number valueIn(Distribution distribution, Object value) {
    JavaItems.Typed typed = JavaItems.toRaw(value, raw.kind());
    return distribution.valueOf(typed.item(), typed.kind());
  }

  private Object toJava(Number value) {
    if (value instanceof BigDecimal split) {
      return split.doubleValue();
    }
    return raw.kind().type().isNumber() ? value : JavaItems.fromRaw(value, raw.kind());
  }

  private List<Bin<Object>> binsToJava(List<Bin<Number>> bins) {
    return bins.stream().map(b -> new Bin<>(toJava(b.low()), toJava(b.high()), b.count())).toList();
  }

  private List<TopItem> topToJava(List<TopItem> top) {
    return top.stream().map(t -> t.withItem(JavaItems.fromRaw(t.item(), raw.kind()))).toList();
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.writeObject(toBytes());
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    raw = read((byte[]) in.readObject()).raw;
  }
}
