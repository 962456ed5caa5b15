package dev.weir.jobs.input;

import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.core.SqlText;
import java.util.List;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The options of a job that reads edges. */
public final class EdgeOptions {
  @Option(
      names = "--columns",
      paramLabel = "SRC,DST",
      description =
          "The ends of an edge, as names or positions from 1. Default: src and dst, source and"
              + " target, from and to, or else the first two.")
  String columns;

  @Option(names = "--header", description = "The first row names the columns. See --no-header.")
  boolean header;

  @Option(
      names = "--where",
      paramLabel = "EXPR",
      description = "Which rows are edges. Without a header, the columns are c1, c2 and so on.")
  String where;

  @Option(names = "--undirected", description = "Every edge goes both ways.")
  boolean undirected;

  @Option(
      names = "--directed",
      description = "Every edge goes from source to target only, whatever the file declares.")
  boolean directed;

  @Option(
      names = "--comments",
      paramLabel = "CHARS",
      description =
          "The characters that start a comment line, or '' for none. Default: # and %%, unless"
              + " the line may be an edge.")
  String commentMarks;

  @ArgGroup(validate = false, heading = InputOptions.HEADING)
  InputOptions input = new InputOptions();

  private boolean directionIgnored;

  /** Declares that the job's result does not depend on the direction of edges. */
  public void ignoreDirection() {
    directionIgnored = true;
  }

  /** Whether the input decides which edges are undirected. */
  boolean usesDeclaredDirection() {
    return !directed && !undirected && !directionIgnored;
  }

  /** Whether an option refers to the input's columns, so that it must be read as a table. */
  boolean refersToColumns() {
    return columns != null || header || where != null || input.schema != null;
  }

  /** Refuses options that cannot work with any input. */
  public void check() {
    if (header && input.noHeader) {
      throw new Mistake("Give --header or --no-header, not both.");
    }
    if (directed && undirected) {
      throw new Mistake("Give --directed or --undirected, not both.");
    }
    if (columns != null && ends().size() != 2) {
      throw new Mistake("--columns takes two names or positions, as in src,dst or 3,5.");
    }
  }

  /** Whether any option would change which edges there are. */
  boolean choosesEdges() {
    return columns != null || where != null || undirected || directed;
  }

  /** What --columns names, or nothing. */
  List<String> ends() {
    return columns == null
        ? List.of()
        : SqlText.split(columns, ",").stream().map(SqlText::unquoted).toList();
  }
}
