package dev.weir.sketch.sql.operator;

import dev.weir.common.sql.InputBatch;
import dev.weir.common.sql.Inputs;
import dev.weir.common.sql.Scala;
import dev.weir.sketch.sql.function.BuildSketch;
import dev.weir.sketch.sql.function.SketchAggregate;
import dev.weir.sketch.sql.group.Accumulator;
import dev.weir.sketch.sql.group.BatchAccumulator;
import dev.weir.sketch.sql.group.BuildAccumulator;
import dev.weir.sketch.sql.group.CountAccumulator;
import dev.weir.sketch.sql.group.Fold;
import dev.weir.sketch.sql.group.FoldAccumulator;
import dev.weir.sketch.sql.group.GroupOrder;
import dev.weir.sketch.sql.group.GroupTable;
import dev.weir.sketch.sql.group.MergeAccumulator;
import dev.weir.sketch.sql.group.SortingSpace;
import dev.weir.sketch.sql.group.SparkAccumulator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;

/** The groups that a step holds in memory, with every aggregate's state. */
final class GroupedAggregates {
  private final AggregateStep step;
  private final int partition;
  private final Inputs inputs;
  private final GroupTable groups;
  private final SortingSpace space;
  private final List<Accumulator> accumulators = new ArrayList<>();
  private final BatchAccumulator[] batchAccumulators;
  private final SparkAccumulator[] rowAccumulators;

  /** Where each aggregate's buffer starts after the keys, in a partial row. */
  private final int[] bufferStarts;

  private final JoinedRow joined = new JoinedRow();
  private final InternalRow buffers;
  private final InternalRow results;
  private final UnsafeProjection outputProjection;
  private UnsafeProjection spillProjection;

  /** The groups that have a row. The table also numbers those of rows yet to be added. */
  private int groupCount;

  private int taken;
  private int nextToTake;

  GroupedAggregates(AggregateStep step, int partition) {
    this.step = step;
    this.partition = partition;
    space = new SortingSpace(step.aggregates().size());
    inputs = new Inputs(step.input());
    groups =
        new GroupTable(
            step.keys().stream().map(key -> inputs.columnFor((Expression) key)).toList());
    bufferStarts = new int[step.aggregates().size() + 1];
    int inputBuffer = step.firstInputBuffer();
    for (AggregateExpression aggregate : step.aggregates()) {
      int width = aggregate.aggregateFunction().aggBufferAttributes().size();
      bufferStarts[accumulators.size() + 1] = bufferStarts[accumulators.size()] + width;
      if (AggregateStep.mergesBuffers(aggregate)) {
        accumulators.add(merging(aggregate.aggregateFunction(), inputBuffer));
        inputBuffer += width;
      } else {
        accumulators.add(adding(aggregate));
      }
    }
    batchAccumulators =
        accumulators.stream()
            .filter(BatchAccumulator.class::isInstance)
            .toArray(BatchAccumulator[]::new);
    rowAccumulators =
        accumulators.stream()
            .filter(SparkAccumulator.class::isInstance)
            .toArray(SparkAccumulator[]::new);
    groupCount = groups.size();
    buffers = new GenericInternalRow(bufferStarts[accumulators.size()]);
    results = new GenericInternalRow(accumulators.size());
    outputProjection = step.results() == null ? partialProjection() : resultProjection();
  }

  private Accumulator merging(AggregateFunction function, int inputBuffer) {
    return function instanceof SketchAggregate sketches
        ? new MergeAccumulator(sketches, inputs.columnAt(inputBuffer).ordinal(), true, space)
        : new SparkAccumulator(function, null, inputBuffer, inputs, partition);
  }

  private Accumulator adding(AggregateExpression aggregate) {
    AggregateFunction function = aggregate.aggregateFunction();
    Optional<Fold> fold = Fold.of(aggregate);
    if (fold.isPresent()) {
      return new FoldAccumulator(fold.get(), inputs.columnFor(fold.get().column()).ordinal());
    }
    if (!hasOwnAccumulator(function)) {
      return new SparkAccumulator(function, filterOf(aggregate), -1, inputs, partition);
    }
    List<BoundReference> columns = valuesReadBy(aggregate).stream().map(inputs::columnFor).toList();
    if (function instanceof BuildSketch build) {
      BoundReference weight = columns.size() > 1 ? columns.get(1) : null;
      return new BuildAccumulator(
          build.shape(), columns.get(0), weight, BuildSketch.stream(partition), space);
    }
    return function instanceof Count
        ? new CountAccumulator(columns.stream().mapToInt(BoundReference::ordinal).toArray())
        : new MergeAccumulator((SketchAggregate) function, columns.get(0).ordinal(), false, space);
  }

  /** What an aggregate needs of each row that it adds. */
  static List<? extends Expression> valuesReadBy(AggregateExpression aggregate) {
    AggregateFunction function = aggregate.aggregateFunction();
    if (!hasOwnAccumulator(function)) {
      return Scala.list(aggregate.references().toSeq());
    }
    List<Expression> values = new ArrayList<>(Scala.list(function.children()));
    if (function instanceof BuildSketch build
        && build.weight() != null
        && build.item().nullable()
        && !(build.weight() instanceof Attribute)) {
      values.set(1, onlyIf(new IsNotNull(build.item()), build.weight()));
    }
    Expression filter = filterOf(aggregate);
    return values.stream()
        .map(value -> filter == null ? value : onlyIf(filter, value))
        .filter(value -> !(function instanceof Count) || value.nullable())
        .toList();
  }

  /** NULL for a row that is skipped, so that computing the value cannot fail for it. */
  private static Expression onlyIf(Expression condition, Expression value) {
    return new If(condition, value, new Literal(null, value.dataType()));
  }

  /** Spark stops evaluating the arguments of {@code count} at the first NULL. */
  private static boolean hasOwnAccumulator(AggregateFunction function) {
    return function instanceof SketchAggregate
        || (function instanceof Count
            && !function.children().isEmpty()
            && Scala.list(function.children()).stream()
                .skip(1)
                .allMatch(Attribute.class::isInstance));
  }

  private static Expression filterOf(AggregateExpression aggregate) {
    return aggregate.filter().isDefined() ? aggregate.filter().get() : null;
  }

  private UnsafeProjection partialProjection() {
    List<Attribute> columns = step.partialRow();
    List<Expression> all = new ArrayList<>();
    columns.forEach(column -> all.add(Inputs.reference(all.size(), column)));
    return UnsafeProjection.create(Scala.<Expression>seq(all));
  }

  private UnsafeProjection resultProjection() {
    List<Attribute> columns = new ArrayList<>(step.keyAttributes());
    columns.addAll(step.aggregateAttributes());
    List<Expression> output = step.results().stream().map(Expression.class::cast).toList();
    UnsafeProjection projection = UnsafeProjection.create(Scala.seq(output), Scala.seq(columns));
    projection.initialize(partition);
    return projection;
  }

  Inputs inputs() {
    return inputs;
  }

  /**
   * Adds the first rows of {@code batch}, and returns how many. That is all of them, unless Spark's
   * aggregates, whose buffers may have any size, need memory to be reserved before the rest.
   */
  int add(InputBatch batch) {
    int[] rowGroups = groups.groupsOf(batch);
    int rowCount = rowAccumulators.length == 0 ? batch.size() : addRows(batch, rowGroups);
    groupCount =
        rowCount == batch.size()
            ? groups.size()
            : Math.max(groupCount, Arrays.stream(rowGroups, 0, rowCount).max().orElseThrow() + 1);
    InputBatch added = batch.slice(0, rowCount);
    for (BatchAccumulator accumulator : batchAccumulators) {
      accumulator.add(added, rowGroups, groupCount);
    }
    return rowCount;
  }

  private int addRows(InputBatch batch, int[] rowGroups) {
    long growthBytes = 0;
    int index = 0;
    for (; index < batch.size() && growthBytes < BatchAccumulator.MAX_GROWTH_BYTES; index++) {
      InternalRow row = batch.row(index);
      for (SparkAccumulator accumulator : rowAccumulators) {
        growthBytes += accumulator.addRow(row, rowGroups[index]);
      }
    }
    return index;
  }

  /** How many groups have yet to be taken. */
  int size() {
    return groupCount - taken;
  }

  /** Takes the next group as a row of the step's output. */
  UnsafeRow takeOutput() {
    if (step.results() == null) {
      return outputProjection.apply(takePartial());
    }
    for (int i = 0; i < accumulators.size(); i++) {
      results.update(i, accumulators.get(i).takeResult(nextToTake));
    }
    return outputProjection.apply(joined.apply(takeKey(), results));
  }

  /** Takes the next group as a partial row, and leaves the last row of output as it is. */
  UnsafeRow takeToSpill() {
    if (spillProjection == null) {
      spillProjection = partialProjection();
    }
    return spillProjection.apply(takePartial());
  }

  private InternalRow takePartial() {
    for (int i = 0; i < accumulators.size(); i++) {
      accumulators.get(i).takePartial(nextToTake, buffers, bufferStarts[i]);
    }
    return joined.apply(takeKey(), buffers);
  }

  private UnsafeRow takeKey() {
    UnsafeRow key = groups.keyOf(nextToTake);
    nextToTake = GroupOrder.next(nextToTake, groupCount);
    taken++;
    return key;
  }

  long memoryBytes() {
    long bytes = groups.memoryBytes();
    for (Accumulator accumulator : accumulators) {
      bytes += accumulator.memoryBytes();
    }
    return bytes;
  }

  void clear() {
    groups.clear();
    accumulators.forEach(Accumulator::clear);
    groupCount = groups.size();
    taken = 0;
    nextToTake = 0;
  }
}
