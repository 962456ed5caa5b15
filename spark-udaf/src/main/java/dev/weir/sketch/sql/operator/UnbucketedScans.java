package dev.weir.sketch.sql.operator;

import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.bucketing.DisableUnnecessaryBucketedScan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/**
 * Where rows are shuffled anyway, Spark scans a bucketed table with a task for each split rather
 * than for each bucket. It looks through its own first step of an aggregation for that, and this
 * rule has it look through Weir's.
 */
public final class UnbucketedScans extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    SparkPlan node = plan.mapChildren(this::apply);
    if (node instanceof ShuffleExchangeExec exchange
        && exchange.child() instanceof WeirAggregateExec first
        && first.requiredChildDistribution().head() instanceof UnspecifiedDistribution$) {
      return node.mapChildren(step -> step.mapChildren(DisableUnnecessaryBucketedScan::apply));
    }
    return node;
  }
}
