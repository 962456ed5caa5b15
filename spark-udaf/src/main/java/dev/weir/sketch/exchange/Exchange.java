package dev.weir.sketch.exchange;

import static java.util.stream.Collectors.joining;

import dev.weir.common.LittleEndian;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.item.ItemKind;
import dev.weir.sketch.item.ItemType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Sketches to and from the images of Apache DataSketches. The images are read here rather than by
 * that library, which trusts the lengths in them, and which a program without Spark does not have.
 */
public final class Exchange {
  private static final List<Image> IMAGES =
      List.of(
          new HllImage(),
          new KllImage(),
          new ThetaImage(),
          new TDigestImage(),
          new FrequentItemsImage(),
          new ReservoirImage(),
          new BloomImage());

  /** Ids and hashes of up to this many bytes are so numerous that one could pass for an image. */
  private static final int MAX_UNDETECTED_BYTES = 32;

  private Exchange() {}

  /** The names of the families that can be imported, in words. */
  public static String familyNames() {
    return IMAGES.stream().map(image -> "'" + image.name() + "'").collect(joining(", "));
  }

  /** The kind that a SQL type names, among those that an image can hold. It needs no Spark. */
  public static ItemKind kindNamed(String type) {
    return switch (type.toLowerCase(Locale.ROOT)) {
      case "bigint", "long", "int", "integer", "smallint", "tinyint" -> ItemKind.INTEGER;
      case "double" -> ItemKind.DOUBLE;
      case "float" -> ItemKind.FLOAT;
      case "string" -> ItemKind.STRING;
      case "binary" -> ItemKind.of(ItemType.BINARY);
      case "date" -> ItemKind.of(ItemType.DATE);
      case "timestamp" -> ItemKind.of(ItemType.TIMESTAMP);
      case "timestamp_ntz" -> ItemKind.of(ItemType.TIMESTAMP_NTZ);
      default ->
          throw new SketchException(
              "the type must be bigint, double, float, string, binary, date, timestamp or timestamp_ntz, but is '%s'."
                  .formatted(type));
    };
  }

  /** Refuses an unknown family, or items that its images cannot hold. */
  public static void checkImport(String family, ItemKind kind) {
    Family own = named(family).families().get(0);
    own.shape(own.values(Map.of()), kind);
    if (!ImageItems.arePlain(kind) || kind.type() == ItemType.VOID) {
      throw new SketchException(
          "an image cannot hold %s items as Weir encodes them. Name the type that went into it: a"
                  .formatted(kind)
              + " whole number, a float, a double, a date, a timestamp, a string or binary.");
    }
  }

  /** Whether importing this family makes random draws. */
  public static boolean draws(String family) {
    return named(family) instanceof ReservoirImage;
  }

  /**
   * The sketch in an image, whose items were of this kind. The image does not say. Imports that
   * will be merged each need a seed of their own, if they {@link #draws draw}.
   */
  public static Summary read(byte[] image, String family, ItemKind kind, long seed) {
    checkImport(family, kind);
    ImageReader in = new ImageReader(image, named(family).name(), kind, seed);
    Summary summary = named(family).read(in);
    in.check(in.remaining() == 0, "it has bytes to spare");
    return summary;
  }

  /**
   * The family of an image that Spark's own aggregates could have stored, or null for other bytes.
   * An image has no checksum, so it must parse to its end.
   */
  public static String detectFamily(byte[] bytes, int start, int length) {
    if (length <= MAX_UNDETECTED_BYTES) {
      return null;
    }
    // From the low byte: preamble length, version, family id.
    String family =
        switch (LittleEndian.getInt(bytes, start) & 0xFFFFFF) {
          case 0x070102, 0x070103, 0x07010A -> "hll";
          case 0x030302, 0x030303, 0x030401, 0x030402 -> "theta";
          case 0x0F0105 -> "kll";
          default -> null;
        };
    if (family != null) {
      byte[] image = Arrays.copyOfRange(bytes, start, start + length);
      for (ItemKind kind : List.of(ItemKind.INTEGER, ItemKind.DOUBLE, ItemKind.FLOAT)) {
        if (isValidImage(image, family, kind)) {
          return family;
        }
      }
    }
    return null;
  }

  private static boolean isValidImage(byte[] image, String family, ItemKind kind) {
    try {
      read(image, family, kind, 0);
      return true;
    } catch (SketchException e) {
      return false;
    }
  }

  /** The image of a sketch. {@code valueKind} is for KLL, and null for the sketch's own. */
  public static byte[] write(Summary summary, ItemKind valueKind) {
    Family family = summary.shape().family();
    for (Image image : IMAGES) {
      if (image.families().contains(family)) {
        ByteWriter out = new ByteWriter();
        image.write(summary, valueKind, out);
        return out.toArray();
      }
    }
    String able =
        IMAGES.stream()
            .flatMap(image -> image.families().stream())
            .map(Family::function)
            .collect(joining(", "));
    throw new SketchException(
        "a sketch from %s has no DataSketches image. Build one with one of %s."
            .formatted(family, able));
  }

  private static Image named(String family) {
    for (Image image : IMAGES) {
      if (image.name().equalsIgnoreCase(family)) {
        return image;
      }
    }
    throw new SketchException(
        "family must be one of %s, but is '%s'.".formatted(familyNames(), family));
  }
}
