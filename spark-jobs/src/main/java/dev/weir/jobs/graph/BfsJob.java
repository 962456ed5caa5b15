package dev.weir.jobs.graph;

import dev.weir.graph.Algorithm;
import dev.weir.graph.Direction;
import dev.weir.graph.Graph;
import dev.weir.graph.Search;
import dev.weir.graph.SearchListener;
import dev.weir.graph.SearchResult;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Counts;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.EdgeInput;
import dev.weir.jobs.output.CsvText;
import dev.weir.jobs.output.FolderOptions;
import dev.weir.jobs.output.Output;
import dev.weir.jobs.output.OutputOptions;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code weir bfs}: a breadth-first search. */
@Command(
    name = "bfs",
    customSynopsis = "weir bfs EDGES_OR_STORE... --source ID [OPTIONS] --output DIR",
    description = {
      "Search a graph breadth first.",
      "It writes id, depth, parent and source for each vertex that it reaches."
    },
    footer = {
      "  weir bfs sample-data/follows.csv --source 1 --direction in --output audience",
      "  weir bfs sample-data/follows.csv --source 1500 --target 7 --direction both"
    })
public final class BfsJob extends EdgeJob {
  /** Deeper levels may be thousands, so they show only as progress. */
  private static final int LEVELS_LISTED = 10;

  @Option(
      names = "--source",
      required = true,
      paramLabel = "ID",
      description = "Where to start. May be repeated: depths are then from the nearest.")
  private List<String> sources;

  @Option(
      names = "--target",
      paramLabel = "ID",
      description = "Stop at this id's depth, and print the path to it. Needs no --output.")
  private String target;

  @Option(
      names = "--direction",
      paramLabel = "out|in|both",
      description = "Which way to follow edges. Default: out.")
  private Direction direction = Direction.OUT;

  @Option(names = "--max-depth", paramLabel = "N", description = "Go no further than N edges.")
  private int maxDepth = Integer.MAX_VALUE;

  @Option(
      names = "--algorithm",
      paramLabel = "NAME",
      description = "${COMPLETION-CANDIDATES}. Default: auto, which goes by the memory.")
  private Algorithm algorithm = Algorithm.AUTO;

  @Mixin private OutputOptions outputOptions = new OutputOptions();

  @Mixin private CsvText csv = new CsvText();

  @Override
  FolderOptions outputOptions() {
    return outputOptions;
  }

  @Override
  boolean needsOutput() {
    return target == null;
  }

  @Override
  boolean usesDirection() {
    return direction != Direction.BOTH;
  }

  @Override
  protected void checkOptions() {
    super.checkOptions();
    if (maxDepth < 0) {
      throw new Mistake("--max-depth is 0 or more, not " + maxDepth + ".");
    }
  }

  @Override
  void run(EdgeInput input, Output output, Console console) throws IOException {
    input.read(graph -> {
      try (SearchResult result = search(graph, console)) {
        if (output != null) {
          output.write(result.rows(), csv);
          csv.reportEscapedCells(console);
        }
        report(result, output, console);
      }
    });
  }

  private SearchResult search(Graph graph, Console console) {
    Search search =
        graph
            .bfs(sources)
            .direction(direction)
            .maxDepth(maxDepth)
            .algorithm(algorithm)
            .listener(new Narrator(console));
    try {
      return (target == null ? search : search.target(target)).execute();
    } finally {
      console.setActivity("");
    }
  }

  private void report(SearchResult result, Output output, Console console) {
    String summary =
        "Reached %s of %s, to depth %d%s."
            .formatted(
                Counts.grouped(result.reached()),
                vertices(result.vertexCount()),
                result.deepest(),
                output == null ? "" : ", and wrote them to " + output);
    if (target == null) {
      console.print(summary);
      return;
    }
    console.note(summary);
    if (result.path().isEmpty()) {
      String limit = result.deepest() == maxDepth ? " within --max-depth " + maxDepth : "";
      console.note("No path leads to " + target + limit + ".");
    } else {
      console.print(
          result.path().stream().map(String::valueOf).collect(Collectors.joining(" -> ")));
    }
  }

  private record Narrator(Console console) implements SearchListener {
    @Override
    public void started(Algorithm chosen, String reason) {
      console.note("Searching by the " + chosen + " algorithm. " + reason);
    }

    @Override
    public void reachedLevel(int depth, long frontier, long reached) {
      String level = "Level " + depth + ": frontier " + frontier + ", reached " + reached;
      console.setActivity(level);
      if (depth < LEVELS_LISTED) {
        console.note(level);
      }
    }
  }
}
