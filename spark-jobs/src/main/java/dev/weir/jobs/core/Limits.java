package dev.weir.jobs.core;

import java.util.Locale;

/** What jobs refuse to read, so that a wrong or broken file fails at once and in little memory. */
public final class Limits {
  /** The characters of a line, or of a row that has line breaks in quotes. */
  public static final int ROW_CHARS = 16_000_000;

  /** Above the 16,384 of a spreadsheet. In JSON, nested fields count too. */
  public static final int COLUMNS = 20_000;

  /** The levels of brackets in JSON, SQL and types. Spark walks all three by recursion. */
  public static final int NESTING = 100;

  /** Parsing a decimal takes time that grows with the square of its length. */
  public static final int NUMBER_CHARS = 1_000;

  private Limits() {}

  /** As in "The row has more than 20,000 columns, which is Weir's limit." */
  public static String exceeded(String subject, int limit, String unit) {
    return String.format(
        Locale.ROOT, "%s has more than %,d %s, which is Weir's limit.", subject, limit, unit);
  }

  public static String tooDeep(String subject) {
    return exceeded(subject, NESTING, "levels of nesting");
  }
}
