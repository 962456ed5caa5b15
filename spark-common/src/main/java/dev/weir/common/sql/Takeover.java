package dev.weir.common.sql;

import java.util.Optional;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;

/** A rule that replaces one kind of Spark's nodes by Weir's, and can say why it did not. */
public abstract class Takeover extends Rule<SparkPlan> {
  private final Switch enabled;

  protected Takeover(String switchKey) {
    enabled = new Switch(switchKey);
  }

  protected abstract boolean concerns(SparkPlan node);

  /** Why a node of this kind must stay Spark's, if it must. */
  protected abstract Optional<String> obstacle(SparkPlan node);

  protected abstract SparkPlan replacement(SparkPlan node);

  @Override
  public final SparkPlan apply(SparkPlan plan) {
    return enabled.isOn() ? takeOver(plan) : plan;
  }

  /** Empty unless the node is Spark's, and of this kind. */
  public final Optional<String> whyLeftToSpark(SparkPlan node) {
    if (!concerns(node)) {
      return Optional.empty();
    }
    return Optional.of(
        enabled.isOn()
            ? obstacle(node)
                .orElse(
                    "other extensions have priority, so Weir replaces it only when its stage starts")
            : enabled.offReason());
  }

  private SparkPlan takeOver(SparkPlan node) {
    SparkPlan rebuilt = node.mapChildren(this::takeOver);
    if (!concerns(rebuilt) || obstacle(rebuilt).isPresent()) {
      return rebuilt;
    }
    SparkPlan replacement = replacement(rebuilt);
    replacement.copyTagsFrom(rebuilt);
    return replacement;
  }
}
