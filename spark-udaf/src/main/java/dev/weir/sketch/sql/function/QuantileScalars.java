package dev.weir.sketch.sql.function;

import static dev.weir.sketch.sql.function.Evaluation.strict;
import static dev.weir.sketch.sql.function.Scalar.CONFIDENCE;
import static dev.weir.sketch.sql.function.Scalar.SKETCH;
import static dev.weir.sketch.sql.function.Scalar.array;
import static dev.weir.sketch.sql.function.Scalar.define;
import static dev.weir.sketch.sql.function.Scalar.onSketch;
import static dev.weir.sketch.sql.function.Scalar.struct;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;

import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.item.ItemKind;
import dev.weir.sketch.query.Bin;
import dev.weir.sketch.query.Distribution;
import dev.weir.sketch.query.Limits;
import dev.weir.sketch.sql.function.SqlFunction.Argument;
import dev.weir.sketch.sql.types.Output;
import dev.weir.sketch.sql.types.SparkKinds;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/** The functions that ask a quantile sketch. Each gives NULL for an empty one. */
final class QuantileScalars {
  private static final String ONE_TO_TEN = " FROM range(1, 11)";
  private static final Argument RANK =
      Argument.required("rank", "From 0 to 1, or an array of such.");
  private static final Argument TYPE =
      Argument.optional(
          "type", "The values' type. Default 'double'; dates and timestamps need their own.");

  static final List<Scalar> ALL =
      List.of(
          define(
                  "sketch_quantile",
                  "The smallest value whose rank is at least this one; an array for an array of"
                      + " ranks; NULL if the sketch is empty.",
                  SKETCH,
                  RANK,
                  TYPE)
              .example(
                  "SELECT sketch_quantile(kll_quantiles(id), array(0.5, 0.9), 'int')" + ONE_TO_TEN,
                  "[5, 9]")
              .as(
                  given ->
                      onSketch(given, perRank(given, valueType(given, DoubleType)), ranks(given)),
                  asking(QuantileScalars::quantile)),
          define(
                  "sketch_quantile_bounds",
                  "A quantile as STRUCT<estimate, lower, upper>. The bounds are rounded outwards to"
                      + " the type. The confidence may stand in the type's place.",
                  SKETCH,
                  RANK,
                  TYPE,
                  CONFIDENCE)
              .example(
                  "SELECT sketch_quantile_bounds(kll_quantiles(id), 0.5)" + ONE_TO_TEN,
                  "{5.0, 5.0, 5.0}")
              .as(QuantileScalars::bindBounds, asking(QuantileScalars::bounds)),
          define(
                  "sketch_rank",
                  "The share of values at or below this one; NULL if the sketch is empty.",
                  SKETCH,
                  Argument.required("value", "A number, or a date or timestamp like the sketch's."))
              .example("SELECT sketch_rank(kll_quantiles(id), 3)" + ONE_TO_TEN, "0.3")
              .as(
                  given -> onSketch(given, DoubleType, Scalar.item(given, "value")),
                  asking((row, values) -> values.rank(values.valueOf(row.item(1), row.kind(1))))),
          define(
                  "sketch_histogram",
                  "ARRAY<STRUCT<low, high, count>>. A bin counts the values above low and up to"
                      + " high, the first also those at low. The counts add up to the total weight.",
                  SKETCH,
                  Argument.required(
                      "bins",
                      "A number of equal bins from the least value to the greatest; or an array of"
                          + " rising splits, for a bin up to each and one above the last."),
                  TYPE)
              .example(
                  "SELECT sketch_histogram(kll_quantiles(id), array(2, 5)).count" + ONE_TO_TEN,
                  "[2, 3, 5]")
              .as(QuantileScalars::bindHistogram, asking(QuantileScalars::histogram)));

  private QuantileScalars() {}

  private static Evaluation.Body asking(BiFunction<Evaluation, Distribution, Object> question) {
    return strict(row -> {
      Distribution values = row.sketch().distribution();
      return values == null ? null : question.apply(row, values);
    });
  }

  private static DataType valueType(Arguments given, DataType fallback) {
    DataType type = given.type("type", fallback);
    ItemKind kind = SparkKinds.kindOf(type);
    if (!kind.type().isNumber()
        && !kind.type().isDateOrTimestamp()
        && !(type instanceof StringType)) {
      throw new SketchException(
          "type must be a number, a date, a timestamp or a string, but is %s."
              .formatted(type.sql()));
    }
    return type;
  }

  private static DataType perRank(Arguments given, DataType each) {
    return given.get("rank").dataType() instanceof ArrayType ? createArrayType(each) : each;
  }

  private static Expression ranks(Arguments given) {
    if (!(given.get("rank").dataType() instanceof ArrayType array)) {
      return Scalar.real(given, "rank", Limits::rank);
    }
    if (!(array.elementType() instanceof NumericType || array.elementType() instanceof NullType)) {
      throw given.wrongType("rank", "a number or an array of numbers");
    }
    Expression ranks = ScalarCall.cast(given.get("rank"), createArrayType(DoubleType));
    if (Arguments.isConstant(ranks) && ranks.eval(null) instanceof ArrayData constants) {
      eachRank(constants, Limits::rank);
    }
    return ranks;
  }

  private static Object eachRank(Object ranks, DoubleFunction<Object> answer) {
    if (ranks instanceof ArrayData several) {
      List<Object> all = Arrays.asList(several.toObjectArray(DoubleType));
      return array(all, rank -> rank == null ? null : answer.apply((Double) rank));
    }
    return answer.apply((Double) ranks);
  }

  private static Object quantile(Evaluation row, Distribution values) {
    DataType type = row.resultType();
    Output output = row.output(type instanceof ArrayType array ? array.elementType() : type);
    return eachRank(row.value(1), rank -> output.value(values.quantile(rank)));
  }

  private static Expression bindBounds(Arguments given) {
    if (given.has("type") && !(given.get("type").dataType() instanceof StringType)) {
      given.rename("type", CONFIDENCE.name());
    }
    DataType type = perRank(given, Scalar.boundsType(valueType(given, DoubleType)));
    return onSketch(given, type, ranks(given), Scalar.confidence(given));
  }

  private static Object bounds(Evaluation row, Distribution values) {
    Output output = row.output(Scalar.firstField(row.resultType()));
    return eachRank(
        row.value(1),
        rank -> {
          Bounds<Number> bounds = values.quantileBounds(rank, row.real(2));
          return struct(
              output.value(bounds.estimate()),
              output.value(bounds.lower(), RoundingMode.FLOOR),
              output.value(bounds.upper(), RoundingMode.CEILING));
        });
  }

  private static Expression bindHistogram(Arguments given) {
    Expression bins;
    DataType edge = DoubleType;
    if (given.get("bins").dataType() instanceof ArrayType splits) {
      bins = Scalar.item(given, "bins");
      if (SparkKinds.kindOf(splits.elementType()).type().isDateOrTimestamp()) {
        edge = splits.elementType();
      }
    } else {
      bins = Scalar.whole(given, "bins", Limits::bins);
    }
    edge = valueType(given, edge);
    StructType bin = new StructType().add("low", edge).add("high", edge).add("count", LongType);
    return onSketch(given, createArrayType(bin), bins);
  }

  private static Object histogram(Evaluation row, Distribution values) {
    List<Bin<Number>> bins;
    if (row.type(1) instanceof ArrayType) {
      List<Number> splits = new ArrayList<>();
      for (Object split : (List<?>) row.item(1)) {
        splits.add(split == null ? null : values.valueOf(split, row.kind(1).part(0)));
      }
      bins = values.histogram(splits);
    } else {
      bins = values.histogram(row.whole(1));
    }
    Output output = row.output(Scalar.firstField(row.resultType()));
    // The outer edges are rounded outwards, so that they contain every value.
    Object[] structs = new Object[bins.size()];
    Object low = output.value(bins.get(0).low(), RoundingMode.FLOOR);
    for (int i = 0; i < structs.length; i++) {
      RoundingMode mode = i == structs.length - 1 ? RoundingMode.CEILING : RoundingMode.HALF_UP;
      Object high = output.value(bins.get(i).high(), mode);
      structs[i] = struct(low, high, bins.get(i).count());
      low = high;
    }
    return new GenericArrayData(structs);
  }
}
