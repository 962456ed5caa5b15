package dev.weir;

import static dev.weir.sketch.Sketches.cms_sketch;
import static dev.weir.sketch.Sketches.kll_quantiles;
import static dev.weir.sketch.Sketches.sketch_frequency;
import static dev.weir.sketch.Sketches.sketch_quantile;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.timestamp_seconds;
import static org.apache.spark.sql.functions.udaf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.sketch.Families;
import dev.weir.sketch.Sketch;
import dev.weir.sketch.SketchAggregator;
import dev.weir.sketch.SketchAggregators;
import dev.weir.sketch.Sketches;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.sql.function.SqlFunction;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import scala.Tuple2;

/** Columns and typed aggregators, as a Java program uses them. */
class JavaApiTest extends SparkTest {
  static final List<Family> FAMILIES = Families.all();

  @Test
  void everyFunctionIsAColumnAndEveryAggregateAnAggregator() {
    List<SqlFunction> functions = WeirExtensions.functions();
    assertThat(Arrays.stream(Sketches.class.getMethods()).map(Method::getName))
        .containsAll(functions.stream().map(SqlFunction::name).toList());
    assertThat(Arrays.stream(SketchAggregators.class.getMethods()).map(Method::getName))
        .containsAll(
            functions.stream().filter(SqlFunction::aggregate).map(SqlFunction::name).toList());
  }

  @Test
  void columnsTakeLiteralsOrColumns() {
    Row row =
        spark
            .range(1, 11)
            .agg(
                sketch_quantile(kll_quantiles(col("id")), new double[] {0.5, 1}, "int"),
                sketch_frequency(cms_sketch(col("id"), 0.01, 0.01, col("id"), 5), 7))
            .head();
    assertThat(row.getList(0)).containsExactly(5, 10);
    assertThat(row.getLong(1)).isEqualTo(7);
  }

  @ParameterizedTest
  @FieldSource("FAMILIES")
  void anAggregatorGivesTheSketchThatSqlDoes(Family family) {
    SketchAggregator<Long> aggregator =
        SketchAggregators.builder(family.function(), Calls.parameters(family));
    byte[] expected = value("SELECT " + Calls.builder(family, "id") + " FROM range(0, 3000, 1, 2)");

    Dataset<byte[]> typed = spark.range(0, 3000, 1, 2).select(aggregator.toColumn());
    assertThat(typed.head()).isEqualTo(expected);
    assertThat(finalPlan(typed)).contains("WeirAggregate");

    spark.udf().register("registered", udaf(aggregator, Encoders.LONG()));
    String query = "SELECT registered(INT(id)) FROM range(0, 3000, 1, 2)";
    assertThat(finalPlan(spark.sql(query))).contains("partial_" + family.function());
    for (String enabled : List.of("true", "false")) {
      assertThat(
              with(
                  Map.of("spark.weir.aggregate.enabled", enabled), () -> this.<byte[]>value(query)))
          .isEqualTo(expected);
    }
  }

  @Test
  void anAggregatorTakesItemsAndWeightsFromItsRows() {
    SketchAggregator<Tuple2<String, Long>> weighted =
        SketchAggregators.space_saving_topk(10)
            .of((Tuple2<String, Long> row) -> row._1())
            .weightedBy(Tuple2::_2);
    spark.udf().register("top", udaf(weighted, Encoders.tuple(Encoders.STRING(), Encoders.LONG())));
    assertThat(
            text(
                "SELECT sketch_topk(top(x, w), 9).count FROM VALUES ('a', 2), ('b', 9), ('a', 3), (NULL, 1), ('c', NULL) t(x, w)"))
        .isEqualTo("[9, 5]");
  }

  @Test
  void anEncoderMakesAnyObjectAnItem() {
    SketchAggregator<Long> pairs =
        SketchAggregators.hll_sketch()
            .of(
                (Long id) -> new Tuple2<>(id % 7, "x"),
                Encoders.tuple(Encoders.LONG(), Encoders.STRING()));
    assertThat(spark.range(100).select(pairs.toColumn()).head())
        .isEqualTo(value("SELECT hll_sketch((id % 7, 'x')) FROM range(100)"));
  }

  @Test
  void theMergeIsAnAggregatorToo() {
    Dataset<byte[]> sketches =
        spark
            .sql("SELECT hll_sketch(id) FROM range(90) GROUP BY id % 4 UNION ALL SELECT NULL")
            .as(Encoders.BINARY());
    assertThat(
            Sketch.read(sketches.select(SketchAggregators.sketch_merge().toColumn()).head())
                .distinct())
        .isEqualTo(90);
    spark.udf().register("merged", udaf(SketchAggregators.sketch_merge(), Encoders.BINARY()));
    sketches.toDF("s").createOrReplaceTempView("sketches");
    assertThat(text("SELECT sketch_distinct(merged(s)) FROM sketches")).isEqualTo("90");
    assertThat(text("SELECT merged(s) FROM sketches WHERE s IS NULL")).isNull();
  }

  @Test
  void theIntersectionIsAnAggregatorToo() {
    Dataset<byte[]> sketches =
        spark
            .sql("SELECT theta_sketch(id % 100 + id DIV 100) FROM range(400) GROUP BY id DIV 100")
            .as(Encoders.BINARY());
    byte[] shared = sketches.select(SketchAggregators.sketch_intersect_agg().toColumn()).head();
    assertThat(Sketch.read(shared).distinct()).isEqualTo(97);
    spark
        .udf()
        .register("shared", udaf(SketchAggregators.sketch_intersect_agg(), Encoders.BINARY()));
    sketches.toDF("s").createOrReplaceTempView("sets");
    assertThat(this.<byte[]>value("SELECT shared(s) FROM sets")).isEqualTo(shared);
  }

  @Test
  void aTypedIntersectionOfDisjointSetsIsEmpty() {
    Dataset<byte[]> sketches =
        spark.sql("SELECT theta_sketch(id) FROM range(9) GROUP BY id % 3").as(Encoders.BINARY());
    byte[] shared = sketches.select(SketchAggregators.sketch_intersect_agg().toColumn()).head();
    assertThat(Sketch.read(shared).isEmpty()).isTrue();
  }

  @Test
  void aWindowIsADuration() {
    Duration minute = Duration.ofMinutes(1);
    byte[] typed =
        spark
            .range(100)
            .select(
                SketchAggregators.dgim_sketch(minute)
                    .of((Long id) -> Instant.ofEpochSecond(id))
                    .toColumn())
            .head();
    Column window = Sketches.dgim_sketch(timestamp_seconds(col("id")), minute);
    Row row =
        spark
            .range(100)
            .agg(window, Sketches.sketch_window_count(window, Instant.ofEpochSecond(39)))
            .head();
    assertThat(row.<byte[]>getAs(0)).isEqualTo(typed);
    assertThat(row.getLong(1)).isEqualTo(61);
  }

  @Test
  void aParameterOutOfRangeIsRefusedAtOnce() {
    assertThatThrownBy(() -> SketchAggregators.hll_sketch(30))
        .hasMessageContaining(
            "hll_sketch: precision must be a whole number from 4 to 21, but is 30");
  }
}
