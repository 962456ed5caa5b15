package dev.weir.common.sql;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;

/** A node with one child that may take the child's column batches, though it gives rows. */
public interface ColumnReader {
  /** Whether it needs only {@link Inputs#isFlatColumn flat columns}. */
  boolean takesColumnBatches();

  /** Whether it may be given more columns than its child has, or in another order. */
  default boolean picksColumnsByName() {
    return false;
  }

  default boolean readsColumnBatchesOf(SparkPlan child) {
    return givesColumnBatches(child) && takesColumnBatches();
  }

  /** Not so for a cached table: it would keep every batch that it gave until the task ends. */
  static boolean givesColumnBatches(SparkPlan plan) {
    return plan.supportsColumnar() && !plan.supportsRowBased();
  }

  /** The plan below the nodes that only generate code or make rows of batches. */
  static SparkPlan withoutWrappers(SparkPlan node) {
    boolean wraps =
        node instanceof WholeStageCodegenExec
            || node instanceof InputAdapter
            || node instanceof ColumnarToRowExec;
    return wraps ? withoutWrappers(node.children().head()) : node;
  }

  /** The child of a node that only picks columns, and else the node. */
  static SparkPlan withoutPicking(SparkPlan node) {
    return node instanceof ProjectExec project
            && Scala.list(project.projectList()).stream().allMatch(Attribute.class::isInstance)
        ? project.child()
        : node;
  }
}
