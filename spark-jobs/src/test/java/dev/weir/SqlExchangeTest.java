package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables that Spark's own sketch functions built, and sketches that they are to read. */
class SqlExchangeTest extends SparkTest {
  /** Old and new overlap by half, so an item that counted twice would change the bytes. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          hll   | id                            | bigint
          hll   | INT(id - 500)                 | int
          hll   | concat('é', id)               | string
          hll   | BINARY(STRING(id))            | binary
          theta | id                            | bigint
          theta | INT(id - 500)                 | int
          theta | concat('é', id)               | string
          theta | BINARY(STRING(id))            | binary
          theta | id / 10                       | double
          theta | FLOAT(id / 10)                | float
          """)
  void importedSetsMergeWithNewOnesAndNoItemCountsTwice(String family, String item, String type) {
    String query =
        """
        SELECT sketch_export(sketch_union(sketch_import(old, '%1$s', '%3$s'), new)) = sketch_export(whole)
        FROM (SELECT %1$s_sketch_agg(%2$s) FILTER (WHERE id %% 4 < 2) old,
                     %1$s_sketch(%2$s, 12) FILTER (WHERE id %% 4 > 0) new, %1$s_sketch(%2$s, 12) whole
              FROM range(30000) GROUP BY floor(log(8, id + 8)))\
        """
            .formatted(family, item, type);
    assertThat(spark.sql(query).collectAsList()).hasSize(4).allMatch(row -> row.getBoolean(0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sketch_quantile(sketch_import(kll_sketch_agg_bigint(id), 'kll', 'bigint'), 0.5)              | 50.0
          sketch_quantile(sketch_import(kll_sketch_agg_float(FLOAT(id / 4)), 'kll', 'float'), 0.5)     | 12.5
          sketch_quantile(sketch_union(sketch_import(kll_sketch_agg_double(id / 4), 'KLL', 'double'), kll_quantiles(-id / 4)), 0.75) | 12.5
          kll_sketch_get_quantile_bigint(sketch_export(kll_quantiles(id)), 0.5)                        | 50
          kll_sketch_get_quantile_double(sketch_export(kll_quantiles(id), 'double'), 0.5)              | 50.0
          kll_sketch_get_quantile_float(sketch_export(kll_quantiles(id / 4), 'float'), 0.5)            | 12.5
          kll_sketch_get_n_double(kll_sketch_merge_double(sketch_export(kll_quantiles(id / 4, 8)), kll_sketch_agg_double(id / 4))) | 200
          hll_sketch_estimate(hll_union(sketch_export(hll_sketch(id, 12)), hll_sketch_agg(id + 50)))   | 150
          hll_sketch_estimate(sketch_export(hll_sketch(NULL)))                                         | 0
          theta_sketch_estimate(theta_intersection(sketch_export(theta_sketch(id)), theta_sketch_agg(id + 60))) | 40
          theta_sketch_estimate(theta_union(sketch_export(theta_sketch(1)), sketch_export(theta_sketch(NULL)))) | 1
          sketch_distinct(sketch_import(theta_difference(theta_sketch_agg(id), theta_sketch_agg(id)), 'theta', 'bigint')) | 0
          sketch_topk(sketch_import(sketch_export(space_saving_topk(DATE '2026-12-01')), 'frequent_items', 'date'), 1).item | [2026-12-01]
          sketch_import(IF(max(id) > 0, NULL, X''), 'hll', 'bigint')                                   | null
          sketch_export(IF(max(id) > 0, NULL, X''))                                                    | null
          """)
  void answersOverOneToAHundred(String expression, String expected) {
    assertThat(String.valueOf(text("SELECT " + expression + " FROM range(1, 101)")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sketch_import(hll_sketch_agg(id), 'cpc', 'bigint')                     | family must be one of 'hll'
          sketch_import(hll_sketch_agg(id), 'hll')                               | item_type is missing
          sketch_import(max(id), 'hll', 'bigint')                                | bytes must be an image
          sketch_import(hll_sketch_agg(id), 'theta', 'array<int>')               | cannot hold array<bigint> items
          sketch_import(hll_sketch_agg(id), 'hll', 'string collate UNICODE_CI')  | cannot hold string collate
          sketch_import(hll_sketch_agg(id), 'kll', 'string')                     | must be numbers, dates or timestamps
          """)
  void isRefusedAtAnalysis(String expression, String message) {
    assertRefusedAtAnalysis("SELECT " + expression + " FROM range(100)")
        .contains("sketch_import: ", message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sketch_import(theta_sketch_agg(id), 'hll', 'bigint')              | its family id is 3, not 7
          sketch_import(kll_sketch_agg_bigint(id), 'kll', 'double')         | its values are those of whole numbers
          sketch_import(kll_sketch_agg_float(FLOAT(id)), 'kll', 'double')   | not a DataSketches kll image of double items
          sketch_export(ddsketch_quantiles(id))                             | has no DataSketches image
          sketch_export(space_saving_topk(array(id)))                       | cannot hold array<bigint> items
          sketch_distinct(hll_sketch_agg(id))                               | sketch_import
          """)
  void fails(String expression, String message) {
    assertFails("SELECT " + expression + " FROM range(100)").contains(message);
  }

  @Test
  void equalReservoirImagesDrawApartAndARetryDrawsTheSame() {
    Dataset<Row> imports =
        spark.sql(
            """
            SELECT hex(sketch_import(image, 'reservoir', 'bigint'))
            FROM (SELECT /*+ BROADCAST(one) */ * FROM range(0, 6, 1, 2),
                  (SELECT sketch_export(reservoir_sample(id, 5, seed => 1)) image FROM range(9)) one)\
            """);
    List<String> first = lines(imports);
    assertThat(first).hasSize(6).doesNotHaveDuplicates();
    assertThat(lines(imports.select("*"))).isEqualTo(first);
  }
}
