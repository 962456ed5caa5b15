package dev.weir.sketch.format;

import dev.weir.common.LittleEndian;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/**
 * The envelope around every stored sketch. It is the same in every format version.
 *
 * <pre>
 * | magic E7 57 | length (4) | version (1) | body ... | CRC32C of version and body (4) |
 * </pre>
 *
 * <p>The checksum leaves out the magic and the length, so that it can tell a sketch that is damaged
 * there from foreign bytes and from a cut sketch.
 */
public final class StoredForm {
  /** The format version that this release writes, and the newest that it reads. */
  public static final int VERSION = 1;

  private static final byte[] MAGIC = {(byte) 0xE7, 'W'};
  private static final int LENGTH_AT = 2;
  private static final int VERSION_AT = 6;
  private static final int ENVELOPE_BYTES = VERSION_AT + 1 + Integer.BYTES;

  private StoredForm() {}

  /** Starts a sketch, and returns the place to give to {@link #finish} after its body. */
  public static int begin(ByteWriter out) {
    int start = out.claim(VERSION_AT + 1);
    byte[] bytes = out.array();
    bytes[start] = MAGIC[0];
    bytes[start + 1] = MAGIC[1];
    bytes[start + VERSION_AT] = VERSION;
    return start;
  }

  public static void finish(ByteWriter out, int start) {
    int length = out.size() + Integer.BYTES - start;
    LittleEndian.putInt(out.array(), start + LENGTH_AT, length);
    out.putInt(checksum(out.array(), start, length));
  }

  /** Whether the bytes have a sketch's magic, length and checksum: 80 bits in all. */
  public static boolean isSketch(byte[] bytes, int start, int length) {
    return length >= ENVELOPE_BYTES
        && startsWithMagic(bytes, start, length)
        && LittleEndian.getInt(bytes, start + LENGTH_AT) == length
        && hasValidChecksum(bytes, start, length);
  }

  /** Checks the envelope, and returns a reader of the body. */
  public static ByteReader open(byte[] bytes, int start, int length) {
    boolean hasMagic = startsWithMagic(bytes, start, length);
    long declared = length < VERSION_AT ? -1 : LittleEndian.getInt(bytes, start + LENGTH_AT);
    if (!hasValidChecksum(bytes, start, length)) {
      throw hasMagic ? cutOrDamaged(length, declared) : foreign(bytes, start, length);
    }
    ByteReader.check(hasMagic && declared == length, "its first bytes have changed");
    int version = bytes[start + VERSION_AT] & 0xFF;
    if (version > VERSION) {
      throw new SketchException(
          "the sketch has a newer format, version %s, and this release reads up to version %s."
                  .formatted(version, VERSION)
              + " Upgrade Weir.");
    }
    ByteReader.check(version > 0, "its format version is 0");
    return new ByteReader(bytes, start + VERSION_AT + 1, length - ENVELOPE_BYTES);
  }

  private static boolean startsWithMagic(byte[] bytes, int start, int length) {
    return (length < 1 || bytes[start] == MAGIC[0]) && (length < 2 || bytes[start + 1] == MAGIC[1]);
  }

  private static boolean hasValidChecksum(byte[] bytes, int start, int length) {
    return length >= ENVELOPE_BYTES
        && checksum(bytes, start, length)
            == LittleEndian.getInt(bytes, start + length - Integer.BYTES);
  }

  private static int checksum(byte[] bytes, int start, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, start + VERSION_AT, length - VERSION_AT - Integer.BYTES);
    return (int) crc.getValue();
  }

  private static SketchException cutOrDamaged(int length, long declared) {
    if (length >= ENVELOPE_BYTES && length >= declared) {
      return SketchException.damaged("its checksum does not match its bytes");
    }
    return new SketchException(
        "the sketch is cut short: it has %s bytes%s. Check that every column and file that it"
                .formatted(length, declared > length ? " of " + declared : "")
            + " passed through keeps binary values whole.");
  }

  private static SketchException foreign(byte[] bytes, int start, int length) {
    String head =
        HexFormat.of().withUpperCase().formatHex(bytes, start, start + Math.min(length, 8));
    return new SketchException(
        "the value is not a Weir sketch: its %s bytes start with X'%s'. Pass the result of one of"
                .formatted(length, head)
            + " Weir's builders, such as hll_sketch. For one of Spark's own, use sketch_import.");
  }
}
