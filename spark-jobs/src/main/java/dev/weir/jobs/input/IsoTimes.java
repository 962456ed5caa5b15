package dev.weir.jobs.input;

import dev.weir.jobs.input.Times.Stated;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;

/**
 * A short cut for times as programs write them, such as 2026-01-31 or 2026-01-31T23:59:59.5+01:00.
 * Their parts have fixed places, and a pattern would take a quarter of a rollup's time.
 */
final class IsoTimes {
  private static final int DATE_END = "2026-01-31".length();
  private static final int NANO_DIGITS = 9;

  private IsoTimes() {}

  /** Null for any other text, which may still be a time. */
  static Stated parse(String text) {
    boolean hasTime = text.length() != DATE_END;
    if (!fits(text, 0, "0000-00-00")
        || (hasTime && !fits(text, DATE_END, " ") && !fits(text, DATE_END, "T"))) {
      return null;
    }
    try {
      LocalDate date =
          LocalDate.of(100 * pair(text, 0) + pair(text, 2), pair(text, 5), pair(text, 8));
      return hasTime ? parseTime(date, text, DATE_END + 1) : new Stated(date, null, null);
    } catch (DateTimeException e) {
      return null;
    }
  }

  /** Parses the time of day from offset {@code start} to the end. Null for any other text. */
  static Stated parseTime(LocalDate date, String text, int start) {
    if (!fits(text, start, "00:00")) {
      return null;
    }
    boolean hasSeconds = fits(text, start + 5, ":00");
    int end = start + (hasSeconds ? 8 : 5);
    int nanos = 0;
    if (hasSeconds && fits(text, end, ".0")) {
      end++;
      for (int digit = 0; digit < NANO_DIGITS; digit++) {
        nanos = 10 * nanos + (fits(text, end, "0") ? text.charAt(end++) - '0' : 0);
      }
    }
    String offset = text.substring(end);
    if (!offset.isEmpty()
        && !offset.equals("Z")
        && !(offset.length() == 6 && fits(offset, 1, "00:00"))) {
      return null;
    }
    try {
      int second = hasSeconds ? pair(text, start + 6) : 0;
      LocalTime time = LocalTime.of(pair(text, start), pair(text, start + 3), second, nanos);
      return new Stated(date, time, offset.isEmpty() ? null : ZoneOffset.of(offset));
    } catch (DateTimeException e) {
      return null;
    }
  }

  /** In a shape, 0 stands for any digit. */
  private static boolean fits(String text, int start, String shape) {
    if (text.length() < start + shape.length()) {
      return false;
    }
    for (int i = 0; i < shape.length(); i++) {
      char c = text.charAt(start + i);
      if (shape.charAt(i) == '0' ? c < '0' || c > '9' : c != shape.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private static int pair(String text, int at) {
    return 10 * (text.charAt(at) - '0') + text.charAt(at + 1) - '0';
  }
}
