package dev.weir.jobs.core;

import java.util.Locale;

/** Counts in messages, the same under every locale. */
public final class Counts {
  private Counts() {}

  /** As in "2,000". */
  public static String grouped(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** As in "1 row" and "2,000 rows". */
  public static String counted(long count, String noun) {
    return counted(count, noun, noun + "s");
  }

  public static String counted(long count, String one, String several) {
    return grouped(count) + " " + (count == 1 ? one : several);
  }
}
