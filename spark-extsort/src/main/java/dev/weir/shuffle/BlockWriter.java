package dev.weir.shuffle;

import dev.weir.common.Fingerprint;
import dev.weir.common.Spans;
import dev.weir.common.sql.InputBatch;
import dev.weir.common.sql.Inputs;
import dev.weir.common.sql.TaskMemory;
import dev.weir.sort.PartitionedWriter;
import dev.weir.sort.Slices;
import dev.weir.sort.SortStatistics;
import dev.weir.sort.row.RowLayout;
import dev.weir.sort.row.RowPacker;
import dev.weir.sort.sql.SortMetrics;
import dev.weir.sort.sql.TaskWorkspace;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import scala.collection.immutable.Map;

/** The map side: routes and packs batches of rows, and writes them as checksummed blocks. */
@SuppressWarnings("serial") // The collections are serializable, but do not say so to javac.
final class BlockWriter extends ShuffleWriteProcessor {
  private final List<Attribute> columns;
  private final boolean columnar;
  private final Routing routing;
  private final Map<String, SQLMetric> metrics;
  private final boolean checksumsRows = BlockDependency.wantsRowChecksum();

  BlockWriter(
      List<Attribute> columns, boolean columnar, Routing routing, Map<String, SQLMetric> metrics) {
    this.columns = columns;
    this.columnar = columnar;
    this.routing = routing;
    this.metrics = metrics;
  }

  @Override
  public MapStatus write(
      scala.collection.Iterator<Object> input,
      ShuffleDependency<?, ?, ?> dependency,
      long mapId,
      int mapIndex,
      TaskContext context) {
    ShuffleWriteMetricsReporter reporter =
        new SQLShuffleWriteMetricsReporter(context.taskMetrics().shuffleWriteMetrics(), metrics);
    MapTask task = new MapTask(mapIndex);
    try {
      reporter.incRecordsWritten(
          task.addAll(Inputs.ofAll(columns).batches(input, columnar, mapIndex)));
      metrics.apply("dataSize").add(task.packer.unsafeBytes());
      return task.memory.use(
          () -> MapOutput.commit(task.writer, task.rowChecksum, dependency, mapId, reporter));
    } finally {
      task.memory.run(task.writer::close);
      metrics.apply(WeirShuffleExchangeExec.SPILL_SIZE).add(task.statistics.bytesWritten);
      SortMetrics.reportToTask(task.statistics, context);
    }
  }

  private final class MapTask {
    private final SortStatistics statistics = new SortStatistics();
    private final TaskMemory memory = new TaskMemory(this::spill);
    private final TaskWorkspace workspace = new TaskWorkspace(memory);
    private final PartitionedWriter writer =
        new PartitionedWriter(routing.slots(), workspace, statistics);
    private final RowPacker packer =
        new RowPacker(new RowLayout(columns.stream().map(Attribute::dataType).toList()));
    private final Routing.Router router;
    private int[] slots = {};
    private long rowChecksum;

    MapTask(int mapIndex) {
      router = routing.newRouter(mapIndex);
    }

    /** Returns the number of rows. */
    long addAll(Iterator<InputBatch> batches) {
      long count = 0;
      while (batches.hasNext()) {
        workspace.checkCancelled();
        InputBatch batch = batches.next();
        slots = slots.length < batch.size() ? new int[batch.size()] : slots;
        router.route(batch, slots);
        Slices rows = packer.pack(batch);
        if (checksumsRows) {
          addToChecksum(rows);
        }
        memory.run(() -> writer.add(slots, rows));
        count += rows.count;
      }
      return count;
    }

    /** A sum over the rows with their slots, so that order does not count. */
    private void addToChecksum(Slices rows) {
      long sum = 0;
      for (int i = 0; i < rows.count; i++) {
        long hash =
            Fingerprint.of(rows.bytes, Spans.start(rows.spans[i]), Spans.length(rows.spans[i]));
        sum += hash * (2L * slots[i] + 1);
      }
      rowChecksum += sum;
    }

    private void spill() throws IOException {
      writer.spill();
    }
  }
}
