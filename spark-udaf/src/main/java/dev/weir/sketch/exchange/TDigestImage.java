package dev.weir.sketch.exchange;

import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Summary;
import dev.weir.sketch.family.Weighting;
import dev.weir.sketch.format.ByteWriter;
import dev.weir.sketch.item.ItemType;
import dev.weir.sketch.quantile.Centroids;
import dev.weir.sketch.quantile.TDigest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * The t-digest, over doubles or floats, which its length tells apart. Weights are as wide as
 * values.
 *
 * <pre>
 * | preamble longs | 1 | 20 | compression (2) | flags | unused (2) |
 * one value: | the value |
 * more:      | centroid count (4) | loose count (4) | least | greatest | mean, weight ... | loose values |
 * </pre>
 *
 * <p>Like DataSketches, this also reads the two big-endian forms of Dunning's own library:
 *
 * <pre>
 * | 1 (4) | least (8) | greatest (8) | compression (8) | count (4) | weight, mean as doubles ... |
 * | 2 (4) | least (8) | greatest (8) | compression (4) | unused (4) | count (2) | the same as floats ... |
 * </pre>
 */
final class TDigestImage implements Image {
  private static final int ID = 20;
  private static final int EMPTY = 1;
  private static final int SINGLE = 2;

  private record Centroid(double mean, long weight) {}

  @Override
  public String name() {
    return "tdigest";
  }

  @Override
  public List<Family> families() {
    return List.of(TDigest.FAMILY);
  }

  @Override
  public Summary read(ImageReader in) {
    if (in.familyId() == 0) {
      return readDunnings(in);
    }
    in.start(ID, 1, 1);
    int compression = in.getShort();
    int flags = in.getByte();
    in.skip(2);
    if ((flags & EMPTY) != 0) {
      return digestOf(in, compression, 0, 0, List.of());
    }
    if ((flags & SINGLE) != 0) {
      double value = in.getReal(widthOf(in, 1));
      return digestOf(in, compression, value, value, List.of(new Centroid(value, 1)));
    }
    long count = in.get(Integer.BYTES);
    long loose = in.get(Integer.BYTES);
    int width = widthOf(in, 2 + 2 * count + loose);
    double least = in.getReal(width);
    double greatest = in.getReal(width);
    List<Centroid> centroids = new ArrayList<>();
    for (long i = 0; i < count + loose; i++) {
      centroids.add(new Centroid(in.getReal(width), i < count ? in.get(width) : 1));
    }
    return digestOf(in, compression, least, greatest, centroids);
  }

  /** The width at which so many numbers fill the rest of the image. */
  private static int widthOf(ImageReader in, long numbers) {
    int width = in.remaining() == numbers * Float.BYTES ? Float.BYTES : Double.BYTES;
    in.check(in.remaining() == numbers * width, "its length does not match its counts");
    return width;
  }

  private static Summary readDunnings(ImageReader in) {
    long form = bigEndian(in, Integer.BYTES);
    in.check(form == 1 || form == 2, "its family id is 0, not " + ID);
    int width = form == 1 ? Double.BYTES : Float.BYTES;
    double least = bigEndianReal(in, Double.BYTES);
    double greatest = bigEndianReal(in, Double.BYTES);
    long compression = Math.round(bigEndianReal(in, width));
    in.skip(form == 1 ? 0 : Integer.BYTES);
    List<Centroid> centroids = new ArrayList<>();
    for (long left = bigEndian(in, form == 1 ? Integer.BYTES : Short.BYTES); left > 0; left--) {
      double weight = bigEndianReal(in, width);
      in.check(weight == Math.rint(weight), "a weight is not a whole number");
      centroids.add(new Centroid(bigEndianReal(in, width), (long) weight));
    }
    return digestOf(in, compression, least, greatest, centroids);
  }

  private static long bigEndian(ImageReader in, int width) {
    return Long.reverseBytes(in.get(width)) >>> (Long.SIZE - 8 * width);
  }

  private static double bigEndianReal(ImageReader in, int width) {
    long bits = bigEndian(in, width);
    return width == Float.BYTES ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  /** An image has no centroid's range, so all that is certain of one is the range of the whole. */
  private static Summary digestOf(
      ImageReader in, long compression, double least, double greatest, List<Centroid> found) {
    TDigest digest = (TDigest) in.newSummary(TDigest.FAMILY, Map.of("compression", compression));
    in.check(
        found.isEmpty()
            || digest.shape().kind().type() == ItemType.FLOATING
            || (least % 1 == 0 && greatest % 1 == 0),
        "its values are not whole numbers");
    Centroids centroids = new Centroids(found.size());
    long total = 0;
    for (Centroid centroid :
        found.stream().sorted(Comparator.comparingDouble(Centroid::mean)).toList()) {
      in.check(least <= greatest && !Double.isNaN(centroid.mean), "its values are out of order");
      in.check(centroid.weight > 0, "a weight is impossible");
      // A mean that was rounded to a float may lie just outside.
      double mean = Math.max(least, Math.min(greatest, centroid.mean)) + 0.0;
      double low = centroid.weight > 1 || total == 0 ? least + 0.0 : mean;
      double high =
          centroid.weight > 1 || centroids.size() == found.size() - 1 ? greatest + 0.0 : mean;
      centroids.add(mean, low, high, centroid.weight);
      total = Weighting.total(total, centroid.weight);
    }
    if (total > 0) {
      digest.mergeOutline(centroids, total);
    }
    return digest;
  }

  @Override
  public void write(Summary summary, ByteWriter out) {
    TDigest digest = (TDigest) summary;
    long total = summary.totalWeight().orElseThrow();
    Centroids centroids = total == 0 ? new Centroids(0) : digest.outline();
    // DataSketches has room for a little more than twice its compression.
    int compression =
        Math.max(summary.shape().parameters().get("compression").intValue(), centroids.size() / 2);
    int flags = total == 0 ? EMPTY : total == 1 ? SINGLE : 0;
    Image.putBytes(out, total <= 1 ? 1 : 2, 1, ID, compression, compression >>> 8, flags, 0, 0);
    if (total == 1) {
      out.putDouble(centroids.mean(0));
    } else if (total > 1) {
      out.putInt(centroids.size());
      out.putInt(0);
      out.putDouble(digest.valueAt(1).doubleValue());
      out.putDouble(digest.valueAt(total).doubleValue());
      for (int i = 0; i < centroids.size(); i++) {
        out.putDouble(centroids.mean(i));
        out.putLong(centroids.weight(i));
      }
    }
  }
}
