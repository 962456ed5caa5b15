package dev.weir.sort.sql;

import dev.weir.common.sql.BatchedRows;
import dev.weir.common.sql.ColumnReader;
import dev.weir.common.sql.InputBatch;
import dev.weir.common.sql.Inputs;
import dev.weir.common.sql.Scala;
import dev.weir.sort.row.KeyEncoder;
import dev.weir.sort.row.RowLayout;
import dev.weir.sort.row.RowPacker;
import dev.weir.sort.row.RowUnpacker;
import dev.weir.sort.row.WholeRows;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/** Weir's sort. It is a {@link SortExec}, so every rule that looks for one still finds it. */
public final class WeirSortExec extends SortExec implements ColumnReader {
  private static final long serialVersionUID = 1L;

  /** Wider rows that come as unsafe rows are sorted as they are. */
  private static final int MAX_PACKED_COLUMNS = 64;

  /** Set by {@link CopySortedRowsRule}. */
  static final TreeNodeTag<BoxedUnit> COPY_ROWS = new TreeNodeTag<>("weir.copyRows");

  private SortMetrics metrics;

  /** The task that runs on this copy of the plan. */
  private transient SortTask running;

  public WeirSortExec(
      Seq<SortOrder> order, boolean global, SparkPlan child, int testSpillFrequency) {
    super(order, global, child, testSpillFrequency);
  }

  @Override
  public boolean takesColumnBatches() {
    return Scala.list(output()).stream().allMatch(Inputs::isFlatColumn);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    List<Attribute> columns = Scala.list(output());
    List<DataType> types = columns.stream().map(Attribute::dataType).toList();
    List<KeyEncoder.Order> order = KeyEncoder.Order.bind(Scala.list(sortOrder()), columns);
    SortMetrics taskMetrics = sortMetrics();
    boolean columnar = readsColumnBatchesOf(child());
    boolean copiesRows = getTagValue(COPY_ROWS).isDefined();
    return Scala.mapPartitions(
        columnar ? child().executeColumnar() : child().execute(),
        (partition, input) -> {
          Iterator<Iterator<InputBatch>> ranges =
              input instanceof RangedInput ranged
                  ? ranged.rangesBy(order)
                  : List.of(Inputs.ofAll(columns).batches(input, columnar, partition)).iterator();
          KeyEncoder keys = new KeyEncoder(order, partition);
          if (types.size() > MAX_PACKED_COLUMNS && !columnar && !(input instanceof BatchedRows)) {
            WholeRows whole = new WholeRows(types.size());
            running = new SortTask(ranges, whole::store, whole, keys, taskMetrics);
          } else {
            RowLayout layout = new RowLayout(types);
            running =
                new SortTask(
                    ranges,
                    new RowPacker(layout)::pack,
                    new RowUnpacker(layout),
                    keys,
                    taskMetrics);
          }
          return copiesRows ? running.map(InternalRow::copy) : running;
        });
  }

  /** A sort-merge join calls this when it needs no more rows. */
  @Override
  public void cleanupResources() {
    if (running != null) {
      running.close();
    }
    super.cleanupResources();
  }

  @Override
  public boolean supportCodegen() {
    return false;
  }

  @Override
  public Map<String, SQLMetric> metrics() {
    return Scala.map(sortMetrics().byName());
  }

  private synchronized SortMetrics sortMetrics() {
    if (metrics == null) {
      metrics = SortMetrics.create(sparkContext());
    }
    return metrics;
  }

  @Override
  public SortExec withNewChildInternal(SparkPlan child) {
    return new WeirSortExec(sortOrder(), global(), child, testSpillFrequency());
  }

  /** If it equalled the node that it replaces, Catalyst would see no change and keep that one. */
  @Override
  public boolean canEqual(Object other) {
    return other instanceof WeirSortExec;
  }

  @Override
  public boolean equals(Object other) {
    return canEqual(other) && super.equals(other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }
}
