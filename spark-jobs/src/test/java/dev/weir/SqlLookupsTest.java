package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HexFormat;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lookups in a sketch that many rows share. */
class SqlLookupsTest extends SparkTest {
  private static final String RULE = "dev.weir.sketch.sql.function.JoinedSketches";
  private static final int ROWS = 20_000;

  @BeforeAll
  void saveSketches() {
    saveAs("filters", "SELECT id % 3 g, bloom_sketch(id, 200000) s FROM range(30000) GROUP BY 1");
    saveAs(
        "mixed",
        """
        SELECT id % 4 g, bloom_sketch(id) b, cms_sketch(id DIV 8) c, IF(id % 4 = 1, NULL, kll_quantiles(id)) q
        FROM range(40) GROUP BY id % 4\
        """);
  }

  /** Each filter is 240 KB, so one copy or parse for each row would take gigabytes. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM rows WHERE sketch_contains(LITERAL, id)",
        "SELECT id FROM rows WHERE sketch_contains((SELECT sketch_merge(s) FROM filters), id)",
        "SELECT id FROM rows, (SELECT sketch_merge(s) s FROM filters) WHERE sketch_contains(s, id)",
        "SELECT /*+ BROADCAST(filters) */ id FROM rows JOIN filters ON id % 3 = g WHERE sketch_contains(s, id)",
        "SELECT /*+ BROADCAST(filters) */ IF(sketch_contains(s, id), id, -1) FROM rows LEFT JOIN filters ON id % 3 = g",
        "SELECT /*+ BROADCAST(filters) */ id FROM rows SEMI JOIN filters ON sketch_contains(s, id)"
      })
  void aRepeatedSketchIsNeitherParsedNorCopiedForEachRow(String query) {
    spark.range(0, ROWS, 1, 1).createOrReplaceTempView("rows");
    String literal = HexFormat.of().formatHex(value("SELECT sketch_merge(s) FROM filters"));
    MapPartitionsFunction<Row, Long> sumAndAllocation =
        rows -> {
          ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
          long before = threads.getCurrentThreadAllocatedBytes();
          LongSummaryStatistics ids = new LongSummaryStatistics();
          rows.forEachRemaining(row -> ids.accept(row.getLong(0)));
          return List.of(ids.getSum(), threads.getCurrentThreadAllocatedBytes() - before)
              .iterator();
        };
    List<Long> result =
        spark
            .sql(query.replace("LITERAL", "X'" + literal + "'"))
            .mapPartitions(sumAndAllocation, Encoders.LONG())
            .collectAsList();
    assertThat(result).hasSize(2).startsWith(ROWS * (ROWS - 1L) / 2);
    assertThat(result.get(1)).isLessThan(5000L * ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, g, sketch_contains(b, id), sketch_frequency(c, id), sketch_rank(q, id) FROM range(9), mixed",
        "SELECT id, sketch_frequency_bounds(c, id), b FROM range(9) LEFT JOIN mixed ON id = g",
        "SELECT id, g, sketch_quantile(q, id / 9, 'int') FROM mixed FULL JOIN range(2, 9) ON id = g",
        "SELECT * FROM range(50) JOIN mixed ON sketch_contains(b, id) AND sketch_frequency(c, id) >= 0",
        "SELECT g, sketch_quantile(q, 0.5), sum(sketch_rank(q, id)) FROM range(9) JOIN mixed ON id = g GROUP BY g, q",
        "SELECT a.id FROM range(9) a JOIN mixed ON a.id % 4 = g WHERE sketch_contains(b, a.id) AND EXISTS (SELECT 1 FROM range(12) e WHERE e.id > a.id AND sketch_contains(b, e.id))",
        "SELECT id, sketch_quantile(q, 0.5), sketch_frequency(c, 1) FROM range(0, 9, 1, 1) LEFT JOIN mixed ON id = g",
        "SELECT id FROM range(50) ANTI JOIN mixed ON sketch_contains(b, id)",
        "SELECT g, count_if(sketch_contains(b, id)), hll_sketch(sketch_rank(q, id)) FROM range(50), mixed GROUP BY g",
        "SELECT x.id, y.id, sketch_contains(b, x.id + y.id) FROM range(5) x JOIN mixed ON x.id = g JOIN range(3) y",
        "SELECT x.g, y.g, sketch_contains(x.b, y.g), sketch_contains(y.b, x.g + 4) FROM mixed x, mixed y",
        "SELECT /*+ MERGE(mixed) */ filter(array(id, id + 1), v -> sketch_contains(b, v)) FROM range(9) JOIN mixed ON id % 4 = g"
      })
  void joinedSketchesAnswerAsTheyWouldWithoutTheRule(String query) {
    List<String> expected =
        with(
            Map.of("spark.sql.optimizer.excludedRules", RULE),
            () -> {
              assertThat(spark.sql(query).queryExecution().optimizedPlan().toString())
                  .doesNotContain("tagged_");
              return lines(spark.sql(query));
            });
    assertThat(spark.sql(query).queryExecution().optimizedPlan().toString()).contains("tagged_");
    assertThat(
            with(Map.of("spark.sql.planChangeValidation", "true"), () -> lines(spark.sql(query))))
        .isNotEmpty()
        .isEqualTo(expected);
  }

  @Test
  void anAnswerIsRepeatedOnlyWithItsSketch() {
    String query = "SELECT sketch_distinct(hll_sketch(id DIV 2) OVER (ORDER BY id)) FROM range(6)";
    assertThat(spark.sql(query).as(Encoders.LONG()).collectAsList())
        .containsExactly(1L, 1L, 2L, 2L, 3L, 3L);
  }
}
