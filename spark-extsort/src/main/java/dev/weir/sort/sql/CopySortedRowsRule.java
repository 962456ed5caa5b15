package dev.weir.sort.sql;

import dev.weir.common.sql.Collations;
import dev.weir.common.sql.Scala;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
import scala.runtime.BoxedUnit;

/**
 * Makes the sorts below an aggregation copy their output rows if its buffers {@link
 * Collations#findUncopiedBufferFields may point into them}. Spark's sort leaves each row in its
 * page, whereas Weir's reuses one buffer.
 */
public final class CopySortedRowsRule extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    markSorts(plan, false);
    return plan;
  }

  private static void markSorts(SparkPlan node, boolean rowsAreRetained) {
    if (rowsAreRetained && node instanceof WeirSortExec) {
      node.setTagValue(WeirSortExec.COPY_ROWS, BoxedUnit.UNIT);
    }
    boolean inputIsRetained = rowsAreRetained || retainsInput(node);
    Scala.list(node.children()).forEach(child -> markSorts(child, inputIsRetained));
  }

  private static boolean retainsInput(SparkPlan node) {
    return Scala.list(node.expressions()).stream()
        .anyMatch(expression ->
            expression instanceof AggregateExpression aggregate
                && Collations.findUncopiedBufferFields(aggregate.aggregateFunction()).length > 0);
  }
}
