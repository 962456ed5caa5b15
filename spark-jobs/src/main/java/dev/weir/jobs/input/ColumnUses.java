package dev.weir.jobs.input;

import static org.apache.spark.sql.functions.format_string;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.when;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.core.SqlText;
import dev.weir.jobs.core.SqlText.Token;
import dev.weir.jobs.input.sql.ColumnContext;
import dev.weir.jobs.input.sql.ColumnContexts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;

/** What a job does with which columns. Text has no types of its own, so its use decides them. */
public final class ColumnUses implements ColumnContexts {
  /** One thing done with a column. */
  public enum Use {
    /** Counted, ranked or sampled. */
    ITEM(ColumnContext.KEY),
    /** Copied to text output unchanged. */
    CARRIED,
    /** Copied to JSON output, where it has a type only if that prints every value as written. */
    SPELLED(ColumnContext.TEXT),
    /** Copied to Parquet or ORC output. */
    STORED(ColumnContext.STORED),
    /** The id of a vertex. */
    VERTEX,
    /** Grouped by. */
    KEY(ColumnContext.KEY),
    /** Part of a SQL expression. */
    OPERAND,
    /** Sorted by, which text may be too. */
    SORTED(ColumnContext.ORDER),
    /** Put in order, as for quantiles. */
    ORDERED(ColumnContext.ORDER, ColumnContext.MEASURE),
    /** Added up. */
    SUMMED(ColumnContext.ORDER, ColumnContext.MEASURE);

    @SuppressWarnings("ImmutableEnumChecker") // List.of is unmodifiable.
    final List<ColumnContext> contexts;

    Use(ColumnContext... contexts) {
      this.contexts = List.of(contexts);
    }
  }

  /** A SQL expression and the names in it. */
  private record LexedExpression(SqlExpression expression, Set<String> names) {}

  private final Map<String, Set<Use>> named = new LinkedHashMap<>();
  private final Set<String> mentioned = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Use> optional = new LinkedHashMap<>();
  private final Map<String, DataType> fixed = new LinkedHashMap<>();
  private final List<LexedExpression> expressions = new ArrayList<>();
  private final Map<String, Set<ColumnContext>> contexts = new HashMap<>();
  private Use ofAll;
  private Use copyUse;
  private boolean batch;

  /** Adds a column that must exist. */
  public ColumnUses column(String name, Use use) {
    named.computeIfAbsent(name, unused -> EnumSet.noneOf(Use.class)).add(use);
    return this;
  }

  /** Adds every column that a SQL expression may refer to. */
  public ColumnUses expression(String sql) {
    return expression(sql, Use.OPERAND);
  }

  /** The same for an expression whose result has {@code use}. */
  public ColumnUses expression(String sql, Use use) {
    List<Token> tokens = SqlText.tokens(sql);
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    expressions.add(new LexedExpression(new SqlExpression(sql, use.contexts), names));
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean isFunction = i + 1 < tokens.size() && tokens.get(i + 1).is("(");
      if (token.isName() && !isFunction) {
        mentioned.add(token.name());
        names.add(token.name());
      } else if (token.is("*") && i >= 2) {
        Token before = tokens.get(i - 1);
        if (before.is(",") || (before.is("(") && !tokens.get(i - 2).is("count"))) {
          all();
        }
      }
    }
    return this;
  }

  /** Adds every column, as an operand. */
  public ColumnUses all() {
    return all(Use.OPERAND);
  }

  /** Adds every column, for this use where it has no other. */
  public ColumnUses all(Use use) {
    ofAll = use;
    return this;
  }

  /**
   * As {@link #all(Use)}. A text input also appends a copy of each undeclared column that has
   * another use, read for {@code use} alone and named by {@link #getCopyName}.
   */
  public ColumnUses copyAll(Use use) {
    copyUse = use;
    return all(use);
  }

  /** The name of the copy of {@code column}. See {@link #copyAll}. */
  public static String getCopyName(String column) {
    // The unit separator avoids a collision with the name of another column.
    return column + "\u001fcopy";
  }

  /** Null without {@link #copyAll}. */
  Use getCopyUse() {
    return copyUse;
  }

  /** Those of {@code columns} that need a copy, unless their type is declared. */
  List<String> findCopied(List<String> columns) {
    return among(columns).entrySet().stream()
        .filter(column -> copyUse != null && !column.getValue().equals(Set.of(copyUse)))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Adds a column of this name, if there is one. */
  public ColumnUses columnIfPresent(String name, Use use) {
    optional.put(name, use);
    return this;
  }

  /** Says that the input is one of a series, all of which must be read alike. */
  public ColumnUses asBatch() {
    batch = true;
    return this;
  }

  boolean isBatch() {
    return batch;
  }

  @Override
  public List<SqlExpression> getExpressions(String[] columns) {
    return expressions.stream()
        .filter(expression -> Arrays.stream(columns).anyMatch(expression.names::contains))
        .map(LexedExpression::expression)
        .toList();
  }

  @Override
  public boolean addContext(String path, ColumnContext context) {
    return contexts
        .computeIfAbsent(path, unused -> EnumSet.noneOf(ColumnContext.class))
        .add(context);
  }

  /** Adds the contexts that follow from the uses of {@code columns} outside expressions. */
  void addNamedContexts(List<String> columns) {
    among(columns)
        .forEach((column, uses) ->
            uses.forEach(use -> use.contexts.forEach(context -> addContext(column, context))));
  }

  /** A mutable copy. */
  Set<ColumnContext> getContexts(String path) {
    return EnumSet.copyOf(contexts.getOrDefault(path, EnumSet.noneOf(ColumnContext.class)));
  }

  /**
   * Throws if the job refers to a name that occurs in two spellings, which Spark cannot resolve.
   */
  void requireUnambiguous(List<String> names, UnaryOperator<String> getLocation) {
    Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : names) {
      String other = spellings.put(name, name);
      if (other != null
          && !SQLConf.get().caseSensitiveAnalysis()
          && !other.equals(name)
          && (mentioned.contains(name)
              || named.containsKey(name)
              || named.containsKey(other)
              || (takesAll() && !named.isEmpty()))) {
        throw new Mistake(
            "The names %s (%s) and %s (%s) differ only in case. Rename one, or specify --conf spark.sql.caseSensitive=true if they are different columns."
                .formatted(
                    Mistake.quoted(other),
                    getLocation.apply(other),
                    Mistake.quoted(name),
                    getLocation.apply(name)));
      }
    }
  }

  /** Says that a column, if it is used, must be read as this type. */
  public void fix(String name, DataType type) {
    fixed.put(name, type);
  }

  /** The rows with each column in its {@link #fix fixed} type. No value may change by that. */
  public Dataset<Row> inFixedTypes(Dataset<Row> rows) {
    Dataset<Row> typed = rows;
    for (Map.Entry<String, DataType> column : fixedAmong(List.of(rows.columns())).entrySet()) {
      Column value = ColumnNames.column(column.getKey());
      DataType own = rows.schema().apply(column.getKey()).dataType();
      if (!own.equals(column.getValue())) {
        Column converted = value.try_cast(column.getValue());
        String refusal =
            "Column %s holds '%%s', but the table takes it as %s."
                .formatted(column.getKey().replace("%", "%%"), column.getValue().sql());
        typed =
            typed.withColumn(
                column.getKey(),
                when(converted.try_cast(own).eqNullSafe(value), converted)
                    .otherwise(raise_error(format_string(refusal, value.cast("string")))));
      }
    }
    return typed;
  }

  /** The fixed type of each of {@code columns} that has one. */
  Map<String, DataType> fixedAmong(List<String> columns) {
    Map<String, DataType> types = new LinkedHashMap<>();
    fixed.forEach(
        (name, type) -> ColumnNames.find(columns, name).ifPresent(found -> types.put(found, type)));
    return types;
  }

  /** Those of {@code columns} that have any use. */
  public List<String> usedOf(List<String> columns) {
    return List.copyOf(among(columns).keySet());
  }

  /** Whether the job carries every column. */
  boolean takesAll() {
    return ofAll != null;
  }

  /** The columns that must exist, as the user spelled them. */
  Set<String> required() {
    return named.keySet();
  }

  /** The uses of each of {@code columns} that has any. */
  Map<String, Set<Use>> among(List<String> columns) {
    Map<String, Set<Use>> uses = new LinkedHashMap<>();
    for (String column : columns) {
      if (ofAll == Use.OPERAND || mentioned.contains(column)) {
        uses.put(column, EnumSet.of(Use.OPERAND));
      }
    }
    ColumnNames names = new ColumnNames(columns);
    named.forEach((name, ofName) ->
        uses.computeIfAbsent(names.require(name), unused -> EnumSet.noneOf(Use.class))
            .addAll(ofName));
    optional.forEach((name, use) ->
        names
            .find(name)
            .ifPresent(found -> uses.computeIfAbsent(found, unused -> EnumSet.of(use)).add(use)));
    if (ofAll == null) {
      return uses;
    }
    Map<String, Set<Use>> inOrder = new LinkedHashMap<>();
    columns.forEach(column -> inOrder.put(column, uses.getOrDefault(column, EnumSet.of(ofAll))));
    return inOrder;
  }
}
