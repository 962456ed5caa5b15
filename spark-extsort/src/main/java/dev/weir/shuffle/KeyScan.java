package dev.weir.shuffle;

import dev.weir.common.sql.ColumnReader;
import dev.weir.common.sql.Inputs;
import dev.weir.common.sql.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap$;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.internal.SQLConf;

/** Plans the input of a range shuffle again with its keys alone, so that sampling reads no more. */
final class KeyScan {
  /** Below this, planning takes longer than reading the other columns. */
  private static final long LEAST_BYTES = 4 << 20;

  private KeyScan() {}

  /**
   * Empty unless the input is a plain scan, which is cheap to run again and has no other effect.
   */
  static Optional<RangePlanner.Source> of(SparkPlan input, AttributeSet keyColumns) {
    SparkPlan planned = ColumnReader.withoutWrappers(input);
    LogicalPlan logical = planned.getTagValue(SparkPlan.LOGICAL_PLAN_TAG()).getOrElse(() -> null);
    if (logical == null
        || keyColumns.isEmpty()
        || keyColumns.size() == input.output().size()
        || !keyColumns.subsetOf(logical.outputSet())
        || logical.exists(node -> !isPlain(node))
        || logical.stats().sizeInBytes().doubleValue() < LEAST_BYTES) {
      return Optional.empty();
    }
    List<Attribute> inScanOrder =
        Scala.list(logical.output()).stream().filter(keyColumns::contains).toList();
    LogicalPlan keys = new Project(Scala.<NamedExpression>seq(inScanOrder), logical);
    SparkPlan plan =
        input
            .session()
            .sessionState()
            .executePlan(keys, CommandExecutionMode.SKIP())
            .executedPlan();
    SparkPlan scan = ColumnReader.withoutWrappers(plan);
    List<Attribute> columns = Scala.list(plan.output());
    return Optional.of(
        ColumnReader.givesColumnBatches(scan) && columns.stream().allMatch(Inputs::isFlatColumn)
            ? new RangePlanner.Source(scan.executeColumnar(), true, columns)
            : new RangePlanner.Source(plan.execute(), false, columns));
  }

  private static boolean isPlain(LogicalPlan node) {
    return node.subqueries().isEmpty()
        && Scala.list(node.expressions()).stream()
            .noneMatch(each -> each.exists(part -> part instanceof UserDefinedExpression))
        && (node instanceof Project
            || node instanceof Filter
            || node instanceof Union
            || node instanceof Range
            || (node instanceof LogicalRelation scan
                && scan.relation() instanceof HadoopFsRelation files
                && !keepsCorruptRecords(files)));
  }

  /** Which rows are corrupt depends on the columns that are read, and some choices are refused. */
  private static boolean keepsCorruptRecords(HadoopFsRelation files) {
    String column =
        CaseInsensitiveMap$.MODULE$
            .apply(files.options())
            .get("columnNameOfCorruptRecord")
            .getOrElse(SQLConf.get()::columnNameOfCorruptRecord);
    return files.dataSchema().getFieldIndex(column).isDefined();
  }
}
