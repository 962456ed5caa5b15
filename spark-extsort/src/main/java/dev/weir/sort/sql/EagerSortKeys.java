package dev.weir.sort.sql;

import dev.weir.common.sql.Scala;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Collate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.ResolvedCollation;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.types.NumericType;

/**
 * Spark evaluates a sort key after the first only for rows that tie on the earlier keys, and Weir
 * evaluates every key for every row. That is equivalent if the key cannot throw, or if the exchange
 * below the sort has already evaluated it for every row.
 */
final class EagerSortKeys {
  /** These throw only if a child does. */
  private static final Set<Class<?>> NON_THROWING =
      Set.of(
          Attribute.class,
          Literal.class,
          GetStructField.class,
          IsNull.class,
          IsNotNull.class,
          Coalesce.class,
          If.class,
          CaseWhen.class,
          BinaryComparison.class,
          And.class,
          Or.class,
          Not.class,
          Lower.class,
          Upper.class,
          Length.class,
          Collate.class,
          ResolvedCollation.class,
          KnownFloatingPointNormalized.class,
          NormalizeNaNAndZero.class);

  private EagerSortKeys() {}

  /** The first key of {@code sort} that could throw in Weir where Spark would not evaluate it. */
  static Optional<Expression> findUnsafeKey(SortExec sort) {
    List<Expression> evaluated = getExchangeKeys(sort.child());
    return Scala.list(sort.sortOrder()).stream()
        .skip(1)
        .map(SortOrder::child)
        .filter(key -> mayThrow(key) && evaluated.stream().noneMatch(key::semanticEquals))
        .findFirst();
  }

  private static boolean mayThrow(Expression expression) {
    boolean isWidening =
        expression instanceof Cast cast
            && cast.child().dataType() instanceof NumericType
            && Cast.canUpCast(cast.child().dataType(), cast.dataType());
    return (!isWidening && NON_THROWING.stream().noneMatch(type -> type.isInstance(expression)))
        || Scala.list(expression.children()).stream().anyMatch(EagerSortKeys::mayThrow);
  }

  /** The partitioning keys of {@code input}, if it is the output of an exchange. */
  private static List<Expression> getExchangeKeys(SparkPlan input) {
    if (input instanceof AQEShuffleReadExec read) {
      return getExchangeKeys(read.child());
    }
    if (input instanceof ShuffleExchangeLike || input instanceof ShuffleQueryStageExec) {
      if (input.outputPartitioning() instanceof HashPartitioning hash) {
        return Scala.list(hash.expressions());
      }
      if (input.outputPartitioning() instanceof RangePartitioning range) {
        return Scala.list(range.ordering()).stream().map(SortOrder::child).toList();
      }
    }
    return List.of();
  }
}
