package dev.weir.jobs.rollup;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Job;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.output.FolderOptions;
import dev.weir.jobs.table.Batch;
import dev.weir.jobs.table.Definition;
import dev.weir.jobs.table.Definition.Entry;
import dev.weir.jobs.table.Merge;
import dev.weir.jobs.table.RollupTable;
import dev.weir.jobs.table.RollupTable.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weir compact}: merges a table's batches into one row for each group. */
@Command(
    name = "compact",
    customSynopsis = "weir compact TABLE [--by COLS] [--output TABLE]",
    description = {
      "Merge a table's batches into one row for each group.",
      "A folder needs --output. An Iceberg table is compacted in place without it. The ids of the"
          + " batches are kept, so none can be loaded twice."
    },
    footer = {
      "  weir compact daily --output daily_compacted",
      "  weir compact daily --by \"month=trunc(day, 'month'),country\" --output monthly"
    })
public final class CompactJob extends Job {
  @Parameters(paramLabel = "TABLE", description = "What 'weir rollup' wrote.")
  private String location;

  @Option(
      names = "--by",
      paramLabel = "COLS",
      description = "Fewer keys, or NAME=EXPRESSION over them. Default: all keys.")
  private List<String> by = new ArrayList<>();

  @Mixin private FolderOptions output = new FolderOptions();

  @Override
  protected void checkOptions() {
    if (!by.isEmpty() && !output.isGiven()) {
      throw new Mistake("--by makes a table with other columns. Name it with --output.");
    }
  }

  @Override
  public void run(SparkSession spark, Console console) throws IOException {
    QueryJob.readSketchesInSmallBatches(spark);
    RollupTable table = RollupTable.at(spark, location, FileFormat.PARQUET, console);
    RollupTable target =
        output.isGiven()
            ? RollupTable.at(spark, output.location(), output.format(), console)
            : table;
    if (output.isGiven()) {
      if (table.isSameCatalogTable(target)) {
        throw new Mistake("To compact " + table + " in place, leave out --output.");
      }
      target.checkWritable(table.files(), output.overwrite());
    }
    Snapshot seen =
        table.look().orElseThrow(() -> new Mistake(table + " does not exist, or is empty."));
    List<Batch> batches =
        seen.batches().stream().map(batch -> new Batch(batch.id(), batch.input(), true)).toList();
    Totals totals = new Totals();
    RollupTable.Content content = merge(seen.definition(), table.rows(), batches, totals);
    if (output.isGiven()) {
      target.write(content, output.overwrite(), () -> requireUnchanged(seen.isCurrent(), table));
    } else {
      requireUnchanged(seen.compactInPlace(content.rows()), table);
    }
    console.note("Compacted " + totals.inWords() + " in " + target);
  }

  private RollupTable.Content merge(
      Definition source, Dataset<Row> rows, List<Batch> batches, Totals totals) {
    List<Entry> keys = source.columns().stream().filter(c -> c.rule() == Merge.KEY).toList();
    Dataset<Row> keyColumns =
        rows.select(
            keys.stream().map(key -> ColumnNames.column(key.name())).toArray(Column[]::new));
    List<Term> terms =
        by.isEmpty()
            ? keys.stream().map(key -> new Term(key.name(), key.name(), true)).toList()
            : Term.parseAll(by);
    List<Entry> entries = new ArrayList<>();
    List<Column> groups = new ArrayList<>();
    for (Term term : terms) {
      Column key = term.of(keyColumns).as(term.name());
      String type = keyColumns.select(key).schema().fields()[0].dataType().sql();
      Entry kept = term.isColumn() ? source.find(term.source()).orElseThrow() : null;
      entries.add(
          kept == null
              ? new Entry(term.name(), Merge.KEY.word(), null, type, Map.of())
              : new Entry(term.name(), kept.merge(), kept.sql(), kept.holds(), kept.reads()));
      groups.add(key);
    }
    List<Column> merges = new ArrayList<>();
    for (Entry entry : source.columns()) {
      if (entry.rule() != Merge.KEY) {
        entries.add(entry);
        Column merged = entry.rule().apply(ColumnNames.column(entry.name()));
        // A sum of decimals is wider than they are, and later batches would no longer fit it.
        merges.add(merged.cast(rows.schema().apply(entry.name()).dataType()).as(entry.name()));
      }
    }
    ColumnNames.requireDistinct(entries.stream().map(Entry::name).toList());
    Dataset<Row> merged = totals.count(Grouping.aggregate(rows, groups, merges));
    return new RollupTable.Content(new Definition(entries), merged, batches);
  }

  private static void requireUnchanged(boolean unchanged, RollupTable table) {
    if (!unchanged) {
      throw new Mistake(
          "A batch arrived in " + table + " meanwhile, so nothing was written. Run this again.");
    }
  }
}
