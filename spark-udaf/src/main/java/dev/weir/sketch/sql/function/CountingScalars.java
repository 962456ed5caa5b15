package dev.weir.sketch.sql.function;

import static dev.weir.sketch.sql.function.Evaluation.strict;
import static dev.weir.sketch.sql.function.Scalar.CONFIDENCE;
import static dev.weir.sketch.sql.function.Scalar.SKETCH;
import static dev.weir.sketch.sql.function.Scalar.array;
import static dev.weir.sketch.sql.function.Scalar.boundsType;
import static dev.weir.sketch.sql.function.Scalar.confidence;
import static dev.weir.sketch.sql.function.Scalar.define;
import static dev.weir.sketch.sql.function.Scalar.item;
import static dev.weir.sketch.sql.function.Scalar.itemType;
import static dev.weir.sketch.sql.function.Scalar.onSketch;
import static dev.weir.sketch.sql.function.Scalar.struct;
import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;

import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.frequency.TopItem;
import dev.weir.sketch.query.Limits;
import dev.weir.sketch.sql.function.SqlFunction.Argument;
import dev.weir.sketch.sql.types.Output;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** The functions that count items or give them back. */
final class CountingScalars {
  static final String CONTAINS = "sketch_contains";

  private static final String LETTERS = " FROM VALUES ('a'), ('b'), ('a') t(x)";
  private static final Argument ITEM =
      Argument.required("item", "An item of the sketch's kind, or a number that converts exactly.");
  private static final Argument TYPE =
      Argument.optional("type", "The items' type, such as 'bigint'. By default they are strings.");

  private static final Argument SINCE =
      Argument.required(
          "since", "A time like the sketch's, at most window_length before its latest event.");

  private static final Argument MAX_FPP =
      Argument.optional(
          "max_fpp",
          "The highest acceptable false positive rate: above 0 and at most 1. By default ten times"
              + " the filter's fpp.");

  static final List<Scalar> ALL =
      List.of(
          define("sketch_distinct", "Estimates the number of distinct items.", SKETCH)
              .example("SELECT sketch_distinct(hll_sketch(x))" + LETTERS, "2")
              .as(given -> onSketch(given, LongType), strict(row -> row.sketch().distinct())),
          define(
                  "sketch_distinct_bounds",
                  "The number of distinct items as STRUCT<estimate, lower, upper>.",
                  SKETCH,
                  CONFIDENCE)
              .example("SELECT sketch_distinct_bounds(hll_sketch(x))" + LETTERS, "{2, 2, 2}")
              .as(
                  given -> onSketch(given, boundsType(LongType), confidence(given)),
                  strict(row -> struct(row.sketch().distinctBounds(row.real(1))))),
          define("sketch_frequency", "Estimates the total weight of an item.", SKETCH, ITEM)
              .example("SELECT sketch_frequency(cms_sketch(x), 'a')" + LETTERS, "2")
              .as(
                  given -> onSketch(given, LongType, item(given, "item")),
                  strict(row -> row.sketch().frequency(row.item(1), row.kind(1)))),
          define(
                  "sketch_frequency_bounds",
                  "The total weight of an item as STRUCT<estimate, lower, upper>.",
                  SKETCH,
                  ITEM,
                  CONFIDENCE)
              .example("SELECT sketch_frequency_bounds(cms_sketch(x), 'b')" + LETTERS, "{1, 1, 1}")
              .as(
                  given ->
                      onSketch(given, boundsType(LongType), item(given, "item"), confidence(given)),
                  strict(row ->
                      struct(row.sketch().frequencyBounds(row.item(1), row.kind(1), row.real(2))))),
          define(
                  CONTAINS,
                  "Whether a Bloom filter may contain an item. False is certain. It is an error"
                      + " if the filter's false positive rate exceeds max_fpp.",
                  SKETCH,
                  ITEM,
                  MAX_FPP)
              .example("SELECT sketch_contains(bloom_sketch(x), 'c')" + LETTERS, "false")
              .as(CountingScalars::bindContains, strict(CountingScalars::evaluateContains)),
          define(
                  "sketch_window_count",
                  "Estimates the number of events at or after a time.",
                  SKETCH,
                  SINCE)
              .example(
                  "SELECT sketch_window_count(dgim_sketch(timestamp_seconds(60 * id), INTERVAL 1 HOUR),"
                      + " timestamp_seconds(5400)) FROM range(100)",
                  "10")
              .as(
                  given -> onSketch(given, LongType, item(given, "since")),
                  strict(row -> windowCount(row, Limits.DEFAULT_CONFIDENCE).estimate())),
          define(
                  "sketch_window_count_bounds",
                  "The count since a time as STRUCT<estimate, lower, upper>. The bounds are certain.",
                  SKETCH,
                  SINCE,
                  CONFIDENCE)
              .example(
                  "SELECT sketch_window_count_bounds(dgim_sketch(id, 60), 90) FROM range(100)",
                  "{10, 10, 10}")
              .as(
                  given ->
                      onSketch(
                          given, boundsType(LongType), item(given, "since"), confidence(given)),
                  strict(row -> struct(windowCount(row, row.real(2))))),
          define(
                  "sketch_topk",
                  "The k most frequent items as ARRAY<STRUCT<item, count, lower, upper,"
                      + " guaranteed>>, largest first, ties by item. The bounds are certain."
                      + " guaranteed means that no item outside the list can outweigh it.",
                  SKETCH,
                  Argument.required("k", "How many items, at least 1."),
                  TYPE)
              .example("SELECT sketch_topk(space_saving_topk(x), 2).item" + LETTERS, "[a, b]")
              .as(
                  given -> onSketch(given, topType(given), Scalar.whole(given, "k", Limits::k)),
                  strict(row -> top(row, row.sketch().topK(row.whole(1))))),
          define(
                  "sketch_heavy_hitters",
                  "Every item that may exceed a share of the total weight, as in sketch_topk."
                      + " guaranteed means that it certainly does. It is an error if an item that"
                      + " the sketch no longer holds could.",
                  SKETCH,
                  Argument.required("share", "From 0 to 1."),
                  TYPE)
              .example(
                  "SELECT sketch_heavy_hitters(space_saving_topk(x), 0.5).item" + LETTERS, "[a]")
              .as(
                  given ->
                      onSketch(given, topType(given), Scalar.real(given, "share", Limits::share)),
                  strict(row -> top(row, row.sketch().heavyHitters(row.real(1))))),
          define(
                  "sketch_sample",
                  "The sampled items in the order drawn, so that every prefix is a sample too.",
                  SKETCH,
                  TYPE)
              .example(
                  "SELECT sort_array(sketch_sample(reservoir_sample(id), 'int')) FROM range(3)",
                  "[0, 1, 2]")
              .as(
                  given -> onSketch(given, createArrayType(itemType(given, StringType))),
                  strict(CountingScalars::sample)));

  private CountingScalars() {}

  private static Expression bindContains(Arguments given) {
    Expression item = item(given, "item");
    return given.has(MAX_FPP.name())
        ? onSketch(given, BooleanType, item, Scalar.real(given, MAX_FPP.name(), Limits::maxFpp))
        : onSketch(given, BooleanType, item);
  }

  private static Object evaluateContains(Evaluation row) {
    Double maxFpp = row.count() > 2 ? (Double) row.value(2) : null;
    return row.sketch().contains(row.item(1), row.kind(1), maxFpp);
  }

  private static Bounds<Long> windowCount(Evaluation row, double confidence) {
    return row.sketch().windowCount(row.item(1), row.kind(1), confidence);
  }

  private static DataType topType(Arguments given) {
    return createArrayType(
        new StructType()
            .add("item", itemType(given, StringType))
            .add("count", LongType)
            .add("lower", LongType)
            .add("upper", LongType)
            .add("guaranteed", BooleanType));
  }

  private static Object top(Evaluation row, List<TopItem> items) {
    Output output = row.output(Scalar.firstField(row.resultType()));
    return array(
        items,
        top ->
            struct(
                output.item(top.item()), top.count(), top.lower(), top.upper(), top.guaranteed()));
  }

  private static Object sample(Evaluation row) {
    List<Object> items = row.sketch().sample();
    return array(items, row.output(((ArrayType) row.resultType()).elementType())::item);
  }
}
