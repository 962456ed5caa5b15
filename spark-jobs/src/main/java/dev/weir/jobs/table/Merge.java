package dev.weir.jobs.table;

import dev.weir.jobs.core.Mistake;
import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;

/**
 * How the rows of a table combine in one column.
 *
 * <p>Each field of a table's Spark schema, which Parquet keeps in the footer, has the metadata
 * {@code {"weir.merge": WORD}}. Every release must read the words below with this meaning.
 */
public enum Merge {
  KEY("key", null),
  SUM("sum", "sum"),
  MIN("min", "min"),
  MAX("max", "max"),
  SKETCH("sketch", "sketch_merge");

  public static final String ROW_COUNT = "row_count";

  public static final String METADATA_KEY = "weir.merge";

  private final String word;
  private final String function;

  Merge(String word, String function) {
    this.word = word;
    this.function = function;
  }

  public String word() {
    return word;
  }

  /** Names a column, and marks it with this rule. */
  public Column mark(Column column, String name) {
    return column.as(name, new MetadataBuilder().putString(METADATA_KEY, word).build());
  }

  /** The aggregate that combines a column. A key has none. */
  public Column apply(Column column) {
    return functions.call_function(function, column);
  }

  /** A column's mark or, as plain SQL makes none, what its type or name leaves no doubt about. */
  public static Optional<Merge> of(StructField field) {
    if (field.metadata().contains(METADATA_KEY)) {
      return Optional.of(parse(field.metadata().getString(METADATA_KEY), field.name()));
    }
    if (field.dataType() instanceof BinaryType) {
      return Optional.of(SKETCH);
    }
    boolean isTotal = field.name().equals(ROW_COUNT) || field.name().endsWith("_sum");
    return isTotal && field.dataType() instanceof NumericType ? Optional.of(SUM) : Optional.empty();
  }

  static Merge parse(String word, String column) {
    return Arrays.stream(values())
        .filter(merge -> merge.word.equals(word))
        .findFirst()
        .orElseThrow(() ->
            new Mistake(
                "Column " + column + " merges by '" + word + "', which needs a newer Weir."));
  }
}
