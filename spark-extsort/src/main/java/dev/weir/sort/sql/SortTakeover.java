package dev.weir.sort.sql;

import dev.weir.common.sql.Collations;
import dev.weir.common.sql.Scala;
import dev.weir.common.sql.Takeover;
import dev.weir.sort.row.ValueKeys;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Puts {@link WeirSortExec} wherever Spark has planned a sort. */
public final class SortTakeover extends Takeover {
  public SortTakeover() {
    super("spark.weir.sort.enabled");
  }

  /** Why rows cannot be given keys in this order, if they cannot. */
  public static Optional<String> obstacleTo(List<SortOrder> order) {
    return order.stream()
        .map(SortOrder::dataType)
        .filter(type -> !ValueKeys.supports(type) || Collations.containsIcuString(type))
        .findFirst()
        .map(type -> "Weir cannot order by " + type.sql());
  }

  @Override
  protected boolean concerns(SparkPlan node) {
    return node.getClass() == SortExec.class;
  }

  @Override
  protected Optional<String> obstacle(SparkPlan node) {
    if (node.productArity() != 4) {
      return Optional.of("this build of Spark has a sort that Weir does not know");
    }
    SortExec sort = (SortExec) node;
    return obstacleTo(Scala.list(sort.sortOrder()))
        .or(() ->
            EagerSortKeys.findUnsafeKey(sort)
                .map(key ->
                    "the key " + key.sql() + " could throw, and Spark evaluates it only on a tie"));
  }

  @Override
  protected SparkPlan replacement(SparkPlan node) {
    SortExec sort = (SortExec) node;
    return new WeirSortExec(
        sort.sortOrder(), sort.global(), sort.child(), sort.testSpillFrequency());
  }
}
