package dev.weir.jobs.rollup;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Job;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.Input;
import dev.weir.jobs.input.InputArguments;
import dev.weir.jobs.output.OutputOptions;
import dev.weir.jobs.output.Plans;
import dev.weir.jobs.table.Merge;
import dev.weir.jobs.table.RollupTable;
import dev.weir.jobs.table.RollupTable.Content;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code weir rollup}: turns raw rows into a table of sketches. */
@Command(
    name = "rollup",
    customSynopsis = "weir rollup INPUT... --by COLS [--distinct COLS] [OPTIONS] --output DIR",
    description = {
      "Turn raw rows into a small table of sketches, for 'weir query'.",
      "The table has the --by columns, row_count, and one column for each request. COLS is a list"
          + " with commas. Wherever a column goes, NAME=EXPRESSION may go."
    },
    footer = {
      "  weir rollup sample-data/events --by 'day=to_date(time),country' --distinct user_id \\",
      "      --quantiles latency_ms --top page --sum revenue --output daily",
      "  weir rollup 'logs/*.jsonl.gz' --by host --agg 'users=hll_sketch(user.id, 12)' -o hosts"
    })
public final class RollupJob extends Job {
  @Mixin private Grouping grouping = new Grouping();

  @Mixin private Requests.All requests = new Requests.All();

  @Mixin private OutputOptions outputOptions = new OutputOptions();

  @Option(
      names = "--batch",
      paramLabel = "ID",
      description = "Add to the table under this id, once. With --overwrite, replace that batch.")
  private String batch;

  @Option(
      names = "--allow-duplicate",
      description = "With --batch, add rows that the table already has under another id.")
  private boolean allowDuplicate;

  @Option(names = "--explain", description = "Print Spark's plan, and write nothing.")
  private boolean explain;

  @Mixin private InputArguments inputArguments = new InputArguments();

  @Override
  protected void checkOptions() {
    ColumnNames.requireDistinct(new Rollup(grouping, measures()).names());
    if (batch != null && (batch.isBlank() || outputOptions.format() != FileFormat.PARQUET)) {
      throw new Mistake(
          batch.isBlank()
              ? "--batch needs an id, such as a date."
              : "Batches are kept as Parquet.");
    }
    if (allowDuplicate && batch == null) {
      throw new Mistake("--allow-duplicate requires --batch ID.");
    }
    if (!explain) {
      outputOptions.require();
    }
    if (!outputOptions.format().isColumnar()) {
      throw new Mistake(
          "Sketches are binary, so a rollup is Parquet or ORC. For "
              + outputOptions.format()
              + ", run 'weir query' on it.");
    }
  }

  @Override
  public void run(SparkSession spark, Console console) throws IOException {
    Rollup rollup = new Rollup(grouping, measures());
    Input input = inputArguments.open(spark, console);
    if (explain) {
      input.read(rollup.uses(), rows -> Plans.print(rollup.of(rows), console));
      return;
    }
    RollupTable table =
        RollupTable.at(spark, outputOptions.location(), outputOptions.format(), console);
    boolean replace = outputOptions.overwrite();
    if (batch != null) {
      new BatchLoad(rollup, table, batch, replace, allowDuplicate, console).run(input);
      return;
    }
    table.checkWritable(input.files(), replace);
    Totals totals =
        input.compute(
            rollup.uses(),
            rows -> {
              Totals written = new Totals();
              Content content =
                  new Content(rollup.define(rows), written.count(rollup.of(rows)), List.of());
              table.write(content, replace, () -> {});
              return written;
            });
    console.note("Rolled up " + totals.inWords() + " in " + table);
  }

  private List<Measure> measures() {
    List<Measure> measures = new ArrayList<>();
    measures.add(new CustomMeasure(Merge.ROW_COUNT, "count(*)", Merge.SUM));
    measures.addAll(requests.measures());
    return measures;
  }
}
