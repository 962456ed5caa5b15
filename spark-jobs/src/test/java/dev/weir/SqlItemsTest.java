package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two values are one item exactly when GROUP BY says so, and items come back as they went in. */
class SqlItemsTest extends SparkTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "true, false, true",
        "1Y, -1Y, 1Y",
        "300S, -300S, 300S",
        "0, -1, 2147483647, -1",
        "9223372036854775807, 9223372036854775806",
        "0.0D, -0.0D, DOUBLE('NaN'), -DOUBLE('NaN'), DOUBLE('-inf'), 0.1D",
        "0.0F, -0.0F, FLOAT('NaN'), 1.1F",
        "1.50, -1.50, 0.00, 100.00, 1.50",
        "12345678901234567890123456789012345678, -1",
        "'', 'a', 'b', 'a', 'A', 'a ', 'Zürich', repeat('long', 50)",
        "CAST(X'c1' AS STRING), CAST(X'80' AS STRING), CAST(X'00' AS STRING), ''",
        "X'', X'00', X'0000', X'00'",
        "DATE '2026-12-01', DATE '1500-03-01'",
        "TIMESTAMP '2026-12-01 10:00:00.000001', TIMESTAMP '1969-12-31 23:59:59'",
        "TIMESTAMP_NTZ '2026-12-01 10:00:00', TIMESTAMP_NTZ '2026-12-01 11:00:00'",
        "INTERVAL 1 YEAR, INTERVAL -2 YEAR",
        "INTERVAL 36 HOUR, INTERVAL 1 HOUR",
        "make_interval(0, 1), make_interval(0, 0, 0, 30), make_interval(0, 1)",
        "array(1, 2), array(2, 1), array(), array(NULL), array(1, 2), array(0)",
        "array('a', 'b'), array('ab'), array('a', 'b', ''), array('a', 'b')",
        "array(0.0D), array(-0.0D), array(DOUBLE('NaN'))",
        "named_struct('a', 1, 'b', 'x'), named_struct('a', NULL, 'b', 'x'), named_struct('a', 1, 'b', NULL)",
        "named_struct('a', array(1.5F), 'b', named_struct('c', 2.10)), named_struct('a', NULL, 'b', NULL)",
        "map('a', 1, 'b', 2), map('a', 2), map('a', 1, 'b', 2), map()",
      })
  void itemsAreCountedAndGivenBackAsGroupByHasThem(String values) {
    spark.sql("SELECT explode(array(" + values + ")) x").createOrReplaceTempView("items");
    String type = spark.table("items").schema().apply("x").dataType().sql();
    List<String> exact =
        lines(
            spark.sql("SELECT hex(CAST(x AS STRING)) item, count(*) count FROM items GROUP BY x"));
    for (String enabled : List.of("true", "false")) {
      with(
          Map.of("spark.weir.aggregate.enabled", enabled),
          () -> {
            assertThat(
                    text(
                        "SELECT array(sketch_distinct(hll_sketch(x)), sketch_distinct(theta_sketch(x)),"
                            + " sketch_distinct(fm_sketch(x)), size(sketch_topk(cms_topk(x), 99))) FROM items"))
                .isEqualTo("[%1$s, %1$s, %1$s, %1$s]".formatted(exact.size()));
            for (String named : List.of("", ", '" + type + "'")) {
              String top =
                  "SELECT inline(sketch_topk(space_saving_topk(x), 99%s)) FROM items"
                      .formatted(named);
              assertThat(
                      lines(spark.sql(top).selectExpr("hex(CAST(item AS STRING)) item", "count")))
                  .isEqualTo(exact);
            }
            return null;
          });
    }
    String lookups =
        "SELECT count(*) n, sketch_frequency((SELECT cms_sketch(x) FROM items), first(x)),"
            + " sketch_info(cms_sketch(1)).total_weight FROM items GROUP BY x";
    assertThat(spark.sql(lookups).collectAsList())
        .hasSize(exact.size())
        .allSatisfy(
            row -> assertThat(row.getLong(0)).isEqualTo(row.getLong(1)).isEqualTo(row.getLong(2)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          TINYINT(id)                 | id
          FLOAT(id / 4)               | id / 4
          CAST(id AS DECIMAL(5, 0))   | CAST(id AS DECIMAL(30, 9))
          named_struct('a', INT(id))  | named_struct('b', id)
          CAST(id AS VARCHAR(9))      | STRING(id)
          """)
  void widerTypesAreTheSameKindOfItem(String narrow, String wide) {
    Row row =
        spark
            .sql(
                ("SELECT hll_sketch(%1$s) = hll_sketch(%2$s), sketch_topk(sketch_union("
                        + "space_saving_topk(%1$s), space_saving_topk(%2$s)), 1)[0].count FROM range(100)")
                    .formatted(narrow, wide))
            .head();
    assertThat(row.toString()).isEqualTo("[true,2]");
  }

  @ParameterizedTest
  @CsvSource({"UTF8_LCASE, 2", "UNICODE_CI, 2", "UNICODE_CI_AI_RTRIM, 4", "UTF8_BINARY_RTRIM, 2"})
  void collationsApply(String collation, long count) {
    spark
        .sql(
            "SELECT w COLLATE "
                + collation
                + " x FROM VALUES 'HELLO', 'hello', 'héllo', 'hello ' t(w)")
        .createOrReplaceTempView("words");
    Row top = value("SELECT sketch_topk(space_saving_topk(x), 1)[0] FROM words");
    assertThat(top.getString(0)).isIn("HELLO", "hello", "héllo", "hello ");
    assertThat(top.getLong(1)).isEqualTo(count);
    for (String builder :
        List.of(
            "cms_sketch", "space_saving_topk", "count_sketch", "cms_topk", "misra_gries_topk")) {
      assertThat(
              this.<Long>value("SELECT sketch_frequency(" + builder + "(x), 'hello') FROM words"))
          .isEqualTo(count);
    }
    assertThat(text("SELECT sketch_topk(cms_topk(x), 1)[0].count FROM words"))
        .isEqualTo("" + count);
    String other = collation.equals("UTF8_BINARY_RTRIM") ? "'hello  '" : "'heLLo'";
    assertThat(text("SELECT sketch_contains(bloom_sketch(x), " + other + ") FROM words"))
        .isEqualTo("true");
    Long groups = value("SELECT count(DISTINCT x) FROM words");
    assertThat(this.<Long>value("SELECT sketch_distinct(hll_sketch(x)) FROM words"))
        .isEqualTo(groups);
    assertThat(this.<Long>value("SELECT sketch_distinct(hll_sketch(array(x))) FROM words"))
        .isEqualTo(groups);
  }

  /** Stored hashes are of collation keys, which Spark's joins use and its GROUP BY does not. */
  @Test
  void itemsFollowTheCollationKeyWhereTheComparatorDisagrees() {
    String query =
        """
        WITH words AS (SELECT w COLLATE de_AI x FROM VALUES 'Straße', 'Strasse' t(w))
        SELECT sketch_distinct(hll_sketch(x)), count(DISTINCT x),
          (SELECT count(*) FROM words a JOIN words b ON a.x = b.x) FROM words\
        """;
    Map<String, String> stockSpark =
        Map.of(
            "spark.weir.aggregate.enabled", "false",
            "spark.weir.sort.enabled", "false",
            "spark.weir.shuffle.enabled", "false");
    assertThat(with(stockSpark, () -> spark.sql(query).head())).hasToString("[1,2,4]");
  }

  @Test
  void mapsWithEntriesInAnotherOrderAreOneItem() {
    assertThat(
            text(
                "SELECT sketch_distinct(hll_sketch(x)) FROM VALUES (map(1, 2, 3, 4)), (map(3, 4, 1, 2)) t(x)"))
        .isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"5, 2", "15, 0", "15, 7", "15, 15", "18, 3", "38, 20"})
  void quantilesTakeADecimalAsItsCastToDouble(String digits) {
    String query =
        """
        SELECT count_if(kept <> cast) FROM (
          SELECT sketch_quantile(kll_quantiles(x), 0.5) kept, DOUBLE(x) cast
          FROM (SELECT TRY_CAST((rand(1) - 0.5) * pow(10, id %% 16) AS DECIMAL(%s)) x FROM range(3000))
          WHERE x IS NOT NULL GROUP BY x) HAVING count(*) > 100\
        """
            .formatted(digits);
    assertThat(text(query)).isEqualTo("0");
  }

  @Test
  void timesOfDayAreItems() {
    String query = "SELECT sketch_topk(space_saving_topk(TIME '10:30:00.5'), 1).item";
    assertThat(with(Map.of("spark.sql.timeType.enabled", "true"), () -> text(query)))
        .isEqualTo("[10:30:00.5]");
  }
}
