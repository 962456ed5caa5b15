package dev.weir.sort.sql;

import dev.weir.sort.SortStatistics;
import java.io.Serializable;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** What a sort shows in Spark's UI. */
public record SortMetrics(
    SQLMetric runs, SQLMetric mergePasses, SQLMetric written, SQLMetric read, SQLMetric peakMemory)
    implements Serializable {

  static SortMetrics create(SparkContext context) {
    return new SortMetrics(
        SQLMetrics.createMetric(context, "sorted runs"),
        SQLMetrics.createMetric(context, "merge passes, summed over tasks"),
        SQLMetrics.createSizeMetric(context, "spill bytes written", -1),
        SQLMetrics.createSizeMetric(context, "spill bytes read", -1),
        SQLMetrics.createSizeMetric(context, "peak memory", -1));
  }

  Map<String, SQLMetric> byName() {
    return Map.of(
        "numRuns", runs,
        "numMergePasses", mergePasses,
        "spillSize", written,
        "spillBytesRead", read,
        "peakMemory", peakMemory);
  }

  void report(SortStatistics statistics, TaskContext task) {
    runs.add(statistics.runs);
    mergePasses.add(statistics.mergePasses);
    written.add(statistics.bytesWritten);
    read.add(statistics.bytesRead);
    peakMemory.add(statistics.peakMemory);
    reportToTask(statistics, task);
  }

  /** Adds to the figures of the task itself, which the UI shows for its stage. */
  public static void reportToTask(SortStatistics statistics, TaskContext context) {
    TaskMetrics task = context.taskMetrics();
    task.incDiskBytesSpilled(statistics.bytesWritten);
    task.incMemoryBytesSpilled(statistics.bytesWritten);
    task.incPeakExecutionMemory(statistics.peakMemory);
  }
}
