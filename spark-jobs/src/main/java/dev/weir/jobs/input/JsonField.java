package dev.weir.jobs.input;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.jobs.core.Limits;
import dev.weir.jobs.input.sql.ColumnContext;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The mergeable statistics of all values at one JSON path, from which its type is inferred. */
final class JsonField implements Serializable {
  static final String TOO_WIDE =
      Limits.exceeded("The input", Limits.COLUMNS, "different fields")
          + " Values such as ids cannot serve as keys.";

  private static final long serialVersionUID = 1L;

  private enum Kind {
    BOOLEAN,
    NUMBER,
    STRING,
    OBJECT,
    ARRAY
  }

  /** Adds the values of one split to a tree of fields. */
  static final class Collector {
    private final Lines lines;
    private final List<String> nullMarkers;
    private final Numbers numbers;
    private final Supplier<String> location;
    private int fieldCount;

    Collector(Lines lines, InputOptions options) {
      this.lines = lines;
      this.nullMarkers = options.nullMarkers;
      this.numbers = new Numbers(options.decimalMark);
      this.location = () -> lines.getLocation(lines.number());
    }

    /** Consumes the value at the parser's current token. */
    void addValue(JsonField field, JsonParser parser, int depth) throws IOException {
      JsonToken token = parser.currentToken();
      if (token.isStructStart() && depth > Limits.NESTING) {
        throw lines.mistake(lines.number(), Limits.tooDeep("The object"));
      } else if (token == JsonToken.START_OBJECT) {
        field.kinds.add(Kind.OBJECT);
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          parser.nextToken();
          addValue(getChild(field, key), parser, depth + 1);
        }
      } else if (token == JsonToken.START_ARRAY) {
        field.kinds.add(Kind.ARRAY);
        field.element = field.element == null ? new JsonField(field.location) : field.element;
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          addValue(field.element, parser, depth + 1);
        }
      } else if (token.isBoolean()) {
        field.kinds.add(Kind.BOOLEAN);
      } else if (token != JsonToken.VALUE_NULL) {
        addScalar(field, parser.getText(), token.isNumeric());
      }
    }

    JsonField getChild(JsonField parent, String key) {
      JsonField child = parent.children.get(key);
      if (child == null) {
        if (++fieldCount > Limits.COLUMNS) {
          throw lines.mistake(lines.number(), TOO_WIDE);
        }
        child = new JsonField(location.get());
        parent.children.put(key, child);
      }
      return child;
    }

    void addScalar(JsonField field, String text, boolean isNumber) {
      if (!text.isEmpty() && !nullMarkers.contains(text)) {
        String number = isNumber ? text : numbers.plain(text);
        field.kinds.add(isNumber ? Kind.NUMBER : Kind.STRING);
        field.profile.add(text, number != null, location);
        if (number != null) {
          field.addNumber(number);
          field.hasQuotedTrailingZero |= !isNumber && !numbers.hasScale(text, 0);
        }
      }
    }
  }

  /** Where the key first occurs. */
  private final String location;

  private final EnumSet<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final HashMap<String, JsonField> children = new HashMap<>();
  private final ValueProfile profile = new ValueProfile();
  private JsonField element;
  private int maxIntegerDigits;
  private int maxScale;
  private boolean allLongs = true;
  private boolean allIntegers = true;
  private boolean allDoubles = true;

  /** Whether a string such as "1.10" occurs, which may be a version other than 1.1. */
  private boolean hasQuotedTrailingZero;

  JsonField(String location) {
    this.location = location;
  }

  private void addNumber(String number) {
    int digitCount = Numbers.countIntegerDigits(number);
    int integerEnd = digitCount + (number.startsWith("-") ? 1 : 0);
    maxIntegerDigits = Math.max(maxIntegerDigits, digitCount);
    if (integerEnd < number.length()) {
      allIntegers = false;
      allLongs = false;
      if (digitCount == 0 || StringUtils.containsAny(number, 'e', 'E')) {
        maxScale = DecimalType.MAX_PRECISION();
        return;
      }
      maxScale = Math.max(maxScale, StringUtils.stripEnd(number, "0").length() - integerEnd - 1);
    }
    if (Numbers.exceedsDouble(number) && (allDoubles || (allLongs && digitCount > 18))) {
      BigDecimal value = new BigDecimal(number);
      allLongs &= value.toBigInteger().bitLength() < Long.SIZE;
      allDoubles &=
          Double.isFinite(value.doubleValue())
              && BigDecimal.valueOf(value.doubleValue()).compareTo(value) == 0;
    }
  }

  /** Adds the statistics of later lines, and returns this field. */
  JsonField merge(JsonField later) {
    kinds.addAll(later.kinds);
    profile.merge(later.profile);
    later.children.forEach((key, child) -> children.merge(key, child, JsonField::merge));
    if (later.element != null) {
      element = element == null ? later.element : element.merge(later.element);
    }
    maxIntegerDigits = Math.max(maxIntegerDigits, later.maxIntegerDigits);
    maxScale = Math.max(maxScale, later.maxScale);
    allLongs &= later.allLongs;
    allIntegers &= later.allIntegers;
    allDoubles &= later.allDoubles;
    hasQuotedTrailingZero |= later.hasQuotedTrailingZero;
    return this;
  }

  List<String> getKeys() {
    return children.keySet().stream().sorted().toList();
  }

  /** Whether the values of {@code key} are of several JSON types, such as 9 and "9". */
  boolean hasMixedKinds(String key) {
    return children.get(key).kinds.size() > 1;
  }

  int countFields() {
    return children.values().stream().mapToInt(child -> 1 + child.countFields()).sum()
        + (element == null ? 0 : element.countFields());
  }

  /** The location of {@code text}, if a profile in this tree has recorded it. */
  Optional<String> findLocation(String text) {
    return profile
        .findLocation(text)
        .or(() ->
            children.values().stream()
                .flatMap(child -> child.findLocation(text).stream())
                .findFirst());
  }

  /** The keys of this object in alphabetical order, with their types. */
  StructType inferStruct(String prefix, ColumnUses uses) {
    List<StructField> fields = new ArrayList<>();
    new TreeMap<>(children)
        .forEach((key, child) ->
            fields.add(
                DataTypes.createStructField(key, child.inferType(prefix + key, uses), true)));
    return DataTypes.createStructType(fields);
  }

  private DataType inferType(String path, ColumnUses uses) {
    if (kinds.equals(Set.of(Kind.OBJECT)) && !children.isEmpty()) {
      return inferStruct(path + ".", uses);
    } else if (kinds.equals(Set.of(Kind.ARRAY))) {
      return DataTypes.createArrayType(element.inferType(path, uses));
    } else if (kinds.equals(Set.of(Kind.BOOLEAN))) {
      return DataTypes.BooleanType;
    } else if (hasMisorderedDates(uses.getContexts(path))) {
      return profile.getOrder().hasTimes() ? DataTypes.TimestampType : DataTypes.DateType;
    } else if (!kinds.equals(Set.of(Kind.NUMBER)) && !hasQuotedNumbers(uses.getContexts(path))) {
      return DataTypes.StringType;
    } else if (allLongs) {
      return DataTypes.LongType;
    } else if (allDoubles && !allIntegers) {
      return DataTypes.DoubleType;
    }
    return maxIntegerDigits + maxScale <= DecimalType.MAX_PRECISION()
        ? DataTypes.createDecimalType(DecimalType.MAX_PRECISION(), maxScale)
        : DataTypes.StringType;
  }

  /** Whether this field is ordered, and holds only dates that text order would misorder. */
  private boolean hasMisorderedDates(Set<ColumnContext> contexts) {
    return contexts.contains(ColumnContext.ORDER)
        && !contexts.contains(ColumnContext.TEXT)
        && kinds.equals(Set.of(Kind.STRING))
        && profile.getOrder().isAllMixedDates();
  }

  /** Whether the strings of this field are all numbers, and the query needs them as such. */
  private boolean hasQuotedNumbers(Set<ColumnContext> contexts) {
    boolean compared =
        contexts.contains(ColumnContext.ORDER) || contexts.contains(ColumnContext.NUMBER);
    boolean needsSpelling =
        (!allIntegers && contexts.contains(ColumnContext.TEXT))
            || (hasQuotedTrailingZero && contexts.contains(ColumnContext.KEY));
    return profile.isAllTyped()
        && Set.of(Kind.NUMBER, Kind.STRING).containsAll(kinds)
        && !needsSpelling
        && (contexts.contains(ColumnContext.MEASURE)
            || (compared && kinds.contains(Kind.NUMBER))
            || (contexts.contains(ColumnContext.ORDER) && profile.isMisordered()));
  }

  /** Throws if the query would misread a value or a key. {@code declared} are exempt keys. */
  void validateChildren(String prefix, ColumnUses uses, Set<String> declared) {
    uses.requireUnambiguous(getKeys(), key -> children.get(key).location);
    children.forEach((key, child) -> {
      if (!declared.contains(key)) {
        child.validate(prefix + key, uses);
      }
    });
  }

  private void validate(String path, ColumnUses uses) {
    Set<ColumnContext> contexts = uses.getContexts(path);
    if (!contexts.isEmpty() && !inferType(path, uses).equals(DataTypes.StringType)) {
      contexts.removeAll(Set.of(ColumnContext.ORDER, ColumnContext.KEY));
    }
    profile
        .findError(path, contexts)
        .ifPresent(error -> {
          throw error;
        });
    validateChildren(path + ".", uses, Set.of());
    if (element != null) {
      element.validate(path, uses);
    }
  }
}
