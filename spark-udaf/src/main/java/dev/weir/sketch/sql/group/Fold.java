package dev.weir.sketch.sql.group;

import dev.weir.common.sql.Scala;
import dev.weir.common.sql.Word;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/**
 * The first step of a {@code sum}, {@code avg}, {@code min} or {@code max} that a {@link
 * FoldAccumulator} can take: of a plain column of fixed width, and with the buffer expected.
 */
public record Fold(AggregateFunction function, Attribute column, List<DataType> buffer) {
  /** Empty if it is left to Spark's own code. */
  public static Optional<Fold> of(AggregateExpression aggregate) {
    AggregateFunction function = aggregate.aggregateFunction();
    if (!(aggregate.mode() instanceof Partial$)
        || aggregate.filter().isDefined()
        || function.children().size() != 1) {
      return Optional.empty();
    }
    Expression value = function.children().head();
    // Spark sums short decimals as their unscaled values, which is what their words are.
    boolean sums = function instanceof Sum || function instanceof Average;
    value = sums && value instanceof UnscaledValue unscaled ? unscaled.child() : value;
    if (!(value instanceof Attribute column) || Word.of(column.dataType()) == null) {
      return Optional.empty();
    }
    List<DataType> buffer =
        Scala.list(function.aggBufferAttributes()).stream().map(Attribute::dataType).toList();
    return Optional.of(new Fold(function, column, buffer)).filter(Fold::hasKnownBuffer);
  }

  /** Not so for {@code try_sum} of whole numbers, nor for sums of intervals. */
  private boolean hasKnownBuffer() {
    if (function instanceof Min || function instanceof Max) {
      return buffer.size() == 1;
    }
    if (function instanceof Sum) {
      return hasBuffer(DataTypes.DoubleType)
          || hasBuffer(DataTypes.LongType)
          || (isDecimal() && hasBuffer(buffer.get(0), DataTypes.BooleanType));
    }
    return function instanceof Average
        && hasBuffer(isDecimal() ? buffer.get(0) : DataTypes.DoubleType, DataTypes.LongType);
  }

  private boolean isDecimal() {
    return buffer.get(0) instanceof DecimalType;
  }

  private boolean hasBuffer(DataType... types) {
    return buffer.equals(List.of(types));
  }
}
