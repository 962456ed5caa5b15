package dev.weir.sketch.frequency;

import dev.weir.sketch.family.Answer;
import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.ItemUse;
import dev.weir.sketch.family.Parameter;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.family.Weighting;
import dev.weir.sketch.format.ByteReader;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.hash.ItemHash;
import dev.weir.sketch.item.HeldItems;
import dev.weir.sketch.item.ItemBatch;
import dev.weir.sketch.primitive.LongMap;
import dev.weir.sketch.primitive.LongSort;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.IntToLongFunction;

/**
 * {@link CountMin} with the items whose estimates are largest. In place of the paper's heap, memory
 * holds twice the capacity and drops the smaller half at once.
 *
 * <p>No item that is not held weighs more than the <em>floor</em>, and an item enters when its
 * estimate exceeds that. Its lower bound is what has been <em>seen</em> of it since, or its whole
 * weight if the counters were still exact. Items are told apart by their 64-bit hashes.
 *
 * <pre>
 * | {@link CounterRows} | varint floor | varint count | packed seen weights | items |
 * </pre>
 */
public final class CountMinTop extends Summary implements TopItems, FrequencyCounter {
  private static final Parameter CAPACITY =
      Parameter.whole(
          "capacity",
          100,
          1,
          SpaceSaving.MAX_CAPACITY,
          Parameter.Merging.SMALLER,
          "How many items are stored.");

  public static final Family FAMILY =
      Family.describe(
              11,
              "cms_topk",
              "cms_topk",
              "Builds a Count-Min sketch that also keeps its most frequent items. It estimates any"
                  + " item's frequency as cms_sketch does, whether the item is kept or not.")
          .items(ItemUse.KEPT)
          .parameter(CAPACITY)
          .parameter(CountMin.EPSILON)
          .parameter(CountMin.DELTA)
          .weight(Weighting.WHOLE)
          .parameter(CountMin.SEED)
          .answers(Answer.TOP_K, Answer.FREQUENCY)
          .example(
              "SELECT sketch_topk(cms_topk(x), 1) FROM VALUES ('a'), ('b'), ('a') t(x)",
              "[{a, 2, 2, 2, true}]")
          .build(CountMinTop::new, (shape, stream) -> CountMin.digest(shape));

  private static final long[] NO_LONGS = {};

  /** A run may repeat one item, so it gets no more slots than this beyond what is there. */
  private static final int ROOM_ON_TRUST = 256;

  private int capacity;
  private CounterRows rows;
  private long floor;

  private int size;
  private HeldItems items;
  private long[] hashes = NO_LONGS;
  private long[] seen = NO_LONGS;

  /** Each item's estimate when it last came. It weighs no more than that, or than the floor. */
  private long[] estimates = NO_LONGS;

  /** Whether a merge has outdated the {@link #estimates}. */
  private boolean merged;

  private final LongMap slotsByHash = new LongMap();

  private CountMinTop(Shape shape) {
    super(shape);
    reshape();
  }

  @Override
  public void add(ItemBatch batch, int from, int to) {
    refreshEstimates();
    long[] leasts = new long[to - from];
    int exactUpTo = from + rows.addAll(batch, from, to, leasts);
    for (int i = from; i < to; i++) {
      long estimate = leasts[i - from];
      if (estimate > floor) {
        if (size >= 2 * capacity) {
          evict();
        }
        int slot = slotOf(batch.digests[i], batch.items[i], batch.bytes, to - i);
        long weight = batch.weights == null ? 1 : batch.weights[i];
        estimates[slot] = estimate;
        seen[slot] = i < exactUpTo ? estimate : seen[slot] + weight;
      }
    }
  }

  /** The item's slot, which is new if it is not held. At most {@code coming} items remain. */
  private int slotOf(long hash, long item, byte[] bytes, int coming) {
    int slot = (int) slotsByHash.putIfAbsent(hash, size);
    if (slot < size) {
      return slot;
    }
    if (size == hashes.length) {
      // Only a merge goes beyond twice the capacity.
      int wanted = size + Math.max(size, Math.min(coming, ROOM_ON_TRUST));
      resize(size < 2 * capacity ? Math.min(wanted, 2 * capacity) : size + coming);
    }
    hashes[size] = hash;
    seen[size] = 0;
    items.set(size, item, bytes);
    return size++;
  }

  private void resize(int length) {
    slotsByHash.reserve(2 * length);
    items.resize(length);
    hashes = Arrays.copyOf(hashes, length);
    seen = Arrays.copyOf(seen, length);
    estimates = Arrays.copyOf(estimates, length);
  }

  /** The largest estimate that does not fit the capacity. */
  private long cut(long[] bySlot) {
    return size > capacity ? LongSort.select(bySlot, size, size - capacity - 1) : Long.MIN_VALUE;
  }

  /** The slots above the cut, and as many at it as the capacity takes. */
  private int[] slotsAbove(long cut, long[] bySlot) {
    int[] chosen = new int[Math.min(size, capacity)];
    int ties = chosen.length;
    for (int slot = 0; slot < size; slot++) {
      ties -= bySlot[slot] > cut ? 1 : 0;
    }
    for (int slot = 0, count = 0; count < chosen.length; slot++) {
      if (bySlot[slot] > cut || (bySlot[slot] == cut && ties-- > 0)) {
        chosen[count++] = slot;
      }
    }
    return chosen;
  }

  private void evict() {
    long cut = cut(estimates);
    int[] kept = slotsAbove(cut, estimates);
    floor = Math.max(floor, cut);
    size = 0;
    slotsByHash.clear();
    for (int slot : kept) {
      items.swap(size, slot);
      hashes[size] = hashes[slot];
      seen[size] = seen[slot];
      estimates[size] = estimates[slot];
      slotsByHash.putIfAbsent(hashes[size], size);
      size++;
    }
  }

  private void refreshEstimates() {
    estimates = merged ? currentEstimates() : estimates;
    merged = false;
  }

  private long[] currentEstimates() {
    long[] current = new long[hashes.length];
    for (int slot = 0; slot < size; slot++) {
      current[slot] = rows.least(hashes[slot]);
    }
    return current;
  }

  private long lowerBound(int slot) {
    return rows.isExact() ? rows.least(hashes[slot]) : seen[slot];
  }

  @Override
  protected void reshape() {
    capacity = shape().value(CAPACITY).intValue();
    if (size == 0) {
      rows = CountMin.rowsFor(shape());
      items = new HeldItems(shape().kind());
    }
  }

  @Override
  protected void writePayload(ByteWriter out) {
    long[] current = currentEstimates();
    long cut = cut(current);
    int[] stored = slotsAbove(cut, current);
    rows.writeTo(out);
    out.putVarint(Math.max(floor, cut));
    out.putVarint(stored.length);
    out.putPacked(Arrays.stream(stored).mapToLong(this::lowerBound).toArray(), 0, stored.length);
    items.writeTo(out, stored, stored.length);
  }

  @Override
  protected void mergePayload(Shape other, ByteReader in) {
    // Exact counts tighten the lower bounds, but a small sketch must not cost a pass over them all.
    for (int slot = 0; rows.isExact() && size <= in.remaining() && slot < size; slot++) {
      seen[slot] = lowerBound(slot);
    }
    long otherTotal = rows.merge(in);
    long otherFloor = in.getVarint();
    int count = in.getCount(1);
    ByteReader.check(
        count > 0 && otherFloor >= 0 && otherFloor <= otherTotal, "its weights do not add up");
    ByteReader.Packed seens = in.getPacked(count);
    IntToLongFunction otherItems = items.read(in, count);
    ItemHash hash = CountMin.digest(shape());
    floor += otherFloor;
    for (int i = 0; i < count; i++) {
      long item = otherItems.applyAsLong(i);
      long more = seens.get(i);
      ByteReader.check(more > 0 && more <= otherTotal, "its weights do not add up");
      otherTotal -= more;
      int slot = slotOf(hash.of(item, in.array()), item, in.array(), count - i);
      seen[slot] += more;
    }
    merged = true;
    if (size > 2 * capacity) {
      refreshEstimates();
      evict();
    }
  }

  @Override
  public boolean isEmpty() {
    return rows.volume() == 0;
  }

  @Override
  public OptionalLong totalWeight() {
    return OptionalLong.of(rows.volume());
  }

  @Override
  public long memoryBytes() {
    return 56
        + rows.memoryBytes()
        + items.memoryBytes()
        + slotsByHash.memoryBytes()
        + 24L * hashes.length;
  }

  @Override
  public List<TopItem> largest(int limit) {
    long[] upper = currentEstimates();
    return Arrays.stream(slotsAbove(cut(upper), upper))
        .mapToObj(slot ->
            new TopItem(
                items.decode(slot, shape().kind()),
                upper[slot],
                lowerBound(slot),
                upper[slot],
                false))
        .toList();
  }

  @Override
  public String furtherNeeds() {
    return ", and an epsilon well below the share";
  }

  @Override
  public long mostUnheld() {
    return Math.max(floor, cut(currentEstimates()));
  }

  @Override
  public long estimate(ItemBatch item) {
    return rows.least(item.digests[0]);
  }

  @Override
  public Bounds<Long> frequency(ItemBatch item, double confidence) {
    return CountMin.frequency(rows, item.digests[0], confidence);
  }
}
