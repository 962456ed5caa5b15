package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.graph.Algorithm;
import dev.weir.graph.Graph;
import dev.weir.graph.Graphs;
import dev.weir.sketch.Sketch;
import dev.weir.sketch.SketchAggregators;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Many clusters set Kryo, which cannot write records, and some have it refuse unlisted classes. */
class KryoTest extends SparkTest {
  @Override
  Map<String, String> settings() {
    return Map.of(
        "spark.serializer", "org.apache.spark.serializer.KryoSerializer",
        "spark.kryo.registrationRequired", "true",
        "spark.weir.graph.memory", "256k");
  }

  @Test
  void sorts() {
    Dataset<Long> sorted =
        spark
            .sql("SELECT id FROM range(0, 5000, 1, 3) ORDER BY id % 5000 DESC")
            .as(Encoders.LONG());
    assertThat(finalPlan(sorted)).contains("WeirExchange");
    assertThat(sorted.collectAsList()).hasSize(5000).startsWith(4999L, 4998L).endsWith(0L);
  }

  @Test
  void sketches() {
    assertThat(
            text(
                "SELECT sketch_distinct(sketch_merge(s)) FROM (SELECT hll_sketch(id) s FROM range(90) GROUP BY id % 7)"))
        .isEqualTo("90");
    assertThat(text("SELECT sketch_distinct(hll_sketch(id)) FROM range(0)")).isEqualTo("0");
    byte[] typed = spark.range(90).select(SketchAggregators.<Long>hll_sketch().toColumn()).head();
    assertThat(Sketch.read(typed).distinct()).isEqualTo(90);
  }

  @ParameterizedTest
  @EnumSource(value = Algorithm.class, names = "AUTO", mode = EnumSource.Mode.EXCLUDE)
  void graphs(Algorithm algorithm) {
    Graph tree = Graphs.of(spark.sql("SELECT id DIV 200 src, id dst FROM range(40000)"));
    assertThat(tree.bfs(0).algorithm(algorithm).run().where("parent = id DIV 200").count())
        .isEqualTo(39_999);
    assertThat(tree.bfs(199).algorithm(algorithm).run().count()).isEqualTo(201);
  }
}
