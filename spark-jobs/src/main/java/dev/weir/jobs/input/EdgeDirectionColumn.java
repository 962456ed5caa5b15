package dev.weir.jobs.input;

import static org.apache.spark.sql.functions.bool_or;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.lower;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.trim;
import static org.apache.spark.sql.functions.when;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Mistake;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;

/** A column that may say of each edge whether it is undirected, such as Gephi's Type. */
record EdgeDirectionColumn(String name) {
  private static final String TYPE_NAMES = "(?i)(edge[ _-]?)?(type|direction)";
  private static final String FLAG_NAMES = "(?i)(is[ _-]?)?directed";
  private static final String DIRECTED_VALUES = "directed|forward|one[ _-]?way|unidirectional";

  /** Which rows a column marks as undirected. */
  enum Coverage {
    NONE,
    SOME,
    ALL
  }

  /** The columns that have such a name and are not an edge's ends. */
  static List<EdgeDirectionColumn> findAll(List<String> columns, List<String> ends) {
    return columns.stream()
        .filter(name -> name.matches(TYPE_NAMES) || name.matches(FLAG_NAMES))
        .filter(name -> !ends.contains(name))
        .map(EdgeDirectionColumn::new)
        .toList();
  }

  /** Whether sampled values leave it possible that some edge is undirected. */
  boolean isPlausible(List<String> values) {
    return isFlag()
        || values.stream().allMatch(String::isEmpty)
        || values.stream()
            .anyMatch(value ->
                value.matches("(?i)mutual|" + DIRECTED_VALUES + "|" + getUndirectedValues()));
  }

  /** True for a row that the column marks as undirected, and never NULL. */
  Column isUndirected() {
    return isFlag()
        ? normalizeValue().isin("false", "no", "0")
        : matchValue("mutual|" + getUndirectedValues());
  }

  /** Reads the column, and throws if it mixes directions with values that are none. */
  Coverage measureCoverage(Dataset<Row> edges) {
    Column value = normalizeValue();
    Column isDirected =
        isFlag() ? value.isin("true", "yes", "1", "") : matchValue(DIRECTED_VALUES + "|");
    Row summary =
        edges
            .select(
                bool_or(isUndirected()),
                bool_or(not(isUndirected())),
                bool_or(matchValue("directed|" + getUndirectedValues()).or(lit(isFlag()))),
                min(when(not(isUndirected().or(isDirected)), value)))
            .head();
    if (!summary.isNullAt(3) && summary.getBoolean(2)) {
      throw new Mistake(
          "Column %s has the value %s, which is no direction. Correct it, or give --directed or --undirected."
              .formatted(name, Mistake.quoted(summary.getString(3))));
    }
    if (summary.isNullAt(0) || !summary.getBoolean(0)) {
      return Coverage.NONE;
    }
    return summary.getBoolean(1) ? Coverage.SOME : Coverage.ALL;
  }

  /** A regex. In a column named type, "both" may refer to something other than direction. */
  private String getUndirectedValues() {
    return "undirected|bi-?directional|two[ _-]?way"
        + (name.matches("(?i).*direction") ? "|both" : "");
  }

  private Column matchValue(String regex) {
    return normalizeValue().rlike("^(" + regex + ")$");
  }

  private boolean isFlag() {
    return name.matches(FLAG_NAMES);
  }

  private Column normalizeValue() {
    return coalesce(lower(trim(ColumnNames.column(name).cast(DataTypes.StringType))), lit(""));
  }
}
