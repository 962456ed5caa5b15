package dev.weir.compatibility;

import java.util.List;

/**
 * The comparable outcome of a statement, in the text format of Spark's result files.
 *
 * @param schema the result type as a catalog string
 * @param rows one line per row, sorted unless the query defines an order
 * @param error the error condition, or the exception class if there is none; empty on success
 */
record QueryResult(String schema, String rows, String error) {
  static QueryResult ofRows(String schema, String rows) {
    // The plan text of EXPLAIN names Weir's nodes, so only its success is comparable.
    boolean isPlanText =
        schema.equals("struct<plan:string>") && !rows.contains("Error occurred during query");
    return new QueryResult(schema, isPlanText ? "" : rows.stripTrailing(), "");
  }

  static QueryResult ofError(String error) {
    return new QueryResult("", "", error);
  }

  List<String> getLines() {
    return rows.lines().toList();
  }

  boolean hasSameRowsInAnyOrder(QueryResult other) {
    return !isError()
        && schema.equals(other.schema)
        && rows.lines().sorted().toList().equals(other.rows.lines().sorted().toList());
  }

  boolean isError() {
    return !error.isEmpty();
  }

  @Override
  public String toString() {
    return isError() ? "error " + error : schema + "\n" + rows;
  }
}
