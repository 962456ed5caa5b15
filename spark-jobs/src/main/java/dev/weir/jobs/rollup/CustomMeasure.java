package dev.weir.jobs.rollup;

import dev.weir.jobs.check.Trial;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.core.SqlText;
import dev.weir.jobs.core.SqlText.Token;
import dev.weir.jobs.input.ColumnUses;
import dev.weir.jobs.input.ColumnUses.Use;
import dev.weir.jobs.table.Merge;
import dev.weir.sketch.Families;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.item.ItemKind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * A measure given as {@code --agg NAME=SQL}. It must be one call whose results can be merged, with
 * an optional FILTER: {@code sum(a) / count(*)} or {@code sum(DISTINCT a)} would merge to a wrong
 * number.
 */
record CustomMeasure(String name, String sql, Merge merge) implements Measure {
  static CustomMeasure parse(Term term) {
    if (term.isColumn()) {
      throw new Mistake(
          "--agg takes NAME=AGGREGATE, such as 'slowest=max(latency)', not '" + term.name() + "'.");
    }
    List<Token> tokens = SqlText.tokens(term.source());
    List<String> outline =
        tokens.stream()
            .filter(token -> token.depth() == 0)
            .map(token -> token.text().toLowerCase(Locale.ROOT))
            .toList();
    boolean isOneCall = String.join(" ", outline).matches("\\w+ \\( \\)( filter \\( \\))?");
    Merge merge = isOneCall ? mergeOf(outline.get(0)) : null;
    if (merge == null || (merge == Merge.SUM && tokens.get(2).is("DISTINCT"))) {
      throw new Mistake(
          "--agg "
              + term.name()
              + ": the results of "
              + term.source()
              + " cannot be merged later. Use one sketch builder, sum, count, min or max. For an"
              + " average, keep a sum and a count.");
    }
    return new CustomMeasure(term.name(), term.source(), merge);
  }

  private static Merge mergeOf(String function) {
    return switch (function) {
      case "sum", "count", "count_if" -> Merge.SUM;
      case "min" -> Merge.MIN;
      case "max" -> Merge.MAX;
      case "sketch_merge" -> Merge.SKETCH;
      default -> familyBuiltBy(function).isPresent() ? Merge.SKETCH : null;
    };
  }

  /** A bare column as first argument is read as the matching option would read it. */
  @Override
  public void declare(ColumnUses uses) {
    List<Token> tokens = SqlText.tokens(sql);
    Token first = tokens.get(2);
    if (Term.namesColumn(first) && (tokens.get(3).is(",") || tokens.get(3).is(")"))) {
      uses.column(first.name(), useBy(tokens.get(0).text().toLowerCase(Locale.ROOT)));
      uses.expression(
          sql.substring(0, first.start()) + "NULL" + sql.substring(tokens.get(3).start()));
    } else {
      uses.expression(sql);
    }
  }

  private static Use useBy(String function) {
    return switch (function) {
      case "sum" -> Use.SUMMED;
      case "min", "max" -> Use.ORDERED;
      case "count_if" -> Use.OPERAND;
      default ->
          familyBuiltBy(function)
                  .filter(family -> !family.itemUse().accepts(ItemKind.STRING))
                  .isPresent()
              ? Use.ORDERED
              : Use.ITEM;
    };
  }

  private static Optional<Family> familyBuiltBy(String function) {
    return Families.all().stream().filter(family -> family.function().equals(function)).findFirst();
  }

  @Override
  public Column aggregate(Dataset<Row> rows) {
    return functions.expr(sql);
  }

  @Override
  public Call call(Dataset<Row> rows) {
    List<Token> outline = SqlText.tokens(sql).stream().filter(token -> token.depth() == 0).toList();
    List<String> arguments =
        SqlText.split(sql.substring(outline.get(1).start() + 1, outline.get(2).start()), ",");
    return familyBuiltBy(outline.get(0).text().toLowerCase(Locale.ROOT))
        .filter(family -> outline.size() == 3 && isPlain(family, arguments))
        .map(family -> new Trial.Builder(family.function(), arguments.subList(1, arguments.size())))
        .map(builder -> new Call(builder, functions.expr(arguments.get(0))))
        .orElseThrow(() ->
            new Mistake(
                "--agg "
                    + name
                    + ": give one sketch builder with its item first, and with no"
                    + " weight, DISTINCT or FILTER. Choose rows with --where."));
  }

  /** Whether a builder's arguments are an item by position, and then parameters alone. */
  private static boolean isPlain(Family family, List<String> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      List<Token> tokens = SqlText.tokens(arguments.get(i));
      boolean named = tokens.size() > 2 && tokens.get(1).is("=>");
      boolean weight =
          named
              ? tokens.get(0).is(Family.WEIGHT)
              : i > 0 && family.arguments().indexOf(Family.WEIGHT) == i - 1;
      if (weight || (i == 0 && (named || tokens.get(0).is("DISTINCT")))) {
        return false;
      }
    }
    return !arguments.isEmpty();
  }
}
