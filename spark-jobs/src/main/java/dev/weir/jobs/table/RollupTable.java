package dev.weir.jobs.table;

import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.InputFiles;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A table that plain SQL reads. Each change to it is one atomic step, so a job that dies leaves it
 * as before or as after. Its {@code toString} names it for a message.
 */
public interface RollupTable {
  /** The Iceberg table of this name if that starts with a catalog's, and else the folder. */
  static RollupTable at(SparkSession spark, String location, FileFormat format, Console console)
      throws IOException {
    return isInCatalog(spark, location)
        ? new IcebergTable(spark, location)
        : new FolderTable(spark, location, format, console);
  }

  static boolean isInCatalog(SparkSession spark, String location) {
    return IcebergTable.isNamedBy(spark, location);
  }

  /** For a table that may hold batches, where a whole one was to be written. */
  static Mistake taken(RollupTable table) {
    return new Mistake(
        table
            + " exists. 'rollup --batch ID' adds to it, and --overwrite alone replaces all of it.");
  }

  /** The rows as they are now, with their {@link Merge} marks. */
  Dataset<Row> rows() throws IOException;

  /** The files that the rows are read from, where an output might overlap them. */
  InputFiles files() throws IOException;

  /** Whether this and {@code other} name one catalog table. Directories are compared by files. */
  default boolean isSameCatalogTable(RollupTable other) {
    return false;
  }

  /** The table as it is now, or nothing if there is none. */
  Optional<Snapshot> look() throws IOException;

  /** Refuses early what {@link #write} would, and a place that overlaps the input. */
  void checkWritable(InputFiles input, boolean replace) throws IOException;

  /** Writes a whole table. {@code lastCheck} runs when the rows are made, and may still fail it. */
  void write(Content content, boolean replace, Step lastCheck) throws IOException;

  /** Makes the table of its first batch. Returns false if another job made it first. */
  boolean create(Definition definition, Batch batch, Dataset<Row> rows) throws IOException;

  /** A table's rows, and the batches that have been merged into them. */
  record Content(Definition definition, Dataset<Row> rows, List<Batch> compacted) {}

  /** Work on files. */
  interface Step {
    void run() throws IOException;
  }

  /** A table at one moment. A change returns false, and is not made, if it lost to another. */
  interface Snapshot {
    Definition definition();

    List<Batch> batches() throws IOException;

    /** Whether no batch has been added or replaced since. */
    boolean isCurrent() throws IOException;

    /**
     * Adds a batch, or replaces the one of its id that this snapshot has.
     *
     * @param requireUniqueInput whether a concurrent load of the same input is a conflict
     */
    boolean put(Batch batch, Dataset<Row> rows, boolean requireUniqueInput) throws IOException;

    /** Replaces all rows with the same ones merged. */
    boolean compactInPlace(Dataset<Row> merged) throws IOException;
  }
}
