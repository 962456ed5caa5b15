package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.sketch.Families;
import dev.weir.sketch.Sketch;
import dev.weir.sketch.Sketches;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.ItemUse;
import dev.weir.sketch.sql.function.SqlFunction;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the functions answer. */
class SqlFunctionsTest extends SparkTest {
  static final List<Family> FAMILIES = Families.all();

  @Test
  void everyExampleInTheHelpIsTrueWithAndWithoutGeneratedCode() {
    for (String mode : List.of("CODEGEN_ONLY", "NO_CODEGEN")) {
      Map<String, String> settings =
          Map.of(
              "spark.sql.codegen.factoryMode",
              mode,
              "spark.sql.codegen.wholeStage",
              String.valueOf(mode.equals("CODEGEN_ONLY")));
      for (SqlFunction function : WeirExtensions.functions()) {
        assertThat(with(settings, () -> text(function.example().query())))
            .as(function.name())
            .isEqualTo(function.example().result());
      }
    }
  }

  @Test
  void scalarsRunInGeneratedCodeOverStoredSketches() {
    saveAs(
        "stored",
        "SELECT id % 2 g, hll_sketch(id) u, kll_quantiles(id) q FROM range(10) GROUP BY 1");
    assertThat(
            lines(
                spark.sql(
                    "SELECT sketch_distinct(u) n, sketch_quantile(q, g) v, sketch_rank(q, NULL) r"
                        + " FROM stored")))
        .containsExactly("{\"n\":5,\"v\":0.0,\"r\":null}", "{\"n\":5,\"v\":9.0,\"r\":null}");
  }

  @Test
  void describeFunctionGivesTheSignatureTheRangesAndAnExample() {
    assertThat(String.join("\n", lines(spark.sql("DESCRIBE FUNCTION EXTENDED cms_sketch"))))
        .contains("cms_sketch(x [, epsilon] [, delta] [, weight] [, seed])")
        .contains("from 0.000001 to 0.5", "Default 0.001", "> SELECT sketch_frequency");
  }

  @Test
  void parametersGoByPositionOrByName() {
    assertThat(
            text(
                "SELECT sketch_info(cms_sketch(id, 0.01, SEED => 7, weight => id)).parameters"
                    + " FROM range(3)"))
        .isEqualTo("{epsilon -> 0.01, delta -> 0.0001, seed -> 7}");
    assertThat(
            text(
                "SELECT hll_sketch(id, 5 + 5) = hll_sketch(precision => 10, x => id) FROM range(9)"))
        .isEqualTo("true");
    assertThat(spark.sql("SELECT hll_sketch(id, 12), reservoir_sample(id) FROM range(1)").columns())
        .containsExactly("hll_sketch(id, precision => 12)", "reservoir_sample(id)");
  }

  @Test
  void infoDescribesTheSketch() {
    Row info = value("SELECT sketch_info(kll_quantiles(id, 50, 3)) FROM range(4)");
    byte[] stored = value("SELECT kll_quantiles(id, 50, 3) FROM range(0, 4, 1, 2)");
    assertThat(info.json())
        .isEqualTo(
            ("{'family':'kll','format_version':1,'item_type':'bigint','parameters':{'k':'50'},"
                    + "'total_weight':12,'size_bytes':%s,'is_empty':false,'answers':['quantile']}")
                .formatted(stored.length)
                .replace('\'', '"'));
  }

  @ParameterizedTest
  @FieldSource("FAMILIES")
  void noRowsGiveAnEmptySketchThatChangesNothingInAMerge(Family family) {
    String empty =
        "(SELECT %s FROM range(0))"
            .formatted(
                Calls.builder(family, family.itemUse() == ItemUse.TIMES ? "NULL" : "DOUBLE(id)"));
    Row row =
        spark
            .sql(
                "SELECT s, sketch_union(s, e), sketch_union(NULL, e, s), sketch_info(e).is_empty"
                    + " FROM (SELECT %s s, %s e FROM range(500))"
                        .formatted(Calls.builder(family, "id"), empty))
            .head();
    assertThat(row.<byte[]>getAs(1)).isEqualTo(row.getAs(0)).isEqualTo(row.getAs(2));
    assertThat(row.getBoolean(3)).isTrue();
  }

  @ParameterizedTest
  @FieldSource("FAMILIES")
  void rowsWithoutAnItemOrAWeightAreSkipped(Family family) {
    boolean weighted = family.arguments().contains(Family.WEIGHT);
    String rows = " FROM VALUES (1, 2), (NULL, -5), (2, 0), (3, NULL), (1, 3) t(x, w)";
    Sketch sketch =
        Sketch.read(
            value("SELECT " + Calls.builder(family, weighted ? "x, weight => w" : "x") + rows));
    if (weighted) {
      assertThat(sketch.totalWeight()).hasValue(5);
    } else {
      assertThat(sketch.toBytes())
          .isEqualTo(Sketch.create(family.function()).add(1).add(2).add(3).toBytes());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sketch_quantile(kll_quantiles(id), 0.1)                                    | 3.0
          sketch_quantile(kll_quantiles(id), array(0, NULL, 1))                      | [1.0, null, 30.0]
          sketch_quantile(kll_quantiles(id + 9007199254740992), 0, 'bigint')         | 9007199254740993
          sketch_quantile(kll_quantiles(CAST(id / 100 AS DECIMAL(5, 2))), 0.5, 'decimal(5,2)') | 0.15
          sketch_quantile(kll_quantiles(DATE '2026-12-01' + INT(id)), 0.5, 'date')   | 2026-12-16
          sketch_quantile(kll_quantiles(timestamp_seconds(id)), 1, 'timestamp')      | 1970-01-01 00:00:30
          sketch_quantile(kll_quantiles(timestamp_seconds(id)), 1, 'string')         | 1970-01-01 00:00:30
          sketch_quantile(kll_quantiles(id), 1, 'string')                            | 30
          sketch_quantile(kll_quantiles(IF(id > 3, DOUBLE('NaN'), id)), 1)           | 3.0
          sketch_quantile(ddsketch_quantiles(id - 15), array(0, 0.3, 0.5, 0.8, 1))   | [-14.0, -6.0, 0.0, 9.0, 15.0]
          sketch_quantile(ddsketch_quantiles(IF(id > 3, DOUBLE('NaN'), id)), 1)      | 3.0
          sketch_quantile(kll_quantiles(NULL), 0.5)                                  | null
          sketch_quantile_bounds(kll_quantiles(id), array(0.5), 'int', 0.99)         | [{15, 15, 15}]
          sketch_quantile_bounds(kll_quantiles(id), 0.5, 0.99)                       | {15.0, 15.0, 15.0}
          sketch_rank(kll_quantiles(id), 15.5)                                       | 0.5
          sketch_rank(ddsketch_quantiles(id), 15)                                    | 0.5
          sketch_rank(kll_quantiles(DATE '2026-12-01' + INT(id)), DATE '2026-12-04') | 0.1
          sketch_histogram(kll_quantiles(id - 1), 2)                                 | [{0.0, 14.5, 15}, {14.5, 29.0, 15}]
          sketch_histogram(ddsketch_quantiles(id), array(-1, 10, 50), 'int')         | [{-1, -1, 0}, {-1, 10, 10}, {10, 50, 20}, {50, 50, 0}]
          sketch_histogram(kll_quantiles(DATE '2026-12-01' + INT(id)), array(DATE '2026-12-11')) | [{2026-12-02, 2026-12-11, 10}, {2026-12-11, 2026-12-31, 20}]
          sketch_topk(space_saving_topk(id % 12), 3)                                 | [{1, 3, 3, 3, true}, {2, 3, 3, 3, true}, {3, 3, 3, 3, true}]
          sketch_topk(space_saving_topk(IF(id < 11, 10, IF(id < 21, 9, 100))), 9, 'int').item | [9, 10, 100]
          sketch_heavy_hitters(space_saving_topk(least(id, 16)), 0.49)               | [{16, 15, 15, 15, true}]
          sketch_heavy_hitters(space_saving_topk(least(id, 16)), 0.5)                | []
          sketch_frequency(space_saving_topk(id, weight => id * 1.0), 7)             | 7
          sketch_frequency(cms_sketch(DOUBLE(id + 17840)), 17850)                    | 1
          sketch_frequency(cms_sketch(id / 10), 0.1)                                 | 1
          sketch_frequency(cms_sketch(id), 7.0)                                      | 1
          sketch_frequency(cms_sketch(named_struct('a', id % 2, 'b', 'x')), (1, 'x')) | 15
          sketch_frequency(cms_sketch(id * 0), -9223372036854775808)                 | 0
          sketch_frequency(sketch_add(cms_sketch(id), 7, 10), 7)                     | 11
          sketch_add(hll_sketch(id), NULL) = hll_sketch(id)                          | true
          sketch_add(hll_sketch(id, 9) FILTER (WHERE id < 30), 30) = hll_sketch(id, 9) | true
          sketch_topk(sketch_add(space_saving_topk(NULL), 'a'), 1).item              | [a]
          sketch_quantile(sketch_add(kll_quantiles(id * 1.5), 99), 1)                | 99.0
          size(sketch_sample(sketch_add(reservoir_sample(id), 99)))                  | 31
          sketch_distinct(sketch_union(NULL, NULL))                                  | null
          sketch_info(sketch_union(hll_sketch(id, 9), hll_sketch(id, 12))).parameters | {precision -> 9}
          sketch_distinct(sketch_intersect(theta_sketch(id), theta_sketch(id * 2)))  | 15
          sketch_distinct(sketch_intersect(theta_sketch(id), theta_sketch(NULL)))    | 0
          sketch_distinct(sketch_difference(theta_sketch(id), theta_sketch(id + 4))) | 4
          sketch_jaccard(theta_sketch(id), theta_sketch(id + 10))                    | 0.5
          sketch_info(sketch_intersect(theta_sketch(id), NULL)).is_empty             | true
          sketch_intersect(NULL, NULL)                                               | null
          sketch_quantile_bounds(kll_quantiles(id + 0.25D), 0.5, 'int')              | {15, 15, 16}
          sketch_quantile_bounds(kll_quantiles(id * 0.01), 0.5, 'decimal(5,2)')      | {0.15, 0.15, 0.15}
          sketch_quantile_bounds(kll_quantiles(id + 16777216), 0, 'float')           | {1.6777216E7, 1.6777216E7, 1.6777218E7}
          sketch_quantile_bounds(ddsketch_quantiles(9223372036854775807), 1, 'bigint').upper | 9223372036854775807
          sketch_histogram(kll_quantiles(id - 0.4D), 1, 'int')                       | [{0, 30, 30}]
          sketch_distinct(hll_sketch(concat(X'E757', BINARY(repeat(STRING(id), 9))))) | 30
          sketch_contains(bloom_sketch(id), 7, NULL)                                 | null
          sketch_distinct_bounds(fm_sketch(STRING(id % 7), bitmaps => 64))           | {7, 7, 7}
          sketch_frequency(count_sketch(id % 2, weight => 10 - id), 0)               | -90
          sketch_frequency(sketch_add(count_sketch(id), 7, -1), 7)                   | 0
          sketch_topk(misra_gries_topk(least(id, 16), 4), 1, 'int')[0].item          | 16
          sketch_heavy_hitters(cms_topk(least(id, 16), 4), 0.49)                     | [{16, 15, 15, 15, true}]
          sketch_contains(bloom_sketch(DOUBLE(id)), 7)                               | true
          sketch_contains(bloom_sketch(id, 100, 0.001), 31)                          | false
          sketch_contains(bloom_sketch(id), NULL)                                    | null
          sketch_contains(bloom_sketch(NULL), 'a')                                   | false
          sketch_quantile(tdigest_quantiles(id), array(0, 0.1, 1))                   | [1.0, 3.0, 30.0]
          sketch_quantile(tdigest_quantiles(DATE '2026-12-01' + INT(id)), 0.5, 'date') | 2026-12-16
          sketch_quantile(sketch_add(tdigest_quantiles(id), 99, 31), 0.5)            | 99.0
          sketch_rank(tdigest_quantiles(IF(id > 20, DOUBLE('NaN'), id)), 5.5)        | 0.25
          sketch_quantile(gk_quantiles(id + 9007199254740992), 0.1, 'bigint')        | 9007199254740995
          sketch_histogram(gk_quantiles(id * 1.0), array(10)).count                  | [10, 20]
          sketch_window_count(dgim_sketch(id, 10), 20)                               | 11
          sketch_window_count(dgim_sketch(id, 10, weight => id), 29)                 | 59
          sketch_window_count(dgim_sketch(NULL, INTERVAL 1 DAY), current_timestamp()) | 0
          sketch_window_count(dgim_sketch(DATE '2026-12-01' + INT(id), INTERVAL 7 DAYS), DATE '2026-12-24') | 8
          sketch_window_count(dgim_sketch(timestamp_seconds(id), make_interval(0, 0, 0, 0, 0, 1)), timestamp_seconds(0)) | 30
          """)
  void answersOverOneToThirty(String expression, String expected) {
    assertThat(String.valueOf(text("SELECT " + expression + " FROM range(1, 31)")))
        .isEqualTo(expected);
  }

  @Test
  void aGroupOfNullsHasNoQuantileAndSpoilsNoMerge() {
    String groups = "(SELECT * FROM VALUES (1, NULL), (2, 1), (2, 2), (2, 3) t(g, x))";
    assertThat(
            lines(
                spark.sql(
                    "SELECT sketch_quantile(kll_quantiles(x), 0.5) q FROM "
                        + groups
                        + " GROUP BY g")))
        .containsExactly("{\"q\":2.0}", "{\"q\":null}");
    String none = "(SELECT hll_sketch(x, 12) FROM " + groups + " WHERE g = 1)";
    String three = "(SELECT hll_sketch(x, 15) FROM " + groups + " WHERE g = 2)";
    for (String both : List.of(none + ", " + three, three + ", " + none)) {
      Sketch merged = Sketch.read(value("SELECT sketch_union(" + both + ")"));
      assertThat(merged.distinct()).isEqualTo(3);
      assertThat(merged.parameters()).containsEntry("precision", 15L);
    }
  }

  @Test
  void aMergeTakesNoRowsAndEmptyPartitions() {
    String sketches = "(SELECT /*+ REPARTITION(8) */ hll_sketch(id) s FROM range(%s) GROUP BY id)";
    assertThat(text("SELECT sketch_merge(s) FROM " + sketches.formatted(0))).isNull();
    assertThat(text("SELECT sketch_distinct(sketch_merge(s)) FROM " + sketches.formatted(2)))
        .isEqualTo("2");
  }

  @Test
  void anIntersectionSkipsNullsAndEmptyPartitionsButNotEmptySketches() {
    String query =
        """
        SELECT k, sketch_distinct(sketch_intersect_agg(s)) n FROM (
          SELECT /*+ REPARTITION(8) */ * FROM (
            SELECT id DIV 30 k, theta_sketch(id % 10 + id DIV 10) s FROM range(60) GROUP BY id DIV 30, id DIV 10
            UNION ALL SELECT id, NULL FROM range(3) UNION ALL SELECT 1, theta_sketch(NULL)))
        GROUP BY k\
        """;
    for (String enabled : List.of("true", "false")) {
      assertThat(
              with(Map.of("spark.weir.aggregate.enabled", enabled), () -> lines(spark.sql(query))))
          .containsExactly("{\"k\":0,\"n\":8}", "{\"k\":1,\"n\":0}", "{\"k\":2,\"n\":null}");
    }
  }

  @Test
  void aMergeOfNoRowsIsAnEmptySet() {
    String query =
        """
        SELECT sketch_difference(a, b) = a, sketch_distinct(sketch_difference(b, a)),
          sketch_distinct(sketch_intersect(a, b)), sketch_distinct(sketch_intersect(b, a)),
          sketch_jaccard(a, b), sketch_contains(b, 1), sketch_contains(b, 'x')
        FROM (SELECT sketch_merge(s) a, sketch_merge(s) FILTER (WHERE g > 9) b
              FROM (SELECT id % 2 g, theta_sketch(id) s FROM range(9000) GROUP BY 1))\
        """;
    assertThat(spark.sql(query).head()).hasToString("[true,0,0,0,0.0,null,null]");
    String aggregates =
        """
        SELECT sketch_distinct(sketch_intersect_agg(s)),
          sketch_distinct(sketch_intersect_agg(coalesce(s, (SELECT theta_sketch(NULL)))))
        FROM (SELECT theta_sketch(id) s FROM range(9) UNION ALL SELECT NULL)\
        """;
    assertThat(spark.sql(aggregates).head()).hasToString("[9,0]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anIntersectionWithDisjointPartsDoesNotDependOnOrder(boolean usesWeirOperator) {
    // Group 3 has only the disjoint sets, whose intersection is exactly empty.
    for (int partitionCount : new int[] {1, 6}) {
      String query =
          """
          SELECT hex(sketch_intersect_agg(s)), sketch_info(sketch_intersect_agg(s)).is_empty FROM (
            SELECT id DIV 3 g, element_at(parts, INT(IF(id < 9, (id + id DIV 3) %% 3, id %% 2)) + 1) s
            FROM range(0, 12, 1, %s), (SELECT array(theta_sketch(id %% 5), theta_sketch(id %% 5 + 5),
                                                   theta_sketch(id)) parts FROM range(20000)))
          GROUP BY g ORDER BY g\
          """
              .formatted(partitionCount);
      List<Row> rows =
          with(
              Map.of("spark.weir.aggregate.enabled", String.valueOf(usesWeirOperator)),
              () -> spark.sql(query).collectAsList());
      assertThat(rows.subList(1, 3)).containsOnly(rows.getFirst());
      assertThat(rows.getLast().getBoolean(1)).isTrue();
    }
  }

  @Test
  void theUnionOfExtendedCopiesOfASampleHasEachRowOnce() {
    assertThat(
            text(
                "SELECT size(array_distinct(sketch_sample(sketch_union(sketch_add(s, 100),"
                    + " sketch_add(s, 101))))) FROM (SELECT reservoir_sample(id) s FROM range(100))"))
        .isEqualTo("100");
  }

  @ParameterizedTest
  @ValueSource(strings = {"kll", "gk", "ddsketch", "tdigest"})
  void boundsInEveryTypeContainValuesThatADoubleRounds(String family) {
    Map<String, List<String>> typesByValue =
        Map.of(
            "6001002003004005007", List.of("double", "float", "bigint", "string", "decimal(38,0)"),
            "-1152921504606846976", List.of("double", "bigint"),
            "1234567890123456789.01", List.of("double", "decimal(38,2)", "bigint"),
            "0.10000000000000000001", List.of("double", "decimal(38,20)", "string"));
    typesByValue.forEach((value, types) -> {
      String[] calls =
          types.stream()
              .map(type ->
                  "sketch_quantile_bounds(%s_quantiles(%s), 1, '%s')"
                      .formatted(family, value, type))
              .toArray(String[]::new);
      Row row = spark.range(1).selectExpr(calls).head();
      for (int i = 0; i < calls.length; i++) {
        Row bounds = row.getStruct(i);
        assertThat(new BigDecimal(value))
            .as(calls[i])
            .isBetween(
                new BigDecimal(bounds.get(1).toString()), new BigDecimal(bounds.get(2).toString()));
      }
    });
  }

  @Test
  void maxFppAllowsLookupsInAnOverfullFilter() {
    saveAs("overfull", "SELECT bloom_sketch(id, 1000) s, 0.9D max_fpp FROM range(5000)");
    for (String item : List.of("id", "DOUBLE(id)")) {
      String query = "SELECT count_if(sketch_contains(s, " + item + "%s)) FROM overfull, range(99)";
      assertFails(query.formatted("")).contains("sketch_contains: ", "expected_items => 5");
      assertFails(query.formatted(", 0.5")).contains("above the limit of 0.5");
      assertThat(text(query.formatted(", max_fpp"))).isEqualTo("99");
      assertThat(text(query.formatted(", max_fpp => 1"))).isEqualTo("99");
    }
    Column found = Sketches.sketch_contains(functions.col("s"), 7, 0.9);
    assertThat(spark.table("overfull").select(found).head().getBoolean(0)).isTrue();
  }

  /** Spark 4.0 and 4.1 take an extension's functions for temporary ones. */
  @Test
  void aPermanentViewCanCallTheFunctions() {
    spark.sql("CREATE VIEW user_count AS SELECT sketch_distinct(hll_sketch(id)) n FROM range(5)");
    assertThat(spark.newSession().table("user_count").head().getLong(0)).isEqualTo(5);
  }

  @ParameterizedTest
  @FieldSource("FAMILIES")
  void everyBuilderRunsOverAWindowFrame(Family family) {
    String call = Calls.builder(family, "id");
    assertThat(
            this.<byte[]>value(
                "SELECT %s OVER (ORDER BY id) FROM range(300) ORDER BY id DESC".formatted(call)))
        .isEqualTo(value("SELECT %s FROM range(0, 300, 1, 1)".formatted(call)));
  }

  @Test
  void samplesRepeatOnlyWhenGivenASeed() {
    String query = "SELECT sketch_sample(reservoir_sample(id, 20%s)) FROM range(0, 10000, 1, 3)";
    assertThat(text(query.formatted(", seed => 1")))
        .isEqualTo(text(query.formatted(", seed => 1")))
        .isNotEqualTo(text(query.formatted(", seed => 2")));
    assertThat(text(query.formatted(""))).isNotEqualTo(text(query.formatted("")));
  }

  @Test
  void groupsAndPartitionsWithEqualRowsAreSampledIndependently() {
    // Each partition holds one group, whose rows are 0 to 9 in order.
    String query =
        "SELECT avg(s[0]), count(DISTINCT s[0]) FROM (SELECT sketch_sample(reservoir_sample(id % 10, 1,"
            + " seed => 5), 'int') s FROM range(0, 1000, 1, 100) GROUP BY id DIV 10)";
    for (String enabled : List.of("true", "false")) {
      Row row =
          with(Map.of("spark.weir.aggregate.enabled", enabled), () -> spark.sql(query).head());
      assertThat(row.getDouble(0)).isCloseTo(4.5, within(1.0));
      assertThat(row.getLong(1)).isEqualTo(10);
    }
  }

  @Test
  void buildersAndMergesRunOverWindowFrames() {
    String frames =
        """
        SELECT sketch_distinct(hll_sketch(id DIV 2) OVER (ORDER BY id)) running,
               sketch_quantile(kll_quantiles(id) OVER (ORDER BY id ROWS 2 PRECEDING), 0) sliding,
               sketch_distinct(sketch_merge(s) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING)) ahead
        FROM (SELECT id, hll_sketch(id) s FROM range(5) GROUP BY id) ORDER BY id\
        """;
    assertThat(spark.sql(frames).collectAsList().toString())
        .isEqualTo("[[1,0.0,2], [1,0.0,2], [2,0.0,2], [2,1.0,1], [3,2.0,null]]");
  }

  @Test
  void aRangeFrameCoversDaysAndNotRows() {
    String query =
        """
        SELECT sketch_distinct(sketch_merge(s) OVER (ORDER BY unix_date(day) RANGE 6 PRECEDING))
        FROM (SELECT date_from_unix_date(3 * id) day, theta_sketch(id) s FROM range(9) GROUP BY id)
        ORDER BY day DESC\
        """;
    assertThat(text(query)).isEqualTo("3");
  }

  @Test
  void buildersRunInAStreamingQuery() throws Exception {
    saveAs("arrivals", "SELECT id % 2 g, id FROM range(0, 1000, 1, 4)");
    spark
        .readStream()
        .schema("g BIGINT, id BIGINT")
        .option("maxFilesPerTrigger", 2)
        .parquet(scratch.resolve("arrivals").toString())
        .createOrReplaceTempView("stream");
    var query =
        spark
            .sql("SELECT g, hll_sketch(id) s, ddsketch_quantiles(id) q FROM stream GROUP BY g")
            .writeStream()
            .format("memory")
            .queryName("streamed")
            .outputMode("complete")
            .option("checkpointLocation", scratch.resolve("checkpoint").toString())
            .start();
    query.processAllAvailable();
    query.stop();
    assertThat(lines(spark.table("streamed")))
        .isEqualTo(
            lines(
                spark.sql(
                    "SELECT g, hll_sketch(id) s, ddsketch_quantiles(id) q FROM arrivals GROUP BY g")));
  }
}
