package dev.weir.sketch.sql.function;

import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.family.Example;
import dev.weir.sketch.query.Limits;
import dev.weir.sketch.sql.function.SqlFunction.Argument;
import dev.weir.sketch.sql.types.SparkKinds;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructType;

/** A scalar function with its body, and the pieces that the definitions of many share. */
record Scalar(SqlFunction function, Evaluation.Body body) {
  static final Argument SKETCH = Argument.required("s", "A sketch.");
  static final Argument CONFIDENCE =
      Argument.optional(
          "confidence", "The chance that the bounds hold: above 0 and below 1. Default 0.95.");

  /** Starts a definition. */
  static Help define(String name, String summary, Argument... arguments) {
    return new Help(name, summary, List.of(arguments), null);
  }

  /** The part of a definition that the help shows. */
  record Help(String name, String summary, List<Argument> arguments, Example example) {
    Help example(String query, String result) {
      return new Help(name, summary, arguments, new Example(query, result));
    }

    Scalar as(Function<Arguments, Expression> binder, Evaluation.Body body) {
      return new Scalar(new SqlFunction(name, false, arguments, summary, example, binder), body);
    }
  }

  /** A call on the sketch {@code s} and these further children. */
  static Expression onSketch(Arguments arguments, DataType type, Expression... others) {
    Expression[] children = new Expression[others.length + 1];
    children[0] = arguments.sketch("s");
    System.arraycopy(others, 0, children, 1, others.length);
    return ScalarCall.of(arguments, type, List.of(children));
  }

  /** An argument that can be an item. */
  static Expression item(Arguments arguments, String name) {
    SparkKinds.kindOf(arguments.get(name).dataType());
    return arguments.get(name);
  }

  /** The type of item that the argument {@code type} names, or the fallback. */
  static DataType itemType(Arguments arguments, DataType fallback) {
    DataType type = arguments.type("type", fallback);
    SparkKinds.kindOf(type);
    return type;
  }

  /** A number as a double. A constant is checked now, and a column row by row. */
  static Expression real(Arguments arguments, String name, DoubleConsumer check) {
    Expression value = ScalarCall.cast(arguments.number(name), DataTypes.DoubleType);
    if (Arguments.isConstant(value) && value.eval(null) instanceof Double constant) {
      check.accept(constant);
    }
    return value;
  }

  /** The same for a whole number, as a long. */
  static Expression whole(Arguments arguments, String name, LongConsumer check) {
    Expression value =
        ScalarCall.cast(
            arguments.typed(name, IntegralType.class, "a whole number"), DataTypes.LongType);
    if (Arguments.isConstant(value) && value.eval(null) instanceof Long constant) {
      check.accept(constant);
    }
    return value;
  }

  static Expression confidence(Arguments arguments) {
    return arguments.has(CONFIDENCE.name())
        ? real(arguments, CONFIDENCE.name(), Limits::confidence)
        : new Literal(Limits.DEFAULT_CONFIDENCE, DataTypes.DoubleType);
  }

  static StructType boundsType(DataType type) {
    return new StructType().add("estimate", type).add("lower", type).add("upper", type);
  }

  /** The type of the first field of a struct, or of an array's structs. */
  static DataType firstField(DataType type) {
    return type instanceof ArrayType array
        ? firstField(array.elementType())
        : ((StructType) type).fields()[0].dataType();
  }

  static InternalRow struct(Bounds<?> bounds) {
    return struct(bounds.estimate(), bounds.lower(), bounds.upper());
  }

  static InternalRow struct(Object... fields) {
    return new GenericInternalRow(fields);
  }

  static <T> ArrayData array(List<T> values, Function<T, Object> toCatalyst) {
    return new GenericArrayData(values.stream().map(toCatalyst).toArray());
  }
}
