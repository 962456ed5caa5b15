package dev.weir.jobs.graph;

import dev.weir.graph.ComponentsResult;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Counts;
import dev.weir.jobs.input.EdgeInput;
import dev.weir.jobs.output.CsvText;
import dev.weir.jobs.output.FolderOptions;
import dev.weir.jobs.output.Output;
import dev.weir.jobs.output.OutputOptions;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code weir components}: labels each vertex with the smallest id that it is connected to. */
@Command(
    name = "components",
    customSynopsis = "weir components EDGES_OR_STORE... [OPTIONS] --output DIR",
    description = {
      "Find the connected components of a graph.",
      "It writes id and component, which is the smallest id among those connected to it."
    },
    footer = "  weir components sample-data/follows.csv --output groups")
public final class ComponentsJob extends EdgeJob {
  @Mixin private OutputOptions outputOptions = new OutputOptions();

  @Mixin private CsvText csv = new CsvText();

  @Override
  FolderOptions outputOptions() {
    return outputOptions;
  }

  @Override
  boolean usesDirection() {
    return false;
  }

  @Override
  void run(EdgeInput input, Output output, Console console) throws IOException {
    input.read(graph -> {
      try (ComponentsResult result = graph.components()) {
        output.write(result.rows(), csv);
        csv.reportEscapedCells(console);
        console.print(
            "Found %s among %s, and wrote them to %s."
                .formatted(
                    Counts.counted(result.componentCount(), "component"),
                    vertices(result.vertexCount()),
                    output));
      }
    });
  }
}
