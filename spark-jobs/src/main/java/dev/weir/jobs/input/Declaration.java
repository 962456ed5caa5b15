package dev.weir.jobs.input;

import dev.weir.graph.store.Shards;
import dev.weir.jobs.core.Mistake;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a Matrix Market, DIMACS or PACE file says of itself. Its vertices are 1 to {@code vertices},
 * with or without edges.
 *
 * @param line the line with the sizes, below which the edges start
 * @param tagged whether a letter stands before each edge
 */
record Declaration(
    String file,
    long line,
    int vertices,
    long edges,
    boolean undirected,
    boolean tagged,
    Comments comments)
    implements Serializable {
  private static final String SIZE = "(\\d{1,18})";
  private static final Pattern MATRIX_SIZES =
      Pattern.compile(String.join("\\s+", SIZE, SIZE, SIZE));
  private static final Pattern PROBLEM =
      Pattern.compile(String.join("\\s+", "p", "\\p{Alpha}+", SIZE, SIZE));
  private static final Comments MATRIX_COMMENTS = new Comments("%", Comments.Rule.ALWAYS);

  /** An n line describes a vertex. */
  private static final Comments PROBLEM_COMMENTS = new Comments("cn", Comments.Rule.ALWAYS);

  /** Reads the top of a file. Empty if it is in none of these formats. */
  static Optional<Declaration> read(Lines lines) {
    String first = next(lines, Comments.NONE);
    if (first.toLowerCase(Locale.ROOT).matches("%+matrixmarket\\b.*")) {
      return Optional.of(matrix(first, lines));
    }
    // Only as many lines are read as look like this format's comments.
    String text = first;
    while (text.matches("c(\\s.*|[-=*]*)")) {
      text = next(lines, Comments.NONE);
    }
    Matcher problem = PROBLEM.matcher(text);
    if (!problem.matches()) {
      return Optional.empty();
    }
    long line = lines.number();
    int vertices = vertices(problem.group(1), lines);
    String edge = next(lines, PROBLEM_COMMENTS);
    return Optional.of(
        new Declaration(
            lines.piece().name(),
            line,
            vertices,
            Long.parseLong(problem.group(2)),
            !edge.startsWith("a"),
            edge.startsWith("a") || edge.startsWith("e"),
            PROBLEM_COMMENTS));
  }

  private static Declaration matrix(String banner, Lines lines) {
    List<String> words = List.of(banner.toLowerCase(Locale.ROOT).split("\\s+"));
    if (!words.contains("coordinate")) {
      throw lines.mistake(lines.number(), "Only a matrix in coordinate form lists edges.");
    }
    // A banner has four words before the symmetry, which some writers omit.
    String symmetry = words.size() > 4 ? words.get(4) : "general";
    if (!symmetry.matches("general|hermitian|(skew-|un|a)?symmetric")) {
      throw lines.mistake(
          lines.number(),
          Mistake.quoted(symmetry) + " is not general, symmetric, skew-symmetric or hermitian.");
    }
    Matcher sizes = MATRIX_SIZES.matcher(next(lines, MATRIX_COMMENTS));
    if (!sizes.matches()) {
      throw lines.mistake(lines.number(), "This should give the rows, columns and entries.");
    }
    if (!sizes.group(1).equals(sizes.group(2))) {
      throw lines.mistake(
          lines.number(), "The matrix is not square, so its rows and columns are not one graph's.");
    }
    return new Declaration(
        lines.piece().name(),
        lines.number(),
        vertices(sizes.group(1), lines),
        Long.parseLong(sizes.group(3)),
        words.stream().anyMatch(word -> word.matches("(skew-)?symmetric|hermitian")),
        false,
        MATRIX_COMMENTS);
  }

  private static int vertices(String count, Lines lines) {
    if (Long.parseLong(count) > Shards.MAX_VERTICES) {
      throw lines.mistake(lines.number(), "Weir's limit is " + Shards.MAX_VERTICES + " vertices.");
    }
    return Integer.parseInt(count);
  }

  /** The next line that says anything, or "" at the end. */
  private static String next(Lines lines, Comments comments) {
    String text = lines.next();
    while (text != null && (text.isBlank() || comments.include(text))) {
      text = lines.next();
    }
    return text == null ? "" : text.strip();
  }

  /** A file that was cut short would otherwise give a smaller graph. */
  void requireEdges(long found) {
    if (found != edges) {
      throw new Mistake(
          String.format(
              Locale.ROOT,
              "%s, line %d: This declares %,d edges, but the file has %,d.",
              file,
              line,
              edges,
              found));
    }
  }
}
