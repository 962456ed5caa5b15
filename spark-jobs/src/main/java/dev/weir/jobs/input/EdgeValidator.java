package dev.weir.jobs.input;

import static dev.weir.jobs.core.Mistake.quoted;

import dev.weir.graph.store.Ids;
import dev.weir.jobs.core.Mistake;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Rejects text that splits into rows of equal width but is not an edge list, and so would give a
 * wrong graph and no error.
 *
 * @param columns the columns that would be read as the ids
 */
record EdgeValidator(String file, EdgeSample sample, EdgeColumns columns, boolean hasHeader) {
  static final String CONVERT_ADVICE = "Weir reads edge lists: convert it to one edge per line.";

  private static final Predicate<String> ARROW = compile("<?[-=]+>?");
  private static final Predicate<String> INTEGER = compile("\\d{1,9}");

  /** Several integers, and not one with thousands separators. */
  private static final Predicate<String> INTEGER_LIST =
      compile("(?!\\d{1,3}(,\\d{3})++$)\\[?\\d++([ ,;]++\\d++)++]?");

  private static final Predicate<String> ZERO = compile("0([.,]0*)?(e\\+00)?");

  /** This many zeros on the diagonal identify a matrix of which only the top was sampled. */
  private static final int CONCLUSIVE_MATRIX_ROWS = 20;

  private static Predicate<String> compile(String regex) {
    return Pattern.compile(regex).asMatchPredicate();
  }

  /** Throws if the delimiter splits ids such as (0, 1). */
  void checkBrackets() {
    List<List<String>> rows = sample.getDataRows(hasHeader);
    long splitRows =
        rows.stream()
            .filter(row -> isBalanced(String.join("", row)))
            .filter(row -> !columns.of(row).stream().allMatch(EdgeValidator::isBalanced))
            .count();
    if (2 * splitRows > rows.size()) {
      throw createError(
          "has a delimiter inside brackets, which would split an id. Quote the ids, or separate"
              + " them with tabs and give --delimiter tab.");
    }
  }

  private static boolean isBalanced(String text) {
    return text.chars().filter(next -> "([{".indexOf(next) >= 0).count()
        == text.chars().filter(next -> ")]}".indexOf(next) >= 0).count();
  }

  /** Throws if the default columns are unlikely to be the ids. */
  void checkDefaultColumns() {
    List<List<String>> rows = sample.getDataRows(hasHeader);
    if (rows.isEmpty()) {
      return;
    }
    if (isAdjacencyMatrix() || isAdjacencyList(rows)) {
      throw createError(
          "looks like an adjacency list or matrix. %s If it is one already, give --columns 1,2."
              .formatted(CONVERT_ADVICE));
    }
    if (rows.get(0).size() > 2 && allMatch(rows, columns.target(), ARROW)) {
      throw createError("has an arrow in place of a target. Give --columns, as in --columns 1,3.");
    }
    EdgeColumns named = EdgeColumns.byUsualNames(sample.getCommentedHeader()).orElse(columns);
    if (!hasHeader && !named.equals(columns)) {
      throw createError(
          "follows a comment that names other columns than the first two. Give --columns %d,%d."
              .formatted(named.source() + 1, named.target() + 1));
    }
  }

  /** As in "1: 2 3", or a column of lists of integers beside a column of integers. */
  private boolean isAdjacencyList(List<List<String>> rows) {
    return allMatch(rows, columns.source(), id -> id.endsWith(":"))
        || allMatch(rows, columns.source(), compile("\\d+\\t\\[?\\d+"))
        || (allMatch(rows, columns.source(), INTEGER)
            && rows.stream().anyMatch(row -> INTEGER_LIST.test(row.get(columns.target()))));
  }

  /** Square with a zero diagonal, with or without a row and a column of labels. */
  private boolean isAdjacencyMatrix() {
    return IntStream.range(0, 4)
        .anyMatch(variant -> {
          List<List<String>> rows = sample.getDataRows(variant >= 2);
          int labelColumns = variant % 2;
          int size = sample.firstRow().size() - labelColumns;
          return size >= 3
              && (rows.size() == size
                  || (rows.size() < size && rows.size() >= CONCLUSIVE_MATRIX_ROWS))
              && IntStream.range(0, rows.size())
                  .allMatch(index -> ZERO.test(rows.get(index).get(labelColumns + index)));
        });
  }

  /**
   * Returns a check that throws if the number of rows read shows that the first one gives the sizes
   * of the graph: n and m above m edges, a square matrix's sizes, or the header of a METIS file.
   */
  LongConsumer createSizeLineCheck() {
    List<String> first = sample.firstRow();
    if (sample.delimiter() != Fields.BLANKS || !first.stream().allMatch(INTEGER)) {
      return rowCount -> {};
    }
    long[] sizes = first.stream().mapToLong(Long::parseLong).toArray();
    boolean idsInRange =
        sample.ids(columns, true).allMatch(id -> Ids.integerOf(id).orElse(-1) <= sizes[0]);
    return rowCount -> {
      long rowsBelow = rowCount - 1;
      boolean countsEdges =
          rowsBelow == sizes[sizes.length - 1] && (sizes.length == 2 || sizes[0] == sizes[1]);
      boolean isMetis = rowsBelow == sizes[0] && rowsBelow * sizes.length == 2 * sizes[1];
      if (idsInRange && rowsBelow > 1 && (countsEdges || isMetis)) {
        throw createError(
            "could be an edge, or the numbers of vertices and edges. Give --no-header to read it as"
                + " an edge, or --skip-lines "
                + sample.getFirstLineNumber()
                + " to skip it. A METIS file must be converted to an edge list.");
      }
    };
  }

  private static boolean allMatch(List<List<String>> rows, int column, Predicate<String> test) {
    return rows.stream().map(row -> row.get(column)).allMatch(test);
  }

  private Mistake createError(String problem) {
    return new Mistake(
        "%s, line %d: %s %s"
            .formatted(file, sample.getFirstLineNumber(), quoted(sample.getFirstLine()), problem));
  }
}
