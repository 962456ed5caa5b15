package dev.weir.jobs.rollup;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.array_join;
import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.concat_ws;
import static org.apache.spark.sql.functions.greatest;
import static org.apache.spark.sql.functions.hex;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.nullif;
import static org.apache.spark.sql.functions.size;
import static org.apache.spark.sql.functions.slice;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.transform;
import static org.apache.spark.sql.functions.when;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Mistake;
import dev.weir.sketch.Sketches;
import dev.weir.sketch.family.Answer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Column;

/**
 * What one merged column comes to, in two forms.
 *
 * @param forPrograms named columns of plain values, with a bound in a column of its own
 * @param forPeople one cell, with each estimate beside its bounds
 */
record Reply(Map<String, Column> forPrograms, Column forPeople) {
  private static final Set<String> TIME_TYPES = Set.of("date", "timestamp", "timestamp_ntz");
  private static final String BINARY = "binary";
  private static final Set<String> PLAIN_TYPES = Set.of("bigint", "double", "boolean", BINARY);

  /** A value that is exact. */
  static Reply exact(String name, Column value) {
    return new Reply(Map.of(name, value), value);
  }

  /** Asks a merged sketch the main question that its family answers. */
  static Reply of(String name, StoredColumn stored, Questions questions) {
    Column sketch = ColumnNames.column(name);
    String itemType = stored.itemType();
    if (stored.answers(Answer.DISTINCT)) {
      return distinct(name, sketch, questions);
    } else if (stored.answers(Answer.QUANTILE)) {
      return quantiles(name, sketch, itemType, questions);
    } else if (stored.answers(Answer.TOP_K)
        && questions.lookups().stream().noneMatch(lookup -> lookup.concerns(name))) {
      return top(name, sketch, itemType, questions);
    } else if (stored.answers(Answer.FREQUENCY)) {
      return frequencies(name, sketch, itemType, questions);
    } else if (stored.answers(Answer.SAMPLE)) {
      return sample(name, sketch, itemType, questions);
    } else if (stored.answers(Answer.MEMBERSHIP)) {
      return members(name, sketch, itemType, questions);
    } else if (stored.answers(Answer.WINDOW_COUNT)) {
      return window(name, sketch, itemType, questions);
    }
    return exact(name, totalWeight(sketch));
  }

  private static Reply distinct(String name, Column sketch, Questions questions) {
    Column bounds = call_function("sketch_distinct_bounds", sketch, lit(questions.confidence));
    Map<String, Column> columns = new LinkedHashMap<>();
    putBounded(columns, name, bounds);
    return new Reply(columns, EstimateText.bounded(bounds, "estimate"));
  }

  private static Reply quantiles(String name, Column sketch, String itemType, Questions questions) {
    boolean isTime = itemType != null && TIME_TYPES.contains(itemType);
    Column type = lit(isTime ? itemType : "double");
    String suffix = Request.Kind.QUANTILES.suffix();
    String stem = name.endsWith(suffix) ? name.substring(0, name.length() - suffix.length()) : name;
    Map<String, Column> columns = new LinkedHashMap<>();
    List<Column> lines = new ArrayList<>();
    for (double rank : questions.ranks()) {
      Column bounds =
          call_function(
              "sketch_quantile_bounds", sketch, lit(rank), type, lit(questions.confidence));
      String label = label(rank);
      putBounded(columns, stem + "_" + label.replace('.', '_'), bounds);
      Column shown =
          isTime ? EstimateText.bounded(bounds, "estimate") : EstimateText.rounded(bounds);
      lines.add(concat(lit(label + ": "), shown));
    }
    return new Reply(columns, nullif(concat_ws("\n", lines.toArray(Column[]::new)), lit("")));
  }

  private static String label(double rank) {
    if (rank == 0 || rank == 1) {
      return rank == 0 ? "min" : "max";
    }
    return "p" + BigDecimal.valueOf(rank).movePointRight(2).stripTrailingZeros().toPlainString();
  }

  private static Reply top(String name, Column sketch, String itemType, Questions questions) {
    Column items = call_function("sketch_topk", sketch, lit(questions.top), plainType(itemType));
    if (BINARY.equals(itemType)) {
      items = transform(items, entry -> entry.withField("item", hex(entry.getField("item"))));
    }
    return new Reply(Map.of(name, items), EstimateText.counts(items));
  }

  private static Reply frequencies(
      String name, Column sketch, String itemType, Questions questions) {
    Column[] counts =
        questions.lookups().stream()
            .filter(lookup -> lookup.concerns(name))
            .map(lookup -> frequency(sketch, lookup.value(), itemType, questions))
            .toArray(Column[]::new);
    Map<String, Column> columns = new LinkedHashMap<>();
    columns.put(name + "_total", totalWeight(sketch));
    Column total = concat(lit("total: "), totalWeight(sketch).cast("string"));
    if (counts.length == 0) {
      return new Reply(columns, total);
    }
    columns.put(name, array(counts));
    return new Reply(columns, concat(EstimateText.counts(array(counts)), lit("\n"), total));
  }

  private static Column frequency(
      Column sketch, String value, String itemType, Questions questions) {
    Column confidence = lit(questions.confidence);
    Column bounds =
        lookUp(
            value,
            itemType,
            item -> call_function("sketch_frequency_bounds", sketch, item, confidence));
    return struct(
        lit(value).as("item"),
        bounds.getField("estimate").as("count"),
        bounds.getField("lower").as("lower"),
        bounds.getField("upper").as("upper"));
  }

  private static Reply members(String name, Column sketch, String itemType, Questions questions) {
    Column[] found =
        questions.members().stream()
            .filter(lookup -> lookup.concerns(name))
            .map(lookup ->
                struct(
                    lit(lookup.value()).as("item"),
                    lookUp(
                            lookup.value(),
                            itemType,
                            item -> testMembership(sketch, item, questions.maxFpp))
                        .as("found")))
            .toArray(Column[]::new);
    Column all = array(found).cast("array<struct<item:string,found:boolean>>");
    Column lines =
        transform(
            all,
            one ->
                concat(
                    one.getField("item"),
                    when(one.getField("found"), ": probably").otherwise(": no")));
    return new Reply(Map.of(name, all), array_join(lines, "\n"));
  }

  private static Column testMembership(Column sketch, Column item, Double maxFpp) {
    return maxFpp == null
        ? Sketches.sketch_contains(sketch, item)
        : Sketches.sketch_contains(sketch, item, maxFpp);
  }

  /**
   * Applies {@code lookup} to the item that {@code text} denotes. A sketch does not record whether
   * its 0.1 was a FLOAT or a DOUBLE, which are different items, so the greater result is returned.
   */
  private static Column lookUp(String text, String itemType, UnaryOperator<Column> lookup) {
    Column item = item(text, itemType);
    if (!"double".equals(itemType)) {
      return lookup.apply(item);
    }
    Column asFloat = item.cast("float");
    Column printsAsText = asFloat.cast("string").cast("double").equalTo(item);
    return greatest(lookup.apply(item), when(printsAsText, lookup.apply(asFloat)));
  }

  private static Reply window(String name, Column sketch, String itemType, Questions questions) {
    Map<String, Column> columns = new LinkedHashMap<>();
    columns.put(name + "_total", totalWeight(sketch));
    if (questions.since == null) {
      return new Reply(columns, concat(lit("total: "), totalWeight(sketch).cast("string")));
    }
    Column bounds =
        call_function("sketch_window_count_bounds", sketch, item(questions.since, itemType));
    putBounded(columns, name, bounds);
    return new Reply(columns, EstimateText.bounded(bounds, "estimate"));
  }

  /** Text from the command line as an item of the sketch's kind. */
  private static Column item(String text, String itemType) {
    if (itemType == null || itemType.equals("void") || itemType.startsWith("string")) {
      return lit(text);
    }
    if (!itemType.equals("decimal")) {
      return lit(text).cast(itemType);
    }
    try {
      // A cast to any one decimal type would round some values.
      return lit(new BigDecimal(text.strip()));
    } catch (NumberFormatException e) {
      throw new Mistake("The sketch's items are decimals, but the value is '" + text + "'.", e);
    }
  }

  private static Reply sample(String name, Column sketch, String itemType, Questions questions) {
    Column items = call_function("sketch_sample", sketch, plainType(itemType));
    if (BINARY.equals(itemType)) {
      items = transform(items, item -> hex(item));
    }
    Column shown = array_join(slice(items, 1, questions.top).cast("array<string>"), "\n");
    Column rest = size(items).minus(questions.top);
    Column more = when(rest.gt(0), concat(lit("\nand "), rest.cast("string"), lit(" more")));
    return new Reply(Map.of(name, items), concat(shown, coalesce(more, lit(""))));
  }

  /** Items keep their type where its name says all about it, and otherwise come as text. */
  private static Column plainType(String itemType) {
    boolean keeps =
        itemType != null && (PLAIN_TYPES.contains(itemType) || TIME_TYPES.contains(itemType));
    return lit(keeps ? itemType : "string");
  }

  private static Column totalWeight(Column sketch) {
    return call_function("sketch_info", sketch).getField("total_weight");
  }

  private static void putBounded(Map<String, Column> columns, String name, Column bounds) {
    columns.put(name, bounds.getField("estimate"));
    columns.put(name + "_lower", bounds.getField("lower"));
    columns.put(name + "_upper", bounds.getField("upper"));
  }
}
