package dev.weir.jobs.rollup;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.xxhash64;

import dev.weir.jobs.check.Trial;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Job;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.ColumnUses;
import dev.weir.jobs.input.InputArguments;
import dev.weir.jobs.output.PrintOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.datasketches.memory.Memory;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code weir check}: how accurate a rollup's sketches are on the user's own data. */
@Command(
    name = "check",
    customSynopsis = "weir check INPUT... --by COLS [--distinct COLS] [OPTIONS]",
    description = {
      "Measure sketches against exact answers and DataSketches.",
      "It builds the sketches that 'weir rollup' would, and prints the error seen beside the error"
          + " that their 95%% bounds promise, the recall of the top items, and their size."
    },
    footer = {
      "  weir check sample-data/events --by country --distinct user_id --quantiles latency_ms \\",
      "      --top page --agg 'small=hll_sketch(user_id, 8)'"
    })
public final class CheckJob extends Job {
  @Mixin private Grouping grouping = new Grouping();

  @Mixin private Requests requests = new Requests();

  @Option(
      names = "--groups",
      paramLabel = "N",
      description = "Check only so many groups, drawn at random. Default: all.")
  private Integer groups;

  @Option(
      names = "--ranks",
      paramLabel = "RANK",
      split = ",",
      description = "The quantiles to ask for, from 0 to 1. Default: 0.5,0.9,0.99.")
  private List<Double> ranks = List.of(0.5, 0.9, 0.99);

  @Option(names = "--k", paramLabel = "N", description = "Top items to ask for. Default: 10.")
  private int k = 10;

  @Mixin private PrintOptions printOptions = new PrintOptions();

  @Mixin private InputArguments inputArguments = new InputArguments();

  @Override
  protected void checkOptions() {
    if (requests.measures().isEmpty()) {
      throw new Mistake("Name a column to check with --distinct, --quantiles, --top or --agg.");
    }
    if (k < 1 || (groups != null && groups < 1)) {
      throw new Mistake((k < 1 ? "--k" : "--groups") + " is at least 1.");
    }
    Questions.checkRanks(ranks);
  }

  @Override
  public void run(SparkSession spark, Console console) throws IOException {
    // On loading, DataSketches warns that it cannot go off the heap, which no check does.
    Console.quietly(() -> Memory.wrap(new byte[1]));
    ColumnUses uses = new Rollup(grouping, requests.measures()).uses();
    inputArguments.open(spark, console).read(uses, rows -> check(rows, console));
  }

  private void check(Dataset<Row> rows, Console console) {
    List<Measure> measures = requests.measures();
    List<Measure.Call> calls = measures.stream().map(measure -> measure.call(rows)).toList();
    List<Column> columns = new ArrayList<>(List.of(grouping.key(rows).as(Trial.GROUP)));
    calls.forEach(call -> columns.add(call.item().as(Trial.VALUE + columns.size())));
    // Stored, so that the input is read once and sketches and exact counts see the same rows.
    Dataset<Row> chosen =
        inSomeGroups(grouping.choose(rows).select(columns.toArray(Column[]::new)))
            .persist(StorageLevel.DISK_ONLY());
    try {
      List<Row> report = new ArrayList<>();
      StructType schema = null;
      for (int i = 0; i < calls.size(); i++) {
        Dataset<Row> input =
            chosen.select(col(Trial.GROUP), col(Trial.VALUE + (i + 1)).as(Trial.VALUE));
        Dataset<Row> part =
            new Trial(input, calls.get(i).builder(), ranks, k)
                .report()
                .select(lit(measures.get(i).name()).as("column"), col("*"));
        schema = part.schema();
        if (!report.addAll(part.collectAsList())) {
          console.note(measures.get(i).name() + " has no values to check.");
        }
      }
      printOptions.print(rows.sparkSession().createDataFrame(report, schema), console);
    } finally {
      chosen.unpersist();
    }
  }

  private Dataset<Row> inSomeGroups(Dataset<Row> rows) {
    if (groups == null) {
      return rows;
    }
    Dataset<Row> drawn =
        rows.select(Trial.GROUP).distinct().orderBy(xxhash64(col(Trial.GROUP))).limit(groups);
    return rows.join(broadcast(drawn), Trial.GROUP, "left_semi");
  }
}
