package dev.weir.jobs.rollup;

import dev.weir.jobs.core.SqlText;
import dev.weir.jobs.input.ColumnUses;
import dev.weir.jobs.input.ColumnUses.Use;
import dev.weir.jobs.table.Merge;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import picocli.CommandLine.Option;

/** The options that choose rows and put them into groups. */
final class Grouping {
  @Option(
      names = "--by",
      paramLabel = "COLS",
      description = "Columns to group by. Without it, all rows are one group.")
  private List<String> by = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "EXPR",
      description = "Take only the rows for which this SQL condition holds.")
  private List<String> conditions = new ArrayList<>();

  List<Term> keys() {
    return Term.parseAll(by);
  }

  void declare(ColumnUses uses) {
    keys().forEach(key -> key.declare(uses, Use.KEY));
    conditions.forEach(uses::expression);
  }

  /** Those of these columns that a condition refers to. */
  List<String> testedAmong(List<String> columns) {
    ColumnUses uses = new ColumnUses();
    conditions.forEach(uses::expression);
    return uses.usedOf(columns);
  }

  /** The rows that meet the conditions. */
  Dataset<Row> choose(Dataset<Row> rows) {
    Dataset<Row> chosen = rows;
    for (String condition : conditions) {
      chosen = chosen.where(SqlText.checked(condition));
    }
    return chosen;
  }

  /** All of a row's keys as one value. */
  Column key(Dataset<Row> rows) {
    List<Column> fields = new ArrayList<>(List.of(functions.lit(0).as("always")));
    keys().forEach(key -> fields.add(key.of(rows).as("key" + fields.size())));
    return functions.struct(fields.toArray(Column[]::new));
  }

  /** One row for each group of the chosen rows: its keys, then at least one aggregate. */
  Dataset<Row> aggregate(Dataset<Row> rows, List<Column> aggregates) {
    return aggregate(
        choose(rows),
        keys().stream().map(key -> Merge.KEY.mark(key.of(rows), key.name())).toList(),
        aggregates);
  }

  static Dataset<Row> aggregate(Dataset<Row> rows, List<Column> keys, List<Column> aggregates) {
    return rows.groupBy(keys.toArray(Column[]::new))
        .agg(aggregates.get(0), aggregates.subList(1, aggregates.size()).toArray(Column[]::new));
  }
}
