package dev.weir.jobs.rollup;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.not;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Failures;
import dev.weir.jobs.core.Mistake;
import dev.weir.sketch.family.Answer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * What the sketches in a table's column say about themselves.
 *
 * @param answers the questions that they answer, or none if the column holds no sketch
 * @param itemType the kind of their items, or null if all are empty
 */
record StoredColumn(List<String> answers, String itemType) {
  private static final StoredColumn NO_SKETCH = new StoredColumn(List.of(), null);

  boolean answers(Answer answer) {
    return answers.contains(answer.toString());
  }

  /** Looks at the first row, and further only in a column where that has no items. */
  static Map<String, StoredColumn> inspect(Dataset<Row> table, List<String> names) {
    List<Row> first = names.isEmpty() ? List.of() : firstRow(table, names);
    Map<String, StoredColumn> columns = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      Row info = first.isEmpty() ? null : first.get(0).getStruct(i);
      if (info == null || info.<Boolean>getAs("is_empty")) {
        info = firstWithItems(table, names.get(i)).orElse(info);
      }
      columns.put(
          names.get(i),
          info == null
              ? NO_SKETCH
              : new StoredColumn(
                  info.getList(info.fieldIndex("answers")), info.getAs("item_type")));
    }
    return columns;
  }

  private static List<Row> firstRow(Dataset<Row> table, List<String> names) {
    try {
      return table
          .select(names.stream().map(StoredColumn::info).toArray(Column[]::new))
          .takeAsList(1);
    } catch (Exception failure) {
      if (names.size() > 1) {
        names.forEach(name -> firstRow(table, List.of(name)));
        throw failure;
      }
      throw new Mistake(
          "Column "
              + names.get(0)
              + ": "
              + Failures.describe(failure)
              + "\nTo answer from the other columns, choose them with --columns.",
          failure);
    }
  }

  private static Optional<Row> firstWithItems(Dataset<Row> table, String name) {
    return table
        .select(info(name).as("info"))
        .where(not(col("info.is_empty")))
        .takeAsList(1)
        .stream()
        .findFirst()
        .map(row -> row.getStruct(0));
  }

  private static Column info(String name) {
    return call_function("sketch_info", ColumnNames.column(name));
  }
}
