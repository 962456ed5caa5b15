package dev.weir.jobs.input;

import dev.weir.jobs.core.Mistake;
import java.text.Format;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * Parses dates and times: year first, with an English month name, or by the user's patterns. It
 * never guesses the order of day and month. Each method returns null for text of another type.
 */
final class Times {
  /** Which comes first in a date such as 01/02/2026. */
  enum Order {
    DAY_FIRST,
    MONTH_FIRST
  }

  private static final List<Format> UNAMBIGUOUS_DATES =
      compileDates("y-m-d", "y/m/d", "d N y", "d-N-y", "N d, y", "N d y");
  private static final Map<Order, List<Format>> ORDERED_DATES =
      Map.of(
          Order.DAY_FIRST, compileDates("d/m/y", "d.m.y", "d-m-y"),
          Order.MONTH_FIRST, compileDates("m/d/y", "m.d.y", "m-d-y"));
  private static final List<Format> TIME_24_HOUR = List.of(compileTime(ChronoField.HOUR_OF_DAY));
  private static final List<Format> TIME_12_HOUR =
      List.of(compileTime(ChronoField.CLOCK_HOUR_OF_AMPM));

  /** The parts of a parsed value. {@code time} and {@code zone} are null if absent. */
  record Stated(LocalDate date, LocalTime time, ZoneId zone) {
    LocalDateTime wallClock() {
      return date.atTime(time == null ? LocalTime.MIDNIGHT : time);
    }
  }

  private final List<Format> userFormats;
  private final List<Format> dateFormats = new ArrayList<>();
  private final ZoneId defaultZone;

  /** {@code order} is null if it is not known. */
  Times(List<String> patterns, Order order, ZoneId defaultZone) {
    this.userFormats = patterns.stream().map(Times::compilePattern).toList();
    this.dateFormats.addAll(order == null ? List.of() : ORDERED_DATES.get(order));
    this.dateFormats.addAll(UNAMBIGUOUS_DATES);
    this.defaultZone = defaultZone;
  }

  LocalDate date(String text) {
    Stated stated = parse(text);
    return stated == null || stated.time() != null ? null : stated.date();
  }

  LocalDateTime wallClock(String text) {
    Stated stated = parse(text);
    return stated == null || stated.zone() != null ? null : stated.wallClock();
  }

  ZonedDateTime moment(String text) {
    Stated stated = parse(text);
    return stated == null
        ? null
        : stated.wallClock().atZone(stated.zone() == null ? defaultZone : stated.zone());
  }

  private Stated parse(String text) {
    TemporalAccessor parsed = userFormats.isEmpty() ? null : parseFirst(userFormats, text);
    // The pattern hh without a gives an hour, but no time of day.
    if (parsed != null
        && parsed.isSupported(ChronoField.HOUR_OF_AMPM)
            == parsed.isSupported(ChronoField.NANO_OF_DAY)) {
      return combine(parsed, parsed);
    }
    Stated iso = IsoTimes.parse(text);
    return iso == null ? parseSpelled(text, true) : iso;
  }

  /** Parses a built-in date format, optionally followed by T, a space or ", " and a time. */
  Stated parseSpelled(String text, boolean useFastPath) {
    int colon = text.indexOf(':');
    if (colon < 0) {
      TemporalAccessor date = parseFirst(dateFormats, text);
      return combine(date, date);
    }
    int separator = Math.max(text.lastIndexOf('T', colon), text.lastIndexOf(' ', colon));
    int dateEnd = text.startsWith(", ", separator - 1) ? separator - 1 : Math.max(0, separator);
    TemporalAccessor date = parseFirst(dateFormats, text.substring(0, dateEnd));
    Stated day = combine(date, date);
    Stated iso =
        useFastPath && day != null ? IsoTimes.parseTime(day.date(), text, separator + 1) : null;
    if (day == null || iso != null) {
      return iso;
    }
    String time = text.substring(separator + 1);
    List<Format> timeFormat = StringUtils.containsAny(time, 'M', 'm') ? TIME_12_HOUR : TIME_24_HOUR;
    return combine(date, parseFirst(timeFormat, time));
  }

  private static Stated combine(TemporalAccessor date, TemporalAccessor time) {
    try {
      return date == null || time == null
          ? null
          : new Stated(
              LocalDate.from(date),
              time.query(TemporalQueries.localTime()),
              time.query(TemporalQueries.zone()));
    } catch (DateTimeException incompleteDateOrInvalidOffset) {
      return null;
    }
  }

  /** Uses {@link Format}, which reports a mismatch without the cost of an exception. */
  private static TemporalAccessor parseFirst(List<Format> formats, String text) {
    for (Format format : formats) {
      ParsePosition position = new ParsePosition(0);
      Object parsed = format.parseObject(text, position);
      if (parsed != null && position.getIndex() == text.length()) {
        return (TemporalAccessor) parsed;
      }
    }
    return null;
  }

  private static Format compilePattern(String pattern) {
    try {
      // Strict parsing rejects 31 February, but accepts yyyy only with an era.
      return toFormat(newBuilder().appendPattern(pattern).parseDefaulting(ChronoField.ERA, 1));
    } catch (IllegalArgumentException e) {
      throw new Mistake("--date-format " + pattern + ": " + e.getMessage(), e);
    }
  }

  /** In a template, y has four digits, m and d one or two, and N is a month name. */
  private static List<Format> compileDates(String... templates) {
    List<Format> formats = new ArrayList<>();
    for (String template : templates) {
      DateTimeFormatterBuilder builder = newBuilder();
      for (int index = 0; index < template.length(); index++) {
        char symbol = template.charAt(index);
        switch (symbol) {
          case 'y' -> builder.appendValue(ChronoField.YEAR, 4);
          case 'm' -> builder.appendValue(ChronoField.MONTH_OF_YEAR, 1, 2, SignStyle.NOT_NEGATIVE);
          case 'd' -> builder.appendValue(ChronoField.DAY_OF_MONTH, 1, 2, SignStyle.NOT_NEGATIVE);
          case 'N' -> List.of(9, 4, 3).forEach(length -> appendMonthName(builder, length));
          default -> builder.appendLiteral(symbol);
        }
      }
      formats.add(toFormat(builder));
    }
    return formats;
  }

  private static void appendMonthName(DateTimeFormatterBuilder builder, int maxLength) {
    Map<Long, String> names =
        Arrays.stream(Month.values())
            .collect(
                Collectors.toMap(
                    month -> (long) month.getValue(),
                    month -> StringUtils.left(month.name(), maxLength)));
    builder.optionalStart().appendText(ChronoField.MONTH_OF_YEAR, names).optionalEnd();
  }

  private static Format compileTime(ChronoField hour) {
    DateTimeFormatterBuilder builder =
        newBuilder().appendValue(hour, 1, 2, SignStyle.NOT_NEGATIVE).appendPattern(":mm[:ss");
    for (char mark : List.of('.', ',')) {
      builder.optionalStart().appendLiteral(mark);
      builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, false).optionalEnd();
    }
    builder.optionalEnd();
    if (hour == ChronoField.CLOCK_HOUR_OF_AMPM) {
      builder.appendPattern("[ ][\u00a0][\u202f]");
      builder.appendText(ChronoField.AMPM_OF_DAY, Map.of(0L, "AM", 1L, "PM"));
    }
    builder.appendPattern("[ ]").parseLenient();
    builder.optionalStart().appendOffset("+HH", "Z").optionalEnd();
    return toFormat(builder.optionalStart().appendOffset("+HH", "UTC"));
  }

  private static DateTimeFormatterBuilder newBuilder() {
    return new DateTimeFormatterBuilder().parseCaseInsensitive();
  }

  private static Format toFormat(DateTimeFormatterBuilder builder) {
    return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT).toFormat();
  }
}
