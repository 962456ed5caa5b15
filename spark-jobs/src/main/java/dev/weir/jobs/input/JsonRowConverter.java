package dev.weir.jobs.input;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.common.sql.Scala;
import dev.weir.jobs.core.Mistake;
import java.io.IOException;
import java.io.StringWriter;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.types.variant.VariantBuilder;
import org.apache.spark.unsafe.types.VariantVal;

/** Converts the JSON values of one split to Catalyst values. Scalars are parsed as in CSV. */
final class JsonRowConverter {
  /** Consumes the value at the parser's current token. */
  interface ValueReader {
    Object read(JsonParser parser) throws IOException;
  }

  /** The last second of the year 9999. Larger timestamps are usually milliseconds. */
  private static final long MAX_EPOCH_SECONDS = 253_402_300_799L;

  private final Lines lines;
  private final List<String> nullMarkers;
  private final TextValues strings;
  private final TextValues numbers;

  JsonRowConverter(Lines lines, InputOptions options, ZoneId zone) {
    this.lines = lines;
    this.nullMarkers = options.nullMarkers;
    this.strings = new TextValues(options, Notation.UNKNOWN, zone);
    this.numbers = new TextValues(new InputOptions(), Notation.UNKNOWN, zone);
  }

  /** {@code defaults} gives the text of fields whose key is absent from an object. */
  ValueReader createStructReader(StructType type, Map<String, String> defaults) {
    Map<String, Integer> indexes = new HashMap<>();
    ValueReader[] readers = new ValueReader[type.size()];
    Object[] defaultValues = new Object[type.size()];
    for (int i = 0; i < readers.length; i++) {
      StructField field = type.fields()[i];
      indexes.put(field.name(), i);
      readers[i] = createReader(field.name(), field.dataType());
      String text = defaults.getOrDefault(field.name(), "");
      if (!strings.isMissing(text)) {
        defaultValues[i] = createParser(strings, field.name(), field.dataType()).apply(text);
      }
    }
    return parser -> {
      Object[] values = defaultValues.clone();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        Integer index = indexes.get(key);
        parser.nextToken();
        if (index == null) {
          parser.skipChildren();
        } else {
          values[index] = readers[index].read(parser);
        }
      }
      return Scala.row(values);
    };
  }

  private ValueReader createReader(String name, DataType type) {
    ValueReader reader = createNonNullReader(name, type);
    boolean keepsEmpty =
        type instanceof StringType || type instanceof BinaryType || type instanceof VariantType;
    boolean needsObject = type instanceof StructType || type instanceof MapType;
    return parser -> {
      JsonToken token = parser.currentToken();
      if (token == JsonToken.VALUE_NULL
          || (token == JsonToken.VALUE_STRING && !keepsEmpty && parser.getTextLength() == 0)
          || (!nullMarkers.isEmpty()
              && token.isScalarValue()
              && nullMarkers.contains(parser.getText()))) {
        return null;
      }
      if (needsObject
          ? token != JsonToken.START_OBJECT
          : type instanceof ArrayType && token != JsonToken.START_ARRAY) {
        throw createTypeError(name, getText(parser), type);
      }
      return reader.read(parser);
    };
  }

  private ValueReader createNonNullReader(String name, DataType type) {
    if (type instanceof StructType struct) {
      return createStructReader(struct, Map.of());
    } else if (type instanceof ArrayType array) {
      ValueReader elementReader = createReader(name, array.elementType());
      return parser -> {
        List<Object> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          elements.add(elementReader.read(parser));
        }
        return new GenericArrayData(elements.toArray());
      };
    } else if (type instanceof MapType map) {
      Function<String, Object> keyParser = createParser(strings, name, map.keyType());
      ValueReader valueReader = createReader(name, map.valueType());
      return parser -> {
        List<Object> keys = new ArrayList<>();
        List<Object> values = new ArrayList<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          parser.nextToken();
          keys.add(keyParser.apply(key));
          values.add(valueReader.read(parser));
        }
        return new ArrayBasedMapData(
            new GenericArrayData(keys.toArray()), new GenericArrayData(values.toArray()));
      };
    } else if (type instanceof BinaryType) {
      return JsonParser::getBinaryValue;
    } else if (type instanceof VariantType) {
      return parser -> {
        Variant variant = VariantBuilder.parseJson(parser, false);
        return new VariantVal(variant.getValue(), variant.getMetadata());
      };
    }
    Function<String, Object> stringParser = createParser(strings, name, type);
    Function<String, Object> numberParser = createParser(numbers, name, type);
    return parser -> {
      JsonToken token = parser.currentToken();
      if (token.isNumeric() && type instanceof DoubleType) {
        return parser.getDoubleValue();
      } else if (token == JsonToken.VALUE_NUMBER_INT && type instanceof LongType) {
        return parser.getLongValue();
      } else if (token == JsonToken.VALUE_NUMBER_INT
          && type instanceof TimestampType
          && Math.abs(parser.getDoubleValue()) <= MAX_EPOCH_SECONDS) {
        return parser.getLongValue() * 1_000_000;
      }
      return (token.isNumeric() ? numberParser : stringParser).apply(getText(parser));
    };
  }

  private Function<String, Object> createParser(TextValues values, String name, DataType type) {
    Function<String, Object> parser = values.createCatalystParser(TextType.askedFor(type));
    return text -> {
      Object value = parser.apply(text);
      if (value == null) {
        throw createTypeError(name, text, type);
      }
      return value;
    };
  }

  /** The text of a scalar, or the JSON of an object or array. */
  private static String getText(JsonParser parser) throws IOException {
    if (parser.currentToken().isScalarValue()) {
      return parser.getText();
    }
    StringWriter json = new StringWriter();
    try (JsonGenerator generator = JsonSource.JSON.createGenerator(json)) {
      generator.copyCurrentStructure(parser);
    }
    return json.toString();
  }

  private RuntimeException createTypeError(String name, String text, DataType type) {
    return lines.mistake(
        lines.number(),
        "Field %s holds %s, which is not of type %s. %s"
            .formatted(
                Mistake.excerpt(name),
                Mistake.quoted(text),
                Mistake.excerpt(type.sql()),
                TextValues.remedy(text)));
  }
}
