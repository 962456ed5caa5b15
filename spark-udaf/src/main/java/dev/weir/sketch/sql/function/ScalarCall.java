package dev.weir.sketch.sql.function;

import dev.weir.common.sql.Scala;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.item.ItemType;
import dev.weir.sketch.sql.types.SparkKinds;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The expression behind every scalar function. {@link Scalars} says what each one does. */
@SuppressWarnings("serial") // Scala's collections are serializable, but do not say so to javac.
public final class ScalarCall extends Expression implements Scala.CaseClass, Serializable {
  private final String function;
  private final Seq<Expression> children;
  private final DataType dataType;
  private final String timeZone;
  private transient Evaluation evaluation;

  public ScalarCall(String function, Seq<Expression> children, DataType dataType, String timeZone) {
    this.function = function;
    this.children = children;
    this.dataType = dataType;
    this.timeZone = timeZone;
  }

  static ScalarCall of(Arguments arguments, DataType type, List<Expression> children) {
    return new ScalarCall(
        arguments.functionName(), Scala.seq(children), type, SQLConf.get().sessionLocalTimeZone());
  }

  static Expression cast(Expression value, DataType type) {
    return value.dataType().sameType(type)
        ? value
        : new Cast(value, type, Option.apply(SQLConf.get().sessionLocalTimeZone()));
  }

  /** The result for these values of the children. Generated code calls it. */
  public Object call(Object[] values) {
    try {
      return evaluation().run(values, dataType);
    } catch (SketchException e) {
      throw e.in(function);
    }
  }

  /** The same for {@code sketch_contains} of a whole number or a time, which it does not box. */
  public boolean contains(Object sketch, long word, Double maxFpp) {
    try {
      return evaluation().contains(sketch, word, maxFpp);
    } catch (SketchException e) {
      throw e.in(function);
    }
  }

  private Evaluation evaluation() {
    if (evaluation == null) {
      evaluation = new Evaluation(Scalars.bodyOf(function), Scala.list(children), timeZone);
    }
    return evaluation;
  }

  @Override
  public Object eval(InternalRow row) {
    Object[] values = new Object[children.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = children.apply(i).eval(row);
    }
    return call(values);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    String self = context.addReferenceObj("call", this, ScalarCall.class.getName());
    String code =
        filtersWords() ? filterCode(context, self, result) : callCode(context, self, result);
    CodeBlock block = new CodeBlock(Scala.seq(List.of(code)), Scala.seq(List.of()));
    return new ExprCode(block, result.isNull(), result.value());
  }

  private boolean filtersWords() {
    if (!function.equals(CountingScalars.CONTAINS)) {
      return false;
    }
    ItemType type = SparkKinds.kindOf(children.apply(1).dataType()).type();
    return type == ItemType.INTEGER || type.isDateOrTimestamp();
  }

  private String filterCode(CodegenContext context, String self, ExprCode result) {
    ExprCode sketch = children.head().genCode(context);
    ExprCode item = children.apply(1).genCode(context);
    ExprCode maxFpp = children.size() > 2 ? children.last().genCode(context) : null;
    return """
    %1$s
    %2$s
    %3$s
    boolean %4$s = %8$s || %5$s || %6$s;
    boolean %7$s = !%4$s && %9$s.contains(%10$s, (long) %11$s, %12$s);
    """
        .formatted(
            sketch.code(),
            item.code(),
            maxFpp == null ? "" : maxFpp.code(),
            result.isNull(),
            item.isNull(),
            maxFpp == null ? "false" : maxFpp.isNull(),
            result.value(),
            sketch.isNull(),
            self,
            sketch.value(),
            item.value(),
            maxFpp == null ? "null" : "Double.valueOf(" + maxFpp.value() + ")");
  }

  private String callCode(CodegenContext context, String self, ExprCode result) {
    String values = context.freshName("values");
    String boxed = context.freshName("boxed");
    StringBuilder code = new StringBuilder();
    code.append("Object[] %s = new Object[%s];\n".formatted(values, children.size()));
    for (int i = 0; i < children.size(); i++) {
      ExprCode child = children.apply(i).genCode(context);
      code.append(child.code())
          .append(
              "\nif (!%s) { %s[%s] = %s; }\n".formatted(child.isNull(), values, i, child.value()));
    }
    code.append(
        """
        Object %1$s = %2$s.call(%3$s);
        boolean %4$s = %1$s == null;
        %5$s %6$s = %7$s;
        if (!%4$s) { %6$s = (%8$s) %1$s; }
        """
            .formatted(
                boxed,
                self,
                values,
                result.isNull(),
                CodeGenerator.javaType(dataType),
                result.value(),
                CodeGenerator.defaultValue(dataType, false),
                CodeGenerator.boxedType(dataType)));
    return code.toString();
  }

  @Override
  public List<Object> fields() {
    return List.of(function, children, dataType, timeZone);
  }

  @Override
  public Seq<Expression> children() {
    return children;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> newChildren) {
    return new ScalarCall(function, newChildren, dataType, timeZone);
  }

  @Override
  public DataType dataType() {
    return dataType;
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public boolean foldable() {
    return Scala.list(children).stream().allMatch(Expression::foldable);
  }

  /** It remembers the last sketch that it read, so each thread needs its own copy. */
  @Override
  public boolean stateful() {
    return true;
  }

  @Override
  public String prettyName() {
    return function;
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return Scala.<Object>seq(Scala.list(children)).iterator();
  }

  @Override
  public boolean equals(Object other) {
    return hasFieldsOf(other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }
}
