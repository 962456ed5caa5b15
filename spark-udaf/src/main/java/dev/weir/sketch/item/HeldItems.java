package dev.weir.sketch.item;

import dev.weir.common.Fingerprint;
import dev.weir.common.LittleEndian;
import dev.weir.common.QuickCopy;
import dev.weir.common.Spans;
import dev.weir.sketch.format.ByteReader;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.hash.Murmur3;
import dev.weir.sketch.primitive.LongSort;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/**
 * The items that a sketch keeps, in numbered slots. Words are stored as they are (8 bytes each);
 * other items as their packed lengths, then their bytes.
 */
public final class HeldItems {
  /** Room is given in whole blocks, so that most items fit where the one they replace lay. */
  private static final int BLOCK = QuickCopy.BLOCK;

  private static final byte[] NO_BYTES = {};

  private final boolean words;
  private final boolean collated;
  private long[] items = {};
  private byte[] arena = NO_BYTES;
  private int used;

  public HeldItems(ItemKind kind) {
    words = kind.type().isWord();
    collated = kind.isCollated();
  }

  /** Changes the number of slots. New ones are empty. */
  public void resize(int slots) {
    items = Arrays.copyOf(items, slots);
  }

  /** Copies a word, or the bytes of a span, into a slot. */
  public void set(int slot, long item, byte[] bytes) {
    if (words) {
      items[slot] = item;
      return;
    }
    int length = Spans.length(item);
    int room = blocks(length);
    int start = Spans.start(items[slot]);
    if (room > blocks(Spans.length(items[slot]))) {
      items[slot] = 0;
      start = allocate(room);
    }
    if (length > 0) {
      QuickCopy.copy(bytes, Spans.start(item), arena, start, length);
    }
    items[slot] = Spans.of(start, length);
  }

  public void swap(int a, int b) {
    long item = items[a];
    items[a] = items[b];
    items[b] = item;
  }

  /** Whether a slot holds this word, or bytes with the same key as this span. */
  public boolean holds(int slot, long item, byte[] bytes) {
    if (words) {
      return items[slot] == item;
    }
    int ownStart = Spans.start(items[slot]);
    int ownLength = ItemCodec.keyLength(arena, ownStart, Spans.length(items[slot]), collated);
    int start = Spans.start(item);
    int length = ItemCodec.keyLength(bytes, start, Spans.length(item), collated);
    return Arrays.equals(arena, ownStart, ownStart + ownLength, bytes, start, start + length);
  }

  /** A hash of a word, or of a span's key, in which every bit is well mixed. */
  public long fingerprint(long item, byte[] bytes) {
    if (words) {
      return Murmur3.avalanche(item);
    }
    int start = Spans.start(item);
    return Fingerprint.of(
        bytes, start, ItemCodec.keyLength(bytes, start, Spans.length(item), collated));
  }

  /** Sets each digest of the batch to its item's {@link #fingerprint}. */
  public void fingerprintAll(ItemBatch batch) {
    for (int i = 0; i < batch.size; i++) {
      batch.digests[i] = fingerprint(batch.items[i], batch.bytes);
    }
  }

  /** A slot's word, or its span in {@link #bytes}. */
  public long item(int slot) {
    return items[slot];
  }

  public byte[] bytes() {
    return arena;
  }

  /** A slot's raw value. */
  public Object decode(int slot, ItemKind kind) {
    long item = items[slot];
    if (words) {
      return item;
    }
    return ItemCodec.decode(kind, arena, Spans.start(item), Spans.length(item));
  }

  /** Writes the items of the first {@code count} of these slots, or of all slots if null. */
  public void writeTo(ByteWriter out, int[] slots, int count) {
    long[] chosen = items;
    if (slots != null || !words) {
      chosen = LongSort.scratch(count);
      for (int i = 0; i < count; i++) {
        long item = items[slots == null ? i : slots[i]];
        chosen[i] = words ? item : Spans.length(item);
      }
    }
    if (words) {
      out.putLongs(chosen, 0, count);
      return;
    }
    out.putPacked(chosen, 0, count);
    for (int i = 0; i < count; i++) {
      long span = items[slots == null ? i : slots[i]];
      int at = out.claim(Spans.length(span));
      QuickCopy.copy(arena, Spans.start(span), out.array(), at, Spans.length(span));
    }
  }

  /** Reads what {@link #writeTo} wrote, as words or as spans in the reader's array. */
  public IntToLongFunction read(ByteReader in, int count) {
    if (words) {
      int start = in.skip((long) count * Long.BYTES);
      return index -> LittleEndian.getLong(in.array(), start + index * Long.BYTES);
    }
    long[] read = new long[count];
    ByteReader.Packed lengths = in.getPacked(count);
    for (int i = 0; i < count; i++) {
      long length = lengths.get(i);
      read[i] = Spans.of(in.skip(length), (int) length);
    }
    return index -> read[index];
  }

  public long memoryBytes() {
    return 64 + 8L * items.length + arena.length;
  }

  private static int blocks(int length) {
    return (length + BLOCK - 1) & -BLOCK;
  }

  private int allocate(int room) {
    if (room > arena.length - used) {
      repack(room);
    }
    used += room;
    return used - room;
  }

  /** Moves the items to a new arena with room for one more and a block for each empty slot. */
  private void repack(int room) {
    long taken = room;
    long forEmptySlots = -BLOCK;
    for (long span : items) {
      taken += blocks(Spans.length(span));
      forEmptySlots += span == 0 ? BLOCK : 0;
    }
    if (taken > ByteWriter.MAX_BYTES) {
      throw new SketchException(
          "the items that one sketch keeps take more than 1 GiB. Keep fewer, or shorter ones.");
    }
    long spare = used == 0 ? forEmptySlots : Math.max(forEmptySlots, taken / 2);
    byte[] packed = new byte[(int) (taken + spare)];
    used = 0;
    for (int slot = 0; slot < items.length; slot++) {
      int length = Spans.length(items[slot]);
      if (length > 0) {
        QuickCopy.copy(arena, Spans.start(items[slot]), packed, used, length);
      }
      items[slot] = length == 0 ? 0 : Spans.of(used, length);
      used += blocks(length);
    }
    arena = packed;
  }
}
