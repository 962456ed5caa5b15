package dev.weir.sort.sql;

import dev.weir.common.sql.InputBatch;
import dev.weir.common.sql.TaskMemory;
import dev.weir.sort.ExternalSorter;
import dev.weir.sort.Slices;
import dev.weir.sort.SortStatistics;
import dev.weir.sort.row.KeyEncoder;
import dev.weir.sort.row.PackedRows;
import dev.weir.sort.row.RowView;
import java.io.IOException;
import java.util.Iterator;
import java.util.function.Function;

/** One partition of a sort: each range of its input is sorted and given out before the next. */
final class SortTask extends PackedRows {
  private final Iterator<Iterator<InputBatch>> ranges;
  private final KeyEncoder keys;
  private final Function<InputBatch, Slices> store;
  private final SortMetrics metrics;
  private final SortStatistics statistics = new SortStatistics();
  private final TaskMemory memory = new TaskMemory(this::spill);
  private final TaskWorkspace workspace = new TaskWorkspace(memory);
  private final Slices sorted = new Slices();

  /** Null once closed. */
  private ExternalSorter sorter = new ExternalSorter(workspace, statistics);

  private boolean reading;

  SortTask(
      Iterator<Iterator<InputBatch>> ranges,
      Function<InputBatch, Slices> store,
      RowView view,
      KeyEncoder keys,
      SortMetrics metrics) {
    super(view);
    this.ranges = ranges;
    this.keys = keys;
    this.store = store;
    this.metrics = metrics;
    memory.onClose(this::release);
  }

  @Override
  protected Slices nextBatch() {
    while (sorter != null) {
      workspace.checkCancelled();
      if (reading && memory.use(() -> sorter.read(sorted))) {
        return sorted;
      }
      memory.run(sorter::close);
      reading = ranges.hasNext();
      if (reading) {
        sort(ranges.next());
      } else {
        close();
      }
    }
    return null;
  }

  private void sort(Iterator<InputBatch> range) {
    while (range.hasNext()) {
      InputBatch batch = range.next();
      for (int start = 0; start < batch.size(); ) {
        workspace.checkCancelled();
        Slices batchKeys = keys.encode(batch.slice(start, batch.size()));
        Slices rows = store.apply(batch.slice(start, start + batchKeys.count));
        start += batchKeys.count;
        memory.run(() -> sorter.add(batchKeys, rows));
      }
    }
    memory.run(sorter::finish);
  }

  private void spill() throws IOException {
    sorter.spill();
  }

  /** Frees the memory and the files. Rows beyond the current batch are dropped. */
  void close() {
    memory.close();
  }

  private void release() throws IOException {
    ExternalSorter closing = sorter;
    sorter = null;
    metrics.report(statistics, memory.task());
    closing.close();
  }
}
