package dev.weir;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.sketch.sql.function.SqlFunction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** What the planner, the scheduler and tools observe of Weir's nodes, apart from their rows. */
class PlanNodeTest extends DifferentialTest {
  private static final Map<String, String> NOT_ADAPTIVE =
      Map.of("spark.sql.adaptive.enabled", "false");
  private static final CountDownLatch SECOND_STAGE_STARTED = new CountDownLatch(1);

  private static JsonNode parseJson(String json) throws IOException {
    return new ObjectMapper().readTree(json);
  }

  /** The JSON of an adaptive plan has only its input plan. */
  @Test
  void physicalPlanSerializesToJson() throws IOException {
    Dataset<Row> result =
        spark.sql("SELECT id % 3 g, hll_sketch(id) FROM range(9) GROUP BY g ORDER BY g");
    with(NOT_ADAPTIVE, result::collectAsList);

    JsonNode plan = parseJson(result.queryExecution().executedPlan().toJSON());

    assertThat(plan.findValuesAsText("class"))
        .anyMatch(name -> name.endsWith("WeirSortExec"))
        .anyMatch(name -> name.endsWith("WeirAggregateExec"))
        .anyMatch(name -> name.endsWith("WeirShuffleExchangeExec"));
    assertThat(plan.findValues("outputPartitioning")).isNotEmpty();
  }

  @Test
  void everyFunctionSerializesToJson() throws IOException {
    for (SqlFunction function : WeirExtensions.functions()) {
      QueryExecution execution = spark.sql(function.example().query()).queryExecution();
      assertThat(parseJson(execution.analyzed().toJSON())).as(function.name()).isNotEmpty();
      assertThat(parseJson(execution.sparkPlan().toJSON())).as(function.name()).isNotEmpty();
    }
  }

  @Test
  void exchangeOverExchangeReportsSparkDataSize() {
    String query =
        """
        SELECT id, STRING(id % 10) a, 'b' || id % 7 b, nullif(repeat('c', INT(id % 11)), 'cc') c,
               CAST(nullif(id % 5, 1) AS DECIMAL(30, 2)) d, array(id) e
        FROM range(0, 5000, 1, 4)\
        """;
    List<List<Long>> sizes = new ArrayList<>();
    for (String nodeName : List.of("Exchange", "WeirExchange")) {
      Dataset<Row> joined =
          spark
              .sql(query)
              .repartition(3, col("id"))
              .hint("merge")
              .join(spark.sql("SELECT STRING(id) a FROM range(0, 5, 1, 4)"), "a");
      Map<String, String> settings = new HashMap<>(NOT_ADAPTIVE);
      settings.put("spark.weir.shuffle.enabled", String.valueOf(nodeName.startsWith("Weir")));
      with(settings, joined::collectAsList);
      sizes.add(metrics(joined, nodeName, "dataSize"));
    }

    assertThat(sizes.getLast()).hasSize(3).isEqualTo(sizes.getFirst());
  }

  @Test
  void rangePartitionsAreBalancedWhenOneTaskHasAllRows() {
    Dataset<Row> sizes =
        spark.sql(
            """
            SELECT count(*) FROM (
              SELECT spark_partition_id() p FROM (
                SELECT /*+ REPARTITION_BY_RANGE(200, h) */ *
                FROM (SELECT xxhash64(id) h FROM range(0, 20000000, 1, 100) WHERE id < 200000)))
            GROUP BY p\
            """);
    Dataset<Long> counts = sizes.as(Encoders.LONG());

    assertThat(counts.collectAsList())
        .hasSize(200)
        .allSatisfy(count -> assertThat(count).isBetween(770L, 1300L));
    assertThat(counts.queryExecution().executedPlan().toString())
        .contains("WeirExchange rangepartitioning");
  }

  /** Adaptive execution reads every node's metrics before it starts the next stage. */
  @Test
  void independentStagesRunDuringRangeSampling() {
    UDF1<Long, Long> awaitSecondStage =
        id -> {
          assertThat(SECOND_STAGE_STARTED.await(2, TimeUnit.MINUTES)).isTrue();
          return id;
        };
    UDF1<Long, Long> signalSecondStage =
        id -> {
          SECOND_STAGE_STARTED.countDown();
          return id;
        };
    spark.udf().register("await", udf(awaitSecondStage, DataTypes.LongType).asNondeterministic());
    spark.udf().register("signal", udf(signalSecondStage, DataTypes.LongType).asNondeterministic());

    Dataset<Row> union =
        spark.sql(
            """
            SELECT /*+ REPARTITION_BY_RANGE(2, a) */ * FROM (SELECT await(id) a FROM range(0, 4, 1, 1))
            UNION ALL
            SELECT /*+ REPARTITION(2, b) */ * FROM (
              SELECT signal(id) b FROM (SELECT /*+ REPARTITION(2, id) */ id FROM range(0, 4, 1, 1)))\
            """);

    assertThat(union.collectAsList()).hasSize(8);
    assertThat(finalPlan(union)).contains("WeirExchange rangepartitioning");
  }
}
