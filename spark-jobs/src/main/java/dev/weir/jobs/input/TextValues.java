package dev.weir.jobs.input;

import dev.weir.jobs.core.Limits;
import dev.weir.jobs.core.Mistake;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Turns fields into values, the same way under every locale, and never by rounding or cutting. */
final class TextValues {
  static final String GIVE_MARK =
      "Give --decimal-mark , for numbers like 1.234,5 or --decimal-mark . for 1,234.5.";

  private static final Pattern DATE_LIKE =
      Pattern.compile("(\\d{1,2}[-/. ](\\d{1,2}|\\p{Alpha}{3,9})[-/. ]\\d{2,4})([ T].*)?");
  private static final Pattern GROUPED_NUMBER_LIKE =
      Pattern.compile("[-+]?\\d[\\d.,\\h']*[.,\\h']\\d+");

  private static final Pattern COMPACT_DATE =
      Pattern.compile("(19|20)\\d\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])");

  private static final Pattern PRINTED_TIMESTAMP =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d(\\.\\d{0,5}[1-9])?");

  private final List<String> nullMarkers;
  private final Numbers numbers;
  private final Numbers codes;
  private final boolean inferred;
  private final Times times;

  /** Times without an offset are in {@code zone}. */
  TextValues(InputOptions options, Notation notation, ZoneId zone) {
    this.nullMarkers = options.nullMarkers;
    // Unless the user says so, the key 1.100 is not the key 1100.
    this.codes = new Numbers(options.decimalMark);
    this.inferred = notation.decimalMark() != null;
    this.numbers = inferred ? new Numbers(notation.decimalMark()) : codes;
    this.times = new Times(options.dateFormats, notation.order(), zone);
  }

  boolean isMissing(String text) {
    return text.isEmpty() || nullMarkers.contains(text);
  }

  /** A function from text to its value, or to null if the text is not of the type. */
  Function<String, Object> parser(TextType textType) {
    DataType type = textType.type();
    Function<String, Object> parser = parser(type);
    Function<String, Object> spelled =
        switch (textType.spelling()) {
          case NONE -> text -> null;
          case NOT_CODES -> {
            Function<String, Object> number =
                type instanceof LongType
                    ? codes::whole
                    : type instanceof DoubleType ? this::fractionUnlessAddress : parser;
            yield text -> Numbers.mayBeCode(text) ? null : number.apply(text);
          }
          case AS_PRINTED -> text -> ifPrintedAs(text, parser.apply(text), type);
          case EXACT -> text -> Numbers.exceedsDouble(text) ? null : parser.apply(text);
          case ANY -> parser;
          case ASKED_FOR ->
              type instanceof IntegralType ? text -> parser.apply(withoutPointZero(text)) : parser;
        };
    int scale = textType.keyScale();
    return scale < 0 ? spelled : text -> numbers.hasScale(text, scale) ? spelled.apply(text) : null;
  }

  /** The same with values in Catalyst's form. An encoder takes minutes to compile for wide rows. */
  Function<String, Object> createCatalystParser(TextType type) {
    return parser(type)
        .andThen(CatalystTypeConverters.createToCatalystConverter(type.type())::apply);
  }

  private static Object ifPrintedAs(String text, Object value, DataType type) {
    Object printed =
        value instanceof BigDecimal number ? number.setScale(((DecimalType) type).scale()) : value;
    boolean same =
        value instanceof Instant
            ? PRINTED_TIMESTAMP.matcher(text).matches()
            : value != null && printed.toString().equals(text);
    return same ? value : null;
  }

  private static String withoutPointZero(String text) {
    return text.endsWith(".0") || text.endsWith(".00")
        ? text.substring(0, text.lastIndexOf('.'))
        : text;
  }

  private Double fractionUnlessAddress(String text) {
    return Numbers.exceedsDouble(text) || (inferred && Notation.mayBeAddress(text))
        ? null
        : numbers.fraction(text);
  }

  private Function<String, Object> parser(DataType type) {
    if (type instanceof StringType) {
      return TextValues::composed;
    } else if (type instanceof LongType) {
      return numbers::whole;
    } else if (type instanceof IntegerType) {
      return narrow(Long::intValue);
    } else if (type instanceof ShortType) {
      return narrow(Long::shortValue);
    } else if (type instanceof ByteType) {
      return narrow(Long::byteValue);
    } else if (type instanceof DoubleType) {
      return numbers::fraction;
    } else if (type instanceof FloatType) {
      return then(
          numbers::fraction,
          value ->
              Float.isInfinite(value.floatValue()) && !value.isInfinite()
                  ? null
                  : value.floatValue());
    } else if (type instanceof DecimalType decimal) {
      return text -> numbers.decimal(text, decimal.precision(), decimal.scale());
    } else if (type instanceof BooleanType) {
      return TextValues::truth;
    } else if (type instanceof DateType) {
      return times::date;
    } else if (type instanceof TimestampType) {
      return then(times::moment, ZonedDateTime::toInstant);
    } else if (type instanceof TimestampNTZType) {
      return times::wallClock;
    }
    throw new Mistake(
        "Text cannot be read as " + type.sql() + ". Read it as STRING and convert it in SQL.");
  }

  /** An accent may be saved within its letter or after it. Both are the same text. */
  static String composed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > Byte.MAX_VALUE) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
      }
    }
    return text;
  }

  private Function<String, Object> narrow(Function<Long, Number> narrowing) {
    return then(
        numbers::whole,
        whole -> narrowing.apply(whole).longValue() == whole ? narrowing.apply(whole) : null);
  }

  private static <T> Function<String, Object> then(
      Function<String, T> parser, Function<T, Object> conversion) {
    return parser.andThen(value -> value == null ? null : conversion.apply(value));
  }

  private static Object truth(String text) {
    boolean isTrue = text.equalsIgnoreCase("true");
    return (isTrue || text.equalsIgnoreCase("false")) ? isTrue : null;
  }

  boolean isNumber(String text) {
    return numbers.plain(text) != null;
  }

  boolean isDate(String text) {
    return times.moment(text) != null;
  }

  /** Whether text that is no number or date here would be one with the right option. */
  boolean isAmbiguous(String text) {
    return numbers.fraction(text) == null && times.moment(text) == null && Notation.mayRead(text);
  }

  static boolean looksLikeDate(String text) {
    return DATE_LIKE.matcher(text).matches();
  }

  /** Whether text is such as 20260131. */
  static boolean isCompactDate(String text) {
    return text.length() == 8 && COMPACT_DATE.matcher(text).matches();
  }

  /** Names the option that would make sense of text that could not be read. */
  static String remedy(String text) {
    if (text.length() > Limits.NUMBER_CHARS) {
      return Limits.exceeded("It", Limits.NUMBER_CHARS, "characters");
    }
    if (TextOrder.isAmount(text)) {
      return TextOrder.describeConversion("COLUMN", text) + ".";
    }
    if (looksLikeDate(text)) {
      return "Say how dates are written, as in --date-format d/M/yyyy or 'M/d/yyyy H:mm'.";
    }
    if (GROUPED_NUMBER_LIKE.matcher(text).matches() && !text.matches("[-+]?\\d+\\.\\d+")) {
      return GIVE_MARK;
    }
    return "If it means a missing value, say so with --null. To set the type, use --schema.";
  }
}
