package dev.weir.jobs.input;

import dev.weir.jobs.core.Console;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Parameters;

/** The part of a command line that names a job's rows, and says how to read them. */
public final class InputArguments {
  @Parameters(
      arity = "1..*",
      paramLabel = "INPUT",
      description = "Files, folders or globs: Parquet, ORC, CSV, TSV or JSON Lines.")
  private List<String> locations;

  @ArgGroup(validate = false, heading = InputOptions.HEADING)
  private InputOptions options = new InputOptions();

  public Input open(SparkSession spark, Console console) throws IOException {
    return Input.open(spark, locations, options, console);
  }
}
