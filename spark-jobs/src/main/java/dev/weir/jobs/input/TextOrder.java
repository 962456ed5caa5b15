package dev.weir.jobs.input;

import dev.weir.jobs.core.Limits;
import dev.weir.jobs.input.ValueProfile.Cell;
import java.io.Serializable;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Detects year-first dates, quantities and times of day whose text order differs from the order of
 * their values. Text order is correct as long as each value has the shape of the first.
 */
final class TextOrder implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final Pattern AMOUNT =
      Pattern.compile("-?\\p{Sc}\\h?-?\\d[\\d.,]*|-?\\d[\\d.,]*\\h?[%\\p{Sc}]");

  /** Such as 9 kg, 9.00 USD or 9:05. */
  private static final Pattern QUANTITY =
      Pattern.compile("\\d[\\d.,]*(\\h\\p{L}{1,3}|[a-z]{2,3})|\\d{1,2}(:\\d\\d){1,2}(\\h?[AP]M)?");

  private static final Pattern DATE =
      Pattern.compile("\\d{4}[-/](0?[1-9]|1[0-2])[-/](0?[1-9]|[12]\\d|3[01])([ T]\\d\\d?:.*)?");

  private static final int DATE_LENGTH = "2026-01-31".length();

  /** How many leading values of a split decide whether a column holds quantities. */
  private static final int QUANTITY_SAMPLE_SIZE = 16;

  private long valueCount;
  private long dateCount;
  private boolean hasTimes;
  private Cell firstDate;
  private Cell misorderedDate;

  /** Quantities minus other values, among those tested. */
  private long quantityBalance;

  private Cell firstQuantity;
  private Cell misorderedQuantity;

  /** Whether text is such as $9 or 12%. */
  static boolean isAmount(String text) {
    return text.length() <= Limits.NUMBER_CHARS && AMOUNT.matcher(text).matches();
  }

  /** Advice with an expression that converts {@code text}: an amount, a quantity or a time. */
  static String describeConversion(String column, String text) {
    String timePattern =
        text.replaceFirst("^\\d+:\\d+", text.endsWith("M") ? "h:mm" : "H:mm")
            .replaceFirst(":\\d+", ":ss")
            .replaceFirst("[AP]M", "a");
    return "Convert it in an expression, as in "
        + (text.contains(":")
            ? "to_timestamp(%s, '%s')".formatted(column, timePattern)
            : "double(replace(%s, '%s', ''))"
                .formatted(column, text.replaceAll("[-\\d.,\\h]", "")));
  }

  void add(String text, Supplier<String> location) {
    if (valueCount++ < QUANTITY_SAMPLE_SIZE) {
      boolean quantity = isQuantity(text);
      quantityBalance += quantity ? 1 : -1;
      if (quantity && firstQuantity == null) {
        firstQuantity = new Cell(text, location.get());
      }
    }
    if (misorderedQuantity == null && hasOtherWidth(text) && isQuantity(text)) {
      misorderedQuantity = new Cell(text, location.get());
    }
    if (text.length() < 8 || (text.charAt(4) != '-' && text.charAt(4) != '/')) {
      return;
    }
    if (firstDate != null && hasDateShape(text)) {
      dateCount++;
    } else if (DATE.matcher(text).matches()) {
      dateCount++;
      hasTimes |= text.length() > DATE_LENGTH;
      if (firstDate == null) {
        firstDate = new Cell(text, location.get());
      } else if (misorderedDate == null) {
        misorderedDate = new Cell(text, location.get());
      }
    }
  }

  private static boolean isQuantity(String text) {
    return text.length() <= Limits.NUMBER_CHARS && QUANTITY.matcher(text).matches();
  }

  /**
   * Whether the integer part or the AM/PM suffix keeps text from sorting like the first quantity.
   */
  private boolean hasOtherWidth(String text) {
    return firstQuantity != null
        && (Numbers.countIntegerDigits(text) != Numbers.countIntegerDigits(firstQuantity.text())
            || (text.endsWith("M") && text.contains(":")));
  }

  /** Whether text differs from the first date only in digits, and has the same UTC offset. */
  private boolean hasDateShape(String text) {
    String first = firstDate.text();
    if (text.length() != first.length()) {
      return false;
    }
    boolean inOffset = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      inOffset |= i > DATE_LENGTH && (c == '+' || c == '-');
      if (c != first.charAt(i)
          && (inOffset || !Numbers.isDigit(c) || !Numbers.isDigit(first.charAt(i)))) {
        return false;
      }
    }
    return true;
  }

  /** Adds the statistics of later rows. */
  void merge(TextOrder later) {
    valueCount += later.valueCount;
    dateCount += later.dateCount;
    quantityBalance += later.quantityBalance;
    hasTimes |= later.hasTimes;
    firstDate = firstDate == null ? later.firstDate : firstDate;
    firstQuantity = firstQuantity == null ? later.firstQuantity : firstQuantity;
    if (misorderedDate == null && later.firstDate != null) {
      misorderedDate =
          hasDateShape(later.firstDate.text()) ? later.misorderedDate : later.firstDate;
    }
    if (misorderedQuantity == null && later.firstQuantity != null) {
      misorderedQuantity =
          hasOtherWidth(later.firstQuantity.text())
              ? later.firstQuantity
              : later.misorderedQuantity;
    }
  }

  /** A cheap test for the values beyond the sample that could be misordered quantities. */
  boolean isSuspect(String text) {
    return quantityBalance > 0 && hasOtherWidth(text);
  }

  /** Null unless most values are quantities, and text order misorders one. */
  Cell findMisorderedQuantity() {
    return quantityBalance > 0 ? misorderedQuantity : null;
  }

  /** Null unless most values are dates, and their shapes differ. */
  Cell findMisorderedDate() {
    return 2 * dateCount > valueCount ? misorderedDate : null;
  }

  /** Whether all values are dates, and their shapes differ. */
  boolean isAllMixedDates() {
    return dateCount == valueCount && misorderedDate != null;
  }

  boolean hasTimes() {
    return hasTimes;
  }
}
