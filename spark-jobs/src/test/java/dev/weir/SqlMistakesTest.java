package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.sketch.Families;
import dev.weir.sketch.Sketch;
import dev.weir.sketch.SketchAggregators;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.item.Collation;
import dev.weir.sketch.item.ItemKind;
import dev.weir.sketch.item.ItemType;
import dev.weir.sketch.query.RawSketch;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A mistake is an error that names the function, what it got and what to do. */
class SqlMistakesTest extends SparkTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          hll_sketch(id, 3)                        | hll_sketch: precision must be a whole number from 4 to 21, but is 3
          hll_sketch(id, 12.5)                     | from 4 to 21, but is 12.5
          hll_sketch(id, NULL)                     | from 4 to 21, but is NULL
          hll_sketch(id, id)                       | precision must be a constant, but is id
          hll_sketch(id, '12')                     | precision must be a number
          hll_sketch(id, 12, 1)                    | too many. Call it as hll_sketch(x [, precision])
          hll_sketch()                             | x is missing
          hll_sketch(id, weight => id)             | there is no argument weight
          hll_sketch(id, 12, precision => 12)      | precision is given twice
          hll_sketch(precision => 12, id)          | without a name follows one with a name
          hll_sketch(parse_json('1'))              | values of type VARIANT cannot be items
          cms_sketch(id, 0)                        | epsilon must be a number from 0.000001 to 0.5, but is 0
          cms_sketch(id, weight => 'a')            | weight must be a number
          kll_quantiles(STRING(id))                | kll_quantiles: the items must be numbers, dates or timestamps, but are string
          ddsketch_quantiles(current_date())       | the items must be numbers, but are date
          kll_quantiles(X'00')                     | Combine sketches with sketch_merge
          sketch_contains(bloom_sketch(id), 1, 2)  | max_fpp must be above 0 and at most 1, but is 2
          sketch_distinct(max(id))                 | sketch_distinct: s must be a sketch
          sketch_merge(id)                         | sketch_merge: s must be a sketch
          sketch_quantile(kll_quantiles(id), 99)   | rank must be from 0 to 1, such as 0.99 for the p99, but is 99
          sketch_quantile(kll_quantiles(id), array(0.5, -1)) | rank must be from 0 to 1
          sketch_quantile(kll_quantiles(id), 0.5, 'array<int>') | type must be a number
          sketch_distinct_bounds(hll_sketch(id), 95) | confidence must be above 0 and below 1
          sketch_topk(space_saving_topk(id), 0)    | k must be from 1
          sketch_histogram(kll_quantiles(id), 0)   | bins must be from 1 to 1000000
          fm_sketch(id, 1000)                      | bitmaps must be a power of two from 16 to 65536, but is 1000
          bloom_sketch(id, 400000000, 0.0001)      | bits, and the limit is 4294967296
          count_sketch(id, 0.001, 0.000000001)     | counters, and the limit is
          dgim_sketch(id)                          | window_length is missing. Call it as dgim_sketch(event_time, window_length [, epsilon]
          dgim_sketch(id, 0)                       | window_length must be an interval or a whole number above 0
          dgim_sketch(id, INTERVAL 1 HOUR)         | window_length must be a number
          dgim_sketch(id / 2, 10)                  | the items must be timestamps, dates or whole numbers
          dgim_sketch(timestamp_seconds(id), 3600) | window_length must be an interval of days or less
          dgim_sketch(timestamp_seconds(id), INTERVAL 1 MONTH) | window_length must be an interval of days or less
          """)
  void isRefusedAtAnalysis(String expression, String message) {
    assertRefusedAtAnalysis("SELECT " + expression + " FROM range(100)").contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sketch_distinct(hll_sketch_agg(id))                            | sketch_distinct: the value is not a Weir sketch
          sketch_distinct(substring(hll_sketch(id), 1, 50))              | the sketch is cut short: it has 50 bytes of
          sketch_distinct(overlay(hll_sketch(id) PLACING X'0000' FROM 30)) | the sketch is damaged
          sketch_union(hll_sketch(id), X'')                              | sketch_union: the sketch is cut short
          sketch_union(hll_sketch(id), kll_quantiles(id))                | cannot merge hll_sketch(bigint, precision => 14) with kll_quantiles(bigint, k => 200)
          sketch_union(hll_sketch(id), hll_sketch(STRING(id)))           | cannot merge hll_sketch(bigint, precision => 14) with hll_sketch(string, precision => 14)
          sketch_union(hll_sketch('a'), hll_sketch('a' COLLATE UTF8_LCASE)) | with hll_sketch(string collate UTF8_LCASE,
          sketch_union(cms_sketch(id), cms_sketch(id, seed => 1))        | seed => 1): they differ in seed
          sketch_union(cms_sketch(id), cms_sketch(id, 0.01))             | they differ in epsilon
          sketch_quantile(hll_sketch(id), 0.5)                           | Build one with kll_quantiles or ddsketch_quantiles
          sketch_topk(cms_sketch(id), 3)                                 | Build one with space_saving_topk
          sketch_frequency(cms_sketch(id), '7')                          | sketch_frequency: got string where bigint is needed
          sketch_frequency(cms_sketch(id), 7.5)                          | 7.5 where bigint is needed
          sketch_add(hll_sketch(id), hll_sketch(id))                     | sketch_merge
          sketch_add(hll_sketch(id), 'a')                                | sketch_add: got string where bigint is needed
          sketch_rank(kll_quantiles(id), current_date())                 | got date where bigint is needed
          sketch_quantile(kll_quantiles(timestamp_seconds(id)), 0.5)     | Name their type: 'timestamp'
          sketch_quantile(kll_quantiles(id), max(id))                    | rank must be from 0 to 1
          sketch_quantile(kll_quantiles(id * 9), 1, 'tinyint')           | does not fit the type TINYINT
          sketch_topk(space_saving_topk(STRING(id)), 1, 'bigint')        | holds string values, which cannot be given as BIGINT
          sketch_sample(reservoir_sample(id + 0.5), 'bigint')            | where bigint is needed
          sketch_histogram(kll_quantiles(id), array(5, 3))               | the splits must rise
          sketch_heavy_hitters(space_saving_topk(id, 10), 0.01)          | a capacity of at least 100
          cms_sketch(id, weight => id - 1)                               | cms_sketch: a weight must not be negative, but one is -1. Only count_sketch
          reservoir_sample(id, weight => -0.5)                           | count_sketch
          kll_quantiles(id, weight => id / 2)                            | kll_quantiles: a weight must be a whole number
          space_saving_topk(id, weight => 1.5)                           | a weight must be a whole number, but one is 1.5
          ddsketch_quantiles(id, weight => DOUBLE('NaN'))                | a weight must be a finite number
          cms_sketch(id, weight => 4611686018427387904)                  | cms_sketch: the total weight overflows
          kll_quantiles(id, weight => 100000000000000000)                | kll_quantiles: the total weight overflows
          sketch_intersect(hll_sketch(id), hll_sketch(id))               | sketch_intersect: a sketch from hll_sketch answers no set algebra questions. Build one with theta_sketch
          sketch_jaccard(theta_sketch(id), bloom_sketch(id))             | Build one with theta_sketch
          sketch_difference(theta_sketch(id), theta_sketch(STRING(id)))  | different kinds of item
          sketch_contains(hll_sketch(id), 1)                             | Build one with bloom_sketch
          sketch_contains(bloom_sketch(id), '1')                         | got string where bigint is needed
          sketch_union(bloom_sketch(id), bloom_sketch(id, 1000))         | they differ in expected_items
          sketch_union(dgim_sketch(id, 5), dgim_sketch(id, 6))           | they differ in window_length
          sketch_window_count(dgim_sketch(id, 10), 88)                   | since is 88, but the window runs from 89
          sketch_window_count(dgim_sketch(id, 10), current_timestamp())  | got timestamp where bigint is needed
          cms_topk(id, weight => -1)                                     | count_sketch
          count_sketch(id, weight => -0.5)                               | a weight must be a whole number
          count_sketch(id, weight => -4611686018427387904)               | count_sketch: the total weight overflows
          """)
  void failsUnderEitherOperator(String expression, String message) {
    for (String enabled : List.of("true", "false")) {
      with(
          Map.of("spark.weir.aggregate.enabled", enabled),
          () -> assertFails("SELECT " + expression + " FROM range(100)").contains(message));
    }
  }

  @Test
  void aBuilderOverSketchesNamesSketchMerge() {
    saveAs(
        "daily",
        "SELECT id % 3 g, hll_sketch(id) s, hll_sketch_agg(id) image FROM range(9) GROUP BY 1");
    for (Family family : Families.all()) {
      String query = "SELECT %s FROM daily".formatted(Calls.builder(family, "s"));
      boolean takesBinary = family.itemUse().accepts(ItemKind.of(ItemType.BINARY));
      (takesBinary ? assertFails(query) : assertRefusedAtAnalysis(query))
          .contains(family.function() + ": ", "sketch_merge");
    }
    assertFails("SELECT hll_sketch(s) OVER (ORDER BY g) FROM daily").contains("sketch_merge");
    assertFails("SELECT hll_sketch(image) FROM daily").contains("sketch_import", "sketch_merge");
    Dataset<byte[]> sketches = spark.table("daily").select("s").as(Encoders.BINARY());
    assertThatThrownBy(sketches.select(SketchAggregators.<byte[]>hll_sketch().toColumn())::head)
        .hasStackTraceContaining("sketch_merge");
    assertThat(text("SELECT sketch_distinct(hll_sketch(hex(s))) FROM daily")).isEqualTo("3");
    assertThat(spark.sql("SELECT hll_sketch(g) FROM daily GROUP BY s").collectAsList()).hasSize(3);
  }

  @Test
  void aMergeRefusesMixedKindsAndALoneDamagedSketch() {
    assertFails(
            "SELECT sketch_merge(s) FROM (SELECT hll_sketch(id) s FROM range(9)"
                + " UNION ALL SELECT hll_sketch(STRING(id)) FROM range(9))")
        .contains("sketch_merge: cannot merge", "(bigint,", "(string,");
    assertFails("SELECT sketch_merge(s) FROM VALUES (X'') t(s)")
        .contains("sketch_merge: the sketch is cut");
    assertFails("SELECT sketch_intersect_agg(s) FROM (SELECT hll_sketch(id) s FROM range(9))")
        .contains("sketch_intersect_agg: a sketch from hll_sketch", "theta_sketch");
  }

  @Test
  void stringsKeyedByAnotherIcuVersionAreNeitherMergedNorLookedUp() {
    ItemKind olderKind = ItemKind.string(new Collation("UNICODE_CI", 70));
    var family = Families.builtBy("space_saving_topk");
    Shape shape = family.shape(family.values(Map.of()), olderKind);
    RawSketch older = new RawSketch(shape.newSummary(), (collation, utf8) -> utf8, 0);
    older.add(new byte[] {'a'}, olderKind);
    byte[] stored = older.summary().toBytes();
    String literal = "X'" + HexFormat.of().formatHex(stored) + "'";

    assertFails(
            "SELECT sketch_union(%s, space_saving_topk('a' COLLATE UNICODE_CI))".formatted(literal))
        .containsPattern("UNICODE_CI \\(ICU 70\\).* with .*UNICODE_CI \\(ICU \\d+\\)");
    assertFails("SELECT sketch_frequency(%s, 'a')".formatted(literal))
        .contains("ICU 70", "keys differ");
    assertThat(Sketch.read(stored).topK(1).get(0).item()).isEqualTo("a");
  }
}
