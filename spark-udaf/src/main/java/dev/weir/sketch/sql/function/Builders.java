package dev.weir.sketch.sql.function;

import dev.weir.common.sql.Scala;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Parameter;
import dev.weir.sketch.sql.function.SqlFunction.Argument;
import dev.weir.sketch.sql.types.SparkKinds;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;

/** Derives a family's SQL builder from its description. */
public final class Builders {
  private Builders() {}

  static SqlFunction of(Family family) {
    List<Argument> arguments = new ArrayList<>();
    String items = "The item: %s. NULLs are skipped.".formatted(family.itemUse().description());
    arguments.add(Argument.required(family.itemUse().argument(), items));
    for (String name : family.arguments()) {
      arguments.add(name.equals(Family.WEIGHT) ? weight(family) : constant(family, name));
    }
    return new SqlFunction(
        family.function(),
        true,
        List.copyOf(arguments),
        family.summary(),
        family.example(),
        given -> bind(family, given));
  }

  /** The builder over an item and perhaps a weight, with the parameters that were given. */
  public static BuildSketch call(
      Family family, Map<String, Number> given, List<Expression> children) {
    List<Number> values = family.values(given);
    List<String> shown =
        given.entrySet().stream()
            .map(entry -> entry.getKey() + " => " + Parameter.print(entry.getValue()))
            .toList();
    BuildSketch.Recipe recipe = new BuildSketch.Recipe(family.function(), values, shown);
    BuildSketch call = new BuildSketch(recipe, Scala.seq(children), 0, 0);
    call.createAggregationBuffer(); // Refuses a wrong type or size now, rather than in every task.
    return call;
  }

  private static Expression bind(Family family, Arguments arguments) {
    Expression item = arguments.get(family.itemUse().argument());
    Map<String, Number> given = new LinkedHashMap<>();
    for (Parameter parameter : family.parameters()) {
      if (arguments.has(parameter.name())) {
        boolean isInterval =
            parameter.form() == Parameter.Form.SPAN
                && isTime(item, arguments.get(parameter.name()));
        given.put(
            parameter.name(),
            isInterval
                ? arguments.constantMicros(parameter.name())
                : arguments.constantNumber(parameter.name()));
      }
    }
    List<Expression> children = new ArrayList<>(List.of(item));
    if (arguments.has(Family.WEIGHT) && !isOne(arguments.number(Family.WEIGHT))) {
      children.add(arguments.get(Family.WEIGHT));
    }
    return call(family, given, children);
  }

  /** A weight of 1 is often given only to reach the argument after it. */
  private static boolean isOne(Expression weight) {
    return Arguments.isConstant(weight) && Integer.valueOf(1).equals(weight.eval(null));
  }

  /** A bare NULL for the item leaves it to the span. */
  private static boolean isTime(Expression item, Expression span) {
    return item.dataType() instanceof NullType
        ? !(span.dataType() instanceof NumericType)
        : SparkKinds.kindOf(item.dataType()).type().isDateOrTimestamp();
  }

  private static Argument weight(Family family) {
    String values =
        switch (family.weighting()) {
          case SIGNED -> "whole numbers, negative for a deletion";
          case FRACTIONAL -> "numbers, never negative";
          default -> "whole numbers, never negative";
        };
    return Argument.optional(
        Family.WEIGHT,
        "How much the row counts: a column of %s. 0 and NULL skip the row. Default 1."
            .formatted(values));
  }

  private static Argument constant(Family family, String name) {
    Parameter parameter =
        family.parameters().stream().filter(p -> p.name().equals(name)).findAny().orElseThrow();
    String meaning = "%s A constant: %s.".formatted(parameter.meaning(), parameter.range());
    if (parameter.isRequired()) {
      return Argument.required(name, meaning);
    }
    String fallback =
        parameter.fallback() == null
            ? "By default each query draws a fresh one."
            : "Default " + Parameter.print(parameter.fallback()) + ".";
    return Argument.optional(name, meaning + " " + fallback);
  }
}
