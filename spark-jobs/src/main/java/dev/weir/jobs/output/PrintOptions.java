package dev.weir.jobs.output;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.octet_length;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.when;

import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Mistake;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints a result of any length, holding one partition of it at a time. */
public final class PrintOptions {
  /** A table shows only the size of longer binary values, which are mostly sketches. */
  private static final int MAX_SHOWN_BYTES = 32;

  private static final int LINES_PER_FLUSH = 1000;

  private enum Format {
    TABLE,
    CSV,
    JSON
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv, or json with one object a line.")
  private Format format = Format.TABLE;

  @Mixin private CsvText csv = new CsvText();

  /** Whether the result is for people to read, and not for a program. */
  public boolean isTable() {
    return format == Format.TABLE;
  }

  public CsvText csv() {
    return csv;
  }

  public void print(Dataset<Row> rows, Console console) {
    Iterator<String> lines = lines(rows);
    for (long printed = 1; lines.hasNext(); printed++) {
      console.print(lines.next());
      if (printed % LINES_PER_FLUSH == 0) {
        flush(console);
      }
    }
    flush(console);
    csv.reportEscapedCells(console);
  }

  private static void flush(Console console) {
    if (!console.flush()) {
      throw new Mistake(
          "The result is cut short: standard output was closed, or its disk is full.");
    }
  }

  private Iterator<String> lines(Dataset<Row> rows) {
    return switch (format) {
      case TABLE -> {
        List<Boolean> numeric =
            Arrays.stream(rows.schema().fields())
                .map(field -> field.dataType() instanceof NumericType)
                .toList();
        yield TextTable.lines(
            List.of(rows.columns()), numeric, fetch(Cells.convert(rows, PrintOptions::tableCell)));
      }
      case CSV -> {
        Dataset<Row> cells = csv.cells(rows);
        Iterator<List<String>> body = fetch(cells);
        Iterator<List<String>> header = List.of(List.of(cells.columns())).iterator();
        yield IteratorUtils.transformedIterator(
            IteratorUtils.chainedIterator(List.of(header, body)), CsvText::formatRecord);
      }
      case JSON ->
          IteratorUtils.transformedIterator(
              fetch(rows.select(Cells.json(struct(col("*"))))), cells -> cells.get(0));
    };
  }

  private static Column tableCell(Column value, DataType type) {
    Column text = Cells.text(value, type);
    if (!(type instanceof BinaryType)) {
      return text;
    }
    Column size = octet_length(value);
    return when(size.gt(MAX_SHOWN_BYTES), concat(lit("("), size.cast("string"), lit(" bytes)")))
        .otherwise(text);
  }

  /** Waits for the first row, so that a query that fails prints no header. */
  private static Iterator<List<String>> fetch(Dataset<Row> cells) {
    Iterator<Row> rows = cells.toLocalIterator();
    if (!rows.hasNext()) {
      return Collections.emptyIterator();
    }
    return IteratorUtils.transformedIterator(
        rows, row -> IntStream.range(0, row.length()).mapToObj(row::getString).toList());
  }
}
