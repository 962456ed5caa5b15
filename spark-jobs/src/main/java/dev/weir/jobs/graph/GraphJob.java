package dev.weir.jobs.graph;

import dev.weir.graph.StoredGraph;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Counts;
import dev.weir.jobs.input.EdgeInput;
import dev.weir.jobs.output.FolderOptions;
import dev.weir.jobs.output.Output;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code weir graph}: builds a store. */
@Command(
    name = "graph",
    customSynopsis = "weir graph EDGES... [OPTIONS] --output STORE",
    description = "Build a store of edges, to search many times.",
    footer = "  weir graph sample-data/follows.csv --output follows")
public final class GraphJob extends EdgeJob {
  @Mixin private FolderOptions outputOptions = new FolderOptions();

  private StoredGraph stored;

  @Override
  FolderOptions outputOptions() {
    return outputOptions;
  }

  @Override
  void run(EdgeInput input, Output output, Console console) throws IOException {
    input.readEdges(graph -> output.write(folder -> stored = graph.save(folder.toString())));
    String kind = stored.isUndirected() ? "undirected" : "directed";
    console.print(
        "Wrote %s and %s to %s. The ids are %s."
            .formatted(
                vertices(stored.vertexCount()),
                Counts.counted(stored.edgeCount(), kind + " edge"),
                output,
                stored.idType().sql()));
  }
}
