package dev.weir.jobs.input;

import dev.weir.jobs.core.FileFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The first rows of a list of edges, and what they show of its delimiter and its header. */
final class EdgeSample {
  private static final int LINES = 1000;
  private static final int CHARS = 1 << 20;

  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d[\\d.,]*([eE][-+]?\\d+)?");
  private static final Pattern SPACED_INTEGERS = Pattern.compile("\\s*-?\\d+\\s+-?\\d+(\\s.*)?");
  private static final Pattern NO_NAME = Pattern.compile("@|://|(\\d.*){3}");

  private static final List<String> UNPARSED_ROW = List.of("?", "?");

  private final List<String> lines = new ArrayList<>();
  private final boolean quoting;
  private final char delimiter;

  /** From the first that is no title. All are as wide as that one. */
  private final List<List<String>> rows;

  private final Optional<NetworkxFormat> networkx;
  private String lastLeadingComment = "";
  private long firstLineNumber;

  EdgeSample(Lines file, FileFormat format, EdgeOptions edgeOptions) {
    InputOptions options = edgeOptions.input;
    quoting = !options.noQuotes;
    String marks =
        options.delimiter == null
            ? InputOptions.USUAL_DELIMITERS + Fields.BLANKS
            : options.delimiters(format);
    long chars = 0;
    for (String text = file.next(); text != null; text = file.next()) {
      if (options.comments.include(text)) {
        lastLeadingComment = lines.isEmpty() ? text : lastLeadingComment;
      } else if (file.number() > options.skipLines && !text.isBlank()) {
        firstLineNumber = lines.isEmpty() ? file.number() : firstLineNumber;
        String row = Unsplit.read(text, file, marks, quoting).text();
        lines.add(row);
        chars += row.length();
        if (lines.size() == LINES || (chars > CHARS && lines.size() > 1)) {
          break;
        }
      }
    }
    networkx =
        lines.isEmpty() || edgeOptions.refersToColumns()
            ? Optional.empty()
            : NetworkxFormat.detect(lines.get(0), marks.replace(' ', Fields.BLANKS));
    if (networkx.isPresent()) {
      delimiter = networkx.get().delimiter();
      // The reader reports a line that does not parse.
      rows =
          lines.stream()
              .map(networkx.get()::parseIds)
              .map(ids -> ids.isEmpty() ? UNPARSED_ROW : ids)
              .toList();
      return;
    }
    delimiter = options.delimiter == null ? delimiter(format) : given(options.delimiters(format));
    List<List<String>> all = split(delimiter).stream().filter(row -> filled(row) > 0).toList();
    int usual = all.isEmpty() ? 0 : all.get(all.size() / 2).size();
    List<String> first =
        all.stream()
            .filter(row -> row.size() >= usual && filled(row) >= 2)
            .findFirst()
            .orElse(all.isEmpty() ? List.of() : all.get(0));
    rows =
        all.stream()
            .dropWhile(row -> !row.equals(first))
            .filter(row -> row.size() == first.size())
            .toList();
  }

  private static char given(String delimiter) {
    return delimiter.equals(" ") ? Fields.BLANKS : delimiter.charAt(0);
  }

  private char delimiter(FileFormat format) {
    Optional<Character> best =
        InputOptions.USUAL_DELIMITERS
            .chars()
            .mapToObj(mark -> (char) mark)
            .filter(mark ->
                2 * split(mark).stream().filter(row -> row.size() > 1).count() >= lines.size())
            .max(
                Comparator.comparing((Character mark) -> mark == '\t' && format == FileFormat.TSV)
                    .thenComparingInt(mark -> split(mark).stream().mapToInt(List::size).sum()));
    if (best.isEmpty()) {
      return Fields.BLANKS;
    }
    // Lists of numbers mix tabs with spaces, and may have commas in what follows the ids.
    boolean spaced =
        best.get() == '\t'
            ? format != FileFormat.TSV && lines.stream().noneMatch(this::needsTabs)
            : lines.stream().allMatch(SPACED_INTEGERS.asMatchPredicate());
    return spaced ? Fields.BLANKS : best.get();
  }

  private boolean needsTabs(String line) {
    return line.contains("\t") && !cells(line, '\t').equals(cells(line, Fields.BLANKS));
  }

  private List<List<String>> split(char mark) {
    return lines.stream().map(line -> cells(line, mark)).toList();
  }

  private List<String> cells(String line, char mark) {
    return new Unsplit(line, InputOptions.USUAL_DELIMITERS, quoting).cellsOrNone(mark);
  }

  private static long filled(List<String> row) {
    return row.stream().filter(cell -> !cell.isEmpty()).count();
  }

  char delimiter() {
    return delimiter;
  }

  /** Matches a delimiter and the spaces around it, also inside quotes. */
  static Pattern compileSeparator(char delimiter) {
    return Pattern.compile(
        delimiter == Fields.BLANKS ? "[ \\t]++" : " *+\\x{%x} *+".formatted((int) delimiter));
  }

  Optional<NetworkxFormat> getNetworkxFormat() {
    return networkx;
  }

  /** The first line that is not blank, skipped or a comment. */
  String getFirstLine() {
    return lines.get(0);
  }

  long getFirstLineNumber() {
    return firstLineNumber;
  }

  /** The fields of the comment above the first row if there is one for each column, or none. */
  List<String> getCommentedHeader() {
    String text = lastLeadingComment.strip().replaceFirst("^[#%]+ *", "");
    List<String> names = List.of(compileSeparator(delimiter).split(text));
    return names.size() == firstRow().size() ? names : List.of();
  }

  List<List<String>> getDataRows(boolean hasHeader) {
    return rows.subList(hasHeader ? 1 : 0, rows.size());
  }

  /** Empty if there are no rows. */
  List<String> firstRow() {
    return rows.isEmpty() ? List.of() : rows.get(0);
  }

  /** The ids of the edges, in order. */
  Stream<String> ids(EdgeColumns columns, boolean header) {
    return getDataRows(header).stream().flatMap(row -> columns.of(row).stream());
  }

  static boolean isNumber(String text) {
    return NUMBER.matcher(text).matches();
  }

  /** Whether the first row is a header. Empty if it could be either. */
  Optional<Boolean> hasHeader(EdgeColumns columns) {
    if (networkx.isPresent()) {
      return Optional.of(false);
    }
    List<String> first = firstRow();
    List<String> ends = columns.of(first);
    List<List<String>> rest = rows.stream().filter(row -> !row.equals(first)).toList();
    boolean recurs =
        rest.stream().flatMap(row -> columns.of(row).stream()).anyMatch(ends::contains);
    if (EdgeColumns.byUsualNames(first).isPresent()) {
      return recurs ? Optional.empty() : Optional.of(true);
    }
    if (recurs || ends.stream().anyMatch(EdgeSample::isNumber)) {
      return Optional.of(false);
    }
    if (!rest.isEmpty() && IntStream.range(0, first.size()).anyMatch(i -> namesNumbers(i, rest))) {
      return Optional.of(true);
    }
    boolean looksLikeData =
        first.stream().anyMatch(EdgeSample::isNumber)
            || ends.stream().anyMatch(NO_NAME.asPredicate())
            || rest.stream().anyMatch(row -> pattern(columns.of(row)).equals(pattern(ends)));
    return looksLikeData ? Optional.of(false) : Optional.empty();
  }

  private boolean namesNumbers(int column, List<List<String>> rest) {
    return !firstRow().get(column).isEmpty()
        && !isNumber(firstRow().get(column))
        && rest.stream().allMatch(row -> isNumber(row.get(column)));
  }

  /** The same for user1 and user22. */
  private static List<String> pattern(List<String> ids) {
    return ids.stream().map(id -> id.replaceAll("\\d+", "0")).toList();
  }
}
