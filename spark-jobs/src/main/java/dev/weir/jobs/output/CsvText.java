package dev.weir.jobs.output;

import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Counts;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.util.LongAccumulator;
import picocli.CommandLine.Option;

/**
 * Rows as RFC 4180 text. NULL is an empty field, and the empty string is two quotes. Text that a
 * spreadsheet would run as a formula gets an apostrophe in front, since events come from strangers.
 */
public final class CsvText {
  /** Matches the start of a formula. A signed number is not one. */
  private static final Pattern FORMULA =
      Pattern.compile("^(?:[=@\\t\\r]|[-+](?![\\d.,]*(?:\\d[eE][-+]?\\d+)?\\z))");

  private static final CsvWriter.CsvWriterBuilder RECORD_WRITER =
      CsvWriter.builder()
          .bufferSize(0)
          .lineDelimiter(LineDelimiter.LF)
          .quoteStrategy(
              new QuoteStrategy() {
                @Override
                public boolean quoteEmpty(int line, int index) {
                  return true;
                }

                @Override
                public boolean quoteValue(int line, int index, String value) {
                  return !value.equals(value.strip());
                }
              });

  @Option(
      names = "--raw-csv",
      description = "In CSV, put no apostrophe before text that starts with = + - or @.")
  private boolean raw;

  private LongAccumulator escapedCount = new LongAccumulator();

  /** The rows with every column as text. Resets the count of escaped cells. */
  Dataset<Row> cells(Dataset<Row> rows) {
    LongAccumulator counter = rows.sparkSession().sparkContext().longAccumulator();
    escapedCount = counter;
    String[] names =
        Arrays.stream(rows.columns())
            .map(name -> !raw && FORMULA.matcher(name).find() ? escape(name, counter) : name)
            .toArray(String[]::new);
    UserDefinedFunction escaper =
        udf((UDF1<String, String>) text -> escape(text, counter), DataTypes.StringType);
    return Cells.convert(
        rows.toDF(names),
        (value, type) -> {
          Column text = Cells.text(value, type);
          return raw || !(type instanceof StringType)
              ? text
              : when(text.rlike(FORMULA.pattern()), escaper.apply(text)).otherwise(text);
        });
  }

  private static String escape(String formula, LongAccumulator counter) {
    counter.add(1);
    return "'" + formula;
  }

  /** Reports how many cells of the last written result were escaped, if any. */
  public void reportEscapedCells(Console console) {
    if (escapedCount.sum() > 0) {
      console.note(
          "Added an apostrophe to %s that a spreadsheet would run as a formula. Specify --raw-csv to keep them unchanged."
              .formatted(Counts.counted(escapedCount.sum(), "cell")));
    }
  }

  DataFrameWriter<Row> writer(Dataset<Row> rows) {
    return cells(rows)
        .write()
        .format("csv")
        .option("header", true)
        .option("escape", "\"")
        .option("ignoreLeadingWhiteSpace", false)
        .option("ignoreTrailingWhiteSpace", false);
  }

  /** One record, without its line terminator. */
  static String formatRecord(List<String> cells) {
    StringWriter record = new StringWriter();
    RECORD_WRITER.build(record).writeRecord(cells);
    return record.getBuffer().substring(0, record.getBuffer().length() - 1);
  }
}
