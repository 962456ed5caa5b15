package dev.weir.common.sql;

import java.util.List;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Feeds each {@link ColumnReader} a scan's column batches, where Spark would make rows of them. */
public final class ColumnarInputRule extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan node) {
    if (node instanceof ColumnReader reader && reader.takesColumnBatches()) {
      SparkPlan input = node.children().head();
      if (reader.picksColumnsByName()) {
        input = ColumnReader.withoutPicking(input);
      }
      if (input instanceof ColumnarToRowExec transition) {
        return node.withNewChildren(Scala.seq(List.of(apply(transition.child()))));
      }
    }
    return node.mapChildren(this::apply);
  }
}
