package dev.weir.compatibility;

import dev.weir.shuffle.WeirShuffleExchangeExec;
import dev.weir.sort.sql.WeirSortExec;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Node counts of final physical plans, including their subqueries.
 *
 * @param fallbacks the sorts, hash exchanges and range exchanges that Weir did not replace
 */
record NodeCounts(
    int sorts,
    int spilledSorts,
    int exchanges,
    int spilledExchanges,
    int sortMergeJoins,
    int fallbacks) {
  static final NodeCounts ZERO = new NodeCounts(0, 0, 0, 0, 0, 0);

  static NodeCounts of(SparkPlan plan) {
    return getChildren(plan).map(NodeCounts::of).reduce(countNode(plan), NodeCounts::plus);
  }

  NodeCounts plus(NodeCounts other) {
    return new NodeCounts(
        sorts + other.sorts,
        spilledSorts + other.spilledSorts,
        exchanges + other.exchanges,
        spilledExchanges + other.spilledExchanges,
        sortMergeJoins + other.sortMergeJoins,
        fallbacks + other.fallbacks);
  }

  boolean hasWeirNode() {
    return sorts + exchanges > 0;
  }

  private static NodeCounts countNode(SparkPlan node) {
    return switch (node) {
      case WeirSortExec _ -> new NodeCounts(1, countSpill(node), 0, 0, 0, 0);
      case WeirShuffleExchangeExec _ -> new NodeCounts(0, 0, 1, countSpill(node), 0, 0);
      case SortMergeJoinExec _ -> new NodeCounts(0, 0, 0, 0, 1, 0);
      default -> isReplaceable(node) ? new NodeCounts(0, 0, 0, 0, 0, 1) : ZERO;
    };
  }

  private static boolean isReplaceable(SparkPlan node) {
    return node instanceof SortExec
        || (node instanceof ShuffleExchangeExec
            && (node.outputPartitioning() instanceof HashPartitioning
                || node.outputPartitioning() instanceof RangePartitioning));
  }

  private static int countSpill(SparkPlan node) {
    return node.metrics().apply("spillSize").value() > 0 ? 1 : 0;
  }

  private static Stream<SparkPlan> getChildren(SparkPlan node) {
    return switch (node) {
      case AdaptiveSparkPlanExec adaptive -> Stream.of(adaptive.executedPlan());
      case QueryStageExec stage -> Stream.of(stage.plan());
      case CommandResultExec command -> Stream.of(command.commandPhysicalPlan());
      default ->
          Stream.concat(
              CollectionConverters.asJava(node.children()).stream(),
              CollectionConverters.asJava(node.subqueries()).stream());
    };
  }
}
