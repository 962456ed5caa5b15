package dev.weir.jobs.input;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.weir.jobs.core.Limits;
import dev.weir.jobs.core.Mistake;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads numbers from text. Each method gives null for text that is not exactly of its kind. */
final class Numbers {
  /** The most digits that every double keeps. */
  private static final int DOUBLE_DIGITS = 15;

  private static final Pattern GROUP_MARKS = Pattern.compile("[.,'\\h]");

  private final char decimalMark;

  /** Matches a number with marks between thousands. Null unless the decimal mark is known. */
  private final Pattern grouped;

  Numbers(Character knownMark) {
    this.decimalMark = knownMark == null ? '.' : knownMark;
    if (decimalMark != '.' && decimalMark != ',') {
      throw new Mistake("--decimal-mark is . or , and not " + decimalMark);
    }
    char groupMark = decimalMark == '.' ? ',' : '.';
    this.grouped =
        knownMark == null
            ? null
            : Pattern.compile(
                "[-+]?[1-9]\\d{0,2}([" + groupMark + "'\\h]\\d{3})+([" + decimalMark + "]\\d*)?");
  }

  /** Whether parsing would drop a leading zero, a sign or a letter: 007, +49, -0 or 12E3. */
  static boolean mayBeCode(String text) {
    int digitCount = countIntegerDigits(text);
    return text.startsWith("+")
        || text.equals("-0")
        || (text.startsWith("0", text.startsWith("-") ? 1 : 0) && digitCount > 1)
        || (digitCount + 1 < text.length()
            && (text.charAt(digitCount) == 'E' || text.charAt(digitCount) == 'e')
            && isDigit(text.charAt(digitCount + 1)));
  }

  /** Whether a double may not represent the integer part exactly, as in 9007199254740993. */
  static boolean exceedsDouble(String text) {
    return countIntegerDigits(text) > DOUBLE_DIGITS;
  }

  /** The number of leading digits, after an optional minus sign. */
  static int countIntegerDigits(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int end = start;
    while (end < text.length() && isDigit(text.charAt(end))) {
      end++;
    }
    return end - start;
  }

  /** See {@link TextType#keyScale}. Integers, 1.0 and numbers with an exponent have every scale. */
  boolean hasScale(String text, int scale) {
    String plain = plain(text);
    int mark = plain == null ? -1 : plain.indexOf('.');
    if (mark < 0 || plain.endsWith(".0") || StringUtils.containsAny(plain, 'e', 'E')) {
      return true;
    }
    return scale == 0 ? !plain.endsWith("0") : plain.length() - mark - 1 == scale;
  }

  Long whole(String text) {
    String plain = plain(text);
    try {
      return plain == null ? null : Long.valueOf(plain);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  Double fraction(String text) {
    String plain = plain(text);
    if (plain == null) {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "nan" -> Double.NaN;
        case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
        case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
        default -> null;
      };
    }
    try {
      double value = NumberInput.parseDouble(plain, /* useFastParser= */ true);
      return Double.isInfinite(value) ? null : value;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  BigDecimal decimal(String text, int precision, int scale) {
    String plain = plain(text);
    if (plain == null) {
      return null;
    }
    try {
      BigDecimal value = new BigDecimal(plain).stripTrailingZeros();
      long wholeDigits = value.signum() == 0 ? 0 : (long) value.precision() - value.scale();
      return value.scale() <= scale && wholeDigits <= precision - scale ? value : null;
    } catch (NumberFormatException | ArithmeticException e) {
      return null;
    }
  }

  /**
   * The text as Java's parsers take it, or null if it holds what no number does, as 12d or 0x1f.
   */
  String plain(String text) {
    if (text.length() > Limits.NUMBER_CHARS) {
      return null;
    }
    String number = grouped != null && grouped.matcher(text).matches() ? ungroup(text) : text;
    // Rejects dates and IP addresses here, since a NumberFormatException is slow.
    char previous = 'e';
    int markCount = 0;
    for (int i = 0; i < number.length(); previous = number.charAt(i++)) {
      char c = number.charAt(i);
      if (!isDigit(c)
          && !(c == decimalMark && markCount++ == 0)
          && !((c == '+' || c == '-') && (previous == 'e' || previous == 'E'))
          && !((c == 'e' || c == 'E') && i > 0)) {
        return null;
      }
    }
    return isDigit(previous) || previous == decimalMark ? number.replace(decimalMark, '.') : null;
  }

  private String ungroup(String text) {
    int mark = text.indexOf(decimalMark);
    int end = mark < 0 ? text.length() : mark;
    return GROUP_MARKS.matcher(text.substring(0, end)).replaceAll("") + text.substring(end);
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
