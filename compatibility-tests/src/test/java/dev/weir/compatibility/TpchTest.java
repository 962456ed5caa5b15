package dev.weir.compatibility;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class TpchTest extends TpcSuite {
  private static final double SCALE_FACTOR = 0.01;

  TpchTest() {
    super(Pass.values());
  }

  @TestFactory
  Stream<DynamicTest> resultsMatchSpark() throws IOException {
    List<GeneratedTable> tables = TpchTable.getTables().stream().map(TpchTest::toTable).toList();
    return createTests("tpch", tables, /* queryCount= */ 22, /* maxEmptyQueries= */ 1);
  }

  private static GeneratedTable toTable(TpchTable<?> table) {
    String schema =
        table.getColumns().stream()
            .map(column -> column.getColumnName() + " " + toSqlType(column))
            .collect(Collectors.joining(", "));
    return new GeneratedTable(
        table.getTableName(),
        schema,
        () ->
            StreamSupport.stream(table.createGenerator(SCALE_FACTOR, 1, 1).spliterator(), false)
                .map(TpchEntity::toLine)
                // Each line ends with a delimiter.
                .map(line -> line.substring(0, line.length() - 1)));
  }

  /** Amounts are decimals, as in the specification, so that sums do not depend on row order. */
  private static String toSqlType(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INT";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(12, 2)";
      case VARCHAR -> "STRING";
    };
  }
}
