package dev.weir.shuffle;

import dev.weir.common.sql.ColumnReader;
import dev.weir.common.sql.Inputs;
import dev.weir.common.sql.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.json4s.JValue;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.Map;
import scala.concurrent.Future;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.BoxedUnit;

/**
 * Weir's hash or range exchange. It is a {@link ShuffleExchangeExec}, so adaptive execution and
 * every other rule treat it as one. They see partitions, and never {@link Routing slots}.
 */
@SuppressWarnings("serial") // Scala's collections are serializable, but do not say so to javac.
public final class WeirShuffleExchangeExec extends ShuffleExchangeExec implements ColumnReader {
  static final String SPILL_SIZE = "spillSize";

  /** Apart from the node's own monitor, which planning takes while sampling holds this for long. */
  private final transient Object preparing = new Object();

  private volatile Map<String, SQLMetric> metrics;
  private transient RDD<?> input;
  private transient Routing routing;
  private transient BlockDependency dependency;
  private transient Future<MapOutputStatistics> statistics;

  /** Up to Spark 4.2. Only the constructor that is called is ever linked. */
  public WeirShuffleExchangeExec(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> advisorySize) {
    super(partitioning, child, origin, advisorySize);
  }

  /** From Spark 4.3. */
  public WeirShuffleExchangeExec(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> advisorySize,
      boolean pipelined) {
    super(partitioning, child, origin, advisorySize, pipelined);
  }

  static WeirShuffleExchangeExec like(ShuffleExchangeExec exchange, SparkPlan child) {
    Partitioning partitioning = exchange.outputPartitioning();
    Option<Object> advisorySize = exchange.advisoryPartitionSize();
    return exchange.productArity() == 4
        ? new WeirShuffleExchangeExec(partitioning, child, exchange.shuffleOrigin(), advisorySize)
        : new WeirShuffleExchangeExec(
            partitioning, child, exchange.shuffleOrigin(), advisorySize, false);
  }

  @Override
  public boolean takesColumnBatches() {
    return Scala.list(output()).stream().allMatch(Inputs::isFlatColumn);
  }

  /** The child's rows, or its column batches in their place. */
  @Override
  @SuppressWarnings("unchecked")
  public RDD<InternalRow> inputRDD() {
    synchronized (preparing) {
      if (input == null) {
        input = readsColumnBatchesOf(child()) ? child().executeColumnar() : child().execute();
      }
      return (RDD<InternalRow>) input;
    }
  }

  @Override
  public ShuffleDependency<Object, InternalRow, InternalRow> shuffleDependency() {
    synchronized (preparing) {
      if (dependency == null) {
        List<Attribute> columns = Scala.list(output());
        boolean columnar = readsColumnBatchesOf(child());
        routing = route(new RangePlanner.Source(inputRDD(), columnar, columns));
        BlockWriter writer = new BlockWriter(columns, columnar, routing, metrics());
        dependency = new BlockDependency(inputRDD(), routing.slots(), writer);
        SQLMetric partitions = metrics().apply("numPartitions");
        partitions.set((long) routing.partitions());
        String execution = sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
        SQLMetrics.postDriverMetricUpdates(
            sparkContext(), execution, Scala.seq(List.of(partitions)));
      }
      return dependency;
    }
  }

  private Routing route(RangePlanner.Source rows) {
    if (outputPartitioning() instanceof RangePartitioning range) {
      Optional<RangePlanner.Source> keys = KeyScan.of(child(), range.references());
      // Spark does not sample for one partition, so only a harmless input may run twice then.
      boolean wantsSlots =
          shuffleOrigin() instanceof ENSURE_REQUIREMENTS$
              && (range.numPartitions() > 1 || keys.isPresent());
      return RangePlanner.plan(range, rows.columns(), keys.orElse(rows), wantsSlots);
    }
    HashPartitioning hash = (HashPartitioning) outputPartitioning();
    return new Routing.ByHash(
        Inputs.bind(hash.partitionIdExpression(), rows.columns()), hash.numPartitions());
  }

  @Override
  public Future<MapOutputStatistics> mapOutputStatisticsFuture() {
    synchronized (preparing) {
      if (statistics == null) {
        statistics =
            inputRDD().getNumPartitions() == 0 ? Future.successful(null) : submitMapStage();
      }
      return statistics;
    }
  }

  /** As Spark does it, so that the stage can be cancelled, but with sizes summed by partition. */
  private Future<MapOutputStatistics> submitMapStage() {
    SparkContext context = sparkContext();
    context.assertNotStopped();
    AtomicReference<MapOutputStatistics> result = new AtomicReference<>();
    var waiter =
        context
            .dagScheduler()
            .submitMapStage(
                shuffleDependency(),
                bySlot -> {
                  long[] sizes = new long[routing.partitions()];
                  for (int slot = 0; slot < routing.slots(); slot++) {
                    sizes[slot / routing.slotsPerPartition()] += bySlot.bytesByPartitionId()[slot];
                  }
                  result.set(new MapOutputStatistics(bySlot.shuffleId(), sizes));
                  return BoxedUnit.UNIT;
                },
                context.getCallSite(),
                context.getLocalProperties());
    return new SimpleFutureAction<>(waiter, result::get);
  }

  @Override
  public int numPartitions() {
    shuffleDependency();
    return routing.partitions();
  }

  @Override
  public RDD<InternalRow> getShuffleRDD(ShufflePartitionSpec[] specs) {
    shuffleDependency();
    var types = Scala.list(output()).stream().map(Attribute::dataType).toList();
    return new ShuffledBlockRdd(dependency, readMetrics(), specs, types, routing);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return getShuffleRDD(
        IntStream.range(0, numPartitions())
            .mapToObj(i -> new CoalescedPartitionSpec(i, i + 1, Option.empty()))
            .toArray(ShufflePartitionSpec[]::new));
  }

  /** Takes the monitor only once: Spark holds it while a range exchange samples its input. */
  @Override
  public Map<String, SQLMetric> metrics() {
    return metrics != null ? metrics : createMetricsIfAbsent();
  }

  private synchronized Map<String, SQLMetric> createMetricsIfAbsent() {
    if (metrics == null) {
      var all = new HashMap<>(CollectionConverters.asJava(super.metrics()));
      all.put(
          SPILL_SIZE,
          SQLMetrics.createSizeMetric(sparkContext(), "spill bytes written and read", -1));
      metrics = Scala.map(all);
    }
    return metrics;
  }

  /** Spark reads the field names from a node's only constructor, and this class has two. */
  @Override
  public scala.collection.immutable.List<Tuple2<String, JValue>> jsonFields() {
    Partitioning partitioning = outputPartitioning();
    Option<Object> advisorySize = advisoryPartitionSize();
    ShuffleExchangeExec original =
        productArity() == 4
            ? new ShuffleExchangeExec(partitioning, child(), shuffleOrigin(), advisorySize)
            : new ShuffleExchangeExec(partitioning, child(), shuffleOrigin(), advisorySize, false);
    return original.jsonFields();
  }

  @Override
  public String nodeName() {
    return "WeirExchange";
  }

  @Override
  public ShuffleExchangeExec withNewChildInternal(SparkPlan child) {
    return like(this, child);
  }

  /** If it equalled the node that it replaces, Catalyst would see no change and keep that one. */
  @Override
  public boolean canEqual(Object other) {
    return other instanceof WeirShuffleExchangeExec;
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
