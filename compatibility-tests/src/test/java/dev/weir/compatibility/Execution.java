package dev.weir.compatibility;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.SparkException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.execution.HiveResult;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * One execution of a statement.
 *
 * @param mayShuffle whether the statement is a query that sorts or shuffles under some settings
 * @param exception the exception behind an error result, otherwise null
 */
record Execution(QueryResult result, NodeCounts nodes, boolean mayShuffle, Exception exception) {
  static Execution run(Supplier<Dataset<Row>> statement) {
    QueryExecution query;
    SparkPlan plan;
    try {
      query = statement.get().queryExecution();
      plan = query.executedPlan();
    } catch (Exception e) {
      return new Execution(toErrorResult(e), NodeCounts.ZERO, false, e);
    }
    QueryResult result;
    Exception exception = null;
    try {
      result = collectRows(query);
    } catch (Exception e) {
      result = toErrorResult(e);
      exception = e;
    }
    NodeCounts nodes = NodeCounts.of(plan);
    boolean mayShuffle =
        !(query.analyzed() instanceof Command)
            && (nodes.hasWeirNode() || containsJoinOrSort(query.optimizedPlan()));
    return new Execution(result, nodes, mayShuffle, exception);
  }

  private static QueryResult collectRows(QueryExecution query) {
    List<String> rows =
        new ArrayList<>(
            CollectionConverters.asJava(
                SQLExecution.withNewExecutionId(
                    query,
                    Option.empty(),
                    () -> HiveResult.hiveResultString(query.executedPlan()))));
    if (!isOrdered(query.analyzed())) {
      rows.sort(null);
    }
    return QueryResult.ofRows(query.analyzed().schema().catalogString(), String.join("\n", rows));
  }

  private static QueryResult toErrorResult(Throwable error) {
    if (error instanceof SparkThrowable classified && classified.getCondition() != null) {
      return QueryResult.ofError(classified.getCondition());
    }
    return error instanceof SparkException && error.getCause() != null
        ? toErrorResult(error.getCause())
        : QueryResult.ofError(error.getClass().getName());
  }

  private static boolean isOrdered(LogicalPlan plan) {
    return switch (plan) {
      case Sort sort -> sort.global();
      case WithCTE with -> isOrdered(with.plan());
      case Command _ -> plan.nodeName().startsWith("Describe");
      case Aggregate _, Distinct _, Generate _, Sample _, Window _ -> false;
      default -> plan.children().size() == 1 && isOrdered(plan.children().head());
    };
  }

  private static boolean containsJoinOrSort(LogicalPlan plan) {
    return plan.exists(node -> node instanceof Join || node instanceof Sort);
  }
}
