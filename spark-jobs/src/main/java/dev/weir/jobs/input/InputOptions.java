package dev.weir.jobs.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Limits;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.core.SqlText;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import picocli.CommandLine.Option;

/** The options that settle what a file does not say about itself. */
public final class InputOptions implements Serializable {
  static final String USUAL_DELIMITERS = ",;\t|";

  /** The heading of these options in a job's help. */
  public static final String HEADING = "%nReading input (from --delimiter on, text formats):%n";

  private static final long serialVersionUID = 1L;

  /** What to do with rows of totals and subtotals. */
  enum TotalsRow {
    KEEP,
    SKIP
  }

  @Option(
      names = "--input-format",
      paramLabel = "FORMAT",
      description = "parquet, orc, csv, tsv or json. Default: by the file name.")
  FileFormat format;

  @Option(
      names = "--schema",
      paramLabel = "DDL",
      description = "Types for some or all columns, such as 'id BIGINT, price DECIMAL(9,2)'.")
  String schema;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Such as windows-1252 or UTF-16. Default: UTF-8.")
  String encoding = UTF_8.name();

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "Default: the comma, semicolon, tab or bar that the header uses.")
  String delimiter;

  @Option(names = "--no-quotes", description = "Read double quotes as ordinary text.")
  boolean noQuotes;

  @Option(
      names = "--no-header",
      description = "There is no header: --schema names all columns. Edges need no names.")
  boolean noHeader;

  @Option(names = "--skip-lines", paramLabel = "N", description = "Lines above the header.")
  int skipLines;

  @Option(
      names = "--totals-row",
      paramLabel = "keep|skip",
      description = "What to do with rows such as 'Total' and 'North Total'.")
  TotalsRow totalsRow;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "Text that means a missing value, as an empty field does. May be repeated.")
  ArrayList<String> nullMarkers = new ArrayList<>();

  @Option(
      names = "--decimal-mark",
      paramLabel = ".|,",
      description = "'.' for 1,234.5 and ',' for 1.234,5. Default: as the first rows show.")
  Character decimalMark;

  @Option(
      names = "--date-format",
      paramLabel = "PATTERN",
      description = "Such as d/M/yyyy or 'd/M/yyyy HH:mm', besides ISO 8601. May be repeated.")
  ArrayList<String> dateFormats = new ArrayList<>();

  /** Which lines are passed over. Only lists of edges have comments. */
  Comments comments = Comments.NONE;

  /** Whether columns that nothing else names are c1, c2 and so on. */
  boolean numbersColumns;

  /** The columns that --schema declares, or none. */
  StructType declared() {
    if (schema == null) {
      return new StructType();
    }
    int depth = 0;
    for (SqlText.Token token : SqlText.tokens(schema)) {
      depth += token.is("<") ? 1 : token.is(">") ? -1 : 0;
      if (depth > Limits.NESTING) {
        throw new Mistake(Limits.tooDeep("--schema"));
      }
    }
    return CharVarcharUtils.replaceCharVarcharWithStringInSchema(StructType.fromDDL(schema));
  }

  /** Gives typed rows the types that --schema declares. */
  Dataset<Row> castToDeclared(Dataset<Row> rows) {
    ColumnNames names = new ColumnNames(List.of(rows.columns()));
    Map<String, Column> casts = new LinkedHashMap<>();
    for (StructField field : declared().fields()) {
      String name = names.require(field.name());
      casts.put(name, ColumnNames.column(name).cast(field.dataType()));
    }
    return casts.isEmpty() ? rows : rows.withColumns(casts);
  }

  /** The delimiters that a header may use, the one to assume for a single column first. */
  String delimiters(FileFormat fileFormat) {
    if (delimiter == null) {
      return fileFormat == FileFormat.TSV ? "\t" : USUAL_DELIMITERS;
    }
    if (delimiter.equals("\\t") || delimiter.equals("tab")) {
      return "\t";
    }
    if (delimiter.length() != 1) {
      throw new Mistake("--delimiter takes one character or 'tab', not '" + delimiter + "'.");
    }
    return delimiter;
  }
}
