package dev.weir.sketch.item;

import static java.util.stream.Collectors.joining;

import dev.weir.sketch.format.ByteReader;
import dev.weir.sketch.format.ByteWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * What a sketch's items are. Sketches merge when their kinds are {@link #sameAs the same}.
 *
 * @param type the outermost shape
 * @param collation how strings compare
 * @param parts the kinds of an array's elements, a struct's fields, or a map's keys and values
 * @param widths a bit for each width that the items came in: 4 or 8 for a float's bytes, a
 *     decimal's scale, a time's precision, an interval's first and last field. Widths decide how
 *     items are printed, never whether they are equal.
 */
public record ItemKind(ItemType type, Collation collation, List<ItemKind> parts, long widths) {
  /** The deepest that arrays, structs and maps may be nested in an item. */
  public static final int MAX_DEPTH = 100;

  public static final ItemKind VOID = of(ItemType.VOID);
  public static final ItemKind INTEGER = of(ItemType.INTEGER);
  public static final ItemKind FLOAT = of(ItemType.FLOATING).withWidth(Float.BYTES);
  public static final ItemKind DOUBLE = of(ItemType.FLOATING).withWidth(Double.BYTES);
  public static final ItemKind STRING = of(ItemType.STRING);

  private static final int HAS_WIDTHS = 0x80;
  private static final int HAS_COLLATION = 0x40;

  public static ItemKind of(ItemType type, ItemKind... parts) {
    return new ItemKind(type, Collation.BINARY, List.of(parts), 0);
  }

  public static ItemKind string(Collation collation) {
    return new ItemKind(ItemType.STRING, collation, List.of(), 0);
  }

  public ItemKind withWidth(int width) {
    return new ItemKind(type, collation, parts, widths | (1L << width));
  }

  /** The narrowest width seen, or 64 if none is known. */
  public int leastWidth() {
    return Long.numberOfTrailingZeros(widths);
  }

  /** The widest width seen, or -1 if none is known. */
  public int greatestWidth() {
    return 63 - Long.numberOfLeadingZeros(widths);
  }

  public ItemKind withoutWidths() {
    return new ItemKind(type, collation, parts.stream().map(ItemKind::withoutWidths).toList(), 0);
  }

  public boolean sameAs(ItemKind other) {
    return equals(other) || withoutWidths().equals(other.withoutWidths());
  }

  /** This kind with the widths of {@code same} as well. A decimal's unknown scale stays unknown. */
  public ItemKind widenedBy(ItemKind same) {
    List<ItemKind> widened = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      widened.add(parts.get(i).widenedBy(same.parts.get(i)));
    }
    boolean isUnknown = type == ItemType.DECIMAL && (widths == 0 || same.widths == 0);
    return new ItemKind(
        type, collation, List.copyOf(widened), isUnknown ? 0 : widths | same.widths);
  }

  /** The kind of the {@code index}th value in the list that stands for a nested item. */
  public ItemKind part(int index) {
    return switch (type) {
      case ARRAY -> parts.get(0);
      case MAP -> new ItemKind(ItemType.STRUCT, collation, parts, 0);
      case CALENDAR_INTERVAL -> INTEGER;
      default -> parts.get(index);
    };
  }

  /** Whether equal items may be spelled differently. */
  public boolean isCollated() {
    for (ItemKind part : parts) {
      if (part.isCollated()) {
        return true;
      }
    }
    return !collation.equals(Collation.BINARY);
  }

  /** The type's id with two flags, then the widths, the collation and the parts that it has. */
  public void writeTo(ByteWriter out) {
    boolean collated = !collation.equals(Collation.BINARY);
    out.putByte(type.id | (widths != 0 ? HAS_WIDTHS : 0) | (collated ? HAS_COLLATION : 0));
    if (widths != 0) {
      out.putVarint(widths);
    }
    if (collated) {
      out.putString(collation.name());
      out.putVarint(collation.icuVersion());
    }
    if (type == ItemType.STRUCT) {
      out.putVarint(parts.size());
    }
    parts.forEach(part -> part.writeTo(out));
  }

  public static ItemKind read(ByteReader in) {
    return read(in, 0);
  }

  private static ItemKind read(ByteReader in, int depth) {
    ByteReader.check(depth <= MAX_DEPTH, "its item type is nested too deeply");
    int tag = in.getByte();
    ItemType type = ItemType.withId(tag & ~(HAS_WIDTHS | HAS_COLLATION));
    long widths = (tag & HAS_WIDTHS) != 0 ? in.getVarint() : 0;
    Collation collation = Collation.BINARY;
    if ((tag & HAS_COLLATION) != 0) {
      ByteReader.check(type == ItemType.STRING, "it has a collation but no strings");
      collation = new Collation(in.getString(), (int) in.getVarint());
    }
    int partCount =
        switch (type) {
          case ARRAY -> 1;
          case MAP -> 2;
          case STRUCT -> in.getCount(1);
          default -> 0;
        };
    ItemKind[] parts = new ItemKind[partCount];
    for (int i = 0; i < partCount; i++) {
      parts[i] = read(in, depth + 1);
    }
    return new ItemKind(type, collation, List.of(parts), widths);
  }

  @Override
  public String toString() {
    if (!collation.equals(Collation.BINARY)) {
      return type.sqlName + " collate " + collation;
    }
    return parts.isEmpty()
        ? type.sqlName
        : parts.stream().map(ItemKind::toString).collect(joining(",", type.sqlName + "<", ">"));
  }
}
