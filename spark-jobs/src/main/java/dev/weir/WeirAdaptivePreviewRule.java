package dev.weir;

import dev.weir.common.sql.Scala;
import dev.weir.common.sql.Takeover;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SessionState;

/**
 * Replaces sorts and exchanges in an adaptive plan before it runs, so that {@code EXPLAIN} shows
 * them. It does nothing if another extension has physical rules: engines such as Comet recognize
 * Spark's nodes by their exact class, and must see them first. Weir then replaces the remaining
 * nodes as each stage starts.
 */
final class WeirAdaptivePreviewRule extends Rule<SparkPlan> {
  private final SparkSession session;

  WeirAdaptivePreviewRule(SparkSession session) {
    this.session = session;
  }

  @Override
  public SparkPlan apply(SparkPlan plan) {
    if (hasForeignRules(session)) {
      return plan;
    }
    SparkPlan replaced = plan;
    for (Takeover takeover : WeirExtensions.TAKEOVERS) {
      replaced = takeover.apply(replaced);
    }
    return replaced;
  }

  private static boolean hasForeignRules(SparkSession session) {
    SessionState state = session.sessionState();
    return Stream.concat(
            Scala.list(state.columnarRules()).stream(),
            Scala.list(state.adaptiveRulesHolder().queryStagePrepRules()).stream())
        .anyMatch(rule -> !WeirExtensions.isOwnRule(rule));
  }
}
