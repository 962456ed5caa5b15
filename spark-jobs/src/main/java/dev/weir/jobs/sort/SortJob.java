package dev.weir.jobs.sort;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Job;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.core.SqlText;
import dev.weir.jobs.input.ColumnUses;
import dev.weir.jobs.input.Input;
import dev.weir.jobs.input.InputArguments;
import dev.weir.jobs.output.CsvText;
import dev.weir.jobs.output.Output;
import dev.weir.jobs.output.OutputOptions;
import dev.weir.jobs.output.Plans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code weir sort}: writes the input in order. */
@Command(
    name = "sort",
    customSynopsis = "weir sort INPUT... --by ORDER [OPTIONS] --output DIR",
    description = {
      "Sort rows into files that are in order by name.",
      "It ends by reporting its I/O beside the least that the external-memory model allows."
    },
    footer = "  weir sort sample-data/events --by 'country, latency_ms desc' --output sorted")
public final class SortJob extends Job {
  @Option(
      names = "--by",
      required = true,
      paramLabel = "ORDER",
      description = "Columns or expressions, each perhaps with DESC and NULLS FIRST or NULLS LAST.")
  private List<String> order;

  @Mixin private OutputOptions outputOptions = new OutputOptions();

  @Mixin private CsvText csv = new CsvText();

  @Option(names = "--explain", description = "Print Spark's plan, and write nothing.")
  private boolean explain;

  @Mixin private InputArguments inputArguments = new InputArguments();

  @Override
  protected void checkOptions() {
    if (keys().isEmpty()) {
      throw new Mistake("Name what to sort by, as in --by 'country, latency desc'.");
    }
    if (!explain) {
      outputOptions.require();
    }
  }

  @Override
  public void run(SparkSession spark, Console console) throws IOException {
    // Text that goes back into text is carried as it was typed, so that 1.50 stays 1.50.
    ColumnUses uses =
        switch (outputOptions.format()) {
          case CSV, TSV -> new ColumnUses().copyAll(ColumnUses.Use.CARRIED);
          case JSON -> new ColumnUses().copyAll(ColumnUses.Use.SPELLED);
          case PARQUET, ORC -> new ColumnUses().all(ColumnUses.Use.STORED);
        };

    Input input = inputArguments.open(spark, console);
    keys().forEach(key -> key.declare(uses));
    if (explain) {
      input.read(uses, rows -> Plans.print(sorted(rows), console));
      return;
    }
    Output output = outputOptions.open(spark, input.files());
    long inputBytes = input.files().files().stream().mapToLong(FileStatus::getLen).sum();
    input.read(
        uses,
        rows -> {
          try (IoMeter meter = new IoMeter(spark.sparkContext())) {
            output.write(sorted(rows), csv);
            console.print(meter.read().describe(inputBytes, output.toString()));
            csv.reportEscapedCells(console);
          }
        });
  }

  private List<SortKey> keys() {
    return order.stream()
        .flatMap(list -> SqlText.split(list, ",").stream())
        .map(SortKey::parse)
        .toList();
  }

  /** Sorts by the typed keys, and outputs the copy of each key whose type differs from it. */
  private Dataset<Row> sorted(Dataset<Row> rows) {
    Map<String, DataType> types =
        Arrays.stream(rows.schema().fields())
            .collect(Collectors.toMap(StructField::name, StructField::dataType));
    Set<String> copyNames =
        types.keySet().stream().map(ColumnUses::getCopyName).collect(Collectors.toSet());
    List<String> columns =
        Arrays.stream(rows.columns()).filter(name -> !copyNames.contains(name)).toList();
    List<Column> outputs = new ArrayList<>();
    for (String name : columns) {
      String copyName = ColumnUses.getCopyName(name);
      boolean converted =
          types.containsKey(copyName) && !types.get(copyName).equals(types.get(name));
      outputs.add(converted ? ColumnNames.column(copyName).as(name) : ColumnNames.column(name));
    }
    Dataset<Row> sorted =
        rows.orderBy(keys().stream().map(key -> key.among(columns)).toArray(Column[]::new));
    return columns.size() == types.size() ? sorted : sorted.select(outputs.toArray(Column[]::new));
  }
}
