package dev.weir.jobs.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.weir.common.sql.Scala;
import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Limits;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.JsonRowConverter.ValueReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * JSON Lines. Any line may add a field, so a first pass validates all lines and infers the schema.
 * Spark's reader would drop a duplicate key or a second value on a line, and round large integers.
 */
final class JsonSource implements Source {
  static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  private static final JsonFactory VALIDATING_JSON =
      JSON.rebuild().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();
  private static final String LINE_RULE = "JSON Lines has one whole object on each line.";

  private final TextFiles files;
  private final InputOptions options;
  private final ColumnUses uses;
  private final Set<String> declared = new HashSet<>();
  private JsonField root;
  private StructType schema;

  /** The fields that have a copy, with the copy's type. See {@link ColumnUses#copyAll}. */
  private StructType copies;

  JsonSource(TextFiles files, InputOptions options, ColumnUses uses) {
    this.files = files;
    this.options = options;
    this.uses = uses;
    this.root = collectFields();
    if (root.countFields() > Limits.COLUMNS) {
      throw new Mistake(JsonField.TOO_WIDE);
    }
    inferTypes();
  }

  private JsonField collectFields() {
    InputOptions taskOptions = options;
    try {
      // Java serialization, whichever serializer the session is configured with.
      return files
          .read(lines -> collectSplit(lines, taskOptions))
          .mapPartitions(splits -> List.of(SerializationUtils.serialize(merge(splits))).iterator())
          .collect()
          .stream()
          .map(SerializationUtils::<JsonField>deserialize)
          .reduce(new JsonField(""), JsonField::merge);
    } catch (Exception failure) {
      if (!files.revise(failure)) {
        throw failure;
      }
      return collectFields();
    }
  }

  private static JsonField merge(Iterator<JsonField> splits) {
    JsonField merged = new JsonField("");
    splits.forEachRemaining(merged::merge);
    return merged;
  }

  /** Supplies one tree for the whole split. */
  private static Supplier<JsonField> collectSplit(Lines lines, InputOptions options) {
    JsonField tree = new JsonField("");
    JsonField.Collector collector = new JsonField.Collector(lines, options);
    ValueReader reader =
        parser -> {
          collector.addValue(tree, parser, 1);
          return tree;
        };
    for (String line = readLine(lines); line != null; line = readLine(lines)) {
      parseObject(line, lines, VALIDATING_JSON, reader);
    }
    lines
        .piece()
        .partitionValues()
        .forEach((key, text) -> collector.addScalar(collector.getChild(tree, key), text, false));
    Iterator<JsonField> result = List.of(tree).iterator();
    return () -> result.hasNext() ? result.next() : null;
  }

  /** The next non-blank line, or null after the last. */
  private static String readLine(Lines lines) {
    String line = lines.next();
    while (line != null && line.isBlank()) {
      line = lines.next();
    }
    return line;
  }

  private static Object parseObject(
      String line, Lines lines, JsonFactory factory, ValueReader reader) {
    try (JsonParser parser = factory.createParser(line)) {
      Object result = parser.nextToken() == JsonToken.START_OBJECT ? reader.read(parser) : null;
      if (result == null || parser.nextToken() != null) {
        throw lines.mistake(lines.number(), LINE_RULE);
      }
      return result;
    } catch (JsonProcessingException e) {
      String problem = e.getOriginalMessage().replaceFirst("(?s)(: | \\(start marker).*", "");
      throw lines.mistake(lines.number(), StringUtils.abbreviate(problem, 200) + ". " + LINE_RULE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void inferTypes() {
    uses.addNamedContexts(root.getKeys());
    StructType inferred = root.inferStruct("", uses);
    StructField[] fields = inferred.fields().clone();
    ColumnNames names = new ColumnNames(List.of(inferred.fieldNames()));
    for (StructField field : options.declared().fields()) {
      String name = names.require(field.name());
      declared.add(name);
      fields[inferred.fieldIndex(name)] =
          new StructField(name, field.dataType(), true, field.metadata());
    }
    schema = new StructType(fields);
    copies = new StructType();
    if (uses.getCopyUse() != null) {
      inferCopies();
    }
  }

  /**
   * The type that writes the values of {@code field} unchanged: to CSV the literal of a fraction,
   * and to JSON the JSON type of each value. A partition value cannot be a VARIANT.
   */
  private DataType chooseCopyType(StructField field) {
    if (uses.getCopyUse() == ColumnUses.Use.CARRIED) {
      return field.dataType() instanceof FractionalType ? DataTypes.StringType : field.dataType();
    }
    boolean variant =
        root.hasMixedKinds(field.name())
            && files.files().stream()
                .noneMatch(file -> file.partitionValues().containsKey(field.name()));
    return variant ? DataTypes.VariantType : field.dataType();
  }

  /** Each copy, and each field that is only carried, starts from its type without any context. */
  private void inferCopies() {
    Set<String> copied = new HashSet<>(uses.findCopied(root.getKeys()));
    StructField[] fields = schema.fields().clone();
    for (StructField field : root.inferStruct("", new ColumnUses()).fields()) {
      if (!declared.contains(field.name())) {
        StructField copy = DataTypes.createStructField(field.name(), chooseCopyType(field), true);
        int index = schema.fieldIndex(field.name());
        if (!copied.contains(field.name())) {
          fields[index] = copy;
        } else if (!copy.equals(fields[index])) {
          copies = copies.add(copy);
        }
      }
    }
    schema = new StructType(fields);
  }

  @Override
  public Optional<StructType> getInferredSchema() {
    return Optional.of(schema);
  }

  @Override
  public Dataset<Row> rows() {
    try {
      root.validateChildren("", uses, declared);
    } catch (Mistake error) {
      // Only a pass over unsplit files knows the line numbers.
      if (!files.disableSplits()) {
        throw error;
      }
      root = collectFields();
      return rows();
    }
    StructType types = schema;
    InputOptions taskOptions = options;
    ZoneId zone = files.getTimeZone();
    StructType copyTypes = copies;
    StructType allTypes = types;
    for (StructField copy : copyTypes.fields()) {
      allTypes = allTypes.add(ColumnUses.getCopyName(copy.name()), copy.dataType());
    }
    return files.readRows(
        allTypes,
        lines -> {
          JsonRowConverter converter = new JsonRowConverter(lines, taskOptions, zone);
          ValueReader reader = converter.createStructReader(types, lines.piece().partitionValues());
          ValueReader copyReader =
              converter.createStructReader(copyTypes, lines.piece().partitionValues());
          return () -> {
            String line = readLine(lines);
            InternalRow row =
                line == null ? null : (InternalRow) parseObject(line, lines, JSON, reader);
            return (row == null || copyTypes.isEmpty())
                ? row
                : Scala.joinRows(row, (InternalRow) parseObject(line, lines, JSON, copyReader));
          };
        });
  }

  @Override
  public List<String> columns() {
    return List.of(schema.fieldNames());
  }

  @Override
  public Optional<String> findLocation(String text) {
    return root.findLocation(text);
  }

  @Override
  public boolean revise(Throwable failure) {
    return files.revise(failure);
  }
}
