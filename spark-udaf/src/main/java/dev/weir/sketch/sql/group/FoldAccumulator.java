package dev.weir.sketch.sql.group;

import dev.weir.common.sql.InputBatch;
import dev.weir.common.sql.Scala;
import dev.weir.common.sql.Selection;
import dev.weir.common.sql.Word;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/** Runs a {@link Fold} a column at a time. Spark's own code merges and finishes its buffers. */
public final class FoldAccumulator implements BatchAccumulator {
  /** A group's state: its count of values, their result, and a sum's carries out of 64 bits. */
  private static final int WIDTH = 3;

  private static final int RESULT = 1;
  private static final int CARRY = 2;

  private final Fold fold;
  private final int column;
  private final Word word;

  /** -1 for {@code min}, 1 for {@code max}, and 0 for a sum. */
  private final int direction;

  /** Whether the results are doubles, as their bits. */
  private final boolean floating;

  private final Selection selection = new Selection();
  private long[] values = {};
  private long[] states = new long[WIDTH];

  public FoldAccumulator(Fold fold, int column) {
    this.fold = fold;
    this.column = column;
    word = Word.of(fold.column().dataType());
    direction = fold.function() instanceof Min ? -1 : fold.function() instanceof Max ? 1 : 0;
    floating = word == Word.FLOAT || fold.buffer().get(0).equals(DataTypes.DoubleType);
  }

  @Override
  public void add(InputBatch batch, int[] groups, int groupCount) {
    if (states.length / WIDTH < groupCount) {
      states = Arrays.copyOf(states, Math.multiplyExact(WIDTH, groupCount + groupCount / 2));
    }
    values = values.length < batch.size() ? new long[batch.size()] : values;
    selection.selectAll(batch.size());
    batch.dropNulls(column, selection);
    batch.readWords(column, word, selection, values);
    for (int i = 0; floating && word != Word.DOUBLE && i < selection.count; i++) {
      double value =
          word == Word.FLOAT ? Float.intBitsToFloat((int) values[i]) : (double) values[i];
      values[i] = Double.doubleToRawLongBits(value);
    }
    if (direction != 0) {
      keepExtremes(groups);
    } else if (floating) {
      addDoubles(groups);
    } else {
      addWholes(groups);
    }
  }

  private void keepExtremes(int[] groups) {
    for (int i = 0; i < selection.count; i++) {
      int at = WIDTH * groups[selection.rows[i]];
      if (states[at]++ == 0 || compare(values[i], states[at + RESULT]) * direction > 0) {
        states[at + RESULT] = values[i];
      }
    }
  }

  private int compare(long one, long other) {
    return floating
        ? SQLOrderingUtil.compareDoubles(
            Double.longBitsToDouble(one), Double.longBitsToDouble(other))
        : Long.compare(one, other);
  }

  private void addDoubles(int[] groups) {
    for (int i = 0; i < selection.count; i++) {
      int at = WIDTH * groups[selection.rows[i]];
      double sum =
          Double.longBitsToDouble(states[at + RESULT]) + Double.longBitsToDouble(values[i]);
      states[at]++;
      states[at + RESULT] = Double.doubleToRawLongBits(sum);
    }
  }

  private void addWholes(int[] groups) {
    for (int i = 0; i < selection.count; i++) {
      int at = WIDTH * groups[selection.rows[i]];
      long before = states[at + RESULT];
      long sum = before + values[i];
      if (((before ^ sum) & (values[i] ^ sum)) < 0) {
        // A long sum has overflowed even if later values bring it back into range, as in Spark.
        states[at + CARRY] +=
            fold.buffer().get(0) instanceof DecimalType ? Long.signum(values[i]) : 1;
      }
      states[at]++;
      states[at + RESULT] = sum;
    }
  }

  @Override
  public void takePartial(int group, InternalRow output, int at) {
    long count = states[WIDTH * group];
    long result = states[WIDTH * group + RESULT];
    boolean hasFlag = fold.buffer().size() > 1;
    if (count == 0 && !hasFlag) {
      output.update(at, null);
    } else {
      output.update(
          at, direction == 0 ? sum(result, states[WIDTH * group + CARRY]) : extreme(result));
    }
    if (hasFlag) {
      output.update(
          at + 1, fold.function() instanceof Average ? (Object) count : (Object) (count == 0));
    }
  }

  private Object sum(long low, long carry) {
    if (floating) {
      return Double.longBitsToDouble(low);
    }
    if (fold.buffer().get(0) instanceof DecimalType type) {
      BigInteger whole =
          BigInteger.valueOf(carry).shiftLeft(Long.SIZE).add(BigInteger.valueOf(low));
      return Decimal.apply(new BigDecimal(whole, type.scale()));
    }
    if (carry != 0) {
      overflow();
    }
    return low;
  }

  /** Lets the aggregate's own addition overflow: in ANSI mode it fails, and otherwise it wraps. */
  private void overflow() {
    Expression update = ((Sum) fold.function()).updateExpressions().head();
    Expression largest = Literal.create(Long.MAX_VALUE, DataTypes.LongType);
    update
        .find(Add.class::isInstance)
        .get()
        .withNewChildren(Scala.seq(List.of(largest, largest)))
        .eval(null);
  }

  private Object extreme(long bits) {
    return switch (word) {
      case BOOLEAN -> bits != 0;
      case BYTE -> (byte) bits;
      case SHORT -> (short) bits;
      case INT -> (int) bits;
      case LONG -> bits;
      case FLOAT -> (float) Double.longBitsToDouble(bits);
      case DOUBLE -> Double.longBitsToDouble(bits);
      case DECIMAL -> {
        DecimalType type = (DecimalType) fold.column().dataType();
        yield Decimal.createUnsafe(bits, type.precision(), type.scale());
      }
    };
  }

  @Override
  public Object takeResult(int group) {
    throw new IllegalStateException("A first step has no results.");
  }

  @Override
  public long memoryBytes() {
    return 8L * states.length;
  }

  @Override
  public void clear() {
    states = new long[WIDTH];
  }
}
