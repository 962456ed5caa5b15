package dev.weir.sketch.sql.operator;

import dev.weir.common.sql.Inputs;
import dev.weir.common.sql.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateMode;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.aggregate.PartialMerge$;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import scala.Option;

/**
 * What a task needs to know of one step of an aggregation. A <em>partial row</em> is a group's keys
 * followed by every aggregate's buffer.
 *
 * @param input the columns of the input
 * @param keys the grouping expressions
 * @param aggregates the aggregates; those that merge buffers read them in this order
 * @param firstInputBuffer the input column of the first such buffer
 * @param results the output over the keys and {@code aggregateAttributes}; null if it is partial
 *     rows
 * @param aggregateAttributes the aggregates' results
 * @param mayRepeatKeys whether a later step merges the output, so that a key may come out twice
 */
record AggregateStep(
    List<Attribute> input,
    List<NamedExpression> keys,
    List<AggregateExpression> aggregates,
    int firstInputBuffer,
    List<NamedExpression> results,
    List<Attribute> aggregateAttributes,
    boolean mayRepeatKeys)
    implements Serializable {

  static AggregateStep of(BaseAggregateExec step) {
    List<AggregateExpression> aggregates = Scala.list(step.aggregateExpressions());
    AggregateMode mode = aggregates.get(0).mode();
    boolean isLast = mode instanceof Final$ || mode instanceof Complete$;
    return new AggregateStep(
        Scala.list(step.child().output()),
        Scala.list(step.groupingExpressions()),
        aggregates,
        step.initialInputBufferOffset(),
        isLast ? Scala.list(step.resultExpressions()) : null,
        Scala.list(step.aggregateAttributes()),
        !isLast && step.requiredChildDistributionExpressions().isEmpty());
  }

  static boolean mergesBuffers(AggregateExpression aggregate) {
    return aggregate.mode() instanceof Final$ || aggregate.mode() instanceof PartialMerge$;
  }

  /**
   * Whether every key and every sketch's argument is a plain column that a column batch can give.
   */
  boolean readsOnlyFlatColumns() {
    List<Expression> read = new ArrayList<>();
    keys.forEach(key -> read.add((Expression) key));
    for (AggregateExpression aggregate : aggregates) {
      if (mergesBuffers(aggregate)) {
        return false;
      }
      read.addAll(GroupedAggregates.valuesReadBy(aggregate));
    }
    return read.stream().allMatch(Inputs::isFlatColumn);
  }

  List<Attribute> keyAttributes() {
    return keys.stream().map(NamedExpression::toAttribute).toList();
  }

  List<Attribute> partialRow() {
    List<Attribute> columns = new ArrayList<>(keyAttributes());
    for (AggregateExpression aggregate : aggregates) {
      columns.addAll(Scala.list(aggregate.aggregateFunction().inputAggBufferAttributes()));
    }
    return columns;
  }

  /** The step that has this one's output, from the partial rows that this one spills. */
  AggregateStep overSpilledRows() {
    List<AggregateExpression> merging =
        aggregates.stream()
            .map(each ->
                new AggregateExpression(
                    each.aggregateFunction(),
                    PartialMerge$.MODULE$,
                    false,
                    Option.empty(),
                    each.resultId()))
            .toList();
    return new AggregateStep(
        partialRow(),
        List.copyOf(keyAttributes()),
        merging,
        keys.size(),
        results,
        aggregateAttributes,
        false);
  }
}
