package dev.weir.benchmarks;

import dev.weir.graph.Algorithm;
import dev.weir.graph.ComponentsResult;
import dev.weir.graph.EdgeGraph;
import dev.weir.graph.Graph;
import dev.weir.graph.Graphs;
import dev.weir.graph.SearchListener;
import dev.weir.graph.SearchResult;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.input.EdgeInput;
import dev.weir.jobs.input.EdgeOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;

/** Weir's JVM. Takes a graph's path, the source, the task, and for a search the algorithm. */
public final class WeirTrial {
  /** A search of a store is short, so it is repeated until it has been compiled. */
  static final int SEARCHES = 12;

  /** The last of these counts. */
  private static final int WARM_ROUNDS = 3;

  private WeirTrial() {}

  public static void main(String[] args) throws IOException {
    GraphInput input = new GraphInput(Path.of(args[0]), args[1]);
    Path store = Trial.store();
    Trial.inSpark(
        Map.of("spark.plugins", "dev.weir.WeirPlugin"),
        spark -> {
          Trial.Meter meter = new Trial.Meter();
          switch (args[2]) {
            case "bfs" -> read(input, spark, graph -> search(graph, input, args[3], meter));
            case "warm" -> {
              for (int round = 0; round < WARM_ROUNDS; round++) {
                Trial.Meter again = new Trial.Meter();
                read(input, spark, graph -> search(graph, input, args[3], again));
              }
            }
            case "components" -> read(input, spark, graph -> components(graph, meter));
            case "build" -> {
              FileUtils.deleteDirectory(store.toFile());
              Trial.Meter building = new Trial.Meter();
              read(input, spark, graph -> graph.save(store.toString()));
              building.reportTotal();
            }
            case "stored" -> search(Graphs.open(spark, store.toString()), input, args[3], meter);
            case "repeated" -> repeat(Graphs.open(spark, store.toString()), input);
            default -> throw new IllegalArgumentException("There is no task " + args[2]);
          }
        });
  }

  /** Text is read as the command line reads it, and Parquet as a caller of the API does. */
  private static void read(GraphInput input, SparkSession spark, EdgeInput.Work<EdgeGraph> work)
      throws IOException {
    if (!input.isText()) {
      work.run(Graphs.of(input.edges(spark)));
      return;
    }
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());

    new EdgeInput(
            spark,
            List.of(input.path().toString()),
            new EdgeOptions(),
            new Console(nowhere, nowhere, false))
        .readEdges(graph -> work.run(graph.undirected()));
  }

  private static void search(Graph graph, GraphInput input, String algorithm, Trial.Meter meter) {
    Laps laps = new Laps(meter);
    try (SearchResult result =
        graph
            .bfs(input.source())
            .algorithm(Algorithm.valueOf(algorithm))
            .listener(laps)
            .execute()) {
      Trial.drain(result.rows());
      meter.reportTotal();
      Trial.report("build", laps.built);
      Trial.report("search", laps.searched - laps.built);
      Trial.report("algorithm", result.algorithm());
      Trial.reportDepths(result.rows());
    }
  }

  /** The best time until the rows are ready to be written. */
  private static void repeat(Graph graph, GraphInput input) {
    double best = Double.MAX_VALUE;
    for (int round = 1; round <= SEARCHES; round++) {
      Trial.Meter meter = new Trial.Meter();
      try (SearchResult result = graph.bfs(input.source()).execute()) {
        if (meter.seconds() < best) {
          best = meter.seconds();
          meter.reportTotal();
        }
        if (round == SEARCHES) {
          Trial.reportDepths(result.rows());
        }
      }
    }
  }

  private static void components(Graph graph, Trial.Meter meter) {
    try (ComponentsResult result = graph.components()) {
      Trial.drain(result.rows());
      meter.reportTotal();
      Trial.reportComponents(result.rows());
    }
  }

  private static final class Laps implements SearchListener {
    private final Trial.Meter meter;
    private double built;
    private double searched;

    Laps(Trial.Meter meter) {
      this.meter = meter;
    }

    @Override
    public void started(Algorithm algorithm, String reason) {
      built = meter.seconds();
    }

    @Override
    public void reachedLevel(int depth, long frontier, long reached) {
      searched = meter.seconds();
    }
  }
}
