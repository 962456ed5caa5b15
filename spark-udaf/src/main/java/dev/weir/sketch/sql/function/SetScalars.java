package dev.weir.sketch.sql.function;

import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;

import dev.weir.sketch.distinct.Theta;
import dev.weir.sketch.sql.function.SqlFunction.Argument;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.sql.types.DataType;

/** The functions that compare two theta sketches. */
final class SetScalars {
  static final List<Scalar> ALL =
      List.of(
          define(
              "sketch_intersect",
              "The sketch of the items that are in both.",
              "7",
              BinaryType,
              (a, b) -> a.intersection(b).toBytes()),
          define(
              "sketch_difference",
              "The sketch of the items that are in a and not in b.",
              "3",
              BinaryType,
              (a, b) -> a.difference(b).toBytes()),
          define(
              "sketch_jaccard",
              "The share of the items in either sketch that are in both; 1 if both are empty.",
              "0.5384615384615384",
              DoubleType,
              Theta::jaccard));

  private SetScalars() {}

  /** {@code result} is for the ids 0 to 9 and 3 to 12: a sketch's count, or else the value. */
  private static Scalar define(
      String name,
      String summary,
      String result,
      DataType type,
      BiFunction<Theta, Theta, Object> operation) {
    String call = name + "(theta_sketch(id), theta_sketch(id + 3))";
    String shown = type.equals(BinaryType) ? "sketch_distinct(" + call + ")" : call;
    return Scalar.define(
            name,
            summary + " A NULL sketch is an empty set; the result is NULL only if both are.",
            Argument.required("a", "A theta sketch."),
            Argument.required("b", "Another, of the same kind of item."))
        .example("SELECT " + shown + " FROM range(10)", result)
        .as(
            given -> ScalarCall.of(given, type, List.of(given.sketch("a"), given.sketch("b"))),
            row ->
                row.value(0) == null && row.value(1) == null
                    ? null
                    : operation.apply(getSet(row, 0), getSet(row, 1)));
  }

  /** NULL is what {@code sketch_merge} returns for no rows, and an outer join for no match. */
  private static Theta getSet(Evaluation row, int index) {
    return row.value(index) == null
        ? (Theta) row.sketch(1 - index).set().shape().newSummary()
        : row.sketch(index).set();
  }
}
