package dev.weir.compatibility;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortDirection;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * {@code ORDER BY} does not define the order of rows with equal keys. To find those rows, Spark
 * runs the query twice, breaking ties in opposite directions. The two results contain the same rows
 * up to the end of each group of ties, and so does every valid result.
 */
final class TieOrder {
  private TieOrder() {}

  /** Appends every input column, as a binary-collated string, to the keys of each sort. */
  static LogicalPlan addTieBreakers(LogicalPlan plan, SortDirection direction) {
    LogicalPlan rewritten = plan.mapChildren(child -> addTieBreakers(child, direction));
    if (!(rewritten instanceof Sort sort)) {
      return rewritten;
    }
    List<SortOrder> keys = new ArrayList<>(CollectionConverters.asJava(sort.order()));
    for (Attribute column : CollectionConverters.asJava(sort.child().output())) {
      keys.add(
          new SortOrder(
              new Cast(column, DataTypes.StringType, Option.empty()),
              direction,
              direction.defaultNullOrdering(),
              CollectionConverters.asScala(List.<Expression>of()).toSeq()));
    }
    return new Sort(
        CollectionConverters.asScala(keys).toSeq(), sort.global(), sort.child(), sort.hint());
  }

  /** Returns whether {@code actual} differs from the other two results only within tie groups. */
  static boolean isValidOrder(
      List<String> actual, List<String> ascending, List<String> descending) {
    if (actual.size() != ascending.size() || descending.size() != ascending.size()) {
      return false;
    }
    Map<String, Integer> descendingDelta = new HashMap<>();
    Map<String, Integer> actualDelta = new HashMap<>();
    for (int i = 0; i < actual.size(); i++) {
      updateDelta(descendingDelta, descending.get(i), ascending.get(i));
      updateDelta(actualDelta, actual.get(i), ascending.get(i));
      if (descendingDelta.isEmpty() && !actualDelta.isEmpty()) {
        return false;
      }
    }
    return actualDelta.isEmpty();
  }

  /** Maintains the difference of two multisets, without zero counts. */
  private static void updateDelta(Map<String, Integer> delta, String added, String removed) {
    delta.merge(added, 1, Integer::sum);
    delta.merge(removed, -1, Integer::sum);
    delta.remove(added, 0);
    delta.remove(removed, 0);
  }
}
