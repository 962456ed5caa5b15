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
import dev.weir.sketch.item.HeldItems;
import dev.weir.sketch.item.ItemBatch;
import dev.weir.sketch.primitive.LongSort;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.IntToLongFunction;

/**
 * Space-Saving (Metwally, Agrawal and El Abbadi, 2005), evicting many items at a time, and merged
 * as in Agarwal et al., "Mergeable summaries", 2012.
 *
 * <p>No item that is not held weighs more than the <em>floor</em>. A held item weighs at least what
 * has been <em>seen</em> of it since it entered, and at most the floor plus its <em>excess</em>.
 * Memory holds twice the capacity. When that is full, the floor rises to the first excess that does
 * not fit the capacity, which takes that much from more than {@code capacity} items: so the floor,
 * and with it every error, is at most the total over {@code capacity + 1}.
 *
 * <pre>
 * | varint total | varint floor | varint count | packed excesses | packed seen weights | items |
 * </pre>
 */
public sealed class SpaceSaving extends Summary implements TopItems, FrequencyCounter
    permits MisraGries {
  public static final int MAX_CAPACITY = 1_000_000;

  static final Parameter CAPACITY =
      Parameter.whole(
          "capacity",
          1000,
          1,
          MAX_CAPACITY,
          Parameter.Merging.SMALLER,
          "How many items are stored.");

  public static final Family FAMILY =
      Family.describe(
              4,
              "space_saving",
              "space_saving_topk",
              "Builds a Space-Saving sketch of the most frequent items. Counts are exact up to"
                  + " capacity distinct items, and then too high by less than total / capacity.")
          .items(ItemUse.KEPT)
          .parameter(CAPACITY)
          .weight(Weighting.WHOLE)
          .answers(Answer.TOP_K, Answer.FREQUENCY)
          .example(
              "SELECT sketch_topk(space_saving_topk(x), 1) FROM VALUES ('a'), ('b'), ('a') t(x)",
              "[{a, 2, 2, 2, true}]")
          .build(SpaceSaving::new, (shape, stream) -> new HeldItems(shape.kind())::fingerprintAll);

  private static final long[] NO_LONGS = {};
  private static final int[] NO_INDEX = new int[2];

  private int capacity;
  private long total;
  private long floor;

  private HeldItems items;
  private long[] fingerprints = NO_LONGS;
  private long[] excess = NO_LONGS;
  private long[] seen = NO_LONGS;

  /** The slots below this are counted, and found through the index. */
  private int live;

  /**
   * The slots from {@link #live} up to this hold the items of the last eviction until new ones
   * overwrite them. They fill a stored sketch up to its capacity.
   */
  private int occupied;

  /** Open addressing by fingerprint: a slot plus one, or zero. */
  private int[] index = NO_INDEX;

  SpaceSaving(Shape shape) {
    super(shape);
    reshape();
  }

  @Override
  public void add(ItemBatch batch, int from, int to) {
    total = Weighting.total(total, batch, from, to);
    long[] weights = batch.weights;
    for (int i = from; i < to; i++) {
      long weight = weights == null ? 1 : weights[i];
      count(batch.digests[i], batch.items[i], batch.bytes, weight, weight, to - i);
    }
  }

  /** Adds to an item's excess and seen weight. At most {@code coming} items remain in the run. */
  private void count(
      long fingerprint, long item, byte[] bytes, long moreExcess, long moreSeen, int coming) {
    int place = find(fingerprint, item, bytes);
    int slot = index[place] - 1;
    if (slot >= 0) {
      excess[slot] += moreExcess;
      seen[slot] += moreSeen;
      return;
    }
    // After a merge has lowered the capacity, the arrays may be longer than it allows.
    if (live == excess.length || live >= 2 * capacity) {
      makeRoom(coming);
      place = freePlace(fingerprint);
    }
    slot = live++;
    index[place] = live;
    fingerprints[slot] = fingerprint;
    excess[slot] = moreExcess;
    seen[slot] = moreSeen;
    items.set(slot, item, bytes);
  }

  /** The place in the index that has the item, or else a free one for it. */
  private int find(long fingerprint, long item, byte[] bytes) {
    int mask = index.length - 1;
    int place = home(fingerprint);
    for (int entry = index[place]; entry != 0; entry = index[place]) {
      if (fingerprints[entry - 1] == fingerprint && items.holds(entry - 1, item, bytes)) {
        break;
      }
      place = (place + 1) & mask;
    }
    return place;
  }

  private int freePlace(long fingerprint) {
    int place = home(fingerprint);
    while (index[place] != 0) {
      place = (place + 1) & (index.length - 1);
    }
    return place;
  }

  private int home(long fingerprint) {
    return (int) (fingerprint >>> 32) & (index.length - 1);
  }

  private void makeRoom(int coming) {
    if (live >= 2 * capacity) {
      evict();
    } else {
      // A run may repeat one item, so it is given room only in proportion to what is there.
      int wanted = live + Math.max(live, Math.min(coming, 3 * live + 64));
      resize(wanted > capacity ? 2 * capacity : wanted);
    }
  }

  private void resize(int slots) {
    items.resize(slots);
    fingerprints = Arrays.copyOf(fingerprints, slots);
    excess = Arrays.copyOf(excess, slots);
    seen = Arrays.copyOf(seen, slots);
    index = new int[4 * Integer.highestOneBit(slots)];
    indexLiveSlots();
  }

  private void indexLiveSlots() {
    for (int slot = 0; slot < live; slot++) {
      index[freePlace(fingerprints[slot])] = slot + 1;
    }
  }

  /** The largest excess that does not fit the capacity. */
  private long cut() {
    return live > capacity ? LongSort.select(excess, live, live - capacity - 1) : 0;
  }

  private void evict() {
    long cut = cut();
    floor += cut;
    occupied = live;
    live = 0;
    for (int slot = 0; slot < occupied; slot++) {
      if (excess[slot] > cut) {
        excess[slot] -= cut;
        swap(slot, live++);
      }
    }
    Arrays.fill(index, 0);
    indexLiveSlots();
  }

  private void swap(int a, int b) {
    if (a != b) {
      items.swap(a, b);
      swap(fingerprints, a, b);
      swap(excess, a, b);
      swap(seen, a, b);
    }
  }

  private static void swap(long[] values, int a, int b) {
    long value = values[a];
    values[a] = values[b];
    values[b] = value;
  }

  @Override
  protected final void reshape() {
    capacity = shape().value(CAPACITY).intValue();
    if (isEmpty()) {
      items = new HeldItems(shape().kind());
    }
  }

  /** The slots that are stored: those above the cut, and as many others as the capacity takes. */
  private int[] storedSlots(long cut) {
    int[] slots = new int[Math.min(capacity, Math.max(live, occupied))];
    int above = 0;
    for (int slot = 0; slot < live; slot++) {
      above += (int) ((cut - excess[slot]) >>> 63);
    }
    int ties = slots.length - above;
    int count = 0;
    for (int slot = 0; slot < live && count < slots.length; slot++) {
      int tie = (int) (((excess[slot] ^ cut) - 1) >>> 63) & (-ties >>> 31);
      slots[count] = slot;
      count += (int) ((cut - excess[slot]) >>> 63) | tie;
      ties -= tie;
    }
    for (int slot = live; slot < occupied && count < slots.length; slot++) {
      if (index[find(fingerprints[slot], items.item(slot), items.bytes())] == 0) {
        slots[count++] = slot;
      }
    }
    return count == slots.length ? slots : Arrays.copyOf(slots, count);
  }

  private long storedExcess(int slot, long cut) {
    return slot < live ? excess[slot] - cut : 0;
  }

  @Override
  protected void writePayload(ByteWriter out) {
    long cut = cut();
    int[] slots = storedSlots(cut);
    out.putVarint(total);
    out.putVarint(floor + cut);
    out.putVarint(slots.length);
    long[] column = LongSort.scratch(slots.length);
    for (int i = 0; i < slots.length; i++) {
      column[i] = storedExcess(slots[i], cut);
    }
    out.putPacked(column, 0, slots.length);
    for (int i = 0; i < slots.length; i++) {
      column[i] = seen[slots[i]];
    }
    out.putPacked(column, 0, slots.length);
    items.writeTo(out, slots, slots.length);
  }

  @Override
  protected void mergePayload(Shape other, ByteReader in) {
    long otherTotal = in.getVarint();
    long otherFloor = in.getVarint();
    int count = in.getCount(2);
    ByteReader.check(otherFloor >= 0 && otherFloor < otherTotal, "its weights do not add up");
    ByteReader.Packed excesses = in.getPacked(count);
    ByteReader.Packed seens = in.getPacked(count);
    IntToLongFunction otherItems = items.read(in, count);
    total = Weighting.total(total, otherTotal);
    floor += otherFloor;
    if (excess.length == 0) {
      resize(Math.max(1, Math.min(count, 2 * capacity)));
    }
    byte[] bytes = in.array();
    for (int i = 0; i < count; i++) {
      long moreExcess = excesses.get(i);
      long moreSeen = seens.get(i);
      ByteReader.check(
          moreExcess >= 0 && moreExcess <= moreSeen && moreSeen <= otherTotal,
          "its weights do not add up");
      long item = otherItems.applyAsLong(i);
      count(items.fingerprint(item, bytes), item, bytes, moreExcess, moreSeen, count - i);
    }
  }

  /** Merges in another sketch's items, with their excesses as weights, its floor and its total. */
  public final void mergeCounts(ItemBatch others, long otherFloor, long otherTotal) {
    total = Weighting.total(total, otherTotal);
    floor += otherFloor;
    for (int i = 0; i < others.size; i++) {
      long item = others.items[i];
      long weight = others.weights[i];
      count(
          items.fingerprint(item, others.bytes),
          item,
          others.bytes,
          weight,
          weight,
          others.size - i);
    }
  }

  @Override
  public boolean isEmpty() {
    return total == 0;
  }

  @Override
  public OptionalLong totalWeight() {
    return OptionalLong.of(total);
  }

  @Override
  public long memoryBytes() {
    return 128 + items.memoryBytes() + 24L * excess.length + 4L * index.length;
  }

  @Override
  public List<TopItem> largest(int limit) {
    long cut = cut();
    int[] slots = storedSlots(cut);
    long[] excesses = new long[slots.length];
    Arrays.setAll(excesses, i -> storedExcess(slots[i], cut));
    long least =
        slots.length > limit ? LongSort.select(excesses, slots.length, slots.length - limit) : 0;
    List<TopItem> largest = new ArrayList<>();
    for (int i = 0; i < slots.length; i++) {
      if (excesses[i] >= least) {
        long upper = floor + cut + excesses[i];
        Object item = items.decode(slots[i], shape().kind());
        largest.add(new TopItem(item, upper, seen[slots[i]], upper, false));
      }
    }
    return largest;
  }

  @Override
  public long mostUnheld() {
    return floor + cut();
  }

  /** The bounds are certain. An item that is not counted is estimated at 0. */
  @Override
  public Bounds<Long> frequency(ItemBatch item, double confidence) {
    int slot = index[find(item.digests[0], item.items[0], item.bytes)] - 1;
    if (slot < 0) {
      return new Bounds<>(0L, 0L, floor);
    }
    return new Bounds<>(floor + excess[slot], seen[slot], floor + excess[slot]);
  }
}
