package dev.weir.sketch.sql.group;

import dev.weir.common.sql.Collations;
import dev.weir.common.sql.Inputs;
import dev.weir.common.sql.Scala;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/** Runs any of Spark's aggregates, or a user's, through its own code, a row at a time. */
public final class SparkAccumulator implements Accumulator {
  private final AggregateFunction function;
  private final StructType bufferSchema;
  private final Consumer<InternalRow> initializer;
  private final BiConsumer<InternalRow, InternalRow> updater;
  private final Function<InternalRow, Object> evaluator;
  private final BasePredicate filter;
  private GroupBuffers buffers;

  /**
   * Asks {@code inputs} for what the aggregate reads.
   *
   * @param filter the rows that count, or null for all
   * @param firstBuffer the child's column at which the buffer to merge starts, or -1 to add rows
   */
  public SparkAccumulator(
      AggregateFunction aggregate,
      Expression filter,
      int firstBuffer,
      Inputs inputs,
      int partition) {
    bufferSchema = aggregate.aggBufferSchema();
    int bufferColumn = -1;
    for (int i = 0; firstBuffer >= 0 && i < bufferSchema.size(); i++) {
      bufferColumn = inputs.columnAt(firstBuffer + i).ordinal() - i;
    }
    if (aggregate instanceof DeclarativeAggregate declared) {
      Binder binder = new Binder(declared, bufferColumn, inputs, partition);
      MutableProjection initial = binder.project(declared.initialValues());
      MutableProjection update =
          binder.project(
              firstBuffer < 0 ? declared.updateExpressions() : declared.mergeExpressions());
      MutableProjection result = binder.project(Scala.seq(List.of(declared.evaluateExpression())));
      JoinedRow joined = new JoinedRow();
      InternalRow resultRow = new GenericInternalRow(1);
      function = declared;
      initializer = buffer -> initial.target(buffer).apply(InternalRow.empty());
      int[] uncopiedFields = Collations.findUncopiedBufferFields(declared);
      updater =
          (buffer, row) -> {
            update.target(buffer).apply(joined.apply(buffer, row));
            copyStrings(buffer, uncopiedFields);
          };
      evaluator = buffer -> result.target(resultRow).apply(buffer).get(0, declared.dataType());
    } else {
      Expression bound =
          firstBuffer < 0 ? Inputs.replaceAttributes(aggregate, inputs::columnFor) : aggregate;
      ImperativeAggregate imperative =
          ((ImperativeAggregate) bound)
              .withNewInputAggBufferOffset(Math.max(0, bufferColumn))
              .withNewMutableAggBufferOffset(0);
      function = imperative;
      initializer = imperative::initialize;
      updater = firstBuffer < 0 ? imperative::update : imperative::merge;
      evaluator = imperative::eval;
    }
    this.filter =
        filter == null
            ? null
            : Predicate.create(Inputs.replaceAttributes(filter, inputs::columnFor));
    if (this.filter != null) {
      this.filter.initialize(partition);
    }
    clear();
  }

  /** Binds a declarative aggregate's expressions to its buffer joined with an input row. */
  private record Binder(
      DeclarativeAggregate function, int bufferColumn, Inputs inputs, int partition) {
    MutableProjection project(Seq<Expression> expressions) {
      List<Expression> bound =
          Scala.list(expressions).stream()
              .map(e -> Inputs.replaceAttributes(e, this::bind))
              .toList();
      MutableProjection projection = MutableProjection.create(Scala.<Expression>seq(bound));
      projection.initialize(partition);
      return projection;
    }

    private Expression bind(AttributeReference attribute) {
      List<AttributeReference> buffer = Scala.list(function.aggBufferAttributes());
      int own = Inputs.indexOf(attribute, buffer);
      if (own >= 0) {
        return Inputs.reference(own, buffer.get(own));
      }
      int merged = Inputs.indexOf(attribute, Scala.list(function.inputAggBufferAttributes()));
      if (merged >= 0) {
        return Inputs.reference(buffer.size() + bufferColumn + merged, attribute);
      }
      BoundReference column = inputs.columnFor(attribute);
      return Inputs.reference(buffer.size() + column.ordinal(), column);
    }
  }

  private InternalRow newBuffer() {
    InternalRow buffer = new SpecificInternalRow(bufferSchema);
    initializer.accept(buffer);
    return buffer;
  }

  private static void copyStrings(InternalRow buffer, int[] fields) {
    for (int field : fields) {
      if (!buffer.isNullAt(field)) {
        buffer.update(field, buffer.getUTF8String(field).copy());
      }
    }
  }

  /** Adds a row to its group, and returns by how many bytes the buffers grew. */
  public long addRow(InternalRow row, int group) {
    if (filter != null && !filter.eval(row)) {
      return 0;
    }
    long bytesBefore = buffers.memoryBytes();
    buffers.update(group, row, updater);
    return buffers.memoryBytes() - bytesBefore;
  }

  @Override
  public void takePartial(int group, InternalRow output, int at) {
    InternalRow buffer = buffers.remove(group);
    if (function instanceof TypedImperativeAggregate<?> typed) {
      typed.serializeAggregateBufferInPlace(buffer);
    }
    for (int i = 0; i < buffer.numFields(); i++) {
      output.update(
          at + i, buffer.isNullAt(i) ? null : buffer.get(i, bufferSchema.fields()[i].dataType()));
    }
  }

  @Override
  public Object takeResult(int group) {
    return evaluator.apply(buffers.remove(group));
  }

  @Override
  public long memoryBytes() {
    return buffers.memoryBytes();
  }

  @Override
  public void clear() {
    buffers = GroupBuffers.of(bufferSchema, this::newBuffer);
  }
}
