package dev.weir.compatibility;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.sql.classic.SparkSession;

/**
 * TPC-DS data at scale factor 0.01. Three dimension tables have the same size at any scale factor
 * and would dominate the run time, so they are reduced, and foreign keys are mapped to their rows.
 */
final class TpcdsData {
  private static final Session GENERATOR = Session.getDefaultSession().withScale(0.01);

  /** The first rows contain every combination of gender, marital status and education. */
  private static final int DEMOGRAPHICS_ROWS = 1400;

  /** The row numbers of 1998-01-01 and 2003-12-31, the period of the sales. */
  private static final int FIRST_DATE_ROW = 35_794;

  private static final int LAST_DATE_ROW = 37_984;
  private static final int TIME_STEP_SECONDS = 60;

  private TpcdsData() {}

  static List<GeneratedTable> getTables() {
    return Table.getBaseTables().stream()
        .filter(table -> table != Table.DBGEN_VERSION)
        .map(table -> new GeneratedTable(table.getName(), toDdl(table), () -> generateLines(table)))
        .toList();
  }

  static void createEmptyTables(SparkSession session) {
    for (GeneratedTable table : getTables()) {
      session.sql("CREATE TABLE %s (%s) USING parquet".formatted(table.name(), table.schema()));
    }
  }

  private static Stream<String> generateLines(Table table) {
    Results results =
        switch (table) {
          case CUSTOMER_DEMOGRAPHICS -> new Results(table, 1, DEMOGRAPHICS_ROWS, GENERATOR);
          case DATE_DIM -> new Results(table, FIRST_DATE_ROW, LAST_DATE_ROW, GENERATOR);
          default -> Results.constructResults(table, GENERATOR.withTable(table));
        };
    Column[] columns = table.getColumns();
    return StreamSupport.stream(results.spliterator(), false)
        .filter(rowAndChildRows -> !rowAndChildRows.isEmpty())
        .map(List::getFirst)
        .filter(row ->
            table != Table.TIME_DIM || Long.parseLong(row.getFirst()) % TIME_STEP_SECONDS == 0)
        .map(row ->
            IntStream.range(0, columns.length)
                .mapToObj(i -> row.get(i) == null ? "" : mapForeignKey(columns[i], row.get(i)))
                .collect(Collectors.joining("|")));
  }

  private static String mapForeignKey(Column column, String value) {
    if (column.getName().endsWith("_cdemo_sk")) {
      return String.valueOf(1 + (Long.parseLong(value) - 1) % DEMOGRAPHICS_ROWS);
    }
    if (column.getName().endsWith("_time_sk")) {
      return String.valueOf(Long.parseLong(value) / TIME_STEP_SECONDS * TIME_STEP_SECONDS);
    }
    return value;
  }

  private static String toDdl(Table table) {
    return Stream.of(table.getColumns())
        .map(column -> getQueryName(column) + " " + toSqlType(column.getType()))
        .collect(Collectors.joining(", "));
  }

  /** Spark's queries use this column's name from an earlier version of the specification. */
  private static String getQueryName(Column column) {
    return column.getName().replace("c_last_review_date_sk", "c_last_review_date");
  }

  private static String toSqlType(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER, INTEGER -> "INT";
      case DATE -> "DATE";
      case DECIMAL ->
          "DECIMAL(%d, %d)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case CHAR, VARCHAR, TIME -> "STRING";
    };
  }
}
