package dev.weir;

import dev.weir.common.sql.ColumnarInputRule;
import dev.weir.common.sql.Takeover;
import dev.weir.shuffle.ShuffleTakeover;
import dev.weir.sketch.family.Example;
import dev.weir.sketch.sql.function.JoinedSketches;
import dev.weir.sketch.sql.function.SqlFunction;
import dev.weir.sketch.sql.function.SqlFunctions;
import dev.weir.sketch.sql.operator.AggregateStrategy;
import dev.weir.sketch.sql.operator.UnbucketedScans;
import dev.weir.sort.sql.CopySortedRowsRule;
import dev.weir.sort.sql.SortTakeover;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** For {@code spark.sql.extensions}: the functions and the operators. */
public final class WeirExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  static final List<Takeover> TAKEOVERS = List.of(new SortTakeover(), new ShuffleTakeover());

  private static final SqlFunction VERSION =
      new SqlFunction(
          "weir_version",
          false,
          List.of(),
          "Weir's version, which shows that it is installed.",
          new Example("SELECT weir_version()", Weir.VERSION),
          arguments -> Literal.create(Weir.VERSION, DataTypes.StringType));

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    injectFunctions(extensions);
    extensions.injectOptimizerRule(session -> new JoinedSketches());
    extensions.injectPlannerStrategy(AggregateStrategy::new);
    for (Rule<SparkPlan> rule : List.of(new WeirContextLoader(), new UnbucketedScans())) {
      extensions.injectQueryStagePrepRule(session -> rule);
      extensions.injectColumnar(session -> beforeTransitions(rule));
    }
    extensions.injectQueryStagePrepRule(WeirAdaptivePreviewRule::new);
    // Spark applies these in reverse order.
    extensions.injectColumnar(session -> afterTransitions(new ColumnarInputRule()));
    extensions.injectColumnar(session -> afterTransitions(new CopySortedRowsRule()));
    for (Takeover takeover : TAKEOVERS) {
      extensions.injectColumnar(session -> afterTransitions(takeover));
    }
    return BoxedUnit.UNIT;
  }

  /** Whether {@link #apply} injected this columnar or query stage preparation rule. */
  static boolean isOwnRule(Object rule) {
    return rule.getClass().getNestHost() == WeirExtensions.class
        || rule instanceof WeirAdaptivePreviewRule
        || rule instanceof WeirContextLoader
        || rule instanceof UnbucketedScans;
  }

  private static ColumnarRule beforeTransitions(Rule<SparkPlan> rule) {
    return new ColumnarRule() {
      @Override
      public Rule<SparkPlan> preColumnarTransitions() {
        return rule;
      }
    };
  }

  private static ColumnarRule afterTransitions(Rule<SparkPlan> rule) {
    return new ColumnarRule() {
      @Override
      public Rule<SparkPlan> postColumnarTransitions() {
        return rule;
      }
    };
  }

  /** Every SQL function. */
  static List<SqlFunction> functions() {
    List<SqlFunction> functions = new ArrayList<>(SqlFunctions.all());
    functions.add(VERSION);
    return functions;
  }

  static void injectFunctions(SparkSessionExtensions extensions) {
    functions().forEach(function -> SqlFunctions.inject(function, extensions));
  }
}
