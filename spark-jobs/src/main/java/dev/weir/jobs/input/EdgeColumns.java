package dev.weir.jobs.input;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Mistake;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The places, from 0, of the two ends of an edge among a file's columns. */
record EdgeColumns(int source, int target) {
  private static final Pattern SOURCE = usualName("src|source|from");
  private static final Pattern TARGET = usualName("dst|dest|destination|target|to");

  private static Pattern usualName(String words) {
    return Pattern.compile(
        "#?(" + words + ")([ _-]?(node|vertex))?([ _-]?id)?", Pattern.CASE_INSENSITIVE);
  }

  static boolean isPosition(String end) {
    return end.matches("\\d{1,9}");
  }

  /**
   * The columns that {@code ends} asks for, or else usual names, a numbered pair or the first two.
   */
  static EdgeColumns among(List<String> names, List<String> ends) {
    if (ends.isEmpty()) {
      return byUsualNames(names).orElseGet(() -> firstTwo(names));
    }
    EdgeColumns columns = new EdgeColumns(place(names, ends.get(0)), place(names, ends.get(1)));
    if (columns.source == columns.target) {
      throw new Mistake("--columns names one column twice. An edge has two ends.");
    }
    return columns;
  }

  static Optional<EdgeColumns> byUsualNames(List<String> names) {
    int[] sources = places(names, SOURCE);
    int[] targets = places(names, TARGET);
    return sources.length == 1 && targets.length == 1
        ? Optional.of(new EdgeColumns(sources[0], targets[0]))
        : Optional.empty();
  }

  /** A column with no name is the index that pandas and R write. */
  private static EdgeColumns firstTwo(List<String> names) {
    int[] named = places(names, Pattern.compile("(?s)(?!#$).+"));
    if (named.length < 2) {
      throw new Mistake(
          "An edge needs two columns, but there is only "
              + Mistake.quoted(String.join("", names))
              + ". If that is several, give --delimiter.");
    }
    return findNumberedPair(names, named[1]).orElse(new EdgeColumns(named[0], named[1]));
  }

  /**
   * Columns such as node1 and node2. After {@code secondIndex}, other pairs such as score1 and
   * score2 are attributes of the edge.
   */
  private static Optional<EdgeColumns> findNumberedPair(List<String> names, int secondIndex) {
    for (int source : places(names, Pattern.compile(".*\\D1"))) {
      String prefix = names.get(source).substring(0, names.get(source).length() - 1);
      int target = names.indexOf(prefix + "2");
      if (target >= 0
          && (source <= secondIndex || prefix.matches("(?i)(node|vertex)[ _-]?(id)?[ _-]?"))) {
        return Optional.of(new EdgeColumns(source, target));
      }
    }
    return Optional.empty();
  }

  private static int[] places(List<String> names, Pattern pattern) {
    return IntStream.range(0, names.size())
        .filter(place -> pattern.matcher(names.get(place)).matches())
        .toArray();
  }

  private static int place(List<String> names, String end) {
    if (!isPosition(end)) {
      return names.indexOf(ColumnNames.require(names, end));
    }
    int position = Integer.parseInt(end);
    if (position < 1 || position > names.size()) {
      throw new Mistake(
          "--columns names position " + end + ", but they run from 1 to " + names.size() + ".");
    }
    return position - 1;
  }

  List<String> of(List<String> row) {
    return List.of(row.get(source), row.get(target));
  }
}
