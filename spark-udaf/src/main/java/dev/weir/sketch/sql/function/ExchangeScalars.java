package dev.weir.sketch.sql.function;

import static dev.weir.sketch.sql.function.Scalar.define;
import static org.apache.spark.sql.types.DataTypes.BinaryType;

import dev.weir.sketch.exchange.Exchange;
import dev.weir.sketch.hash.Murmur3;
import dev.weir.sketch.sql.function.SqlFunction.Argument;
import dev.weir.sketch.sql.types.SparkKinds;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The functions that exchange sketches with Apache DataSketches. */
final class ExchangeScalars {
  private static final int QUERY_SEED = 3;

  static final List<Scalar> ALL =
      List.of(
          define(
                  "sketch_import",
                  "The sketch in an Apache DataSketches image, such as Spark's hll_sketch_agg makes.",
                  Argument.required("bytes", "The image."),
                  Argument.required("family", "A constant: " + Exchange.familyNames() + "."),
                  Argument.required(
                      "item_type",
                      "The type of the items that went into it, such as 'bigint'. The image does not say."))
              .example(
                  "SELECT sketch_distinct(sketch_union(sketch_import(hll_sketch_agg(id), 'hll', 'bigint'),"
                      + " hll_sketch(id + 5))) FROM range(10)",
                  "15")
              .as(
                  ExchangeScalars::bindImport,
                  row ->
                      row.value(0) instanceof byte[] image
                          ? Exchange.read(image, row.value(1).toString(), row.kind(2), seedOf(row))
                              .toBytes()
                          : null),
          define(
                  "sketch_export",
                  "The sketch as an Apache DataSketches image, which Spark's own functions read.",
                  Scalar.SKETCH,
                  Argument.optional(
                      "type",
                      "For KLL, 'double' or 'float'. By default whole numbers, dates and timestamps are"
                          + " written as 'bigint', and other numbers as 'double'."))
              .example(
                  "SELECT hll_sketch_estimate(sketch_export(hll_sketch(id))) FROM range(10)", "10")
              .as(
                  given ->
                      given.has("type")
                          ? Scalar.onSketch(given, BinaryType, nullOf(Scalar.itemType(given, null)))
                          : Scalar.onSketch(given, BinaryType),
                  row ->
                      row.value(0) == null
                          ? null
                          : Exchange.write(
                              row.sketch().summary(), row.count() > 1 ? row.kind(1) : null)));

  private ExchangeScalars() {}

  private static Expression bindImport(Arguments given) {
    Expression bytes =
        given.typed(
            "bytes", org.apache.spark.sql.types.BinaryType.class, "an image, of type BINARY");
    DataType type = given.type("item_type", null);
    String family = given.constantText("family", "a family's name, such as 'hll'");
    Exchange.checkImport(family, SparkKinds.kindOf(type));
    List<Expression> children = new ArrayList<>(List.of(bytes, given.get("family"), nullOf(type)));
    if (Exchange.draws(family)) {
      children.add(new Literal(ThreadLocalRandom.current().nextLong(), DataTypes.LongType));
    }
    return ScalarCall.of(given, BinaryType, children);
  }

  /** As with {@code rand()}, each query and row has its own seed, and a retried task the same. */
  private static long seedOf(Evaluation row) {
    return row.count() <= QUERY_SEED
        ? 0
        : Murmur3.avalanche(
            row.whole(QUERY_SEED)
                + BuildSketch.stream(TaskContext.getPartitionId())
                + row.number());
  }

  /** A child that only carries a type. */
  private static Expression nullOf(DataType type) {
    return new Literal(null, type);
  }
}
