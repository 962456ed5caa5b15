package dev.weir.sketch.exchange;

import dev.weir.common.LittleEndian;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.item.ItemKind;
import java.util.Map;

/**
 * Reads bytes that have no checksum and may be anything. Reading past the end is an error, and a
 * count is checked against the bytes that remain before anything is allocated for it.
 */
final class ImageReader {
  private static final int FAMILY_AT = 2;

  private final byte[] bytes;
  private final String family;
  private final ItemKind kind;
  private final long seed;
  private int position;

  /** An image's first two bytes. */
  record Start(int preamble, int version) {}

  ImageReader(byte[] bytes, String family, ItemKind kind, long seed) {
    this.seed = seed;
    this.bytes = bytes;
    this.family = family;
    this.kind = kind;
  }

  /** The kind of item that the image is said to hold. */
  ItemKind kind() {
    return kind;
  }

  /** For the random draws of this import. */
  long seed() {
    return seed;
  }

  byte[] array() {
    return bytes;
  }

  int remaining() {
    return bytes.length - position;
  }

  int familyId() {
    check(bytes.length > FAMILY_AT, "it is cut short");
    return bytes[FAMILY_AT] & 0xFF;
  }

  /** Reads the first three bytes. The top two bits of the first say only how memory grows. */
  Start start(int familyId, int oldestVersion, int newestVersion) {
    check(familyId() == familyId, "its family id is %s, not %s".formatted(familyId(), familyId));
    Start start = new Start(getByte() & 0x3F, getByte());
    check(
        start.version >= oldestVersion && start.version <= newestVersion,
        "its version is %s, and Weir reads %s to %s"
            .formatted(start.version, oldestVersion, newestVersion));
    skip(1);
    return start;
  }

  /** Passes over {@code count} bytes, and returns where they start in {@link #array}. */
  int skip(long count) {
    check(count >= 0 && count <= remaining(), "it is cut short");
    position += (int) count;
    return position - (int) count;
  }

  /** The unsigned number in the next {@code width} bytes, up to 8. */
  long get(int width) {
    return LittleEndian.getPartial(bytes, skip(width), width);
  }

  int getByte() {
    return (int) get(1);
  }

  int getShort() {
    return (int) get(Short.BYTES);
  }

  long getLong() {
    return get(Long.BYTES);
  }

  /** A float or a double, by its width. */
  double getReal(int width) {
    return width == Float.BYTES
        ? Float.intBitsToFloat((int) get(width))
        : Double.longBitsToDouble(get(width));
  }

  /** Checks that {@code count} things of at least {@code bytesEach} bytes can follow. */
  int fitting(long count, int bytesEach) {
    check(count >= 0 && count <= remaining() / bytesEach, "it counts more than it holds");
    return (int) count;
  }

  /** An empty sketch with parameters from the image, which must be in their ranges. */
  Summary newSummary(Family own, Map<String, ? extends Number> parameters) {
    try {
      return own.shape(own.values(parameters), kind).newSummary();
    } catch (SketchException e) {
      throw new SketchException(
          "the %s image is damaged, or beyond what %s holds: %s"
              .formatted(family, own, e.getMessage()));
    }
  }

  void check(boolean condition, String otherwise) {
    if (!condition) {
      throw new SketchException(
          "the %s bytes are not a DataSketches %s image of %s items: %s. Check the family and the"
                  .formatted(bytes.length, family, kind, otherwise)
              + " item type. Weir's own sketches need no import.");
    }
  }
}
