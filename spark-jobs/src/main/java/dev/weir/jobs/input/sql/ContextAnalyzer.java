package dev.weir.jobs.input.sql;

import dev.weir.common.sql.Scala;
import dev.weir.sketch.Families;
import dev.weir.sketch.item.ItemKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.SparkException;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CommonExpressionDef;
import org.apache.spark.sql.catalyst.expressions.CommonExpressionRef;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.CompoundPlanStatement;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SingleStatement;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.command.CreateViewCommand;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Derives the {@link ColumnContext} of each text column from analyzed plans over empty relations
 * with the inferred schemas. Nothing is executed. Invalid SQL is ignored here and fails when run.
 */
public final class ContextAnalyzer {
  private static final String ORIGIN_KEY = "weir.origin";
  private static final String DEFAULT_TIME_PATTERN = "yyyy-MM-dd HH:mm:ss";

  /** Expression classes whose result contains values of their children unchanged. */
  private static final Set<String> PASS_THROUGH =
      splitNames(
          "Alias If CaseWhen Coalesce NullIf Nvl Nvl2 With AggregateExpression WindowExpression"
              + " First Last AnyValue Lag Lead CollectList CollectSet CreateArray GetArrayItem"
              + " CommonExpressionDef ElementAt Explode SortArray Collate");

  private static final Set<String> TRIMS = splitNames("StringTrim StringTrimLeft StringTrimRight");
  private static final Set<String> NULL_TESTS = splitNames("IsNull IsNotNull Count");
  private static final Set<String> EXTREMES =
      splitNames("Min Max Least Greatest ArrayMin ArrayMax");
  private static final Set<String> ORDERINGS =
      splitNames("SortOrder SortArray LessThan LessThanOrEqual GreaterThan GreaterThanOrEqual");
  private static final Set<String> EQUALITIES = splitNames("EqualTo EqualNullSafe In");
  private static final Set<String> TIME_PARSERS =
      splitNames("ParseToDate ParseToTimestamp UnixTimestamp ToUnixTimestamp");
  private static final Set<String> KEY_AGGREGATES =
      splitNames("approx_count_distinct collect_set mode");

  private interface Analysis {
    void run() throws AnalysisException, SparkException;
  }

  /** A column, or a nested field as {@code column.field}. */
  private record Origin(ColumnContexts uses, String path, boolean castToText) {
    Origin(ColumnContexts uses, String path) {
      this(uses, path, false);
    }
  }

  private final SparkSession spark;
  private final List<Origin> columns = new ArrayList<>();
  private final List<String> views = new ArrayList<>();

  /** The origins of each attribute and common expression, by its id. */
  private final Map<Object, Set<Origin>> origins = new HashMap<>();

  private final Map<Long, LogicalPlan> cteDefinitions = new HashMap<>();
  private final Set<ColumnContexts> changed = new HashSet<>();

  /** The DOUBLE columns in the statements' results, each with PRINTED or STORED. */
  private final List<Map.Entry<Origin, ColumnContext>> results = new ArrayList<>();

  /** The columns whose values some expression depends on. Incomplete unless all plans resolve. */
  private final Set<Origin> operands = new HashSet<>();

  private boolean allResolved = true;

  public ContextAnalyzer(org.apache.spark.sql.SparkSession spark) {
    this.spark = (SparkSession) spark;
  }

  /** Analyzes the expressions of {@code uses}. Returns whether it gained a context. */
  public boolean analyzeExpressions(ColumnContexts uses, StructType schema) {
    LogicalPlan relation = null;
    for (ColumnContexts.SqlExpression expression : uses.getExpressions(schema.fieldNames())) {
      relation =
          relation == null ? createRelation(uses, schema).queryExecution().analyzed() : relation;
      List<LogicalPlan> children = List.of(relation);
      ignoreInvalidSql(() -> {
        LogicalPlan select =
            spark.sessionState().sqlParser().parsePlan("SELECT " + expression.sql());
        if (select.children().size() == 1) {
          LogicalPlan plan = analyze(select.withNewChildren(Scala.seq(children)));
          if (plan.resolved()) {
            expression.contexts().forEach(context -> mark(plan.output(), context));
          }
        }
      });
    }
    return !changed.isEmpty();
  }

  /** Defines a table for {@link #analyzeStatements}. */
  public void addTable(String name, ColumnContexts uses, StructType schema) {
    addView(name, createRelation(uses, schema));
  }

  /** Returns the uses that gained a context, and drops all views that the analysis created. */
  public Set<ColumnContexts> analyzeStatements(List<String> statements) {
    for (String sql : statements) {
      ignoreInvalidSql(() ->
          analyzeStatement(spark.sessionState().sqlParser().parsePlan(sql), ColumnContext.PRINTED));
    }
    results.stream()
        .filter(result -> allResolved && !operands.contains(result.getKey()))
        .forEach(result -> addContext(result.getKey(), result.getValue()));
    views.forEach(spark.catalog()::dropTempView);
    return changed;
  }

  private void analyzeStatement(LogicalPlan parsed, ColumnContext resultContext) {
    List<LogicalPlan> children = Scala.list(parsed.children());
    if (parsed instanceof SingleStatement statement) {
      ignoreInvalidSql(() -> analyzeStatement(statement.parsedPlan(), resultContext));
    } else if (parsed instanceof CreateViewCommand view) {
      addView(
          view.name().table(),
          analyze(view.plan()),
          Scala.list(view.userSpecifiedColumns()).stream().map(scala.Tuple2::_1).toList());
    } else if (parsed.nodeName().matches(".*AsSelect|CreateView")
        && children.size() == 2
        && children.get(0) instanceof UnresolvedIdentifier table) {
      LogicalPlan query = analyze(children.get(1));
      addResult(query, ColumnContext.STORED);
      addView(table.nameParts().last(), query, List.of());
    } else if (parsed instanceof CompoundPlanStatement) {
      children.forEach(child -> analyzeStatement(child, resultContext));
    } else if (parsed instanceof Command || parsed.nodeName().startsWith("InsertInto")) {
      children.forEach(child -> analyzeStatement(child, ColumnContext.STORED));
    } else if (!parsed.nodeName().matches("Call|.*ExecuteImmediate.*")) {
      // Spark runs those two statements during analysis.
      addResult(analyze(parsed), resultContext);
    }
  }

  private void addResult(LogicalPlan plan, ColumnContext context) {
    if (plan.resolved()) {
      Scala.list(plan.output()).stream()
          .filter(column -> column.dataType() instanceof DoubleType)
          .flatMap(column -> findOrigins(column).stream())
          .forEach(origin -> results.add(Map.entry(origin, context)));
    }
  }

  /** Stands in for a view or table that a statement creates, so that later statements resolve. */
  private void addView(String name, LogicalPlan query, List<String> columnNames) {
    Dataset<Row> rows = org.apache.spark.sql.classic.Dataset.ofRows(spark, query);
    boolean renamed = columnNames.size() == rows.columns().length;
    addView(name, renamed ? rows.toDF(columnNames.toArray(String[]::new)) : rows);
  }

  private void addView(String name, Dataset<Row> rows) {
    rows.createOrReplaceTempView(name);
    views.add(name);
  }

  /** Metadata identifies a column even where a self-join gives it a new expression id. */
  private Dataset<Row> createRelation(ColumnContexts uses, StructType schema) {
    List<StructField> fields = new ArrayList<>();
    for (StructField field : schema.fields()) {
      MetadataBuilder metadata = new MetadataBuilder().putLong(ORIGIN_KEY, columns.size());
      fields.add(new StructField(field.name(), field.dataType(), true, metadata.build()));
      columns.add(new Origin(uses, field.name()));
    }
    return spark.createDataFrame(
        List.<Row>of(), new StructType(fields.toArray(StructField[]::new)));
  }

  private void ignoreInvalidSql(Analysis analysis) {
    try {
      analysis.run();
    } catch (AnalysisException | SparkException expected) {
      // The job reports it when it runs the same SQL.
      allResolved = false;
    }
  }

  private LogicalPlan analyze(LogicalPlan parsed) {
    LogicalPlan plan = spark.withActive(() -> spark.sessionState().analyzer().execute(parsed));
    allResolved &= plan.resolved();
    visitPlan(plan);
    return plan;
  }

  private void visitPlan(LogicalPlan plan) {
    if (plan instanceof WithCTE with) {
      for (CTERelationDef definition : Scala.list(with.cteDefs())) {
        cteDefinitions.put(definition.id(), definition);
      }
    }
    Scala.list(plan.children()).forEach(this::visitPlan);
    Scala.list(plan.expressions()).forEach(expression -> visitExpression(expression, false));
    if (!plan.resolved()) {
      return;
    }
    if (plan instanceof Aggregate aggregate) {
      mark(aggregate.groupingExpressions(), ColumnContext.KEY);
    } else if (plan.nodeName().matches("Distinct|Deduplicate|Intersect|Except")) {
      mark(plan.output(), ColumnContext.KEY);
    } else if (plan instanceof Union) {
      Scala.list(plan.children()).forEach(child -> link(plan.output(), child.output()));
    } else if (plan instanceof Expand expand) {
      Scala.list(expand.projections()).forEach(projection -> link(plan.output(), projection));
    } else if (plan instanceof CTERelationRef ref && cteDefinitions.containsKey(ref.cteId())) {
      link(plan.output(), cteDefinitions.get(ref.cteId()).output());
    } else if (plan instanceof Generate generate) {
      link(generate.generatorOutput(), Scala.seq(List.of((Expression) generate.generator())));
    }
  }

  /** {@code reparsed}: the text becomes a date again, as in {@code to_date(concat(day, ''))}. */
  private void visitExpression(Expression expression, boolean reparsed) {
    List<Expression> children = Scala.list(expression.children());
    boolean childrenReparsed =
        expression.resolved() && markChildren(expression, children, reparsed);
    // In reverse, because With lists its definitions after the expression that refers to them.
    for (int i = children.size() - 1; i >= 0; i--) {
      visitExpression(children.get(i), childrenReparsed);
    }
    if (expression instanceof SubqueryExpression subquery) {
      visitPlan(subquery.plan());
    } else if (expression instanceof Alias alias && alias.resolved()) {
      origins.put(alias.exprId(), findOrigins(alias));
    } else if (expression instanceof CommonExpressionDef definition) {
      origins.put(definition.id(), findOrigins(definition.child()));
    }
  }

  /** Returns the {@code reparsed} flag for the children. */
  private boolean markChildren(Expression parent, List<Expression> children, boolean reparsed) {
    String kind = parent.getClass().getSimpleName();
    if (!isPassThrough(parent) && !NULL_TESTS.contains(kind)) {
      children.forEach(child -> operands.addAll(findOrigins(child)));
    }
    if (TIME_PARSERS.contains(kind)
        || (parent instanceof Cast && parent.dataType() instanceof DatetimeType)) {
      Expression input = children.get(0);
      if (children.size() > 1 && !children.get(1).toString().equals(DEFAULT_TIME_PATTERN)) {
        mark(input, ColumnContext.TEXT);
        return false;
      }
      mark(
          input instanceof Cast cast && isText(cast.dataType()) ? cast.child() : input,
          input.dataType() instanceof NumericType ? ColumnContext.EPOCH : ColumnContext.DATE);
      return true;
    } else if (parent instanceof Cast cast) {
      boolean fromText = isText(cast.child().dataType());
      if (isText(cast.dataType()) && !fromText && !reparsed) {
        mark(cast.child(), ColumnContext.TEXT);
      } else if (fromText && cast.dataType() instanceof NumericType) {
        mark(cast.child(), ColumnContext.NUMBER);
      }
      return reparsed;
    } else if (EXTREMES.contains(kind)) {
      mark(parent.children(), ColumnContext.MEASURE);
      mark(parent.children(), ColumnContext.ORDER);
    } else if (ORDERINGS.contains(kind)) {
      mark(parent.children(), ColumnContext.ORDER);
    } else if (kind.equals("MinBy") || kind.equals("MaxBy")) {
      mark(children.get(1), ColumnContext.ORDER);
    } else if (EQUALITIES.contains(kind) && !parent.exists(ContextAnalyzer::isNumberLiteral)) {
      mark(parent.children(), ColumnContext.KEY);
    } else if (parent instanceof WindowSpecDefinition window) {
      mark(window.partitionSpec(), ColumnContext.KEY);
    } else if (parent instanceof AggregateExpression aggregate && countsItems(aggregate)) {
      Scala.list(children.get(0).children()).stream()
          .limit(aggregate.isDistinct() ? Long.MAX_VALUE : 1)
          .forEach(item -> mark(item, ColumnContext.KEY));
    }
    return reparsed && kind.startsWith("Concat");
  }

  private static boolean countsItems(AggregateExpression aggregate) {
    String function = aggregate.aggregateFunction().prettyName();
    return (aggregate.isDistinct() && function.equals("count"))
        || KEY_AGGREGATES.contains(function)
        || Families.all().stream()
            .anyMatch(family ->
                family.function().equals(function) && family.itemUse().accepts(ItemKind.STRING));
  }

  private static boolean isNumberLiteral(Expression expression) {
    return expression instanceof Literal && expression.dataType() instanceof NumericType;
  }

  private static boolean isText(DataType type) {
    return type instanceof ArrayType array
        ? isText(array.elementType())
        : type instanceof StringType;
  }

  /** The input columns whose values {@code expression} may return unchanged. */
  private Set<Origin> findOrigins(Expression expression) {
    Set<Origin> found = new HashSet<>();
    if (expression instanceof Attribute attribute && attribute.resolved()) {
      found.addAll(origins.getOrDefault(attribute.exprId(), Set.of()));
      if (attribute.metadata().contains(ORIGIN_KEY)) {
        found.add(columns.get((int) attribute.metadata().getLong(ORIGIN_KEY)));
      }
    } else if (expression instanceof CommonExpressionRef reference) {
      found.addAll(origins.getOrDefault(reference.id(), Set.of()));
    } else if (expression instanceof OuterReference reference) {
      return findOrigins(reference.toAttribute());
    } else if (expression instanceof GetStructField field) {
      return findFieldOrigins(field.child(), field.childSchema().fields()[field.ordinal()]);
    } else if (expression instanceof GetArrayStructFields fields) {
      return findFieldOrigins(fields.child(), fields.field());
    } else if (isPassThrough(expression)) {
      Scala.list(expression.children()).forEach(child -> found.addAll(findOrigins(child)));
    } else if (TRIMS.contains(expression.getClass().getSimpleName())
        && expression.children().size() == 1) {
      Expression child = expression.children().head();
      found.addAll(findOrigins(child));
      if (child instanceof Cast cast && isImplicit(cast)) {
        findOrigins(cast.child())
            .forEach(origin -> found.add(new Origin(origin.uses(), origin.path(), true)));
      }
    }
    return found;
  }

  /** Type coercion, as for IN, also casts the operands that already have the common type. */
  private static boolean isPassThrough(Expression expression) {
    return expression instanceof Cast cast
        ? cast.resolved() && isImplicit(cast) && cast.dataType().equals(cast.child().dataType())
        : PASS_THROUGH.contains(expression.getClass().getSimpleName());
  }

  private static boolean isImplicit(Cast cast) {
    return cast.getTagValue(Cast.USER_SPECIFIED_CAST()).isEmpty();
  }

  private Set<Origin> findFieldOrigins(Expression struct, StructField field) {
    return findOrigins(struct).stream()
        .map(origin -> new Origin(origin.uses(), origin.path() + "." + field.name()))
        .collect(Collectors.toSet());
  }

  /** Adds the origins of each input to the output at the same index. */
  private void link(
      scala.collection.Seq<Attribute> outputs, scala.collection.Seq<? extends Expression> inputs) {
    List<? extends Expression> inputList = Scala.list(inputs);
    List<Attribute> outputList = Scala.list(outputs);
    for (int i = 0; i < Math.min(outputList.size(), inputList.size()); i++) {
      Set<Origin> found = findOrigins(inputList.get(i));
      origins.computeIfAbsent(outputList.get(i).exprId(), id -> new HashSet<>()).addAll(found);
    }
  }

  private void mark(scala.collection.Seq<? extends Expression> expressions, ColumnContext context) {
    Scala.list(expressions).forEach(expression -> mark(expression, context));
  }

  private void mark(Expression expression, ColumnContext context) {
    for (Origin origin : findOrigins(expression)) {
      addContext(
          origin,
          (origin.castToText() && context == ColumnContext.ORDER)
              ? ColumnContext.TEXT_ORDER
              : context);
    }
  }

  private void addContext(Origin origin, ColumnContext context) {
    if (origin.uses().addContext(origin.path(), context)) {
      changed.add(origin.uses());
    }
  }

  private static Set<String> splitNames(String names) {
    return Set.of(names.split(" ", -1));
  }
}
