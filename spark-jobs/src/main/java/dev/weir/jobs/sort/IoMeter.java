package dev.weir.jobs.sort;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkExecutorInfo;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.storage.BlockManagerId;

/** Adds up what tasks write and read from now until it is closed. */
final class IoMeter extends SparkListener implements AutoCloseable {
  private final SparkContext context;
  private long rows;
  private long outputBytes;
  private long shuffleWritten;
  private long shuffleRead;
  private long spilled;

  IoMeter(SparkContext context) {
    this.context = context;
    context.addSparkListener(this);
  }

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd end) {
    TaskMetrics task = end.taskMetrics();
    if (task != null && end.taskInfo().successful()) {
      rows += task.outputMetrics().recordsWritten();
      outputBytes += task.outputMetrics().bytesWritten();
      shuffleWritten += task.shuffleWriteMetrics().bytesWritten();
      shuffleRead += task.shuffleReadMetrics().totalBytesRead();
      spilled += task.diskBytesSpilled();
    }
  }

  /** The totals of the tasks that have ended. */
  IoReport read() throws IOException {
    try {
      context.listenerBus().waitUntilEmpty();
    } catch (TimeoutException e) {
      throw new IOException("The output is written, but Spark did not report its I/O in time.", e);
    }
    SparkExecutorInfo[] executors = context.statusTracker().getExecutorInfos();
    // On a cluster the driver is listed too, and sorts nothing.
    BlockManagerId driver = context.env().blockManager().blockManagerId();
    long memory =
        Arrays.stream(executors)
            .filter(each ->
                context.isLocal()
                    || each.port() != driver.port()
                    || !each.host().equals(driver.host()))
            .mapToLong(SparkExecutorInfo::totalOnHeapStorageMemory)
            .sum();
    synchronized (this) {
      return new IoReport(
          rows, outputBytes, shuffleWritten, shuffleRead, spilled, Math.max(1, memory));
    }
  }

  @Override
  public void close() {
    context.removeSparkListener(this);
  }
}
