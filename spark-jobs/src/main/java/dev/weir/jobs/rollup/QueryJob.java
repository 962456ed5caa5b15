package dev.weir.jobs.rollup;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Job;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.ColumnUses;
import dev.weir.jobs.input.Input;
import dev.weir.jobs.input.InputFiles;
import dev.weir.jobs.input.InputOptions;
import dev.weir.jobs.output.Output;
import dev.weir.jobs.output.OutputOptions;
import dev.weir.jobs.output.Plans;
import dev.weir.jobs.output.PrintOptions;
import dev.weir.jobs.table.Merge;
import dev.weir.jobs.table.RollupTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weir query}: merges a table's rows into coarser groups, and reads the sketches. */
@Command(
    name = "query",
    customSynopsis = "weir query TABLE... [--by COLS] [--where EXPR] [OPTIONS]",
    description = {
      "Answer from a table of sketches, in plain numbers with bounds.",
      "Merges over everything not named in --by. COLS is a list with commas. Wherever a column"
          + " goes, NAME=EXPRESSION may go."
    },
    footer = {
      "  weir query daily --by country",
      "  weir query daily --by 'week=weekofyear(day)' --where \"country = 'DE'\" --format csv",
      "  weir query daily --columns latency_ms_quantiles --ranks 0.5,0.999 --by day -o latency"
    })
public final class QueryJob extends Job {
  private static final String BATCH_ROWS = "spark.sql.parquet.columnarReaderBatchSize";

  /** Spark reads 4,096 rows at a time, which is a gigabyte of full Count-Min sketches. */
  private static final int SKETCH_BATCH_ROWS = 256;

  @Parameters(
      arity = "1..*",
      paramLabel = "TABLE",
      description = "What 'weir rollup' wrote, or any Parquet or ORC with sketches in it.")
  private List<String> locations;

  @Mixin private Grouping grouping = new Grouping();

  @Option(
      names = "--columns",
      paramLabel = "COL",
      split = ",",
      description = "The table's columns to answer from. Default: all.")
  private List<String> chosen = new ArrayList<>();

  @Mixin private Questions questions = new Questions();

  @Option(
      names = "--agg",
      paramLabel = "NAME=SQL",
      description = "One more column, by any SQL aggregate over the table's columns.")
  private List<String> custom = new ArrayList<>();

  @Mixin private PrintOptions printing = new PrintOptions();

  @Mixin private OutputOptions outputOptions = new OutputOptions();

  @Option(names = "--explain", description = "Print Spark's plan in place of the answers.")
  private boolean explain;

  @Override
  protected void checkOptions() {
    questions.check();
    if (outputOptions.isGiven() && !printing.isTable()) {
      throw new Mistake("--format is for printed answers. With --output, give --output-format.");
    }
    if (Term.parseAll(custom).stream().anyMatch(Term::isColumn)) {
      throw new Mistake("--agg takes NAME=AGGREGATE, such as 'orders=sum(orders)'.");
    }
  }

  @Override
  public void run(SparkSession spark, Console console) throws IOException {
    readSketchesInSmallBatches(spark);
    if (locations.size() == 1 && RollupTable.isInCatalog(spark, locations.get(0))) {
      RollupTable table = RollupTable.at(spark, locations.get(0), FileFormat.PARQUET, console);
      respond(table.rows(), outputOptions.isGiven() ? table.files() : InputFiles.NONE, console);
      return;
    }
    Input input = Input.open(spark, locations, new InputOptions(), console);
    if (!input.files().format().isColumnar()) {
      throw noSketches();
    }
    input.read(new ColumnUses(), table -> respond(table, input.files(), console));
  }

  static void readSketchesInSmallBatches(SparkSession spark) {
    if (!spark.sparkContext().getConf().contains(BATCH_ROWS)) {
      spark.conf().set(BATCH_ROWS, SKETCH_BATCH_ROWS);
    }
  }

  private void respond(Dataset<Row> table, InputFiles files, Console console) throws IOException {
    if (explain) {
      Plans.print(answer(table, false, console), console);
    } else if (outputOptions.isGiven()) {
      Output output = outputOptions.open(table.sparkSession(), files);
      output.write(answer(table, false, console), printing.csv());
      printing.csv().reportEscapedCells(console);
      console.note("Wrote " + output);
    } else {
      printing.print(answer(table, printing.isTable(), console), console);
    }
  }

  private Dataset<Row> answer(Dataset<Row> table, boolean forPeople, Console console) {
    Map<String, Merge> merges = merges(table, console);
    Map<String, StoredColumn> sketches =
        StoredColumn.inspect(
            table,
            merges.keySet().stream().filter(name -> merges.get(name) == Merge.SKETCH).toList());
    questions.checkAgainst(sketches, console);
    for (String name : grouping.testedAmong(List.of(table.columns()))) {
      if (Merge.of(table.schema().apply(name)).orElse(Merge.KEY) != Merge.KEY) {
        console.note("--where tests " + name + " in each stored row, and not in the answer.");
      }
    }

    List<Column> aggregates = new ArrayList<>();
    merges.forEach((name, merge) -> aggregates.add(merge.apply(ColumnNames.column(name)).as(name)));
    Term.parseAll(custom).forEach(term -> aggregates.add(term.of(table).as(term.name())));
    Dataset<Row> merged = grouping.aggregate(table, aggregates);
    ColumnNames.requireDistinct(List.of(merged.columns()));

    List<Column> columns = new ArrayList<>();
    for (String name : merged.columns()) {
      Reply reply =
          sketches.containsKey(name)
              ? Reply.of(name, sketches.get(name), questions)
              : Reply.exact(name, ColumnNames.column(name));
      (forPeople ? Map.of(name, reply.forPeople()) : reply.forPrograms())
          .forEach((label, value) -> columns.add(value.as(label, Metadata.empty())));
    }
    Dataset<Row> answers = merged.select(columns.toArray(Column[]::new));
    ColumnNames.requireDistinct(List.of(answers.columns()));
    return sorted(answers);
  }

  /** A total sort would merge every sketch twice, the first time only to sample the keys. */
  private Dataset<Row> sorted(Dataset<Row> answers) {
    Column[] keys =
        grouping.keys().stream().map(key -> ColumnNames.column(key.name())).toArray(Column[]::new);
    return keys.length == 0 ? answers : answers.repartition(1).sortWithinPartitions(keys);
  }

  /** The columns to merge, and how. */
  private Map<String, Merge> merges(Dataset<Row> table, Console console) {
    List<String> all = List.of(table.columns());
    List<String> keys =
        grouping.keys().stream()
            .filter(Term::isColumn)
            .map(key -> ColumnNames.require(all, key.source()))
            .toList();
    List<String> wanted =
        chosen.isEmpty()
            ? all
            : chosen.stream().map(name -> ColumnNames.require(all, name)).toList();
    Map<String, Merge> merges = new LinkedHashMap<>();
    List<String> unmerged = new ArrayList<>();
    for (String name : wanted) {
      StructField field = table.schema().apply(name);
      Optional<Merge> merge = Merge.of(field);
      if (keys.contains(name)) {
        if (field.metadata().contains(Merge.METADATA_KEY) && merge.get() != Merge.KEY) {
          throw new Mistake("Column " + name + " is merged, so it cannot be in --by.");
        }
      } else if (merge.isPresent() && merge.get() != Merge.KEY) {
        merges.put(name, merge.get());
      } else if (!chosen.isEmpty()) {
        throw new Mistake("Column " + name + " is no sketch or total. Use it in --by or --agg.");
      } else if (merge.isEmpty() && field.dataType() instanceof NumericType) {
        unmerged.add(name);
      }
    }
    if (merges.isEmpty() && custom.isEmpty()) {
      throw noSketches();
    }
    if (!unmerged.isEmpty() && custom.isEmpty()) {
      console.note(
          "The table does not say how to merge "
              + String.join(", ", unmerged)
              + ". To include a total, give --agg 'NAME=sum(COL)'.");
    }
    return merges;
  }

  private Mistake noSketches() {
    return new Mistake(
        String.join(", ", locations)
            + " holds no sketches. Make a table with 'weir rollup' first.");
  }
}
