package dev.weir.sketch.sql.function;

import dev.weir.sketch.Families;
import dev.weir.sketch.family.Digest;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.hash.Murmur3;
import dev.weir.sketch.item.ItemBatch;
import dev.weir.sketch.query.SketchDetector;
import dev.weir.sketch.sql.types.ItemEncoder;
import dev.weir.sketch.sql.types.SparkKinds;
import dev.weir.sketch.sql.types.SparkValues;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import scala.Option;
import scala.collection.immutable.Seq;

/** The aggregate behind every builder. Its children are the item and, if given, the weight. */
public final class BuildSketch extends SketchAggregate {
  private static final long serialVersionUID = 1L;

  private final Recipe recipe;
  private transient Shape shape;
  private transient RowReader reader;

  /**
   * A builder with its constants.
   *
   * @param function the builder's name
   * @param values every parameter's value
   * @param shown the parameters that the query gave, as it might have written them
   */
  public record Recipe(String function, List<Number> values, List<String> shown)
      implements Serializable {}

  public BuildSketch(Recipe recipe, Seq<Expression> children, int mutableOffset, int inputOffset) {
    super(children, mutableOffset, inputOffset);
    this.recipe = recipe;
  }

  /**
   * Sets the random draws of a partition apart from those of every other partition and micro-batch.
   * A retry gets the same number.
   */
  public static long stream(int partition) {
    TaskContext task = TaskContext.get();
    String microBatch = task == null ? null : task.getLocalProperty("streaming.sql.batchId");
    return Murmur3.avalanche(((long) Objects.hashCode(microBatch) << 32) + partition);
  }

  public Shape shape() {
    if (shape == null) {
      Family family = Families.builtBy(recipe.function());
      shape = family.shape(recipe.values(), SparkKinds.kindOf(item().dataType()));
    }
    return shape;
  }

  public Expression item() {
    return children().head();
  }

  /** Null if every row weighs 1. */
  public Expression weight() {
    return children().size() > 1 ? children().last() : null;
  }

  @Override
  public List<Object> fields() {
    return List.of(recipe, children(), mutableAggBufferOffset(), inputAggBufferOffset());
  }

  @Override
  SketchAggregate copy(Seq<Expression> newChildren, int mutableOffset, int inputOffset) {
    return new BuildSketch(recipe, newChildren, mutableOffset, inputOffset);
  }

  @Override
  List<Object> shownArguments() {
    List<Object> shown = new ArrayList<>(super.shownArguments());
    shown.addAll(recipe.shown());
    return shown;
  }

  @Override
  public String prettyName() {
    return recipe.function();
  }

  @Override
  public Combination combination() {
    return Combination.UNION;
  }

  @Override
  public boolean nullable() {
    return false;
  }

  /**
   * The result for no rows, where the optimizer has rewritten the aggregation so that it has none.
   */
  @Override
  public Option<Literal> defaultResult() {
    return Option.apply(new Literal(shape().newSummary().toBytes(), dataType()));
  }

  @Override
  public SketchBuffer createAggregationBuffer() {
    return new SketchBuffer(shape().newSummary());
  }

  @Override
  void add(SketchBuffer buffer, InternalRow row) {
    if (reader == null) {
      reader = new RowReader();
    }
    if (reader.read(row)) {
      buffer.summary(shape).add(reader.batch, 0, 1);
    }
  }

  /** Makes a row into a batch of one. */
  private final class RowReader {
    private final Expression item = item();
    private final Expression weight = weight();
    private final ItemBatch batch = new ItemBatch(1);
    private final Digest digest = shape().newDigest(stream(TaskContext.getPartitionId()));
    private final ItemEncoder encoder = new ItemEncoder(item.dataType(), shape.family().itemUse());

    RowReader() {
      batch.weights = weight == null ? null : new long[1];
    }

    /** Returns false for a row that is skipped. */
    boolean read(InternalRow row) {
      Object value = item.eval(row);
      if (value == null) {
        return false;
      }
      if (weight != null) {
        Number given = SparkValues.toNumber(weight.eval(row));
        batch.weights[0] = given == null ? 0 : shape.family().weighting().encode(given);
        if (batch.weights[0] == 0) {
          return false;
        }
      }
      batch.clear();
      batch.items[0] = encoder.encode(value, batch);
      batch.size = 1;
      SketchDetector.rejectSketches(batch, shape.kind());
      digest.apply(batch);
      return true;
    }
  }
}
