package dev.weir.jobs.input;

import java.util.ArrayList;
import java.util.List;

/** A row with a totals label, whose numbers are compared with aggregates of the rows above it. */
final class TotalsCandidate {
  /** Each cell is parsed in every notation, as the decimal mark is not yet known. */
  static final List<Numbers> NOTATIONS = List.of(new Numbers('.'), new Numbers(','));

  private static final double RELATIVE_TOLERANCE = 1e-3;

  /** How a number relates to its column, from the least to the most evidence of a total. */
  enum Match {
    NONE,
    /** In the range of the column, or the number of rows. */
    PLAUSIBLE,
    MEAN,
    SUM
  }

  private final List<String> row;
  private final double[] values;
  private final boolean roundsIntegers;

  /** With {@code roundsIntegers}, integers too may be sums of values that were rounded. */
  TotalsCandidate(List<String> row, double[] values, boolean roundsIntegers) {
    this.row = row;
    this.values = values;
    this.roundsIntegers = roundsIntegers;
  }

  /** The numbers of all cells in the first notation, then in the second. NaN for other cells. */
  static double[] parseRow(List<String> row) {
    double[] values = new double[NOTATIONS.size() * row.size()];
    for (int index = 0; index < values.length; index++) {
      Double value = NOTATIONS.get(index / row.size()).fraction(row.get(index % row.size()));
      values[index] = value == null ? Double.NaN : value;
    }
    return values;
  }

  static boolean isClose(double total, double sum) {
    return Math.abs(total - sum) < RELATIVE_TOLERANCE * Math.abs(total);
  }

  /**
   * The match of each cell that has a number both here and in {@code scope}. {@code scopeRows} are
   * the parsed rows of the scope, for weighted means, or empty if they were not retained.
   */
  List<Match> matchCells(RowStatistics scope, List<double[]> scopeRows) {
    List<Match> matches = new ArrayList<>();
    int weightIndex = 0;
    while (weightIndex < values.length && !isSum(weightIndex, scope)) {
      weightIndex++;
    }
    List<double[]> weightedRows = weightIndex < values.length ? scopeRows : List.of();
    for (int column = 0; column < row.size(); column++) {
      Match best = null;
      for (int index = column; index < values.length; index += row.size()) {
        if (!Double.isNaN(values[index]) && scope.hasValues(index)) {
          Match match = matchValue(index, scope, weightedRows);
          best = (best == null || match.compareTo(best) > 0) ? match : best;
        }
      }
      if (best != null) {
        matches.add(best);
      }
    }
    return matches;
  }

  private Match matchValue(int index, RowStatistics scope, List<double[]> scopeRows) {
    if (isSum(index, scope)) {
      return Match.SUM;
    }
    if (!scope.isInRange(index, values[index])) {
      return values[index] == scope.getRowCount() ? Match.PLAUSIBLE : Match.NONE;
    }
    boolean isMean = isRounded(index, scope.getMean(index), 1);
    for (int weight = 0; weight < values.length && !isMean && !scopeRows.isEmpty(); weight++) {
      if (isSum(weight, scope)) {
        double weightedSum = 0;
        for (double[] scopeRow : scopeRows) {
          weightedSum += scopeRow[index] * scopeRow[weight];
        }
        isMean = isRounded(index, weightedSum / scope.getSum(weight), 1);
      }
    }
    return isMean ? Match.MEAN : Match.PLAUSIBLE;
  }

  /** Rounding errors of n addends grow with the square root of n. */
  private boolean isSum(int index, RowStatistics scope) {
    if (Double.isNaN(values[index]) || values[index] == 0 || scope.getSum(index) == 0) {
      return false;
    }
    return isClose(values[index], scope.getSum(index))
        || ((roundsIntegers || countDecimals(index) > 0)
            && isRounded(
                index, scope.getSum(index), Math.ceil(Math.sqrt((double) scope.getRowCount()))));
  }

  /** Whether the value is within {@code errorCount} rounding errors of {@code exact}. */
  private boolean isRounded(int index, double exact, double errorCount) {
    double error = 0.5 * Math.pow(10, -countDecimals(index)) * (1 + RELATIVE_TOLERANCE);
    return Math.abs(values[index] - exact) <= errorCount * error;
  }

  private int countDecimals(int index) {
    String plain = NOTATIONS.get(index / row.size()).plain(row.get(index % row.size()));
    int mark = plain == null ? -1 : plain.indexOf('.');
    return mark < 0 ? 0 : plain.length() - mark - 1;
  }
}
