package dev.weir;

import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.graph.Algorithm;
import dev.weir.graph.Graph;
import dev.weir.graph.Graphs;
import dev.weir.graph.SearchListener;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** Weir on executors that are JVMs of their own. */
class ClusterTest extends SparkTest {
  @Override
  Map<String, String> settings() {
    try {
      // The build names a Spark home, in which a worker looks for this folder.
      Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    } catch (IOException e) {
      throw new AssertionError(e);
    }
    return Map.of(
        "spark.master", "local-cluster[2,1,600]",
        "spark.executor.memory", "600m",
        "spark.executor.extraClassPath", System.getProperty("java.class.path"),
        "spark.shuffle.io.maxRetries", "0",
        "spark.sql.adaptive.coalescePartitions.enabled", "false");
  }

  /**
   * Registers {@code die_once(n)}, whose first call ends its executor and makes the file returned.
   */
  private File dieOnce(String name) {
    File died = scratch.resolve(name).toFile();
    UDF1<Long, Boolean> dieOnce =
        value -> {
          if (!died.exists() && died.createNewFile()) {
            Runtime.getRuntime().halt(1);
          }
          return true;
        };
    spark.udf().register("die_once", udf(dieOnce, DataTypes.BooleanType).asNondeterministic());
    return died;
  }

  @Test
  void aSortSurvivesALostExecutor() {
    File died = dieOnce("sort");
    Dataset<Long> sorted =
        spark
            .range(0, 600_000, 1, 4)
            .selectExpr("id * 7 % 600000 k")
            .orderBy("k")
            .where("k % 50000 > 0 OR die_once(k)")
            .as(Encoders.LONG());

    assertThat(sorted.collectAsList().equals(LongStream.range(0, 600_000).boxed().toList()))
        .isTrue();
    assertThat(died).exists();
    assertThat(sorted.queryExecution().executedPlan().toString())
        .contains("WeirSort", "WeirExchange");
  }

  @Test
  void aGraphIsBuiltAndSearchedOnExecutorsThatDie() {
    File diedBuilding = dieOnce("building");
    Dataset<Row> tree =
        spark.sql(
            "SELECT id div 16 src, id dst FROM range(0, 65536, 1, 4) WHERE id < 60000 OR die_once(id)");
    Map<String, String> settings =
        Map.of(
            "spark.weir.graph.memory",
            "1m",
            "spark.weir.graph.scratch",
            scratch.resolve("graph-scratch").toString());
    Graph graph = with(settings, () -> Graphs.of(tree).save(scratch.resolve("tree").toString()));
    assertThat(diedBuilding).exists();

    File diedSearching = dieOnce("searching");
    SearchListener killer =
        new SearchListener() {
          @Override
          public void reachedLevel(int depth, long frontier, long reached) {
            if (depth == 4 && !diedSearching.exists()) {
              spark.range(1).where("die_once(id)").count();
            }
          }
        };
    for (Algorithm algorithm :
        List.of(Algorithm.EDGE_CENTRIC, Algorithm.MUNAGALA_RANADE, Algorithm.SEMI_EXTERNAL)) {
      Dataset<Row> rows = with(settings, graph.bfs(0).algorithm(algorithm).listener(killer)::run);
      assertThat(rows.where("depth = length(hex(id)) AND parent = id div 16").count())
          .isEqualTo(65_535);
    }
    assertThat(diedSearching).exists();
    assertThat(with(settings, graph::components).rows().where("component = 0").count())
        .isEqualTo(65_536);
  }

  @Test
  void aLostExecutorLosesAndDoublesNothing() {
    File died = dieOnce("rollup");
    String rollup =
        """
        SELECT id % 200 g, count(*) n, hll_sketch(id), ddsketch_quantiles(id), cms_sketch(id % 9),
               sketch_info(kll_quantiles(id)).total_weight k, sketch_topk(space_saving_topk(id % 7), 7),
               sketch_info(reservoir_sample(id)).total_weight r
        FROM range(0, 200000, 1, 6) GROUP BY 1\
        """;

    // The executor dies after the shuffle, and takes its share of the map output with it.
    List<String> afterLoss = lines(spark.sql(rollup).where("die_once(n)"));

    assertThat(died).exists();
    assertThat(afterLoss)
        .hasSize(200)
        .allMatch(line ->
            line.contains("\"n\":1000,")
                && line.contains("\"k\":1000,")
                && line.contains("\"r\":1000}"))
        .isEqualTo(lines(spark.sql(rollup)));
  }
}
