package dev.weir.jobs.input;

import dev.weir.jobs.input.TotalsCandidate.Match;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Recognizes totals and subtotals among the rows of a CSV file. A label alone is insufficient, as
 * "Total" and "Colgate Total" are also values: all numbers of the row must agree with the rows
 * above.
 */
final class TotalsDetector {
  private static final String TOTAL =
      "(?:(?:grand |sub-? ?)?total[se]?|totaal|gesamt(?:summe|ergebnis)?|(?:zwischen)?sum(?:me)?)";
  private static final Pattern BARE_LABEL = Pattern.compile("(?i)" + TOTAL + "(?: \\(.*\\))?:?");
  private static final Pattern GROUP_LABEL =
      Pattern.compile("(?i)(.+) (?:" + TOTAL + "|ergebnis):?|" + TOTAL + ":? (?:for )?(.+)");
  private static final int MAX_LABEL_CHARS = 200;

  /** Labels that, unlike "Total" and "Sum", are not also names. */
  private static final Pattern EXPLICIT_LABEL = Pattern.compile("(?i)grand |sub|gesamt|zwischen");

  /** Bounds the memory of {@link #groupRows} and of {@link #closedGroups}. */
  private static final int MAX_RETAINED_VALUES = 100_000;

  /** Ordered by evidence of a total. */
  enum Verdict {
    DATA,
    /** Counted as data, which a later total must confirm. */
    AMBIGUOUS,
    TOTAL
  }

  private final long maxGroupCells;
  private final int columnCount;
  private final int valueCount;
  private final RowStatistics allRows;

  /** The rows since the last total. */
  private RowStatistics group;

  private final List<double[]> groupRows = new ArrayList<>();

  /** The last rows of the group that share their first non-empty cell. */
  private RowStatistics run;

  /** The rows of each earlier total, last first, to confirm nested totals. */
  private final Deque<RowStatistics> closedGroups = new ArrayDeque<>();

  /** For each column, the next value of a running index, or NaN if the column is not one. */
  private double[] nextIndexes;

  private List<String> previousRow = List.of();
  private String groupLabel = "";
  private String previousLabel = "";

  /** The number of data rows above the first unconfirmed ambiguous row, or -1. */
  private long ambiguousRowIndex = -1;

  /** Detection stops at a group of more than {@code maxGroupCells} cells, to bound its cost. */
  TotalsDetector(int columnCount, long maxGroupCells) {
    this.maxGroupCells = maxGroupCells;
    this.columnCount = columnCount;
    this.valueCount = TotalsCandidate.NOTATIONS.size() * columnCount;
    this.allRows = new RowStatistics(valueCount);
    this.group = new RowStatistics(valueCount);
    this.run = new RowStatistics(valueCount);
  }

  /** Whether {@code text} is "Total" or a synonym, with no group name. */
  static boolean isBareLabel(String text) {
    return mayStartLabel(text) && BARE_LABEL.matcher(text).matches();
  }

  static boolean mayStartLabel(String text) {
    return !text.isEmpty() && "TtGgSsZz".indexOf(text.charAt(0)) >= 0;
  }

  /**
   * Consumes a row whose first non-empty cell is {@code label}. {@code isFinalTotal} says that the
   * label is bare and no data follows.
   */
  Verdict classifyRow(List<String> row, String label, boolean isFinalTotal) {
    if ((group.getRowCount() + 1) * columnCount > maxGroupCells || row.size() != columnCount) {
      groupLabel = "";
      return isFinalTotal ? Verdict.TOTAL : Verdict.DATA;
    }
    double[] values = TotalsCandidate.parseRow(row);
    Verdict verdict = Verdict.DATA;
    for (int column = 0; column < columnCount && verdict != Verdict.TOTAL; column++) {
      verdict = pickStronger(verdict, classifyLabel(row, column, values, isFinalTotal));
    }
    updateIndexes(values);
    if (verdict == Verdict.AMBIGUOUS && !hasAmbiguousRow()) {
      ambiguousRowIndex = allRows.getRowCount();
    }
    if (verdict != Verdict.TOTAL) {
      addDataRow(row, label, values);
    }
    return verdict;
  }

  /** Whether an ambiguous row was read, and no later total has included it in a sum. */
  boolean hasAmbiguousRow() {
    return ambiguousRowIndex >= 0;
  }

  /** After the last row: whether the last group starts with the total of its other rows. */
  boolean hasLeadingTotal() {
    return group.getRowCount() > 2
        && isBareLabel(groupLabel)
        && IntStream.range(0, valueCount)
            .anyMatch(i -> TotalsCandidate.isClose(2 * groupRows.get(0)[i], group.getSum(i)));
  }

  private void updateIndexes(double[] values) {
    boolean isFirstRow = nextIndexes == null;
    nextIndexes = isFirstRow ? new double[valueCount] : nextIndexes;
    for (int i = 0; i < valueCount; i++) {
      nextIndexes[i] = (isFirstRow || values[i] == nextIndexes[i]) ? values[i] + 1 : Double.NaN;
    }
  }

  private void addDataRow(List<String> row, String label, double[] values) {
    if (group.getRowCount() == 0) {
      groupLabel = label;
    }
    if (group.getRowCount() == 0 || !label.equals(previousLabel)) {
      run = new RowStatistics(valueCount);
    }
    if (group.getRowCount() * valueCount < MAX_RETAINED_VALUES) {
      groupRows.add(values);
    }
    run.addRow(values);
    group.addRow(values);
    allRows.addRow(values);
    previousLabel = label;
    previousRow = List.copyOf(row);
  }

  /** Classifies the row by the label in {@code column}, and closes the group if it is a total. */
  private Verdict classifyLabel(List<String> row, int column, double[] values, boolean isFinal) {
    String cell = row.get(column);
    if (cell.length() > MAX_LABEL_CHARS || (!mayStartLabel(cell) && !cell.contains(" "))) {
      return Verdict.DATA;
    }
    Matcher named = GROUP_LABEL.matcher(cell);
    boolean bare = isBareLabel(cell);
    if (!bare && !named.matches()) {
      return Verdict.DATA;
    }
    String name = bare ? null : named.group(named.group(1) == null ? 2 : 1);
    boolean followsTotal = group.getRowCount() == 0 && !closedGroups.isEmpty();
    boolean omitsCell =
        IntStream.range(0, previousRow.size())
            .anyMatch(i -> row.get(i).isEmpty() && !previousRow.get(i).isEmpty());
    boolean namesGroup =
        !bare
            && (groupLabel.equals(name)
                || previousLabel.equals(name)
                || (omitsCell && previousRow.contains(name)));
    // In Colgate,Colgate Total,9 the row is a member of the group that it names.
    boolean isExpected =
        isFinal || (followsTotal ? (bare || omitsCell) : (namesGroup && !row.contains(name)));
    boolean isIndicated = isExpected || (bare && EXPLICIT_LABEL.matcher(cell).lookingAt());
    boolean hasTotalsLayout = isIndicated || omitsCell;

    // A running index is no evidence, unless it follows a label that suggests a total already.
    double[] evidence = values.clone();
    for (int i = 0; i < valueCount && nextIndexes != null; i++) {
      if (values[i] == nextIndexes[i] && (i % columnCount < column || !hasTotalsLayout)) {
        evidence[i] = Double.NaN;
      }
    }
    TotalsCandidate candidate = new TotalsCandidate(row, evidence, isExpected);
    List<RowStatistics> scopes = new ArrayList<>(List.of(group, allRows));
    if (namesGroup && !followsTotal) {
      scopes.add(run);
    }
    Verdict verdict = Verdict.DATA;
    RowStatistics nested = new RowStatistics(valueCount);
    var earlierGroups = closedGroups.iterator();
    for (int index = 0;
        index < scopes.size() || (followsTotal && earlierGroups.hasNext());
        index++) {
      RowStatistics scope = index < scopes.size() ? scopes.get(index) : nested;
      if (index >= scopes.size()) {
        nested.addAll(earlierGroups.next());
      }
      boolean isRetained = scope.getRowCount() == groupRows.size();
      List<Match> matches = candidate.matchCells(scope, isRetained ? groupRows : List.of());
      Verdict current = classifyMatches(matches, isExpected, hasTotalsLayout);
      // That a row repeats the only row above it is weak evidence.
      if (scope.getRowCount() == 1
          && !isIndicated
          && closedGroups.isEmpty()
          && current != Verdict.DATA) {
        current = (namesGroup || omitsCell) ? Verdict.AMBIGUOUS : Verdict.DATA;
      }
      if (current == Verdict.TOTAL) {
        closeGroup(matches.contains(Match.SUM) ? scope.getRowCount() : 0);
        return current;
      }
      verdict = pickStronger(verdict, current);
    }
    // A last row labelled Total may cover rows that the file omits, so its numbers need not agree.
    if (isFinal) {
      closeGroup(0);
      return Verdict.TOTAL;
    }
    // Without its running index the row has no number, as in a,1 / b,2 / North Total,3.
    boolean mayBeSumOfIndex =
        Arrays.stream(evidence).allMatch(Double::isNaN)
            && IntStream.range(column, columnCount)
                .anyMatch(i -> group.getRowCount() > 1 && values[i] == group.getSum(i));
    return mayBeSumOfIndex ? Verdict.AMBIGUOUS : verdict;
  }

  /**
   * {@code isExpected}: the row's position suggests a total. {@code hasTotalsLayout}: its position,
   * label or empty cells do, so any value in its column's range may be an average.
   */
  private static Verdict classifyMatches(
      List<Match> matches, boolean isExpected, boolean hasTotalsLayout) {
    boolean hasSum = matches.contains(Match.SUM);
    if (matches.isEmpty() || !(hasSum || isExpected)) {
      return Verdict.DATA;
    }
    boolean isContradicted =
        matches.contains(Match.NONE)
            || (matches.contains(Match.PLAUSIBLE) && !(hasSum && hasTotalsLayout));
    return isContradicted ? Verdict.AMBIGUOUS : Verdict.TOTAL;
  }

  /** Ends the group with a total that is the sum of the last {@code summedRowCount} data rows. */
  private void closeGroup(long summedRowCount) {
    if (allRows.getRowCount() - summedRowCount <= ambiguousRowIndex) {
      ambiguousRowIndex = -1;
    }
    while (group.getRowCount() < summedRowCount && !closedGroups.isEmpty()) {
      group.addAll(closedGroups.pop());
    }
    closedGroups.push(group);
    if ((closedGroups.size() - 1) * valueCount > MAX_RETAINED_VALUES) {
      closedGroups.removeLast();
    }
    group = new RowStatistics(valueCount);
    groupRows.clear();
  }

  private static Verdict pickStronger(Verdict first, Verdict second) {
    return first.compareTo(second) >= 0 ? first : second;
  }
}
