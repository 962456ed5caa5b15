package dev.weir.graph;

import dev.weir.graph.io.SectionFile;
import dev.weir.graph.search.Answer;
import dev.weir.graph.search.Bfs;
import dev.weir.graph.search.Choice;
import dev.weir.graph.search.Query;
import dev.weir.graph.sql.AnswerFrame;
import dev.weir.graph.sql.SparkCluster;
import dev.weir.graph.store.Dictionary;
import dev.weir.graph.store.Ids;
import dev.weir.graph.store.Store;
import dev.weir.graph.store.Vertices;
import java.io.IOException;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The builder of a breadth-first search. */
public final class Search {
  private final Graph graph;
  private final List<?> sources;
  private Direction direction = Direction.OUT;
  private Algorithm algorithm = Algorithm.AUTO;
  private int maxDepth = Integer.MAX_VALUE;
  private Object target;
  private SearchListener listener = SearchListener.SILENT;

  Search(Graph graph, Collection<?> sources) {
    if (sources.isEmpty() || sources.stream().anyMatch(Objects::isNull)) {
      throw new GraphException("A search needs one or more sources, and none of them NULL.");
    }
    this.graph = graph;
    this.sources = List.copyOf(sources);
  }

  /** The default is {@link Direction#OUT}. */
  public Search direction(Direction direction) {
    this.direction = Objects.requireNonNull(direction);
    return this;
  }

  /** The default is {@link Algorithm#AUTO}. */
  public Search algorithm(Algorithm algorithm) {
    this.algorithm = Objects.requireNonNull(algorithm);
    return this;
  }

  /** Goes no further than this many edges from a source. */
  public Search maxDepth(int maxDepth) {
    if (maxDepth < 0) {
      throw new GraphException("The depth limit is 0 or more, not " + maxDepth + ".");
    }
    this.maxDepth = maxDepth;
    return this;
  }

  /** Stops with the level that reaches this id, and finds the path to it. */
  public Search target(Object target) {
    this.target = Objects.requireNonNull(target);
    return this;
  }

  public Search listener(SearchListener listener) {
    this.listener = Objects.requireNonNull(listener);
    return this;
  }

  /** Searches now, and returns the {@link SearchResult#rows rows}. */
  public Dataset<Row> run() {
    return execute().rows();
  }

  /** Searches now, and returns the {@link SearchResult#path path} to an id. */
  public List<Object> pathTo(Object id) {
    Objects.requireNonNull(id);
    try (SearchResult result = graph.start(null, cluster -> execute(id, cluster))) {
      return result.path();
    }
  }

  /** Searches now, and returns all that was found. */
  public SearchResult execute() {
    return graph.start(null, cluster -> execute(target, cluster));
  }

  private SearchResult execute(Object goal, SparkCluster cluster) throws IOException {
    Graph.Prepared prepared = graph.prepare(cluster);
    Vertices vertices = prepared.edges().vertices();
    Query query = query(goal, vertices, cluster);
    Choice choice = Choice.of(algorithm, vertices.shards(), query.sources().length, cluster);
    Store store = prepared.lists().following(direction);
    listener.started(choice.algorithm(), choice.reason());
    Bfs.Visits visits = Bfs.search(store, query, choice.algorithm(), listener, cluster);
    if (!store.complete()) {
      SectionFile.deleteAll(store.lists(direction).get(0).files(), cluster.driver());
    }
    Answer answer = visits.answer();
    List<Object> path =
        decodePath(Bfs.path(answer, query.target(), cluster.driver()), vertices, cluster);
    Dataset<Row> rows =
        new AnswerFrame(graph.spark, cluster, vertices, graph.ids()).of(answer, AnswerFrame.VISITS);
    return new SearchResult(
        rows,
        path,
        choice.algorithm(),
        answer.rowCount(),
        visits.deepest(),
        vertices.count(),
        cluster);
  }

  /** Looks the ids up in ascending order, which reads each leaf at most once. */
  private static List<Object> decodePath(
      List<Integer> path, Vertices vertices, SparkCluster cluster) throws IOException {
    Map<Integer, Object> ids = new HashMap<>();
    try (Dictionary dictionary = new Dictionary(vertices, cluster.driver())) {
      for (int vertex : path.stream().sorted().toList()) {
        ids.put(vertex, dictionary.idOf(vertex));
      }
    }
    return path.stream().map(ids::get).toList();
  }

  private Query query(Object goal, Vertices vertices, SparkCluster cluster) throws IOException {
    try (Dictionary dictionary = new Dictionary(vertices, cluster.driver())) {
      int[] numbers = new int[sources.size()];
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = numberOf(sources.get(i), "source", dictionary);
      }
      return new Query(
          Arrays.stream(numbers).sorted().distinct().toArray(),
          direction,
          maxDepth,
          goal == null ? Query.NONE : numberOf(goal, "target", dictionary));
    }
  }

  /** An accent may be typed after its letter, and stored within it. */
  private int numberOf(Object id, String role, Dictionary dictionary) throws IOException {
    String typed = id.toString();
    for (String text : List.of(typed, Normalizer.normalize(typed, Normalizer.Form.NFC))) {
      Ids parsed = graph.ids().parse(text);
      int number = parsed.count == 0 ? Dictionary.ABSENT : dictionary.numberOf(parsed, 0);
      if (number != Dictionary.ABSENT) {
        return number;
      }
    }
    throw new GraphException(
        "The %s '%s' is not a vertex of the graph, whose ids are %s."
            .formatted(role, typed, graph.ids().isText() ? "text" : "integers"));
  }
}
