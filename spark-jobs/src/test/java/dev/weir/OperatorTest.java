package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Weir's operator gives what Spark's does. */
class OperatorTest extends SparkTest {
  private static final String ENABLED = "spark.weir.aggregate.enabled";

  private static final List<String> KEYS =
      List.of(
          "tiny",
          "small",
          "day",
          "big",
          "flag",
          "real",
          "word",
          "url",
          "bin",
          "price",
          "stamp",
          "pair",
          "list",
          "big % 5",
          "lower(folded)",
          "part");

  /** Each has one right answer, whatever the order of the rows. */
  private static final List<String> SKETCHES =
      List.of(
          "hll_sketch(big)",
          "hll_sketch(url, 6)",
          "hll_sketch(pair)",
          "hll_sketch(price)",
          "hll_sketch(folded)",
          "hll_sketch(DISTINCT small)",
          "hll_sketch(100 DIV small) FILTER (WHERE small <> 0)",
          "cms_sketch(word, 0.1, 0.1, tiny)",
          "cms_sketch(bin, 0.1, 0.1) FILTER (WHERE flag)",
          "ddsketch_quantiles(real)",
          "ddsketch_quantiles(price, 0.05, tiny * 1.0)",
          "sketch_topk(space_saving_topk(word), 5)",
          "sketch_topk(space_saving_topk(day, 100, tiny), 5)",
          "sketch_quantile(kll_quantiles(stamp, 10000), 0.3, 'timestamp')",
          "sort_array(sketch_sample(reservoir_sample(url, 10000)))",
          "theta_sketch(url, 5)",
          "fm_sketch(big, 64)",
          "count_sketch(word, 0.3, 0.3, small)",
          "bloom_sketch(big, 3000)",
          "bloom_sketch(folded)",
          "sketch_topk(misra_gries_topk(day), 5)",
          "sketch_topk(cms_topk(word, weight => tiny), 5)",
          "sketch_quantile(tdigest_quantiles(price), 0.3)",
          "sketch_quantile(gk_quantiles(real, 0.00001), 0.3)",
          "sketch_window_count(dgim_sketch(stamp, INTERVAL 1 MINUTE, 0.0001), timestamp_seconds(9))",
          "sketch_merge(stored)");

  private static final List<String> ORDINARY =
      List.of(
          "count(*)",
          "count(word, small)",
          "count(*) FILTER (WHERE flag)",
          "count(DISTINCT tiny)",
          "sum(tiny)",
          "sum(price)",
          "sum(big % 99) FILTER (WHERE small > 3)",
          "avg(small)",
          "min(url)",
          "max(real)",
          "max(url COLLATE UTF8_LCASE)",
          "min(day)",
          "max(pair)",
          "bool_or(flag)",
          "approx_count_distinct(big)",
          "sort_array(collect_list(word))",
          "percentile(small, 0.5)",
          "sum(small + (SELECT max(id) FROM range(3)))");

  /** The last leaves nearly all rows to the tasks of one directory. */
  private static final List<String> FILTERS =
      List.of("", "", "", " WHERE small < 5", " WHERE part = 0 OR big % 97 = 0");

  @BeforeAll
  void saveRows() {
    String path = scratch.resolve("rows").toString();
    spark
        .sql(
            """
            SELECT *, word COLLATE UTF8_LCASE folded, named_struct('t', tiny, 'w', word) pair,
                   array(small, tiny) list, sketch_add((SELECT hll_sketch(NULL)), big) stored
            FROM (SELECT TINYINT(nullif(id % 4, 3)) tiny, SMALLINT(nullif(id % 11 - 3, 7)) small,
                     DATE '2026-12-01' + INT(nullif(id % 31, 30)) day, xxhash64(id % 1500) big,
                     nullif(id % 3 = 0, id % 7 = 0) flag,
                     array(0.0F, -0.0F, FLOAT('NaN'), -2.5F, NULL, 7e9F)[INT(id % 6)] real,
                     array('', 'a', 'A', 'seven77', 'eight888', NULL, 'a\\u0000')[INT(id % 7)] word,
                     concat('/product/', xxhash64(id) % 900, repeat('x', INT(id % 3) * 20)) url,
                     unhex(nullif(hex(id % 13), '0')) bin, CAST(id % 17 / 4 AS DECIMAL(20, 2)) price,
                     timestamp_seconds(id % 19) stamp, id % 2 part
                  FROM range(0, 9000, 1, 2))\
            """)
        .write()
        .partitionBy("part")
        .parquet(path);
    spark.read().parquet(path).createOrReplaceTempView("t");
  }

  private void assertSameAsSpark(String query, Map<String, String> settings) {
    List<String> expected = with(DifferentialTest.WEIR_OFF, () -> lines(spark.sql(query)));
    with(
        settings,
        () -> {
          Dataset<Row> result = spark.sql(query);
          assertThat(lines(result)).as("%s under %s", query, settings).isEqualTo(expected);
          return assertThat(result.queryExecution().executedPlan().toString())
              .contains("WeirAggregate");
        });
  }

  @Test
  void randomQueriesUnderRandomSettings() {
    Random random = new Random(2027);
    for (int trial = 0; trial < Integer.getInteger("weir.trials", 30); trial++) {
      List<String> keys = some(KEYS, random.nextInt(4), random);
      List<String> columns = new ArrayList<>(keys);
      columns.addAll(some(SKETCHES, 1 + random.nextInt(2), random));
      columns.addAll(some(ORDINARY, random.nextInt(4), random));
      for (int i = 0; i < columns.size(); i++) {
        columns.set(i, columns.get(i) + " c" + i);
      }
      String grouping = random.nextInt(6) == 0 ? " GROUP BY ROLLUP(%s)" : " GROUP BY %s";
      assertSameAsSpark(
          "SELECT %s FROM t%s%s"
              .formatted(
                  String.join(", ", columns),
                  FILTERS.get(random.nextInt(FILTERS.size())),
                  keys.isEmpty() ? "" : grouping.formatted(String.join(", ", keys))),
          Map.of(
              "spark.sql.adaptive.enabled",
              String.valueOf(random.nextBoolean()),
              "spark.sql.columnVector.offheap.enabled",
              String.valueOf(random.nextInt(4) == 0),
              "spark.sql.parquet.columnarReaderBatchSize",
              random.nextBoolean() ? "100" : "5000",
              "spark.sql.codegen.factoryMode",
              trial % 4 == 3 ? "NO_CODEGEN" : "FALLBACK",
              "spark.weir.aggregate.memoryPerTask",
              random.nextBoolean() ? "300k" : "100m"));
    }
  }

  private static List<String> some(List<String> all, int count, Random random) {
    List<String> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, count);
  }

  @Test
  void everyKeyAndEveryAggregateAtOnce() {
    List<String> aggregates = new ArrayList<>(SKETCHES);
    aggregates.addAll(ORDINARY);
    aggregates.removeIf(aggregate -> aggregate.contains("DISTINCT"));
    Map<String, String> tight = Map.of("spark.weir.aggregate.memoryPerTask", "500k");
    assertSameAsSpark(
        "SELECT " + String.join(", ", aggregates) + " FROM t GROUP BY day, word", tight);
    assertSameAsSpark("SELECT hll_sketch(big) FROM t GROUP BY " + String.join(", ", KEYS), tight);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT lower(folded), hll_sketch(big), count(*) FROM t GROUP BY folded",
        "SELECT hll_sketch(big), count(*), sum(small), sketch_merge(stored) FROM t WHERE big = 1",
        "SELECT hll_sketch(id), count(*) FROM range(0)",
        "SELECT day, hll_sketch(big) FROM t WHERE big = 1 GROUP BY day",
        "SELECT day FROM t GROUP BY day HAVING sketch_distinct(hll_sketch(url)) > 250",
        "SELECT session_window.start, hll_sketch(big) FROM t GROUP BY session_window(stamp, '1 second'), tiny",
        "SELECT * FROM (SELECT tiny, hll_sketch(big) s FROM t GROUP BY tiny) PIVOT (sketch_merge(s) FOR tiny IN (0, 1))",
        "SELECT a.s = b.s, a.day FROM (SELECT day, hll_sketch(big, 5) s FROM t GROUP BY day) a"
            + " JOIN (SELECT day, hll_sketch(big, 6) s FROM t GROUP BY day) b USING (day)",
        "(SELECT hll_sketch(id) s FROM range(0) UNION ALL SELECT hll_sketch(id) FROM range(0)) LIMIT 1",
        "(SELECT hll_sketch(DISTINCT id) s FROM range(100) WHERE id * id < 0"
            + " UNION ALL SELECT hll_sketch(DISTINCT id) FROM range(200) WHERE id * id < 0) LIMIT 1",
        "SELECT cms_sketch(nullif(id, 0), weight => 100 DIV id) FROM range(5)",
      })
  void unusualPlans(String query) {
    assertSameAsSpark(query, Map.of());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT hll_sketch(id), count(DISTINCT id % 7) FROM range(100) WHERE id * id < 0",
        "SELECT hll_sketch(id), count(DISTINCT id % 3), count(DISTINCT id % 5) FROM range(100) WHERE id * id < 0",
        "SELECT (SELECT hll_sketch(i.id) FROM range(3) i WHERE i.id = o.id) FROM range(4, 6) o",
        "SELECT s FROM range(4, 6) o, LATERAL (SELECT hll_sketch(i.id) s FROM range(3) i WHERE i.id = o.id)",
      })
  void noRowsGiveAnEmptySketchHoweverTheQueryIsRewritten(String query) {
    assertThat(this.<byte[]>value(query))
        .isEqualTo(this.<byte[]>value("SELECT hll_sketch(id) FROM range(0)"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " GROUP BY g", " WHERE g > 0 GROUP BY g"})
  void sumsAndExtremesOfEveryFixedWidthType(String rest) {
    List<String> numbers =
        List.of(
            "TINYINT",
            "SMALLINT",
            "INT",
            "BIGINT",
            "FLOAT",
            "DOUBLE",
            "DECIMAL(5,1)",
            "DECIMAL(10,2)",
            "DECIMAL(18,15)");
    List<String> columns = new ArrayList<>(List.of("id % 5 g"));
    List<String> aggregates = new ArrayList<>();
    for (String type : numbers) {
      String name = "c" + columns.size();
      columns.add(
          "CAST(IF(id %% 5 = 3 OR id %% 7 = 0, NULL, id %% 199 - 80) AS %s) %s"
              .formatted(type, name));
      List.of("sum", "try_sum", "avg", "min", "max")
          .forEach(function -> aggregates.add(function + "(" + name + ")"));
    }
    for (String other :
        List.of(
            "id % 9 = 0",
            "date_from_unix_date(INT(id - 9))",
            "timestamp_seconds(id - 9)",
            "array(-0.0D, 0.0D, DOUBLE('NaN'), DOUBLE('-inf'))[id % 5 % (1 + id % 4) % 4]")) {
      aggregates.add("min(c%1$s), max(c%1$s)".formatted(columns.size()));
      columns.add(other + " c" + columns.size());
    }
    String view = "numbers" + rest.length();
    saveAs(view, "SELECT " + String.join(", ", columns) + " FROM range(0, 9000, 1, 1)");
    assertSameAsSpark(
        "SELECT hll_sketch(g), " + String.join(", ", aggregates) + " FROM " + view + rest,
        Map.of());
  }

  @Test
  void aSumOverflowsAsSparksDoes() {
    String query =
        "SELECT sum(id), hll_sketch(id) FROM range(4611686018427387904, 4611686018427387907, 1, 1)";
    assertThatThrownBy(() -> spark.sql(query).head()).hasMessageContaining("ARITHMETIC_OVERFLOW");
    assertThat(
            with(
                Map.of("spark.sql.ansi.enabled", "false"),
                () ->
                    text(query.replace(", hll_sketch(id)", " + sketch_distinct(hll_sketch(id))"))))
        .isEqualTo(String.valueOf(Long.MIN_VALUE / 2 + 6));
  }

  /** Each group's buffer takes 320 KB, so a batch is added a few rows at a time. */
  @ParameterizedTest
  @ValueSource(strings = {"1m", "10m", "1g"})
  void largeBuffersSplitBatches(String memoryPerTask) {
    assertSameAsSpark(
        """
        SELECT day, tiny, md5(count_min_sketch(url, 0.0005d, 0.999d, 1)), count(word), sum(small),
               hll_sketch(url), sketch_merge(stored)
        FROM t GROUP BY day, tiny\
        """,
        Map.of("spark.weir.aggregate.memoryPerTask", memoryPerTask));
  }

  @Test
  void seventyKeysWithNulls() {
    List<String> keys = new ArrayList<>();
    for (int i = 0; i < 70; i++) {
      keys.add("IF(id %% 80 = %s, NULL, 0 * %s * id)".formatted(i, i));
    }
    assertSameAsSpark(
        "SELECT hll_sketch(id) FROM range(800) GROUP BY " + String.join(", ", keys), Map.of());
  }

  @Test
  void cachedTablesAndOrcAreReadToo() {
    String path = scratch.resolve("orc").toString();
    spark.table("t").select("day", "word", "big", "bin", "stored").write().orc(path);
    spark.read().orc(path).createOrReplaceTempView("orc");
    spark.table("t").select("day", "big", "tiny").cache().createOrReplaceTempView("cached");
    assertSameAsSpark(
        "SELECT word, hll_sketch(bin), sketch_merge(stored), max(big) FROM orc GROUP BY word, day",
        Map.of());
    assertSameAsSpark("SELECT tiny, hll_sketch(big) FROM cached GROUP BY tiny", Map.of());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void bothStepsAreWeirsAndTheFirstReadsColumnBatches(boolean adaptive) {
    String query = "SELECT day, hll_sketch(url), sum(tiny) FROM t GROUP BY day, part";
    with(
        Map.of("spark.sql.adaptive.enabled", String.valueOf(adaptive)),
        () -> {
          assertThat(this.<String>value("EXPLAIN FORMATTED " + query))
              .containsPattern("\\(\\d\\) WeirAggregate\nInput");
          return assertThat(finalPlan(spark.sql(query)))
              .containsPattern(
                  "(?s)WeirAggregate\\(keys.*Exchange.*WeirAggregate\\(keys.*partial_hll_sketch\\(url")
              .doesNotContain("ColumnarToRow", "HashAggregate");
        });
  }

  @Test
  void equalAggregationsShareTheirShuffle() {
    String half = "SELECT day, hll_sketch(big) FROM t GROUP BY day";
    assertThat(finalPlan(spark.sql(half + " UNION ALL " + half))).contains("ReusedExchange");
  }

  @Test
  void otherAggregationsStayWithSpark() {
    assertThat(finalPlan(spark.sql("SELECT day, collect_set(tiny) FROM t GROUP BY day")))
        .doesNotContain("WeirAggregate");
  }

  @Test
  void explainSaysWhyANodeIsLeftToSpark() {
    assertThat(
            with(
                Map.of(ENABLED, "false"),
                () -> this.<String>value("EXPLAIN SELECT hll_sketch(big) FROM t")))
        .contains("ObjectHashAggregate is left to Spark: spark.weir.aggregate.enabled is false.")
        .doesNotContain("WeirAggregate");
  }

  /** The keys come scattered over few groups and over many, in clusters, and both in turn. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id % 7",
        "id % 100",
        "id DIV 700",
        "IF(id DIV 2500 % 2 = 0, id % 100, id DIV 400 % 100)"
      })
  void itemsReachTheirSketchInOrder(String key) {
    assertSameAsSpark(
        "SELECT kll_quantiles(xxhash64(id), 8), space_saving_topk(STRING(nullif(id % 41, 3)), 5, id % 3), bloom_sketch(id, 99)"
            + " FROM range(0, 12000, 1, 1) GROUP BY "
            + key,
        Map.of());
  }

  @Test
  void sketchesThatDependOnOrderHaveTheSameBytesUnderBothOperators() {
    assertSameAsSpark(
        "SELECT kll_quantiles(big, 20), space_saving_topk(url, 9), reservoir_sample(url, 5, seed => 1)"
            + ", misra_gries_topk(url, 9), cms_topk(url, 9, 0.1), tdigest_quantiles(big, 10),"
            + " gk_quantiles(big), dgim_sketch(big, 1000000000000000000), bloom_sketch(url, 5000)"
            + " FROM t GROUP BY tiny",
        Map.of());
  }
}
