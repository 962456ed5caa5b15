package dev.weir.sketch.sql.function;

import dev.weir.common.sql.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * Makes lookups in a joined sketch cost what they cost in a literal one. Spark copies a binary
 * value for each row that a join puts out, and a Bloom filter is a megabyte; a struct it only
 * points at. So below the join each sketch goes into a struct beside a 64-bit hash of its bytes,
 * its <em>tag</em>, by which {@link SketchArgument} finds it already parsed.
 */
public final class JoinedSketches extends Rule<LogicalPlan> {
  static final int TAG = 0;
  static final int BYTES = 1;

  /** The functions that are quick beside parsing, and whose other arguments vary by row. */
  private static final Set<String> LOOKUPS =
      Set.of(
          CountingScalars.CONTAINS,
          "sketch_frequency",
          "sketch_frequency_bounds",
          "sketch_rank",
          "sketch_quantile",
          "sketch_quantile_bounds",
          "sketch_window_count",
          "sketch_window_count_bounds");

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.JOIN())) {
      return plan;
    }
    LogicalPlan node = plan.mapChildren(this::apply);
    if (!(node instanceof Aggregate) && !passesColumnsOn(node)) {
      return node;
    }
    List<Attribute> sketches = new ArrayList<>();
    mapLookups(
        node,
        lookup -> {
          sketches.add(sketchOf(lookup));
          return lookup;
        });
    LogicalPlan rewritten = node;
    for (Attribute sketch : sketches.stream().distinct().toList()) {
      rewritten = withTagged(rewritten, sketch);
    }
    return rewritten.output().size() == node.output().size()
        ? rewritten
        : new Project(Scala.seq(Scala.list(node.output())), rewritten);
  }

  private static boolean passesColumnsOn(LogicalPlan node) {
    return node instanceof Project || node instanceof Filter || node instanceof Join;
  }

  /** Changes the lookups that a node makes for each row of its input. */
  private static LogicalPlan mapLookups(LogicalPlan node, UnaryOperator<Expression> change) {
    return node.mapExpressions(each -> mapLookups(each, !(node instanceof Aggregate), change));
  }

  /** A subquery's condition is left alone, as Spark does not count its columns as used. */
  private static Expression mapLookups(
      Expression expression, boolean forEachRow, UnaryOperator<Expression> change) {
    if (expression instanceof SubqueryExpression) {
      return expression;
    }
    boolean below = forEachRow || expression instanceof AggregateExpression;
    Expression mapped = expression.mapChildren(child -> mapLookups(child, below, change));
    return forEachRow && isLookup(mapped) ? change.apply(mapped) : mapped;
  }

  private static boolean isLookup(Expression expression) {
    return expression instanceof ScalarCall call
        && LOOKUPS.contains(call.prettyName())
        && call.children().head() instanceof Attribute sketch
        && sketch.dataType() instanceof BinaryType;
  }

  private static Attribute sketchOf(Expression lookup) {
    return (Attribute) lookup.children().head();
  }

  private static LogicalPlan withTagged(LogicalPlan node, Attribute sketch) {
    Alias tagged = tagged(sketch);
    LogicalPlan fed = feeding(node, sketch, tagged);
    return fed == null
        ? node
        : mapLookups(
            fed,
            lookup ->
                sketchOf(lookup).equals(sketch) ? reading(tagged.toAttribute(), lookup) : lookup);
  }

  /** The node with the tagged sketch among its inputs, made below its deepest join; or null. */
  private static LogicalPlan feeding(LogicalPlan node, Attribute sketch, Alias tagged) {
    List<LogicalPlan> children = new ArrayList<>(Scala.list(node.children()));
    if (node instanceof Join && children.stream().allMatch(LogicalPlan::isStreaming)) {
      return null; // Its columns are the schema of its checkpoints.
    }
    for (int i = 0; i < children.size(); i++) {
      LogicalPlan child = children.get(i);
      if (child.outputSet().contains(sketch)) {
        LogicalPlan fed = passesColumnsOn(child) ? feeding(child, sketch, tagged) : null;
        if (fed instanceof Project project) {
          fed = adding(tagged.toAttribute(), Scala.list(project.projectList()), project.child());
        } else if (fed == null && node instanceof Join && !child.isStreaming()) {

          fed = adding(tagged, Scala.list(child.output()), child);
        }
        children.set(i, fed);
        return fed == null ? null : node.withNewChildren(Scala.seq(children));
      }
    }
    return null;
  }

  private static Project adding(
      NamedExpression column, List<? extends NamedExpression> to, LogicalPlan child) {
    List<NamedExpression> columns = new ArrayList<>(to);
    columns.add(column);
    return new Project(Scala.seq(columns), child);
  }

  private static Alias tagged(Attribute sketch) {
    Expression struct =
        new CreateNamedStruct(
            Scala.seq(
                List.of(
                    Literal.create("tag", DataTypes.StringType),
                    new XxHash64(Scala.<Expression>seq(List.of(sketch))),
                    Literal.create("bytes", DataTypes.StringType),
                    sketch)));
    return new Alias(
        new If(new IsNull(sketch), new Literal(null, struct.dataType()), struct),
        "tagged_" + sketch.name(),
        NamedExpression.newExprId(),
        Scala.seq(List.of()),
        Option.empty(),
        Scala.seq(List.of()));
  }

  private static Expression reading(Attribute tagged, Expression lookup) {
    List<Expression> children = new ArrayList<>(Scala.list(lookup.children()));
    children.set(0, tagged);
    return lookup.withNewChildren(Scala.seq(children));
  }
}
