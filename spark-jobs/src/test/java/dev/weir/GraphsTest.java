package dev.weir;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.graph.Algorithm;
import dev.weir.graph.ComponentsResult;
import dev.weir.graph.Direction;
import dev.weir.graph.EdgeGraph;
import dev.weir.graph.Graph;
import dev.weir.graph.GraphException;
import dev.weir.graph.Graphs;
import dev.weir.graph.Search;
import dev.weir.graph.SearchListener;
import dev.weir.graph.SearchResult;
import dev.weir.graph.StoredGraph;
import dev.weir.graph.sql.EdgeFeed;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link Graphs}, from a DataFrame to a DataFrame. */
class GraphsTest extends SparkTest {
  private static final String MEMORY = "spark.weir.graph.memory";
  private static final String SCRATCH = "spark.weir.graph.scratch";

  /** Local files behind another scheme, so that no shortcut for local files applies. */
  public static final class Elsewhere extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("elsewhere:///");
    }
  }

  @Override
  Map<String, String> settings() {
    return Map.of("spark.hadoop.fs.elsewhere.impl", Elsewhere.class.getName());
  }

  private EdgeGraph graph(String values) {
    return Graphs.of(spark.sql("SELECT * FROM VALUES " + values + " AS edges(src, dst)"));
  }

  private static List<String> rows(Dataset<Row> result) {
    return result.collectAsList().stream().map(row -> row.mkString(" ")).sorted().toList();
  }

  @ParameterizedTest
  @EnumSource(Algorithm.class)
  void directionsAndCycles(Algorithm algorithm) {
    Graph chain = graph("(1, 2), (2, 3)");
    assertThat(rows(chain.bfs(1).algorithm(algorithm).run()))
        .containsExactly("1 0 null 1", "2 1 1 1", "3 2 2 1");
    assertThat(rows(chain.bfs(1).direction(Direction.IN).algorithm(algorithm).run()))
        .containsExactly("1 0 null 1");
    assertThat(
            rows(
                graph("(2, 1), (2, 3)")
                    .bfs(1)
                    .direction(Direction.BOTH)
                    .algorithm(algorithm)
                    .run()))
        .containsExactly("1 0 null 1", "2 1 1 1", "3 2 2 1");
    assertThat(rows(graph("(0, 1), (1, 2), (2, 0)").bfs(0).algorithm(algorithm).run()))
        .containsExactly("0 0 null 0", "1 1 0 0", "2 2 1 0");
  }

  @Test
  void severalSourcesADepthLimitAndVerticesWithoutEdges() {
    Graph graph =
        graph("('a', 'b'), ('b', 'c'), ('c', 'd'), ('e', 'd'), ('', 'e')")
            .undirected()
            .withVertices(spark.sql("SELECT 'z' name"), "name");

    assertThat(rows(graph.bfs("a", "e", "z", "a").maxDepth(1).run()))
        .containsExactly(" 1 e e", "a 0 null a", "b 1 a a", "d 1 e e", "e 0 null e", "z 0 null z");
    assertThat(rows(graph.components().rows()))
        .containsExactly(" ", "a ", "b ", "c ", "d ", "e ", "z z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TINYINT", "INT", "BIGINT", "DECIMAL(10,0)", "STRING"})
  void idsKeepTheirTypeThroughParquetAndAStore(String type) {
    String name = type.replaceAll("\\W", "");
    saveAs(
        name,
        "SELECT CAST(id - 1 AS %1$s) dst, 0 w, CAST(id AS %1$s) src FROM range(2)".formatted(type));
    Dataset<Row> rows =
        Graphs.of(spark.table(name)).save(scratch.resolve(name + "-store").toString()).bfs(1).run();

    assertThat(rows(rows)).containsExactly("-1 2 0 1", "0 1 1 1", "1 0 null 1");
    assertThat(rows.schema().sql())
        .matches(
            "STRUCT<id: \\Q%1$s\\E.*, depth: INT.*, parent: \\Q%1$s\\E, source: \\Q%1$s\\E.*"
                .formatted(type));
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> graph("(1, 2), (2, NULL)").bfs(1).run())
        .isInstanceOf(GraphException.class)
        .hasMessageContaining("Column dst holds a NULL");
    assertThatThrownBy(() -> graph("(7, 2)").bfs("007").run()).hasMessageContaining("source '007'");
    assertThatThrownBy(() -> graph("(1, 2)").bfs(1).pathTo(3)).hasMessageContaining("target '3'");
    assertThatThrownBy(() -> graph("(1, '2')")).hasMessageContaining("INT and STRING");
    assertThatThrownBy(() -> graph("(1.5, 2.5)")).hasMessageContaining("src is DECIMAL(2,1)");
    assertThatThrownBy(() -> graph("('a' COLLATE UTF8_LCASE, 'A')"))
        .hasMessageContaining("UTF8_LCASE");
    assertThatThrownBy(() -> Graphs.open(spark, scratch.toString()))
        .hasMessageContaining("not a graph store");
  }

  @Test
  void aFailedSaveLeavesNothingAndASecondReplacesNothing() {
    Path store = scratch.resolve("once");
    assertThatThrownBy(() -> graph("(1, 2), (2, NULL)").save(store.toString()))
        .hasMessageContaining("NULL");
    assertThat(store).doesNotExist();

    graph("(1, 2)").save(store.toString());
    assertThatThrownBy(() -> graph("(3, 4)").save(store.toString())).hasMessageContaining("exists");
    assertThat(Graphs.open(spark, store.toString()).bfs(1).pathTo(2)).containsExactly(1L, 2L);
  }

  @Test
  void aSecondSaveIsRefusedWhileTheFirstStillReads() {
    String store = scratch.resolve("contested").toString();
    Dataset<Row> edges = spark.sql("SELECT 1L src, 2L dst");
    EdgeFeed feed = EdgeFeed.of(edges, edges.col("src"), edges.col("dst"));
    LongConsumer rival =
        count ->
            assertThatThrownBy(() -> graph("(3, 4)").save(store)).hasMessageContaining("exists");
    Graph saved = new EdgeGraph(spark, new EdgeFeed(feed.ids(), feed.batches(), rival)).save(store);
    assertThat(saved.bfs(1).pathTo(2)).containsExactly(1L, 2L);
  }

  @Test
  void aPathLeavesTheSearchAsItWas() {
    Search search = graph("(1, 2), (2, 3)").bfs(1);
    assertThat(search.pathTo(2)).containsExactly(1L, 2L);
    assertThat(search.run().count()).isEqualTo(3);
  }

  @Test
  void anInterruptCancelsTheJob() throws InterruptedException {
    Path store = scratch.resolve("interrupted");
    EdgeGraph endless =
        Graphs.of(spark.sql("SELECT id % 9 src, 1L dst FROM range(0, 1000000000000000, 1, 1)"));
    FutureTask<?> saving = new FutureTask<>(() -> endless.save(store.toString()));
    Thread saver = new Thread(saving);
    saver.start();
    awaitActiveJobs(1);
    saving.cancel(true);
    saver.join();
    awaitActiveJobs(0);
    assertThat(store).doesNotExist();
  }

  private void awaitActiveJobs(int count) throws InterruptedException {
    for (int i = 0;
        i < 1200 && spark.sparkContext().dagScheduler().activeJobs().size() != count;
        i++) {
      Thread.sleep(50);
    }
    assertThat(spark.sparkContext().dagScheduler().activeJobs().size()).isEqualTo(count);
  }

  @Test
  void noEdgesMakeAnEmptyGraph() {
    EdgeGraph empty = Graphs.of(spark.sql("SELECT 1 src, 2 dst WHERE false"));
    StoredGraph stored = empty.save(scratch.resolve("empty").toString());

    assertThat(stored.vertexCount()).isZero();
    assertThat(stored.components().rows().count()).isZero();
    assertThatThrownBy(() -> empty.bfs(1).run()).hasMessageContaining("source '1'");
  }

  @ParameterizedTest
  @EnumSource(Algorithm.class)
  void aGridIsCrossedByOneShortestPath(Algorithm algorithm) {
    Dataset<Row> grid =
        spark.sql(
            """
            SELECT id src, id + 1 dst FROM range(900) WHERE id % 30 < 29
            UNION ALL SELECT id, id + 30 FROM range(870)\
            """);

    List<Object> path = Graphs.of(grid).undirected().bfs(0).algorithm(algorithm).pathTo(899);

    assertThat(path).hasSize(59).startsWith(0L).endsWith(899L);
    assertThat(IntStream.range(1, 59).mapToObj(i -> (Long) path.get(i) - (Long) path.get(i - 1)))
        .containsOnly(1L, 30L);
    assertThat(Graphs.of(grid).bfs(899).algorithm(algorithm).pathTo(0)).isEmpty();
  }

  @Test
  void aLargeGridWithScatteredIdsHasItsDistances() {
    Dataset<Row> grid =
        spark.sql(
            """
            SELECT id * 7919 % 1000003 src, (id + step) * 7919 % 1000003 dst
            FROM range(640000) LATERAL VIEW explode(array(1, 800)) AS step
            WHERE id + step < 640000 AND (step > 1 OR id % 800 < 799)\
            """);
    Dataset<Row> expected =
        spark.sql("SELECT id * 7919 % 1000003, INT(id DIV 800 + id % 800) FROM range(640000)");
    Column digest = expr("bit_xor(xxhash64(id, depth))");
    try (SearchResult result = Graphs.of(grid).bfs(0).execute()) {
      assertThat(result.rows().agg(digest).head())
          .isEqualTo(expected.toDF("id", "depth").agg(digest).head());
    }
  }

  @Test
  void theJobsDoNotGrowWithTheDepth() {
    Graph path = Graphs.of(spark.sql("SELECT id src, id + 1 dst FROM range(99999)"));
    int before = spark.sparkContext().dagScheduler().numTotalJobs();

    try (SearchResult result = path.bfs(0).execute()) {
      assertThat(spark.sparkContext().dagScheduler().numTotalJobs() - before).isEqualTo(1);
      assertThat(result.rows().where("id = depth").count()).isEqualTo(100_000);
    }
  }

  /** With little memory the ids do not fit, and the labels come from a join. */
  @ParameterizedTest
  @ValueSource(strings = {"64m", "1m"})
  void stringsWithOneHashCodeStayApart(String memory) {
    Dataset<Row> pairs =
        spark.sql(
            """
            SELECT 'a' || id src, 'b' || id dst FROM range(99998)
            UNION ALL SELECT * FROM VALUES ('Aa', 'x'), ('BB', 'y')\
            """);

    try (ComponentsResult result = with(Map.of(MEMORY, memory), Graphs.of(pairs)::components)) {
      assertThat(result.componentCount()).isEqualTo(100_000);
      assertThat(result.rows().where("component = 'a' || substr(id, 2)").count())
          .isEqualTo(199_996);
      assertThat(rows(result.rows().where("id IN ('x', 'y')"))).containsExactly("x Aa", "y BB");
    }
  }

  @Test
  void idAboveTheLengthLimitIsRejected() {
    assertThatThrownBy(() -> graph("('a', repeat('é', 4097))").components())
        .isInstanceOf(GraphException.class)
        .hasMessageContainingAll("8,194 bytes", "limit is 8,192");
  }

  /** The ids take ten times the memory, so every id column comes from a join. */
  @Test
  void idsAtTheLengthLimitAreSearched() {
    Dataset<Row> chain =
        spark.sql(
            "SELECT repeat(md5(string(id)), 256) src, repeat(md5(string(id + 1)), 256) dst FROM range(1200)");
    String source = value("SELECT repeat(md5('0'), 256)");

    try (SearchResult result = with(Map.of(MEMORY, "1m"), Graphs.of(chain).bfs(source)::execute)) {
      String isExpected =
          """
          id = repeat(md5(string(depth)), 256) AND source = repeat(md5('0'), 256)
          AND parent <=> IF(depth = 0, NULL, repeat(md5(string(depth - 1)), 256))\
          """;
      assertThat(result.rows().where(isExpected).count()).isEqualTo(1201);
    }
  }

  @Test
  void aStoreAndItsScratchMayLieOnAnyFileSystem() {
    String root = "elsewhere://" + scratch.resolve("far away");
    Dataset<Row> tree = spark.sql("SELECT id div 2 src, id dst FROM range(2, 16384)");

    Dataset<Row> depths =
        with(
            Map.of(MEMORY, "1m", SCRATCH, root),
            () -> Graphs.of(tree).save(root + "/store").bfs(1).run());

    assertThat(depths.where("depth = length(bin(id)) - 1").count()).isEqualTo(16_383);
  }

  @Test
  void aStoreOfTheFirstFormatStillOpens() {
    Path stores =
        Path.of(System.getProperty("weir.home"), "spark-jobs/src/test/resources/graph-v1");
    StoredGraph integers = Graphs.open(spark, stores.resolve("integers").toString());
    StoredGraph text = Graphs.open(spark, stores.resolve("text").toString());

    assertThat(List.of(integers.vertexCount(), integers.edgeCount())).containsExactly(1201L, 1200L);
    assertThat(integers.bfs(-600).direction(Direction.BOTH).pathTo(600))
        .containsExactly(-600L, 0L, 600L);
    assertThat(integers.bfs(0).run().count()).isEqualTo(1201);
    assertThat(text.bfs("007").pathTo("7")).containsExactly("007", "Zürich", "7");
  }

  @Test
  void searchesLeaveNothingBehindEvenIfCancelled() throws InterruptedException {
    Path folder = scratch.resolve("leftovers");
    Graph tree =
        Graphs.of(spark.sql("SELECT id div 200 src, id dst FROM range(60000)"))
            .save(scratch.resolve("tree").toString());
    SearchListener cancelling =
        new SearchListener() {
          @Override
          public void reachedLevel(int depth, long frontier, long reached) {
            if (depth == 2) {
              spark.sparkContext().setJobGroup("doomed", "", false);
              spark.sparkContext().cancelJobGroupAndFutureJobs("doomed");
            }
          }
        };
    int broadcasts = broadcastBlocks();

    with(
        Map.of(SCRATCH, folder.toString()),
        () -> {
          for (int source = 100; source < 299; source++) {
            assertThat(tree.bfs(source).execute().reached()).isEqualTo(201);
          }
          assertThatThrownBy(() -> tree.bfs(0).listener(cancelling).run())
              .isInstanceOf(SparkException.class)
              .hasMessageContaining("cancelled");
          spark.sparkContext().clearJobGroup();
          assertThat(folder).isEmptyDirectory();

          try (SearchResult large = tree.bfs(0).execute()) {
            assertThat(large.rows().count()).isEqualTo(60_000);
            assertThat(folder).isNotEmptyDirectory();
          }
          assertThat(folder).isEmptyDirectory();
          return tree.bfs(0).run().columns();
        });

    // The last rows were dropped without being closed.
    for (int i = 0;
        i < 200 && (folder.toFile().list().length > 0 || broadcastBlocks() > broadcasts);
        i++) {
      System.gc();
      Thread.sleep(50);
    }
    assertThat(folder).isEmptyDirectory();
    assertThat(broadcastBlocks()).isLessThanOrEqualTo(broadcasts);
    assertThat(spark.sparkContext().getPersistentRDDs().isEmpty()).isTrue();
  }

  private int broadcastBlocks() {
    return spark
        .sparkContext()
        .env()
        .blockManager()
        .getMatchingBlockIds(id -> id.isBroadcast())
        .size();
  }
}
