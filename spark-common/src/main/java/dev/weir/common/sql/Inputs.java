package dev.weir.common.sql;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The values that an operator needs of each input row. Its parts ask for theirs, and then read them
 * as the columns of {@link InputBatch}es.
 */
public final class Inputs {
  private static final int MAX_COMPUTED_BYTES = 4 * InputBatch.FULL_BYTES;

  private final List<Attribute> childColumns;
  private final List<Expression> needed = new ArrayList<>();

  public Inputs(List<Attribute> childColumns) {
    this.childColumns = childColumns;
  }

  /** For an operator that needs the rows as they are. */
  public static Inputs ofAll(List<Attribute> childColumns) {
    Inputs inputs = new Inputs(childColumns);
    childColumns.forEach(column -> inputs.needed.add(reference(inputs.needed.size(), column)));
    return inputs;
  }

  /** The batches' column for an expression over the child's columns. */
  public BoundReference columnFor(Expression expression) {
    return add(bind(withoutAlias(expression), childColumns));
  }

  /** The batches' column for the child's column at this position. */
  public BoundReference columnAt(int ordinal) {
    return add(reference(ordinal, childColumns.get(ordinal)));
  }

  /**
   * Batches of what has been asked for.
   *
   * @param child the child's rows, or if {@code columnar} its column batches, of which only {@link
   *     #isFlatColumn flat columns} may have been asked for
   */
  @SuppressWarnings("unchecked") // The flag tells the elements' type.
  public Iterator<InputBatch> batches(
      scala.collection.Iterator<?> child, boolean columnar, int partition) {
    if (columnar) {
      Iterator<ColumnarBatch> batches =
          CollectionConverters.asJava((scala.collection.Iterator<ColumnarBatch>) child);
      return new VectorBatch(batches, needed.stream().map(BoundReference.class::cast).toList());
    }
    boolean wholeRow =
        needed.size() == childColumns.size()
            && IntStream.range(0, needed.size())
                .allMatch(i -> needed.get(i) instanceof BoundReference c && c.ordinal() == i);
    if (wholeRow && child instanceof BatchedRows batched) {
      return batched.batches();
    }
    return new RowBatches((scala.collection.Iterator<InternalRow>) child, wholeRow, partition);
  }

  /**
   * Maps a batch to the values of these bound expressions, valid until the next call. Values can be
   * far larger than their rows, so the result may cover only the first rows of the batch.
   */
  public static UnaryOperator<InputBatch> computing(List<Expression> bound, int partition) {
    UnsafeProjection projection = projection(bound, partition);
    RowBatch computed = new RowBatch(bound.size());
    return batch -> {
      computed.clear();
      for (int row = 0; row < batch.size() && computed.sizeInBytes() < MAX_COMPUTED_BYTES; row++) {
        computed.add(projection.apply(batch.row(row)));
      }
      return computed;
    };
  }

  public static UnsafeProjection projection(List<? extends Expression> bound, int partition) {
    UnsafeProjection projection = UnsafeProjection.create(Scala.<Expression>seq(bound));
    projection.initialize(partition);
    return projection;
  }

  /** Whether this can be read straight from a column batch of any kind. */
  public static boolean isFlatColumn(Expression expression) {
    DataType type = expression.dataType();
    return withoutAlias(expression) instanceof Attribute
        && (Word.of(type) != null || type instanceof StringType || type instanceof BinaryType);
  }

  /** The expression with each attribute replaced by its position among these columns. */
  public static Expression bind(Expression expression, List<Attribute> columns) {
    return replaceAttributes(
        expression,
        attribute -> {
          int ordinal = indexOf(attribute, columns);
          if (ordinal < 0) {
            throw new IllegalStateException(attribute + " is not among " + columns);
          }
          return reference(ordinal, columns.get(ordinal));
        });
  }

  public static Expression replaceAttributes(
      Expression expression, Function<AttributeReference, Expression> replacement) {
    return expression instanceof AttributeReference attribute
        ? replacement.apply(attribute)
        : expression.mapChildren(child -> replaceAttributes(child, replacement));
  }

  public static BoundReference reference(int ordinal, Expression value) {
    return new BoundReference(ordinal, value.dataType(), value.nullable());
  }

  /** The position of an attribute, or -1. */
  public static int indexOf(Attribute attribute, List<? extends Attribute> attributes) {
    return IntStream.range(0, attributes.size())
        .filter(i -> attributes.get(i).exprId().equals(attribute.exprId()))
        .findFirst()
        .orElse(-1);
  }

  private static Expression withoutAlias(Expression expression) {
    return expression instanceof Alias alias ? alias.child() : expression;
  }

  private BoundReference add(Expression bound) {
    int column = bound.deterministic() ? needed.indexOf(bound) : -1;
    if (column < 0) {
      column = needed.size();
      needed.add(bound);
    }
    return reference(column, bound);
  }

  private final class RowBatches implements Iterator<InputBatch> {
    private final scala.collection.Iterator<InternalRow> rows;
    private final boolean wholeRow;
    private final int partition;
    private final RowBatch batch = new RowBatch(needed.size());
    private UnsafeProjection projection;

    RowBatches(scala.collection.Iterator<InternalRow> rows, boolean wholeRow, int partition) {
      this.rows = rows;
      this.wholeRow = wholeRow;
      this.partition = partition;
    }

    @Override
    public boolean hasNext() {
      return rows.hasNext();
    }

    @Override
    public InputBatch next() {
      batch.clear();
      do {
        InternalRow row = rows.next();
        batch.add(wholeRow && row instanceof UnsafeRow unsafe ? unsafe : project(row));
      } while (!batch.isFull() && rows.hasNext());
      return batch;
    }

    private UnsafeRow project(InternalRow row) {
      projection = projection == null ? projection(needed, partition) : projection;
      return projection.apply(row);
    }
  }
}
