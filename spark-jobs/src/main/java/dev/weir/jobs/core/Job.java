package dev.weir.jobs.core;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.fs.FSError;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** A subcommand of {@code weir}. A subclass declares its options as fields and does its work. */
@Command(
    sortOptions = false,
    sortSynopsis = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    descriptionHeading = "%n",
    parameterListHeading = "%n",
    optionListHeading = "%nOptions:%n",
    footerHeading = "%nExamples:%n")
public abstract class Job {
  /** Sorts the options that all jobs share below a job's own. */
  private static final int LAST = 1000;

  @Option(
      names = "--conf",
      paramLabel = "KEY=VALUE",
      order = LAST,
      description = "A Spark setting. May be repeated.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--verbose",
      order = LAST + 1,
      description = "Show Spark's log, and the stack trace of a failure.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      order = LAST + 2,
      description = "Show this help.")
  boolean help;

  /** Refuses a command line that cannot work, before the user has waited for Spark. */
  protected void checkOptions() throws IOException {}

  /** Does the work on a session that has Weir installed. */
  public abstract void run(SparkSession spark, Console console) throws IOException;

  /** Runs the job on a Spark of its own and returns the exit code, having reported any failure. */
  public final int execute(String name, Console console) {
    int failureCode = ExitCode.USAGE;
    try {
      checkOptions();
      failureCode = ExitCode.SOFTWARE;
      try (Session session = Session.start("weir " + name, settings, verbose, console)) {
        run(session.spark(), console);
      }
      return ExitCode.OK;
    } catch (Exception | VirtualMachineError | FSError failure) {
      if (verbose) {
        console.note(Failures.stackTrace(failure));
      }
      console.note(
          "weir " + name + ": " + (Exit.hasBegun() ? "Stopped." : Failures.describe(failure)));
      return failureCode;
    } finally {
      console.flush();
    }
  }
}
