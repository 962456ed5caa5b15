package dev.weir.sketch.sql.function;

import dev.weir.sketch.item.ItemKind;
import dev.weir.sketch.query.RawSketch;
import dev.weir.sketch.sql.types.Output;
import dev.weir.sketch.sql.types.SparkKinds;
import dev.weir.sketch.sql.types.SparkValues;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;

/**
 * One thread's run of a scalar function over many rows. It gives the function's body the current
 * row's arguments, and keeps what the next row is likely to need again.
 */
final class Evaluation {
  private final Body body;
  private final DataType[] types;
  private final ItemKind[] kinds;
  private final SketchArgument[] sketches;
  private final String timeZone;

  /** Whether all arguments but the first are constants, so that a sketch has one answer. */
  private final boolean asksAlike;

  private long number;
  private Object lastResult;
  private Object[] values;
  private DataType resultType;
  private Output output;

  /** What a scalar function computes. */
  interface Body {
    Object apply(Evaluation row);
  }

  Evaluation(Body body, List<Expression> children, String timeZone) {
    this.body = body;
    this.types = children.stream().map(Expression::dataType).toArray(DataType[]::new);
    this.kinds = new ItemKind[types.length];
    this.sketches = new SketchArgument[types.length];
    Arrays.setAll(sketches, index -> new SketchArgument());
    this.timeZone = timeZone;
    asksAlike = children.stream().skip(1).allMatch(Expression::foldable);
  }

  /** The body, but NULL if any argument is. */
  static Body strict(Body body) {
    return row -> {
      for (Object value : row.values) {
        if (value == null) {
          return null;
        }
      }
      return body.apply(row);
    };
  }

  Object run(Object[] row, DataType type) {
    if (asksAlike && lastResult != null && sketches[0].repeats(row[0])) {
      return lastResult;
    }
    number++;
    values = row;
    resultType = type;
    lastResult = null; // The body may fail.
    lastResult = body.apply(this);
    return lastResult;
  }

  /** Runs {@code sketch_contains} on an item that is a word. */
  boolean contains(Object sketch, long word, Double maxFpp) {
    return sketches[0].parsed(sketch).containsWord(word, kind(1), maxFpp);
  }

  /** How many rows the body has been given, with this one. */
  long number() {
    return number;
  }

  int count() {
    return values.length;
  }

  Object value(int index) {
    return values[index];
  }

  DataType type(int index) {
    return types[index];
  }

  DataType resultType() {
    return resultType;
  }

  double real(int index) {
    return (Double) values[index];
  }

  long whole(int index) {
    return (Long) values[index];
  }

  /** An argument as a raw item of {@link #kind}. */
  Object item(int index) {
    return SparkValues.toRaw(values[index], types[index]);
  }

  ItemKind kind(int index) {
    if (kinds[index] == null) {
      kinds[index] = SparkKinds.kindOf(types[index]);
    }
    return kinds[index];
  }

  /** The first argument, to be asked and not changed. */
  RawSketch sketch() {
    return sketch(0);
  }

  RawSketch sketch(int index) {
    return sketches[index].parsed(values[index]);
  }

  /** The first argument, to be changed. */
  RawSketch copyOfSketch() {
    return sketches[0].parse((byte[]) values[0]);
  }

  /** Converts the items of {@link #sketch()} to a type, which is the same for every row. */
  Output output(DataType type) {
    ItemKind kind = sketch().kind();
    if (output == null || !output.kind().equals(kind)) {
      output = new Output(kind, type, timeZone);
    }
    return output;
  }
}
