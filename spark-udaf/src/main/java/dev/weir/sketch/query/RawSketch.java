package dev.weir.sketch.query;

import dev.weir.common.Fingerprint;
import dev.weir.common.Words;
import dev.weir.sketch.Families;
import dev.weir.sketch.distinct.DistinctCounter;
import dev.weir.sketch.distinct.Theta;
import dev.weir.sketch.family.Answer;
import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.family.Digest;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.ItemUse;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.family.Weighting;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.frequency.FrequencyCounter;
import dev.weir.sketch.frequency.TopItem;
import dev.weir.sketch.frequency.TopItems;
import dev.weir.sketch.item.Collation;
import dev.weir.sketch.item.ItemBatch;
import dev.weir.sketch.item.ItemCodec;
import dev.weir.sketch.item.ItemKind;
import dev.weir.sketch.item.ItemType;
import dev.weir.sketch.item.Items;
import dev.weir.sketch.membership.BloomFilter;
import dev.weir.sketch.quantile.Quantiles;
import dev.weir.sketch.sample.Sample;
import dev.weir.sketch.window.Dgim;
import java.util.List;

/**
 * A sketch of any family, changed and asked in raw items. The SQL functions and the Java API are
 * both thin layers over it, so they agree in every answer and every refusal.
 */
public final class RawSketch {
  /** Single items wait until there are this many, which the algorithms take much faster. */
  private static final int MAX_WAITING = 256;

  private static final int MAX_WAITING_BYTES = 1 << 16;

  private final Collation.Keys keys;
  private Summary summary;

  /** Null until an item is added or looked up, and again after a merge. */
  private ItemBatch waiting;

  private Digest digest;
  private ItemCodec codec;

  /** The kind of the last item added, if it needed no conversion. */
  private ItemKind acceptedKind;

  private long stream;

  /** See {@link Digest.Factory#create} for {@code stream}. */
  public RawSketch(Summary summary, Collation.Keys keys, long stream) {
    this.summary = summary;
    this.keys = keys;
    this.stream = stream;
  }

  public static RawSketch read(byte[] bytes, Shape likely, Collation.Keys keys) {
    return new RawSketch(Families.merge(null, likely, bytes, 0, bytes.length), keys, 0);
  }

  /** The state, with every added item in it. */
  public Summary summary() {
    if (waiting != null && waiting.size > 0) {
      try {
        digest.apply(waiting);
        summary.add(waiting, 0, waiting.size);
      } finally {
        waiting.clear();
        waiting.weights = null;
      }
    }
    return summary;
  }

  public ItemKind kind() {
    return summary.shape().kind();
  }

  public void merge(byte[] stored) {
    Summary own = summary();
    // Dropped first, because a merge that fails may already have changed the shape.
    waiting = null;
    acceptedKind = null;
    Families.merge(own, null, stored, 0, stored.length);
  }

  /** Adds an item that is a word, without boxing it. */
  public void add(long word, ItemKind kind) {
    if (isAccepted(kind)) {
      enqueue(word);
    } else {
      add(Long.valueOf(word), kind);
    }
  }

  /** Adds items that are words. */
  public void addAll(long[] words, ItemKind kind) {
    int next = 0;
    while (next < words.length
        && (!isAccepted(kind) || waiting.size > 0 || waiting.items.length < MAX_WAITING)) {
      add(words[next++], kind);
    }
    for (; next < words.length; next += MAX_WAITING) {
      waiting.size = Math.min(MAX_WAITING, words.length - next);
      System.arraycopy(words, next, waiting.items, 0, waiting.size);
      summary();
    }
  }

  public void add(Object item, ItemKind kind) {
    Object converted = toOwnKind(item, kind);
    enqueue(waiting.encode(converted, codec));
    if (waiting.encodedBytes() > MAX_WAITING_BYTES) {
      summary();
    }
  }

  /** Adds an item with a weight, or nothing if that is zero. */
  public void add(Object item, ItemKind kind, Number weight) {
    Weighting weighting = summary().shape().family().weighting();
    long encoded = weighting.encode(weight);
    if (encoded != 0) {
      Object converted = toOwnKind(item, kind);
      waiting.items[0] = waiting.encode(converted, codec);
      waiting.weights = weighting == Weighting.NONE ? null : new long[] {encoded};
      waiting.size = 1;
      summary();
    }
  }

  private Object toOwnKind(Object item, ItemKind kind) {
    if (kind.type() == ItemType.BINARY && item instanceof byte[] bytes) {
      SketchDetector.rejectSketch(bytes, 0, bytes.length);
    }
    return isAccepted(kind) ? item : accept(item, kind);
  }

  @SuppressWarnings("ReferenceEquality") // The constant kinds make this the usual way out.
  private boolean isAccepted(ItemKind kind) {
    return kind == acceptedKind || kind.equals(acceptedKind);
  }

  private void enqueue(long item) {
    ItemBatch batch = waiting;
    batch.items[batch.size++] = item;
    if (batch.size == batch.items.length) {
      if (batch.size < MAX_WAITING) {
        batch.reserve(4 * batch.size);
      } else {
        summary();
      }
    }
  }

  /** Converts an item to the sketch's kind. An empty sketch of another kind takes the item's. */
  private Object accept(Object item, ItemKind kind) {
    if (summary().isEmpty() && !converts(item, kind)) {
      summary = summary.shape().withKind(kind).newSummary();
      waiting = null;
    }
    Object converted = Items.convert(item, kind, kind());
    if (kind.sameAs(kind()) && summary.widenKind(kind)) {
      waiting = null;
    }
    prepare();
    if (summary.shape().family().itemUse().takesAsDouble(kind())) {
      acceptedKind = null;
      return Words.bitsOf(((Number) converted).doubleValue());
    }
    acceptedKind = kind.sameAs(kind()) ? kind : null;
    return converted;
  }

  private boolean converts(Object item, ItemKind kind) {
    try {
      return kind().type() != ItemType.VOID && Items.convert(item, kind, kind()) != null;
    } catch (SketchException e) {
      return false;
    }
  }

  private void prepare() {
    if (waiting == null) {
      Family family = summary.shape().family();
      if (!summary.isEmpty() && family.answers().contains(Answer.SAMPLE)) {
        // The sample so far sets these draws apart from those of every other sketch.
        byte[] state = summary.toBytes();
        stream = Fingerprint.of(state, 0, state.length);
      }
      waiting = new ItemBatch(4);
      digest = summary.shape().newDigest(stream);
      codec = new ItemCodec(kind(), keys, family.itemUse() == ItemUse.KEPT);
    }
  }

  public long distinct() {
    return as(DistinctCounter.class, Answer.DISTINCT).distinct();
  }

  public Bounds<Long> distinctBounds(double confidence) {
    return as(DistinctCounter.class, Answer.DISTINCT).distinctBounds(Limits.confidence(confidence));
  }

  public long frequency(Object item, ItemKind kind) {
    FrequencyCounter counter = as(FrequencyCounter.class, Answer.FREQUENCY);
    return summary.isEmpty() ? 0 : counter.estimate(probe(item, kind));
  }

  public Bounds<Long> frequencyBounds(Object item, ItemKind kind, double confidence) {
    FrequencyCounter counter = as(FrequencyCounter.class, Answer.FREQUENCY);
    Limits.confidence(confidence);
    return summary.isEmpty()
        ? Bounds.exactly(0L)
        : counter.frequency(probe(item, kind), confidence);
  }

  /** {@code maxFpp} is the highest acceptable false positive rate, or null for the default. */
  public boolean contains(Object item, ItemKind kind, Double maxFpp) {
    BloomFilter filter = as(BloomFilter.class, Answer.MEMBERSHIP);
    checkFpp(filter, maxFpp);
    if (summary.isEmpty()) {
      return false;
    }
    Object converted = Items.convert(item, kind, kind());
    return converted instanceof Long word
        ? filter.mayHold(word)
        : filter.mayHold(probe(converted, kind()));
  }

  /** The same for an item that is a word, without boxing it if it is of the filter's kind. */
  public boolean containsWord(long word, ItemKind kind, Double maxFpp) {
    if (summary() instanceof BloomFilter filter && kind.type() == kind().type()) {
      checkFpp(filter, maxFpp);
      return filter.mayHold(word);
    }
    return contains(word, kind, maxFpp);
  }

  private static void checkFpp(BloomFilter filter, Double maxFpp) {
    filter.checkFpp(maxFpp == null ? filter.getDefaultMaxFpp() : Limits.maxFpp(maxFpp));
  }

  /** The digest of an item that is looked up, at the start of a batch that counts as empty. */
  private ItemBatch probe(Object item, ItemKind kind) {
    Object converted = Items.convert(item, kind, kind());
    prepare();
    try {
      waiting.items[0] = waiting.encode(converted, codec);
      waiting.size = 1;
      digest.apply(waiting);
      return waiting;
    } finally {
      waiting.clear();
    }
  }

  /** The bounds are certain, so they hold with any confidence. */
  public Bounds<Long> windowCount(Object since, ItemKind kind, double confidence) {
    Dgim window = as(Dgim.class, Answer.WINDOW_COUNT);
    Limits.confidence(confidence);
    return summary.isEmpty()
        ? Bounds.exactly(0L)
        : window.countSince((Long) Items.convert(since, kind, kind()));
  }

  /** The sketch as a set, to be combined with others. */
  public Theta set() {
    return as(Theta.class, Answer.SET_ALGEBRA);
  }

  public List<TopItem> topK(long k) {
    return as(TopItems.class, Answer.TOP_K).top(Limits.k(k), kind());
  }

  public List<TopItem> heavyHitters(double share) {
    return as(TopItems.class, Answer.TOP_K)
        .heavyHitters(Limits.share(share), summary.totalWeight().orElseThrow(), kind());
  }

  public List<Object> sample() {
    return as(Sample.class, Answer.SAMPLE).sample();
  }

  /** The sketch's distribution, or null if it is empty. */
  public Distribution distribution() {
    Quantiles quantiles = as(Quantiles.class, Answer.QUANTILE);
    return summary.isEmpty() ? null : new Distribution(quantiles, kind());
  }

  private <T> T as(Class<T> role, Answer answer) {
    Families.require(summary().shape().family(), answer);
    return role.cast(summary);
  }
}
