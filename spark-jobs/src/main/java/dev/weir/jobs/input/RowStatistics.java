package dev.weir.jobs.input;

import java.util.Arrays;

/** The sum, range and mean of each column over consecutive rows. NaN stands for no number. */
final class RowStatistics {
  private final double[] sums;
  private final double[] minimums;
  private final double[] maximums;
  private final long[] valueCounts;
  private long rowCount;

  RowStatistics(int columnCount) {
    sums = new double[columnCount];
    minimums = new double[columnCount];
    maximums = new double[columnCount];
    valueCounts = new long[columnCount];
    Arrays.fill(minimums, Double.POSITIVE_INFINITY);
    Arrays.fill(maximums, Double.NEGATIVE_INFINITY);
  }

  void addRow(double[] values) {
    rowCount++;
    for (int column = 0; column < values.length; column++) {
      if (!Double.isNaN(values[column])) {
        addValues(column, values[column], values[column], values[column], 1);
      }
    }
  }

  void addAll(RowStatistics other) {
    rowCount += other.rowCount;
    for (int i = 0; i < sums.length; i++) {
      addValues(i, other.sums[i], other.minimums[i], other.maximums[i], other.valueCounts[i]);
    }
  }

  private void addValues(int column, double sum, double minimum, double maximum, long count) {
    sums[column] += sum;
    minimums[column] = Math.min(minimums[column], minimum);
    maximums[column] = Math.max(maximums[column], maximum);
    valueCounts[column] += count;
  }

  long getRowCount() {
    return rowCount;
  }

  boolean hasValues(int column) {
    return valueCounts[column] > 0;
  }

  double getSum(int column) {
    return sums[column];
  }

  double getMean(int column) {
    return sums[column] / valueCounts[column];
  }

  boolean isInRange(int column, double value) {
    return value >= minimums[column] && value <= maximums[column];
  }
}
