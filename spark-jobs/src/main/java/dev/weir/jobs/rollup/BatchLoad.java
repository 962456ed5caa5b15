package dev.weir.jobs.rollup;

import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Counts;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.ColumnUses;
import dev.weir.jobs.input.Input;
import dev.weir.jobs.table.Batch;
import dev.weir.jobs.table.Definition;
import dev.weir.jobs.table.RollupTable;
import dev.weir.jobs.table.RollupTable.Snapshot;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;

/** Adds a rollup to a table under an id, once, however often and by however many jobs it is run. */
final class BatchLoad {
  /** A job loses only to one that made the table, brought the same id or input, or compacted it. */
  private static final int MAX_ATTEMPTS = 5;

  private final Rollup rollup;
  private final RollupTable table;
  private final String id;
  private final boolean replace;
  private final boolean allowDuplicate;
  private final Console console;

  BatchLoad(
      Rollup rollup,
      RollupTable table,
      String id,
      boolean replace,
      boolean allowDuplicate,
      Console console) {
    this.rollup = rollup;
    this.table = table;
    this.id = id;
    this.replace = replace;
    this.allowDuplicate = allowDuplicate;
    this.console = console;
  }

  void run(Input input) throws IOException {
    table.checkWritable(input.files(), true);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Optional<Snapshot> seen = table.look();
      ColumnUses uses = rollup.uses().asBatch();
      seen.ifPresent(snapshot -> fixTypes(snapshot.definition(), uses));
      if (input.compute(uses, rows -> load(uses.inFixedTypes(rows), seen))) {
        return;
      }
    }
    throw new Mistake("Other jobs keep changing " + table + ". Run this one again.");
  }

  private void fixTypes(Definition definition, ColumnUses uses) {
    for (String name : rollup.names()) {
      definition
          .find(name)
          .ifPresent(column ->
              column.reads().forEach((read, type) -> uses.fix(read, DataType.fromDDL(type))));
    }
  }

  /** Returns false if another job changed what this one has seen. */
  private boolean load(Dataset<Row> rows, Optional<Snapshot> seen) throws IOException {
    Definition definition = rollup.define(rows);
    seen.ifPresent(snapshot -> snapshot.definition().requireSame(definition, table));
    List<Batch> batches = seen.isPresent() ? seen.get().batches() : List.of();
    InputChecksum.Result result =
        InputChecksum.compute(
            rollup, rows, batches.stream().anyMatch(InputChecksum::hasV1Checksum));
    InputChecksum checksum = result.checksum();

    Optional<Batch> known = batches.stream().filter(batch -> batch.id().equals(id)).findAny();
    boolean isSameInput = known.filter(checksum::matches).isPresent();
    if (isSameInput && !mustRewrite(known.get())) {
      console.note(
          "Batch %s is already in %s, with the same input. Nothing changed.".formatted(id, table));
      return true;
    }
    if (known.filter(Batch::compacted).filter(checksum::matchesWithoutKeys).isPresent()) {
      console.note(
          "Batch %s is already in %s, with the same row count and aggregated values. Nothing changed."
              .formatted(id, table));
      return true;
    }
    known.ifPresent(this::requireReplaceable);
    boolean requireUnique = !allowDuplicate && !isSameInput && checksum.rowCount() > 0;
    if (requireUnique) {
      rejectDuplicate(checksum, batches);
    }
    Batch batch = new Batch(id, checksum.serialize(), false);
    boolean stored =
        seen.isPresent()
            ? seen.get().put(batch, result.groups(), requireUnique)
            : table.create(definition, batch, result.groups());
    console.note(
        stored
            ? String.format(
                Locale.ROOT,
                "%s batch %s in %s: %s.",
                known.isPresent() ? "Replaced" : "Added",
                id,
                table,
                Counts.counted(checksum.rowCount(), "row"))
            : "Another job changed " + table + ". Starting again.");
    return stored;
  }

  private void requireReplaceable(Batch known) {
    String conflict = "Batch %s is already in %s, with other input.".formatted(id, table);
    if (known.compacted()) {
      throw new Mistake(
          conflict + " It has been compacted, so it cannot be replaced. Give new rows a new id.");
    }
    if (!replace) {
      throw new Mistake(conflict + " Give --overwrite to replace it, or a new id to add to it.");
    }
  }

  /** A 32-bit checksum may match by collision, so it does not cancel a requested replacement. */
  private boolean mustRewrite(Batch known) {
    return replace && !known.compacted() && InputChecksum.hasV1Checksum(known);
  }

  private void rejectDuplicate(InputChecksum checksum, List<Batch> batches) {
    for (Batch other : batches) {
      if (other.id().equals(id)) {
        continue;
      }
      String rowCount = Counts.counted(checksum.rowCount(), "row");
      if (checksum.matches(other)) {
        throw new Mistake(
            ("The input of batch %s is already in %s as batch %s: %s with the same values in the"
                    + " columns used. To count them again, give --allow-duplicate.")
                .formatted(id, table, other.id(), rowCount));
      }
      if (checksum.matchesWithoutKeys(other)) {
        throw new Mistake(
            ("The input of batch %s may already be in %s as batch %s: %s with the same aggregated"
                    + " values. Their keys cannot be compared, because a compaction dropped some. If"
                    + " the rows are new, give --allow-duplicate.")
                .formatted(id, table, other.id(), rowCount));
      }
    }
  }
}
