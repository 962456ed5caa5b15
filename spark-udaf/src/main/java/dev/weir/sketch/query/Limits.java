package dev.weir.sketch.query;

import dev.weir.sketch.format.SketchException;

/** The ranges of the numbers in a question. Each method returns its argument or refuses it. */
public final class Limits {
  public static final double DEFAULT_CONFIDENCE = 0.95;

  private static final int MAX_BINS = 1_000_000;

  private Limits() {}

  public static double confidence(double confidence) {
    require(confidence > 0 && confidence < 1, "confidence", "above 0 and below 1", confidence);
    return confidence;
  }

  public static double rank(double rank) {
    require(rank >= 0 && rank <= 1, "rank", "from 0 to 1, such as 0.99 for the p99", rank);
    return rank;
  }

  public static double share(double share) {
    require(share >= 0 && share <= 1, "share", "from 0 to 1, such as 0.05 for 5%", share);
    return share;
  }

  public static double maxFpp(double maxFpp) {
    require(maxFpp > 0 && maxFpp <= 1, "max_fpp", "above 0 and at most 1", maxFpp);
    return maxFpp;
  }

  public static int k(long k) {
    require(k >= 1 && k <= Integer.MAX_VALUE, "k", "from 1 to " + Integer.MAX_VALUE, k);
    return (int) k;
  }

  public static int bins(long bins) {
    require(bins >= 1 && bins <= MAX_BINS, "bins", "from 1 to " + MAX_BINS, bins);
    return (int) bins;
  }

  private static void require(boolean holds, String name, String range, Number value) {
    if (!holds) {
      throw new SketchException("%s must be %s, but is %s.".formatted(name, range, value));
    }
  }
}
