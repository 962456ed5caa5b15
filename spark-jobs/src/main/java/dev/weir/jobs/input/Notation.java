package dev.weir.jobs.input;

import dev.weir.jobs.core.Limits;
import dev.weir.jobs.input.Times.Order;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * How an input writes numbers and dates, as far as its values prove it: 12,5 has a decimal comma,
 * and 31/01/2026 has the day first. Nothing follows from 1,234 or 01/02/2026, nor from values that
 * contradict each other.
 *
 * @param decimalMark null if it is not proven, or if all numbers are plain
 * @param order null if it is not proven
 */
record Notation(Character decimalMark, Order order) implements Serializable {
  static final Notation UNKNOWN = new Notation(null, null);

  private static final Pattern ADDRESS = Pattern.compile("\\d++(?:[.\\h]\\d++){2,}+");

  private static final Numbers PLAIN = new Numbers(null);
  private static final Numbers POINT = new Numbers('.');
  private static final Numbers COMMA = new Numbers(',');
  private static final Times DAY_FIRST = new Times(List.of(), Order.DAY_FIRST, ZoneOffset.UTC);
  private static final Times MONTH_FIRST = new Times(List.of(), Order.MONTH_FIRST, ZoneOffset.UTC);

  /** Whether digits are grouped as in 192.168.100.200 or 555 010 999, which prove no number. */
  static boolean mayBeAddress(String text) {
    return text.length() <= Limits.NUMBER_CHARS && ADDRESS.matcher(text).matches();
  }

  /** Whether text is a number or a date under some notation. */
  static boolean mayRead(String text) {
    return ((POINT.fraction(text) != null || COMMA.fraction(text) != null) && !mayBeAddress(text))
        || DAY_FIRST.moment(text) != null
        || MONTH_FIRST.moment(text) != null;
  }

  /** Whether text is such as 1.500 or 1,500. */
  static boolean isTwoNumbers(String text) {
    int mark = text.length() - ".500".length();
    return mark > 0
        && ".,".indexOf(text.charAt(mark)) >= 0
        && POINT.fraction(text) != null
        && COMMA.fraction(text) != null;
  }

  /** Whether text is such as 01/02/2026. */
  static boolean isTwoDates(String text) {
    ZonedDateTime dayFirst = DAY_FIRST.moment(text);
    ZonedDateTime monthFirst = MONTH_FIRST.moment(text);
    return dayFirst != null && monthFirst != null && !dayFirst.equals(monthFirst);
  }

  /** What the values of one column show. One that is no number, or no date, voids the others. */
  static final class Evidence {
    private final Set<Character> marks = new HashSet<>();
    private final Set<Order> orders = new HashSet<>();
    private boolean mayBeLists;
    private boolean allNumbers;
    private boolean allDates;
    private boolean allPlain = true;

    /** With {@code mayBeLists}, such as 1,2, its numbers can contradict a mark but prove none. */
    Evidence(boolean mayBeNumbers, boolean mayBeLists, boolean mayBeDates) {
      this.mayBeLists = mayBeLists;
      allDates = mayBeDates;
      allNumbers = mayBeNumbers;
    }

    boolean provesMark() {
      return allNumbers && !mayBeLists && !marks.isEmpty();
    }

    void add(String text) {
      if (allNumbers && PLAIN.whole(text) == null && !mayBeAddress(text)) {
        boolean point = POINT.fraction(text) != null;
        boolean comma = COMMA.fraction(text) != null;
        allNumbers = point || comma;
        allPlain &= PLAIN.fraction(text) != null;
        if (point != comma) {
          // A number with both marks, such as 1,249.00, is not a list.
          mayBeLists &= !text.contains(".") || !text.contains(",");
          marks.add(point ? '.' : ',');
        }
      }
      if (allDates) {
        boolean dayFirst = DAY_FIRST.moment(text) != null;
        boolean monthFirst = MONTH_FIRST.moment(text) != null;
        allDates = dayFirst || monthFirst;
        if (dayFirst != monthFirst) {
          orders.add(dayFirst ? Order.DAY_FIRST : Order.MONTH_FIRST);
        }
      }
    }
  }

  /** What the columns prove, also where that is no more than a plain decimal point. */
  static Notation provenBy(List<Evidence> columns) {
    Set<Character> marks = new HashSet<>();
    Set<Order> orders = new HashSet<>();
    for (Evidence column : columns) {
      if (column.allNumbers) {
        marks.addAll(column.marks);
      }
      if (column.allDates) {
        orders.addAll(column.orders);
      }
    }
    return new Notation(
        columns.stream().anyMatch(Evidence::provesMark) ? only(marks) : null, only(orders));
  }

  /** What the columns prove and need, of all that the options leave open. */
  static Notation of(List<Evidence> columns, InputOptions options) {
    Notation proven = provenBy(columns);
    boolean allPlain =
        columns.stream()
            .allMatch(column -> !column.allNumbers || column.mayBeLists || column.allPlain);
    return new Notation(
        allPlain || options.decimalMark != null ? null : proven.decimalMark,
        options.dateFormats.isEmpty() ? proven.order : null);
  }

  private static <T> T only(Set<T> proven) {
    return proven.size() == 1 ? proven.iterator().next() : null;
  }

  /** What to tell the user. */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (decimalMark != null) {
      notes.add("Reading numbers like " + (decimalMark == '.' ? "1,234.5" : "1.234,5") + ".");
    }
    if (order != null) {
      notes.add(
          "Reading dates with the " + (order == Order.DAY_FIRST ? "day" : "month") + " first.");
    }
    return notes;
  }
}
