package dev.weir.jobs.graph;

import dev.weir.graph.sql.SparkCluster;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Counts;
import dev.weir.jobs.core.Job;
import dev.weir.jobs.input.EdgeInput;
import dev.weir.jobs.input.EdgeOptions;
import dev.weir.jobs.output.FolderOptions;
import dev.weir.jobs.output.Output;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A job that reads a graph. */
abstract class EdgeJob extends Job {
  @Parameters(
      arity = "1..*",
      paramLabel = "EDGES",
      description =
          "Files, folders or globs: Parquet, ORC, CSV, TSV, JSON Lines, SNAP, KONECT or"
              + " NetworkX edge lists, Matrix Market, DIMACS or PACE.")
  private List<String> locations;

  @Mixin private EdgeOptions edgeOptions = new EdgeOptions();

  abstract FolderOptions outputOptions();

  boolean needsOutput() {
    return true;
  }

  /** Whether the result depends on the direction of edges. */
  boolean usesDirection() {
    return true;
  }

  /** {@code output} is null if none was asked for. */
  abstract void run(EdgeInput input, Output output, Console console) throws IOException;

  @Override
  protected void checkOptions() {
    edgeOptions.check();
    if (!usesDirection()) {
      edgeOptions.ignoreDirection();
    }
    if (needsOutput()) {
      outputOptions().require();
    }
  }

  @Override
  public final void run(SparkSession spark, Console console) throws IOException {
    EdgeInput input = new EdgeInput(spark, locations, edgeOptions, console);
    Output output = outputOptions().isGiven() ? outputOptions().open(spark, input.files()) : null;
    if (output != null
        && !spark.sparkContext().isLocal()
        && !spark.conf().contains(SparkCluster.SCRATCH)) {
      spark.conf().set(SparkCluster.SCRATCH, output.parent().toString());
    }
    run(input, output, console);
  }

  static String vertices(long count) {
    return Counts.counted(count, "vertex", "vertices");
  }
}
