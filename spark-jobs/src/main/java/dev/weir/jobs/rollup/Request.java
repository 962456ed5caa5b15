package dev.weir.jobs.rollup;

import static org.apache.spark.sql.functions.call_function;

import dev.weir.jobs.check.Trial;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.ColumnUses;
import dev.weir.jobs.input.ColumnUses.Use;
import dev.weir.jobs.table.Merge;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** A measure that an option such as {@code --distinct user_id} asks for. */
record Request(Kind kind, Term term) implements Measure {
  /** The options. Each names its column's suffix too. */
  enum Kind {
    DISTINCT("hll_sketch", Use.ITEM),
    QUANTILES("ddsketch_quantiles", Use.ORDERED),
    TOP("space_saving_topk", Use.ITEM),
    FREQUENCY("cms_sketch", Use.ITEM),
    SAMPLE("reservoir_sample", Use.ITEM),
    SUM("sum", Use.SUMMED);

    private final String function;
    private final Use use;

    Kind(String function, Use use) {
      this.function = function;
      this.use = use;
    }

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    String suffix() {
      return "_" + word();
    }
  }

  @Override
  public String name() {
    return term.name() + kind.suffix();
  }

  @Override
  public String sql() {
    return kind.word() + "(" + term.source() + ")";
  }

  @Override
  public Merge merge() {
    return kind == Kind.SUM ? Merge.SUM : Merge.SKETCH;
  }

  @Override
  public void declare(ColumnUses uses) {
    term.declare(uses, kind.use);
  }

  @Override
  public Column aggregate(Dataset<Row> rows) {
    return call_function(function(rows), term.of(rows));
  }

  @Override
  public Call call(Dataset<Row> rows) {
    return new Call(new Trial.Builder(function(rows), List.of()), term.of(rows));
  }

  private String function(Dataset<Row> rows) {
    DataType type = rows.select(term.of(rows)).schema().fields()[0].dataType();
    if (kind.use == Use.ITEM || type instanceof NumericType) {
      return kind.function;
    }
    if (type instanceof BinaryType) {
      throw new Mistake(
          "--%s needs numbers, but %s is BINARY. Combine sketches with --agg 'NAME=sketch_merge(COL)'."
              .formatted(kind.word(), term.name()));
    }
    // DDSketch's error is relative, and 1% of the time since 1970 is half a year.
    if (kind == Kind.QUANTILES && isTime(type)) {
      return "kll_quantiles";
    }
    throw new Mistake(
        String.format(
            Locale.ROOT,
            "--%s needs %s, but %s is %s. Convert it with --schema or NAME=EXPRESSION.",
            kind.word(),
            kind == Kind.SUM ? "numbers" : "numbers, dates or timestamps",
            term.name(),
            type.sql()));
  }

  private static boolean isTime(DataType type) {
    return type instanceof DateType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType;
  }
}
