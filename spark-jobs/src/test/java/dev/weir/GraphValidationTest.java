package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.graph.Algorithm;
import dev.weir.graph.Direction;
import dev.weir.graph.EdgeGraph;
import dev.weir.graph.Graph;
import dev.weir.graph.Graphs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The validation that LDBC Graphalytics and Graph500 ask for. */
class GraphValidationTest extends SparkTest {
  private static final Path GRAPHALYTICS =
      Path.of(System.getProperty("weir.home"), "../shared/data/graphalytics");

  private EdgeGraph graph(List<Row> edges) {
    return Graphs.of(spark.createDataFrame(edges, StructType.fromDDL("src BIGINT, dst BIGINT")));
  }

  private static List<String[]> words(String file) throws IOException {
    assumeTrue(Files.isDirectory(GRAPHALYTICS), "Graphalytics is not at " + GRAPHALYTICS);
    return Files.readAllLines(GRAPHALYTICS.resolve(file)).stream()
        .filter(line -> !line.isBlank())
        .map(line -> line.split(" "))
        .toList();
  }

  /** Adjacency lists, or edges with a weight. */
  private EdgeGraph graphalytics(String file) throws IOException {
    List<Row> edges = new ArrayList<>();
    for (String[] line : words(file)) {
      for (int i = 0; i < (file.endsWith(".e") ? 2 : line.length); i++) {
        edges.add(RowFactory.create(Long.valueOf(line[0]), Long.valueOf(line[i])));
      }
    }
    return file.contains("undir") ? graph(edges).undirected() : graph(edges);
  }

  private static List<String> expected(String file) throws IOException {
    return words(file).stream()
        .filter(line -> Long.parseLong(line[1]) != Long.MAX_VALUE)
        .map(line -> String.join(" ", line))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "bfs/dir-input, 1, bfs/dir-output",
    "bfs/undir-input, 1, bfs/undir-output",
    "example/example-directed.e, 1, example/example-directed-BFS",
    "example/example-undirected.e, 2, example/example-undirected-BFS"
  })
  void graphalyticsDepths(String input, long source, String output) throws IOException {
    for (Algorithm algorithm : Algorithm.values()) {
      assertThat(graphalytics(input).bfs(source).algorithm(algorithm).run().collectAsList())
          .map(row -> row.get(0) + " " + row.get(1))
          .containsExactlyInAnyOrderElementsOf(expected(output));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "wcc/dir-input, wcc/dir-output",
    "wcc/undir-input, wcc/undir-output",
    "example/example-directed.e, example/example-directed-WCC",
    "example/example-undirected.e, example/example-undirected-WCC"
  })
  void graphalyticsComponents(String input, String output) throws IOException {
    assertThat(graphalytics(input).components().rows().collectAsList())
        .map(row -> row.mkString(" "))
        .containsExactlyInAnyOrderElementsOf(expected(output));
  }

  private static List<Row> kronecker(int scale, Random random) {
    long[] ids = random.longs(1 << scale).toArray();
    List<Row> edges = new ArrayList<>();
    for (int edge = 0; edge < 16 << scale; edge++) {
      int source = 0;
      int target = 0;
      for (int bit = 0; bit < scale; bit++) {
        double draw = random.nextDouble();
        source = 2 * source + (draw >= 0.76 ? 1 : 0);
        target = 2 * target + ((draw >= 0.57 && draw < 0.76) || draw >= 0.95 ? 1 : 0);
      }
      edges.add(RowFactory.create(ids[source], ids[target]));
    }
    return edges;
  }

  @Test
  void graph500sFiveRulesHoldWhenLevelsAreJobs() {
    List<Row> edges = kronecker(12, new Random(500));
    long root = edges.get(0).getLong(0);
    List<List<Row>> results =
        with(
            Map.of("spark.weir.graph.memory", "256k"),
            () -> {
              Graph stored = graph(edges).save(scratch.resolve("kronecker").toString());
              return List.of(
                      Algorithm.SEMI_EXTERNAL, Algorithm.EDGE_CENTRIC, Algorithm.MUNAGALA_RANADE)
                  .stream()
                  .map(it ->
                      stored
                          .bfs(root)
                          .direction(Direction.BOTH)
                          .algorithm(it)
                          .run()
                          .collectAsList())
                  .toList();
            });
    for (List<Row> result : results) {
      Map<Object, Row> tree = new HashMap<>();
      result.forEach(row -> assertThat(tree.put(row.get(0), row)).isNull());
      assertThat(tree.get(root)).isEqualTo(RowFactory.create(root, 0, null, root));
      assertRules(tree, root, edges);
    }
  }

  private static void assertRules(Map<Object, Row> tree, long root, List<Row> edges) {
    Set<Row> all = new HashSet<>(edges);
    List<Row> children = tree.values().stream().filter(row -> row.getLong(0) != root).toList();
    assertThat(children)
        .as("1 and 2: a parent is one level up, so the parents make a tree")
        .allMatch(row -> tree.get(row.get(2)).getInt(1) == row.getInt(1) - 1)
        .as("5: an edge joins a vertex and its parent")
        .allMatch(row ->
            all.contains(RowFactory.create(row.get(0), row.get(2)))
                || all.contains(RowFactory.create(row.get(2), row.get(0))));
    assertThat(edges)
        .as("4: the tree spans its component")
        .allMatch(edge -> tree.containsKey(edge.get(0)) == tree.containsKey(edge.get(1)))
        .filteredOn(edge -> tree.containsKey(edge.get(0)))
        .as("3: no edge skips a level")
        .allMatch(edge ->
            Math.abs(tree.get(edge.get(0)).getInt(1) - tree.get(edge.get(1)).getInt(1)) <= 1);
  }
}
