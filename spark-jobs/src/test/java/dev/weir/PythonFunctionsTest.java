package dev.weir;

import static java.util.stream.Collectors.joining;

import dev.weir.sketch.Families;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Parameter;
import dev.weir.sketch.sql.function.SqlFunction;
import dev.weir.sketch.sql.function.SqlFunction.Argument;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.text.WordUtils;
import org.junit.jupiter.api.Test;

/** {@code weir.functions} is what the functions say of themselves. */
class PythonFunctionsTest {
  private static final Set<String> SKETCHES = Set.of("s", "a", "b", "bytes");
  private static final String HEADER =
      """
      \"""Weir's SQL functions as columns, for classic PySpark and Spark Connect.

      A string names a column where a sketch, a builder's item or a weight goes. Elsewhere it is a
      constant. This file is generated from the functions' descriptions, by PythonFunctionsTest.
      \"""

      from __future__ import annotations

      from datetime import timedelta

      from pyspark.sql import Column
      from pyspark.sql.types import DataType

      from weir import _calls
      from weir._calls import ColumnOrName, Value, Weight
      """;

  /** An argument in the signature, and as it is passed on. */
  private record Python(String declared, String passed) {}

  @Test
  void theModuleIsUpToDate() throws IOException {
    GeneratedFile.assertUpToDate(
        "python/src/weir/functions.py",
        WeirExtensions.functions().stream()
            .map(PythonFunctionsTest::definition)
            .collect(joining("", HEADER, "")));
  }

  private static String definition(SqlFunction function) {
    List<Python> arguments = function.arguments().stream().map(a -> python(function, a)).toList();
    return """


    def %s(%s) -> Column:
        \"""
    %s
        \"""
        return _calls.call(
            "%1$s",
    %s    )
    """
        .formatted(
            function.name(),
            arguments.isEmpty()
                ? ""
                : arguments.stream()
                    .map(a -> "    " + a.declared + ",\n")
                    .collect(joining("", "\n", "")),
            documentation(function),
            arguments.stream().map(a -> "        " + a.passed + ",\n").collect(joining()));
  }

  private static String documentation(SqlFunction function) {
    String arguments =
        function.arguments().stream()
            .map(a -> "\n" + wrapped(":param " + name(a) + ": " + a.meaning(), "        "))
            .collect(joining());
    return wrapped(function.summary(), "    ") + (arguments.isEmpty() ? "" : "\n" + arguments);
  }

  private static String wrapped(String text, String indent) {
    return "    " + WordUtils.wrap(text, 90, "\n" + indent, false);
  }

  private static String name(Argument argument) {
    return argument.name().equals("...") ? "more" : argument.name();
  }

  private static Python python(SqlFunction function, Argument argument) {
    String name = name(argument);
    Optional<Family> family =
        Families.all().stream().filter(f -> f.function().equals(function.name())).findAny();
    Optional<Parameter> parameter =
        family.stream()
            .flatMap(f -> f.parameters().stream())
            .filter(p -> p.name().equals(name))
            .findAny();
    if (parameter.isPresent()) {
      return python(parameter.get());
    }
    if (name.equals("more")) {
      return new Python("*more: ColumnOrName", "*map(_calls.column, more)");
    }
    if (name.equals(Family.WEIGHT)) {
      // A builder may have an argument after it.
      String fallback = family.isPresent() ? " = 1" : " | None = None";
      return new Python("weight: Weight" + fallback, "_calls.column(weight)");
    }
    if (family.isPresent() || SKETCHES.contains(name)) {
      String fallback = argument.required() ? "" : " | None = None";
      return new Python(name + ": ColumnOrName" + fallback, "_calls.column(" + name + ")");
    }
    String type = name.endsWith("type") ? "str | DataType" : "Value";
    return argument.required()
        ? new Python(name + ": " + type, "_calls.required(_calls.value(" + name + "))")
        : new Python(name + ": " + type + " | None = None", "_calls.value(" + name + ")");
  }

  /** A call has no named arguments, so each default is passed on to keep the later ones' places. */
  private static Python python(Parameter parameter) {
    String declared;
    if (parameter.isRequired()) {
      declared = "int | timedelta";
    } else if (parameter.fallback() == null) {
      declared = "int | None = None";
    } else {
      String type = parameter.fallback() instanceof Double ? "float" : "int";
      declared = type + " = " + Parameter.print(parameter.fallback());
    }
    return new Python(parameter.name() + ": " + declared, "_calls.value(" + parameter.name() + ")");
  }
}
