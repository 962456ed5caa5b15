package dev.weir.sketch.sql.operator;

import dev.weir.common.sql.InputBatch;
import dev.weir.common.sql.TaskMemory;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.AbstractIterator;

/**
 * One partition of a step. It fills a table of groups from the input and gives out its rows, over
 * and over. Groups that do not fit in memory go to {@link Spills}, whose files are then input too.
 */
final class AggregateTask extends AbstractIterator<InternalRow> {
  /** Rows that are still together after so many spills have keys that Spark's hash cannot part. */
  private static final int MAX_SPILL_LEVEL = 6;

  private static final int ROWS_BETWEEN_RELEASES = 1024;

  private final Setup setup;
  private final int partition;
  private final TaskContext context = TaskContext.get();
  private final TaskMemory memory = new TaskMemory(this::spillIfPossible);
  private final long memoryLimit;
  private final FlushPolicy flushPolicy;
  private final Spills spills;
  private final GroupedAggregates inputTable;
  private final BatchCursor input;

  private GroupedAggregates spillTable;
  private GroupedAggregates table;
  private boolean started;
  private boolean finished;
  private InternalRow nextRow;
  private long peakBytes;

  /** What every task of a step is given. */
  record Setup(AggregateStep step, boolean columnar, MemoryLimit limit, AggregateMetrics metrics)
      implements Serializable {}

  AggregateTask(Setup setup, int partition, scala.collection.Iterator<?> child) {
    this.setup = setup;
    this.partition = partition;
    memoryLimit = setup.limit.bytes();
    flushPolicy = setup.step.mayRepeatKeys() ? new FlushPolicy(memoryLimit) : null;
    spills = new Spills(setup.step.keyAttributes(), setup.metrics.spilledBytes());
    inputTable = new GroupedAggregates(setup.step, partition);
    table = inputTable;
    input = new BatchCursor(inputTable.inputs().batches(child, setup.columnar, partition));
    memory.onClose(this::release);
  }

  @Override
  public boolean hasNext() {
    while (nextRow == null && !finished) {
      nextRow = started ? memory.use(this::take) : null;
      if (nextRow == null) {
        refill();
      }
    }
    return nextRow != null;
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    InternalRow row = nextRow;
    nextRow = null;
    setup.metrics.outputRows().add(1);
    return row;
  }

  /** The table's next row of output, or null. */
  private InternalRow take() {
    if (table.size() % ROWS_BETWEEN_RELEASES == 1) {
      context.killTaskIfInterrupted();
      memory.cover(Math.min(table.memoryBytes(), memory.granted()));
    }
    return table.size() == 0 ? null : table.takeOutput();
  }

  /** Fills the table from the next spill file, or else from the input. */
  private void refill() {
    Iterator<InputBatch> spilled = memory.use(this::turnToNextSpill);
    if (spilled != null) {
      fill(new BatchCursor(spilled), null);
    } else if (!started || input.hasNext()) {
      started = true;
      fill(input, flushPolicy);
    } else {
      memory.close();
    }
  }

  /** Sets up an empty table, for the batches returned or, if they are null, for the input. */
  private Iterator<InputBatch> turnToNextSpill() throws IOException {
    clearTable();
    SpillFile file = spills.next();
    if (file == null) {
      table = inputTable;
      return null;
    }
    if (spillTable == null) {
      spillTable = new GroupedAggregates(setup.step.overSpilledRows(), partition);
    }
    table = spillTable;
    return table.inputs().batches(file.read(setup.step.partialRow().size()), false, partition);
  }

  private void fill(BatchCursor batches, FlushPolicy policy) {
    boolean flush = false;
    while (!flush && batches.hasNext()) {
      context.killTaskIfInterrupted();
      InputBatch batch = batches.peek();
      flush =
          memory.use(() -> {
            int rowCount = table.add(batch);
            batches.advance(rowCount);
            return enforceMemoryLimit(rowCount, policy);
          });
    }
    memory.run(() -> {
      if (spills.isWriting()) {
        spill();
      }
    });
  }

  /** Reserves memory for added rows or spills. Returns whether the table is to be flushed now. */
  private boolean enforceMemoryLimit(int rowCount, FlushPolicy policy) throws IOException {
    long bytes = table.memoryBytes();
    peakBytes = Math.max(peakBytes, bytes);
    boolean fits = memory.cover(bytes);
    if (policy != null && policy.flushesAfter(rowCount, table.size(), bytes)) {
      setup.metrics.earlyFlushes().add(1);
      return true;
    }
    if (!fits || bytes > memoryLimit) {
      spillIfPossible();
    }
    return false;
  }

  /** A lone group would come back from the disk as large as it went. */
  private void spillIfPossible() throws IOException {
    if (table.size() > 1 && spills.level() < MAX_SPILL_LEVEL) {
      spill();
    }
  }

  private void spill() throws IOException {
    context.taskMetrics().incMemoryBytesSpilled(table.memoryBytes());
    while (table.size() > 0) {
      spills.write(table.takeToSpill());
    }
    clearTable();
  }

  private void clearTable() {
    table.clear();
    memory.cover(0);
  }

  private void release() {
    finished = true;
    clearTable();
    setup.metrics.peakMemory().add(peakBytes);
    context.taskMetrics().incPeakExecutionMemory(peakBytes);
    spills.deleteAll();
  }
}
