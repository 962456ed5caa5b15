package dev.weir.jobs.output;

import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.InputFiles;
import java.io.IOException;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Option;

/** The options of a job that writes a folder. */
public class FolderOptions {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description = "The folder to write.")
  private String location;

  @Option(names = "--overwrite", description = "Replace the output, once the new one is complete.")
  private boolean overwrite;

  public boolean isGiven() {
    return location != null;
  }

  public void require() {
    if (!isGiven()) {
      throw new Mistake("Name the folder to write with --output DIR.");
    }
  }

  public String location() {
    return location;
  }

  public boolean overwrite() {
    return overwrite;
  }

  /** The format of any rows that are written. */
  public FileFormat format() {
    return FileFormat.PARQUET;
  }

  /** The output, having checked that writing it would destroy nothing unasked. */
  public Output open(SparkSession spark, InputFiles input) throws IOException {
    return Output.open(
        location, format(), overwrite, input, spark.sparkContext().hadoopConfiguration());
  }
}
