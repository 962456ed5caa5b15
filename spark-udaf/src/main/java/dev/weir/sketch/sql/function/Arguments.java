package dev.weir.sketch.sql.function;

import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.sql.types.SparkValues;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.CalendarInterval;

/** A call's arguments, matched to a function's by position and by name. */
public final class Arguments {
  private final SqlFunction function;
  private final Map<String, Expression> byName = new LinkedHashMap<>();

  Arguments(SqlFunction function, List<Expression> given) {
    this.function = function;
    List<String> names = function.arguments().stream().map(SqlFunction.Argument::name).toList();
    boolean named = false;
    for (Expression argument : given) {
      if (argument instanceof NamedArgumentExpression byKey) {
        String key = byKey.key().toLowerCase(Locale.ROOT);
        require(names.contains(key), "there is no argument " + byKey.key());
        require(byName.put(key, byKey.value()) == null, key + " is given twice");
        named = true;
      } else {
        int position = byName.size();
        require(!named, "an argument without a name follows one with a name");
        require(
            position < names.size() || names.contains(SqlFunction.MORE),
            "got %s arguments, which is too many".formatted(given.size()));
        byName.put(position < names.size() ? names.get(position) : "#" + position, argument);
      }
    }
    for (SqlFunction.Argument argument : function.arguments()) {
      require(!argument.required() || has(argument.name()), argument.name() + " is missing");
    }
  }

  String functionName() {
    return function.name();
  }

  List<String> names() {
    return List.copyOf(byName.keySet());
  }

  boolean has(String name) {
    return byName.containsKey(name);
  }

  Expression get(String name) {
    return byName.get(name);
  }

  /** Takes the argument given as {@code from} to be {@code to}, unless that is given too. */
  void rename(String from, String to) {
    if (!has(to)) {
      byName.put(to, byName.remove(from));
    }
  }

  /** An argument whose type must be of this class, or a bare NULL. */
  Expression typed(String name, Class<?> type, String description) {
    DataType actual = get(name).dataType();
    if (!type.isInstance(actual) && !(actual instanceof NullType)) {
      throw wrongType(name, description);
    }
    return get(name);
  }

  Expression sketch(String name) {
    return typed(name, BinaryType.class, "a sketch, as from hll_sketch or another builder");
  }

  Expression number(String name) {
    return typed(name, NumericType.class, "a number");
  }

  /** A constant number, or null for NULL. */
  Number constantNumber(String name) {
    return SparkValues.toNumber(constant(name, number(name)));
  }

  /** A constant interval of a fixed length, in microseconds; or null for NULL. */
  Long constantMicros(String name) {
    if (constant(name, get(name)) instanceof CalendarInterval interval && interval.months == 0) {
      return TimeUnit.DAYS.toMicros(interval.days) + interval.microseconds;
    }
    String wanted = "an interval of days or less, such as INTERVAL 1 HOUR";
    return (Long) constant(name, typed(name, DayTimeIntervalType.class, wanted));
  }

  /** A constant string. */
  String constantText(String name, String description) {
    Object text = constant(name, typed(name, StringType.class, description));
    if (text == null) {
      throw new SketchException("%s must be %s, but is NULL.".formatted(name, description));
    }
    return text.toString();
  }

  /** The type that a constant string names, or {@code fallback} if it is not given. */
  DataType type(String name, DataType fallback) {
    return has(name)
        ? DataType.fromDDL(constantText(name, "a type's name, such as 'bigint'"))
        : fallback;
  }

  SketchException wrongType(String name, String description) {
    String label = name.startsWith("#") || name.equals(SqlFunction.MORE) ? "each argument" : name;
    return new SketchException(
        "%s must be %s, but %s is of type %s."
            .formatted(label, description, get(name).sql(), get(name).dataType().sql()));
  }

  /** Spark 4.0 calls {@code current_date()} and its kin foldable, but gives them a value later. */
  static boolean isConstant(Expression argument) {
    return argument.foldable() && !argument.containsPattern(TreePattern.CURRENT_LIKE());
  }

  private static Object constant(String name, Expression argument) {
    if (!isConstant(argument)) {
      throw new SketchException(
          "%s must be a constant, but is %s.".formatted(name, argument.sql()));
    }
    return argument.eval(null);
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new SketchException("%s. Call it as %s.".formatted(otherwise, function.signature()));
    }
  }
}
