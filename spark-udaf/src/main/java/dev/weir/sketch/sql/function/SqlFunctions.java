package dev.weir.sketch.sql.function;

import static java.util.stream.Collectors.joining;

import dev.weir.common.sql.Scala;
import dev.weir.sketch.Families;
import dev.weir.sketch.format.SketchException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.QueryContext;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import scala.Function1;
import scala.Option;
import scala.Tuple3;
import scala.collection.immutable.Seq;

/** Every sketch function of SQL, and how a function is given to Spark. */
public final class SqlFunctions {
  private SqlFunctions() {}

  /** The builders, then the aggregates over sketches, then the scalars. */
  public static List<SqlFunction> all() {
    List<SqlFunction> all = new ArrayList<>();
    Families.all().forEach(family -> all.add(Builders.of(family)));
    all.addAll(MergeSketches.FUNCTIONS);
    Scalars.ALL.forEach(scalar -> all.add(scalar.function()));
    return List.copyOf(all);
  }

  public static void inject(SqlFunction function, SparkSessionExtensions extensions) {
    Function1<Seq<Expression>, Expression> builder = given -> bind(function, Scala.list(given));
    extensions.injectFunction(
        new Tuple3<>(new FunctionIdentifier(function.name()), help(function), builder));
  }

  private static Expression bind(SqlFunction function, List<Expression> given) {
    try {
      return function.binder().apply(new Arguments(function, given));
    } catch (SketchException e) {
      throw Scala.raise(atAnalysis(e.in(function.name())));
    }
  }

  /** PySpark fails on an error that has no condition. This one adds no words of its own. */
  private static AnalysisException atAnalysis(SketchException mistake) {
    return new AnalysisException(
        mistake.getMessage(),
        Option.empty(),
        Option.empty(),
        Option.empty(),
        Option.apply("USER_RAISED_EXCEPTION"),
        Scala.map(Map.of("errorMessage", mistake.getMessage())),
        new QueryContext[0]);
  }

  /** What {@code DESCRIBE FUNCTION} shows, laid out as for Spark's own functions. */
  private static ExpressionInfo help(SqlFunction function) {
    String arguments =
        function.arguments().stream()
            .map(argument -> "      * %s - %s\n".formatted(argument.name(), argument.meaning()))
            .collect(joining());
    return new ExpressionInfo(
        SqlFunctions.class.getName(),
        null,
        function.name(),
        function.signature() + " - " + function.summary(),
        arguments.isEmpty() ? "" : "\n    Arguments:\n" + arguments,
        "\n    Examples:\n      > %s;\n       %s\n"
            .formatted(function.example().query(), function.example().result()),
        "",
        function.aggregate() ? "agg_funcs" : "misc_funcs",
        "",
        "",
        "built-in");
  }
}
