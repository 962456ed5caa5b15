package dev.weir.sketch.sql.function;

import dev.weir.common.sql.Scala;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.format.SketchException;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * An aggregate whose state and result are a sketch. Weir's operator reads only its description; the
 * methods here run it under Spark's own operators, such as windows and streaming.
 */
@SuppressWarnings("serial") // Scala's collections are serializable, but do not say so to javac.
public abstract class SketchAggregate extends TypedImperativeAggregate<SketchBuffer>
    implements Scala.CaseClass, Serializable {
  private final Seq<Expression> children;
  private final int mutableAggBufferOffset;
  private final int inputAggBufferOffset;
  private transient Shape likely;

  SketchAggregate(Seq<Expression> children, int mutableAggBufferOffset, int inputAggBufferOffset) {
    this.children = children;
    this.mutableAggBufferOffset = mutableAggBufferOffset;
    this.inputAggBufferOffset = inputAggBufferOffset;
  }

  abstract SketchAggregate copy(Seq<Expression> newChildren, int mutableOffset, int inputOffset);

  abstract void add(SketchBuffer buffer, InternalRow row);

  /** How its partial results combine. */
  public abstract Combination combination();

  @Override
  public final SketchBuffer update(SketchBuffer buffer, InternalRow row) {
    try {
      add(buffer, row);
      return buffer;
    } catch (SketchException e) {
      throw e.in(prettyName());
    }
  }

  @Override
  public final SketchBuffer merge(SketchBuffer buffer, SketchBuffer other) {
    try {
      mergeStored(buffer, other.toMergeInput());
      return buffer;
    } catch (SketchException e) {
      throw e.in(prettyName());
    }
  }

  final void mergeStored(SketchBuffer buffer, byte[] stored) {
    if (stored != null) {
      likely = buffer.merge(combination(), likely, stored, 0, stored.length);
    }
  }

  @Override
  public final Object eval(SketchBuffer buffer) {
    return buffer.toBytes();
  }

  @Override
  public final byte[] serialize(SketchBuffer buffer) {
    return buffer.toPartial();
  }

  @Override
  public final SketchBuffer deserialize(byte[] partial) {
    return SketchBuffer.ofPartial(partial);
  }

  @Override
  public final DataType dataType() {
    return DataTypes.BinaryType;
  }

  @Override
  public final Seq<Expression> children() {
    return children;
  }

  @Override
  public final int mutableAggBufferOffset() {
    return mutableAggBufferOffset;
  }

  @Override
  public final int inputAggBufferOffset() {
    return inputAggBufferOffset;
  }

  @Override
  public final ImperativeAggregate withNewMutableAggBufferOffset(int offset) {
    return copy(children, offset, inputAggBufferOffset);
  }

  @Override
  public final ImperativeAggregate withNewInputAggBufferOffset(int offset) {
    return copy(children, mutableAggBufferOffset, offset);
  }

  @Override
  public final Expression withNewChildrenInternal(IndexedSeq<Expression> newChildren) {
    return copy(newChildren, mutableAggBufferOffset, inputAggBufferOffset);
  }

  /** What a plan shows between the brackets. */
  List<Object> shownArguments() {
    return List.copyOf(Scala.list(children));
  }

  @Override
  public final scala.collection.Iterator<Object> stringArgs() {
    return Scala.seq(shownArguments()).iterator();
  }

  @Override
  public final String sql() {
    return sql(false);
  }

  @Override
  public final String sql(boolean distinct) {
    List<String> arguments =
        shownArguments().stream()
            .map(shown -> shown instanceof Expression child ? child.sql() : shown.toString())
            .toList();
    return prettyName() + (distinct ? "(DISTINCT " : "(") + String.join(", ", arguments) + ")";
  }

  @Override
  public final boolean equals(Object other) {
    return hasFieldsOf(other);
  }

  @Override
  public final int hashCode() {
    return super.hashCode();
  }
}
