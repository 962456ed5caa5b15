package dev.weir.jobs.input;

import static dev.weir.jobs.core.Mistake.excerpt;
import static dev.weir.jobs.core.Mistake.quoted;

import dev.weir.jobs.core.Limits;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.sql.ColumnContext;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Constant-size statistics of a CSV column or JSON field. They detect values for which a {@link
 * ColumnContext} would give a plausible but wrong result.
 */
final class ValueProfile implements Serializable {
  private static final long serialVersionUID = 1L;

  /** An integer as pandas, R or a spreadsheet writes it from a floating-point column. */
  private static final Pattern FLOAT_INTEGER =
      Pattern.compile("-?\\d+\\.00?|-?\\d(\\.\\d{1,4})?[eE]\\+(0[4-9]|1\\d)");

  /** Day numbers of spreadsheets from 1954 to 2064. */
  private static final Pattern SERIAL_DAY = Pattern.compile("[2-5]\\d{4}(\\.\\d+)?");

  /** How many leading values of a split are tested for {@link Kind#UNPARSED}, which is slow. */
  private static final int UNPARSED_SAMPLE_SIZE = 16;

  private enum Kind {
    /** Neither a number nor a date, or a code such as 007. */
    OTHER,
    /** Text without a digit, such as n/a. */
    MARKER,
    /** A number or date whose text does not sort like that of the first one. */
    MISORDERED,
    /** Text that denotes an amount or a date, such as $9 or 31/01/2026 in JSON. */
    UNPARSED,
    PLAIN_INTEGER,
    FLOAT_INTEGER,
    /** An integer that Spark parses as a year above 9999. */
    LONG_YEAR,
    SERIAL_DAY,
    /** An integer such as 20260131. */
    COMPACT_DATE
  }

  record Cell(String text, String location) implements Serializable {}

  private final EnumMap<Kind, Cell> firstCells = new EnumMap<>(Kind.class);
  private final TextOrder order = new TextOrder();
  private long valueCount;
  private long integerCount;
  private long typedCount;

  /** Counts the values of {@link Kind#OTHER}, except repetitions of the first. */
  private long otherCount;

  /** Values of {@link Kind#UNPARSED} minus the others, among those tested. */
  private long unparsedBalance;

  private Cell firstOrdered;

  /** {@code typed}: whether {@code text} is a number or a date. */
  void add(String text, boolean typed, Supplier<String> location) {
    if (valueCount++ < UNPARSED_SAMPLE_SIZE) {
      boolean unparsed = !typed && isUnparsed(text);
      unparsedBalance += unparsed ? 1 : -1;
      if (unparsed) {
        putFirst(Kind.UNPARSED, text, location);
      }
    }
    order.add(text, location);
    if (typed && !Numbers.mayBeCode(text)) {
      typedCount++;
    } else if (putFirst(Kind.OTHER, text, location)
        || !firstCells.get(Kind.OTHER).text.equals(text)) {
      otherCount++;
    }
    if (!typed) {
      if (!firstCells.containsKey(Kind.MARKER) && text.chars().noneMatch(Character::isDigit)) {
        putFirst(Kind.MARKER, text, location);
      }
      return;
    }
    int digitCount = Numbers.countIntegerDigits(text);
    int suffixLength = text.length() - digitCount - (text.charAt(0) == '-' ? 1 : 0);
    if (firstOrdered == null) {
      firstOrdered = new Cell(text, location.get());
    }
    if (!firstCells.containsKey(Kind.MISORDERED) && !sortsAsText(text)) {
      putFirst(Kind.MISORDERED, text, location);
    }
    if (suffixLength == 0) {
      integerCount++;
      putFirst(Kind.PLAIN_INTEGER, text, location);
    } else if ((text.endsWith("0") || text.indexOf('+') > 0)
        && FLOAT_INTEGER.matcher(text).matches()) {
      integerCount++;
      putFirst(Kind.FLOAT_INTEGER, text, location);
    }
    if (suffixLength == 0 && digitCount >= 5 && digitCount <= 7) {
      putFirst(Kind.LONG_YEAR, text, location);
    }
    if (digitCount == 8
        && !firstCells.containsKey(Kind.COMPACT_DATE)
        && TextValues.isCompactDate(text)) {
      putFirst(Kind.COMPACT_DATE, text, location);
    }
    if (digitCount == 5
        && !firstCells.containsKey(Kind.SERIAL_DAY)
        && SERIAL_DAY.matcher(text).matches()) {
      putFirst(Kind.SERIAL_DAY, text, location);
    }
  }

  /**
   * True for unsigned numbers with equally long integer parts, and for dates with the year first.
   */
  private boolean sortsAsText(String text) {
    int digitCount = Numbers.countIntegerDigits(text);
    return digitCount == Numbers.countIntegerDigits(firstOrdered.text)
        && Numbers.isDigit(text.charAt(0))
        && (digitCount == 4 || text.length() <= digitCount + 3 || !TextValues.looksLikeDate(text));
  }

  private static boolean isUnparsed(String text) {
    return text.length() <= Limits.NUMBER_CHARS
        && text.chars().anyMatch(Character::isDigit)
        && (TextOrder.isAmount(text)
            || (Numbers.countIntegerDigits(text) != 4 && Notation.mayRead(text)));
  }

  private boolean putFirst(Kind kind, String text, Supplier<String> location) {
    return !firstCells.containsKey(kind)
        && firstCells.put(kind, new Cell(text, location.get())) == null;
  }

  /** Adds the statistics of later rows. */
  void merge(ValueProfile later) {
    Cell other = firstCells.get(Kind.OTHER);
    boolean repeated =
        other != null
            && later.findCell(Kind.OTHER).filter(cell -> cell.text.equals(other.text)).isPresent();
    later.firstCells.forEach(firstCells::putIfAbsent);
    order.merge(later.order);
    unparsedBalance += later.unparsedBalance;
    valueCount += later.valueCount;
    integerCount += later.integerCount;
    typedCount += later.typedCount;
    otherCount += later.otherCount - (repeated ? 1 : 0);
    firstOrdered = firstOrdered == null ? later.firstOrdered : firstOrdered;
    if (later.firstOrdered != null && !sortsAsText(later.firstOrdered.text)) {
      firstCells.putIfAbsent(Kind.MISORDERED, later.firstOrdered);
    }
  }

  /** Whether text order may differ from the order of the values. */
  boolean isMisordered() {
    return firstCells.containsKey(Kind.MISORDERED);
  }

  TextOrder getOrder() {
    return order;
  }

  boolean isAllTyped() {
    return typedCount > 0 && otherCount == 0;
  }

  /** Whether all values are integers with a fraction of zero, such as 17850.0. */
  boolean isAllFloatIntegers() {
    return valueCount > 0 && integerCount == valueCount && findCell(Kind.PLAIN_INTEGER).isEmpty();
  }

  /** The location of {@code text}, if it is one of the recorded cells. */
  Optional<String> findLocation(String text) {
    return firstCells.values().stream()
        .filter(cell -> cell.text.equals(text))
        .map(Cell::location)
        .findFirst();
  }

  /** A cheap test for the values beyond the sample that could make {@link #findError} fail. */
  Predicate<String> createSuspectFilter(Set<ColumnContext> contexts) {
    boolean integerKeys = contexts.contains(ColumnContext.KEY) && 2 * integerCount > valueCount;
    boolean floats = firstCells.containsKey(Kind.FLOAT_INTEGER);
    boolean dates = contexts.contains(ColumnContext.DATE) || contexts.contains(ColumnContext.EPOCH);
    boolean ordered = isOrdered(contexts);
    boolean undecided = ordered && otherCount <= typedCount + 1;
    return text ->
        (integerKeys && floats != (text.indexOf('.') > 0 || text.indexOf('+') > 0))
            || (dates && (text.length() <= 7 || text.charAt(5) == '.'))
            || undecided
            || (ordered && order.isSuspect(text));
  }

  private static boolean isOrdered(Set<ColumnContext> contexts) {
    return contexts.contains(ColumnContext.ORDER) || contexts.contains(ColumnContext.TEXT_ORDER);
  }

  /**
   * The error for using the column in {@code contexts}, if any. Pass ORDER and KEY only if the
   * column is compared as text.
   */
  Optional<Mistake> findError(String column, Set<ColumnContext> contexts) {
    Cell day = contexts.contains(ColumnContext.DATE) ? firstCells.get(Kind.LONG_YEAR) : null;
    day =
        day == null && contexts.contains(ColumnContext.EPOCH)
            ? firstCells.get(Kind.SERIAL_DAY)
            : day;
    if (day != null) {
      return createError(
          column,
          day,
          ", which is not a date. Convert a spreadsheet's day number with date_add('1899-12-30', int(%s)), and seconds with timestamp_seconds(%1$s)."
              .formatted(excerpt(column)));
    }
    if (firstCells.containsKey(Kind.COMPACT_DATE)
        && (contexts.contains(ColumnContext.DATE) || contexts.contains(ColumnContext.EPOCH))) {
      return createError(
          column,
          firstCells.get(Kind.COMPACT_DATE),
          ", which needs a date pattern. Use to_date(%s, 'yyyyMMdd'), or for CSV --date-format yyyyMMdd."
              .formatted(excerpt(column)));
    }
    Optional<Mistake> orderError = isOrdered(contexts) ? findOrderError(column) : Optional.empty();
    if (orderError.isPresent()) {
      return orderError;
    }
    Cell floating = firstCells.get(Kind.FLOAT_INTEGER);
    Cell plain = firstCells.get(Kind.PLAIN_INTEGER);
    if (contexts.contains(ColumnContext.KEY)
        && floating != null
        && plain != null
        && 2 * integerCount > valueCount) {
      return createError(
          column,
          floating,
          ", but %s has %s. %s and '%s' would count as different values. Declare it with --schema: as BIGINT or DOUBLE to merge them, or as STRING."
              .formatted(
                  plain.location,
                  quoted(plain.text),
                  quoted(floating.text),
                  new BigDecimal(floating.text).toBigInteger()));
    }
    return Optional.empty();
  }

  private Optional<Mistake> findOrderError(String column) {
    Cell quantity =
        unparsedBalance > 0 ? firstCells.get(Kind.UNPARSED) : order.findMisorderedQuantity();
    if (quantity != null) {
      return createOrderError(
          column,
          quantity,
          Notation.mayRead(quantity.text)
              ? "Declare its type with --schema, and its notation with --date-format or --decimal-mark."
              : TextOrder.describeConversion(excerpt(column), quantity.text) + ".");
    }
    if (typedCount >= Math.max(1, otherCount)) {
      Optional<Cell> cell =
          findCell(Kind.MARKER).or(() -> findCell(Kind.OTHER).filter(other -> isMisordered()));
      if (cell.isPresent()) {
        return createOrderError(column, cell.get(), TextValues.remedy(cell.get().text));
      }
    }
    Cell misordered =
        (isAllTyped() && isMisordered())
            ? firstCells.get(Kind.MISORDERED)
            : order.findMisorderedDate();
    return misordered == null
        ? Optional.empty()
        : createOrderError(
            column,
            misordered,
            "The values are not formatted alike, and the query uses their spelling, as in GROUP BY or a string function. Cast the ordered expression, or declare the column's type with --schema.");
  }

  private static Optional<Mistake> createOrderError(String column, Cell cell, String remedy) {
    return createError(
        column,
        cell,
        ", so its numbers or dates would be compared as text. %s To compare text, declare it STRING with --schema."
            .formatted(remedy));
  }

  private Optional<Cell> findCell(Kind kind) {
    return Optional.ofNullable(firstCells.get(kind));
  }

  private static Optional<Mistake> createError(String column, Cell cell, String problem) {
    return Optional.of(
        new Mistake(
            cell.location
                + ": Column "
                + excerpt(column)
                + " holds "
                + quoted(cell.text)
                + problem));
  }
}
