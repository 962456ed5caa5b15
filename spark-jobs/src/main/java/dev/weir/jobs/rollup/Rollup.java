package dev.weir.jobs.rollup;

import dev.weir.jobs.input.ColumnUses;
import dev.weir.jobs.input.ColumnUses.Use;
import dev.weir.jobs.table.Definition;
import dev.weir.jobs.table.Merge;
import dev.weir.sketch.Sketch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** What {@code weir rollup} is asked to make of raw rows. */
record Rollup(Grouping grouping, List<Measure> measures) {
  /** The table's columns. */
  List<String> names() {
    return Stream.concat(
            grouping.keys().stream().map(Term::name), measures.stream().map(Measure::name))
        .toList();
  }

  ColumnUses uses() {
    ColumnUses uses = new ColumnUses();
    grouping.declare(uses);
    measures.forEach(measure -> measure.declare(uses));
    return uses;
  }

  /** The table's rows, with any further aggregates as their last columns. */
  Dataset<Row> of(Dataset<Row> rows, Column... further) {
    List<Column> aggregates = new ArrayList<>();
    measures.forEach(m -> aggregates.add(m.merge().mark(m.aggregate(rows), m.name())));
    aggregates.addAll(List.of(further));
    return grouping.aggregate(rows, aggregates);
  }

  /** The input columns that the table is made of. Those that only choose rows are not. */
  List<String> sources(Dataset<Row> rows) {
    ColumnUses uses = new ColumnUses();
    grouping.keys().forEach(key -> key.declare(uses, Use.KEY));
    measures.forEach(measure -> measure.declare(uses));
    return uses.usedOf(List.of(rows.columns()));
  }

  /** Returns the input columns that the measures aggregate. */
  List<String> listMeasureSources(Dataset<Row> rows) {
    ColumnUses uses = new ColumnUses();
    measures.forEach(measure -> measure.declare(uses));
    return uses.usedOf(List.of(rows.columns()));
  }

  Definition define(Dataset<Row> rows) {
    StructType schema = of(rows).schema();
    Map<String, String> sketches = sketchKinds(rows);
    List<Definition.Entry> entries = new ArrayList<>();
    for (Term key : grouping.keys()) {
      entries.add(
          new Definition.Entry(
              key.name(),
              Merge.KEY.word(),
              key.source(),
              schema.apply(key.name()).dataType().sql(),
              reads(rows, uses -> key.declare(uses, Use.KEY))));
    }
    for (Measure measure : measures) {
      entries.add(
          new Definition.Entry(
              measure.name(),
              measure.merge().word(),
              measure.sql(),
              sketches.getOrDefault(measure.name(), schema.apply(measure.name()).dataType().sql()),
              reads(rows, measure::declare)));
    }
    return new Definition(entries);
  }

  /** The family and the kind of item of each column of sketches, as empty ones tell them. */
  private Map<String, String> sketchKinds(Dataset<Row> rows) {
    List<Measure> sketches = measures.stream().filter(m -> m.merge() == Merge.SKETCH).toList();
    Row empty =
        rows
            .limit(0)
            .select(sketches.stream().map(m -> m.aggregate(rows)).toArray(Column[]::new))
            .takeAsList(1)
            .stream()
            .findFirst()
            .orElse(null);
    Map<String, String> kinds = new LinkedHashMap<>();
    for (int i = 0; i < sketches.size(); i++) {
      if (!empty.isNullAt(i)) {
        Sketch sketch = Sketch.read(empty.getAs(i));
        kinds.put(sketches.get(i).name(), sketch.family() + " of " + sketch.itemType());
      }
    }
    return kinds;
  }

  /** Nested types are left free, since only a field of them may be used. */
  private static Map<String, String> reads(Dataset<Row> rows, Consumer<ColumnUses> declaration) {
    ColumnUses uses = new ColumnUses();
    declaration.accept(uses);
    Map<String, String> types = new TreeMap<>();
    for (String name : uses.usedOf(List.of(rows.columns()))) {
      DataType type = rows.schema().apply(name).dataType();
      if (!isNested(type)) {
        types.put(name, type.sql());
      }
    }
    return types;
  }

  static boolean isNested(DataType type) {
    return type instanceof StructType || type instanceof ArrayType || type instanceof MapType;
  }
}
