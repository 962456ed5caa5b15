package dev.weir.jobs.input;

import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.DateType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.TimestampType;
import static org.apache.spark.sql.types.DataTypes.createDecimalType;

import dev.weir.jobs.input.ColumnUses.Use;
import dev.weir.jobs.input.sql.ColumnContext;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;

/**
 * A type that a column of text may be read as, and which spellings count as that type.
 *
 * @param keyScale gives each fraction a single spelling: exactly this many decimals, or no trailing
 *     zero if 0. Negative to accept any.
 */
record TextType(DataType type, Spelling spelling, int keyScale) implements Serializable {
  /** Which text is taken. */
  enum Spelling {
    /** None: the column has been empty so far. */
    NONE,
    /** No number that may be a code: not 007 or +49, nor one too long to keep all its digits. */
    NOT_CODES,
    /** Only what a cast to STRING gives back: 3.1, but not 3.10. */
    AS_PRINTED,
    /** Any number whose integer part a double represents exactly. */
    EXACT,
    /** Whatever spells a value of the type. */
    ANY,
    /** For a type that was asked for: also 7.0 as a whole number, which is how pandas writes it. */
    ASKED_FOR
  }

  static final TextType EMPTY = new TextType(StringType, Spelling.NONE);
  static final TextType TEXT = any(StringType);

  private static final TextType PLAIN_WHOLE = new TextType(LongType, Spelling.NOT_CODES);
  private static final TextType PLAIN_FRACTION = new TextType(DoubleType, Spelling.NOT_CODES);
  private static final TextType DATE = any(DateType);
  private static final TextType TIMESTAMP = any(TimestampType);
  private static final TextType BOOLEAN = any(BooleanType);

  private static final int MAX_PRINTED_SCALE = 6;
  private static final int MAX_KEY_SCALE = 17;

  TextType(DataType type, Spelling spelling) {
    this(type, spelling, -1);
  }

  static TextType any(DataType type) {
    return new TextType(type, Spelling.ANY);
  }

  static TextType askedFor(DataType type) {
    return new TextType(type, Spelling.ASKED_FOR);
  }

  /** The types to try for a column with these uses. It gets the first that fits all its values. */
  static List<TextType> candidates(Set<Use> uses) {
    if (uses.contains(Use.VERTEX)) {
      return List.of(PLAIN_WHOLE, TEXT);
    }
    if (uses.contains(Use.SUMMED)) {
      // Decimals add up exactly, and to the same total in any order. Each type holds the one
      // before. An empty column leaves room for what later batches may bring.
      return List.of(
          new TextType(createDecimalType(28, 9), Spelling.NONE),
          any(LongType),
          any(createDecimalType(21, 2)),
          any(createDecimalType(28, 9)),
          any(DoubleType));
    }
    if (uses.contains(Use.ORDERED)) {
      return List.of(
          new TextType(DoubleType, Spelling.NONE),
          any(LongType),
          new TextType(DoubleType, Spelling.EXACT),
          any(createDecimalType(38, 0)),
          any(DoubleType),
          DATE,
          TIMESTAMP);
    }
    if (Set.of(Use.ITEM, Use.CARRIED).containsAll(uses)) {
      return List.of(TEXT);
    }
    if (Set.of(Use.OPERAND, Use.SORTED, Use.SPELLED, Use.STORED).containsAll(uses)) {
      return List.of(EMPTY, PLAIN_WHOLE, PLAIN_FRACTION, DATE, TIMESTAMP, BOOLEAN, TEXT);
    }
    // Keys and items are never fractions, which would make one version of 1.1 and 1.10.
    return List.of(EMPTY, PLAIN_WHOLE, DATE, TIMESTAMP, BOOLEAN, TEXT);
  }

  /** The same in {@code contexts}, or only the {@code fixed} type if that is not null. */
  static List<TextType> candidates(
      Set<Use> uses, Set<ColumnContext> contexts, boolean batch, DataType fixed) {
    List<TextType> types = candidates(uses);
    if (types.contains(TEXT)) {
      types = types.stream().flatMap(type -> type.restrictTo(contexts, batch)).toList();
    }
    if (types.contains(TEXT)
        && (contexts.contains(ColumnContext.DATE) || contexts.contains(ColumnContext.EPOCH))) {
      // Under --date-format yyyyMMdd, 20260131 is a date rather than a BIGINT.
      types =
          types.stream()
              .sorted(
                  Comparator.comparing(
                      type -> !type.equals(EMPTY) && !(type.type instanceof DatetimeType)))
              .toList();
    }
    return fixed == null
        ? types
        : List.of(
            types.stream()
                .filter(type ->
                    type.type.equals(fixed) && fixed instanceof NumericType && type.keyScale < 0)
                .filter(type ->
                    type.spelling == Spelling.NOT_CODES || type.spelling == Spelling.AS_PRINTED)
                .findFirst()
                .orElse(askedFor(fixed)));
  }

  /** Whether this type reads two spellings of a fraction, such as 1.1 and 1.10, as one value. */
  boolean mergesFractions() {
    return type.equals(DoubleType) && keyScale < 0 && spelling != Spelling.AS_PRINTED;
  }

  /** The variants of this type that give the same result in {@code contexts} as the text means. */
  private Stream<TextType> restrictTo(Set<ColumnContext> contexts, boolean batch) {
    boolean spelled = contexts.contains(ColumnContext.TEXT) && !type.equals(StringType);
    boolean numeric =
        contexts.contains(ColumnContext.ORDER) || contexts.contains(ColumnContext.NUMBER);
    TextType printed = new TextType(type, Spelling.AS_PRINTED);
    if (!equals(PLAIN_FRACTION)) {
      return Stream.of(spelled ? printed : this);
    } else if (spelled && !numeric) {
      // The first batch fixes the type, and a later one may have 1.10 after 1.1.
      return batch ? Stream.empty() : Stream.of(printed);
    } else if (spelled) {
      // A decimal prints its trailing zeros, as in 3.50.
      return Stream.concat(
          Stream.of(printed),
          IntStream.rangeClosed(2, MAX_PRINTED_SCALE)
              .mapToObj(scale -> new TextType(createDecimalType(21, scale), Spelling.AS_PRINTED)));
    }
    boolean distinct =
        contexts.contains(ColumnContext.KEY)
            || (contexts.contains(ColumnContext.PRINTED) && !numeric);
    Stream<TextType> scaled =
        IntStream.rangeClosed(0, MAX_KEY_SCALE)
            .mapToObj(scale -> new TextType(type, spelling, scale));
    if (!numeric) {
      return distinct ? scaled : Stream.of(this);
    }
    // For a key, DelimitedSource keeps this type only if no two spellings collide.
    return Stream.concat(
        distinct ? scaled : Stream.empty(),
        Stream.of(this, new TextType(createDecimalType(38, 0), spelling)));
  }
}
