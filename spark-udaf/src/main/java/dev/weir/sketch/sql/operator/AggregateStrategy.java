package dev.weir.sketch.sql.operator;

import dev.weir.common.sql.Collations;
import dev.weir.common.sql.Scala;
import dev.weir.common.sql.Switch;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.sql.function.SketchAggregate;
import dev.weir.sketch.sql.typed.TypedCalls;
import dev.weir.sketch.sql.types.SparkKinds;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.Seq;

/**
 * Plans aggregations that hold a Weir function. Spark lays out the steps, as it would for itself,
 * and each becomes a {@link WeirAggregateExec} before any exchange or sort is put between them.
 */
public final class AggregateStrategy extends SparkStrategy {
  private static final Switch ENABLED = new Switch("spark.weir.aggregate.enabled");

  private final SparkSession session;

  public AggregateStrategy(SparkSession session) {
    this.session = session;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof Aggregate aggregate)
        || plan.isStreaming()
        || !ENABLED.isOn()
        || Scala.list(aggregate.expressions()).stream().noneMatch(AggregateStrategy::holdsSketch)) {
      return Scala.seq(List.of());
    }
    LogicalPlan direct = aggregate.mapExpressions(TypedCalls::withoutObjects);
    List<SparkPlan> planned =
        Scala.list(session.sessionState().planner().Aggregation().apply(direct));
    return Scala.seq(planned.stream().map(AggregateStrategy::takeOver).toList());
  }

  /** Why a node that holds a Weir function is Spark's; empty for any other node. */
  public static Optional<String> whyLeftToSpark(SparkPlan node) {
    if (!(node instanceof BaseAggregateExec step) || !holdsSketch(step)) {
      return Optional.empty();
    }
    return Optional.of(
        ENABLED.isOn()
            ? obstacle(step).orElse("Weir was not asked to plan it")
            : ENABLED.offReason());
  }

  private static SparkPlan takeOver(SparkPlan node) {
    SparkPlan rebuilt =
        node.withNewChildren(
            Scala.seq(
                Scala.list(node.children()).stream().map(AggregateStrategy::takeOver).toList()));
    if (rebuilt instanceof BaseAggregateExec step
        && holdsSketch(step)
        && obstacle(step).isEmpty()) {
      return WeirAggregateExec.replacing(step);
    }
    return rebuilt;
  }

  private static Optional<String> obstacle(BaseAggregateExec step) {
    if (step.isStreaming()) {
      return Optional.of("streaming aggregations run on Spark's stateful operators");
    }
    if (!(step instanceof ObjectHashAggregateExec || step instanceof SortAggregateExec)) {
      return Optional.of("Weir has no counterpart of this operator");
    }
    if (step.groupingExpressions().isEmpty()
        && Scala.list(step.aggregateExpressions()).stream()
            .anyMatch(each -> each.isDistinct() && each.mode() instanceof Final$)) {
      // Adaptive execution knows only of Spark's operators that they make a row of no input.
      return Optional.of("it is the last step of a DISTINCT aggregation without groups");
    }
    for (NamedExpression key : Scala.list(step.groupingExpressions())) {
      DataType type = ((Expression) key).dataType();
      if (!isSupportedKeyType(type)) {
        return Optional.of("Weir cannot group by " + type.sql());
      }
    }
    return Optional.empty();
  }

  private static boolean isSupportedKeyType(DataType type) {
    try {
      SparkKinds.kindOf(type);
    } catch (SketchException e) {
      return false;
    }
    return !Collations.containsIcuString(type);
  }

  private static boolean holdsSketch(BaseAggregateExec step) {
    List<AggregateExpression> aggregates = Scala.list(step.aggregateExpressions());
    return aggregates.stream().anyMatch(AggregateStrategy::holdsSketch);
  }

  private static boolean holdsSketch(Expression expression) {
    return expression.exists(node -> node instanceof SketchAggregate || TypedCalls.isWeirs(node));
  }
}
