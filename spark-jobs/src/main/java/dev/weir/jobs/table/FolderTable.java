package dev.weir.jobs.table;

import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.ColumnUses;
import dev.weir.jobs.input.Input;
import dev.weir.jobs.input.InputFiles;
import dev.weir.jobs.input.InputOptions;
import dev.weir.jobs.output.Output;
import dev.weir.jobs.output.Staging;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A folder of Parquet. A batch is one file, named by its id, so one move adds or replaces it and
 * the file system decides between jobs that bring the same id.
 */
final class FolderTable implements RollupTable {
  private final SparkSession spark;
  private final String location;
  private final FileFormat format;
  private final Console console;
  private final Configuration conf;
  private final Path folder;
  private final FileSystem fs;
  private final FolderFiles layout;

  FolderTable(SparkSession spark, String location, FileFormat format, Console console)
      throws IOException {
    this.spark = spark;
    this.location = location;
    this.format = format;
    this.console = console;
    conf = spark.sparkContext().hadoopConfiguration();
    folder = Locations.real(Locations.qualify(location, conf), conf);
    fs = folder.getFileSystem(conf);
    layout = new FolderFiles(fs);
  }

  @Override
  public Dataset<Row> rows() throws IOException {
    return Input.open(spark, List.of(location), new InputOptions(), console)
        .settledRows(new ColumnUses());
  }

  @Override
  public InputFiles files() throws IOException {
    return InputFiles.list(List.of(location), null, conf);
  }

  @Override
  public Optional<Snapshot> look() throws IOException {
    List<FileStatus> files = list();
    return files.isEmpty() ? Optional.empty() : Optional.of(new Listing(files));
  }

  private List<FileStatus> list() throws IOException {
    return !fs.exists(folder)
        ? List.of()
        : Arrays.stream(fs.listStatus(folder, InputFiles::isData)).sorted().toList();
  }

  @Override
  public void checkWritable(InputFiles input, boolean replace) throws IOException {
    if (!replace && list().stream().anyMatch(file -> FolderFiles.isBatch(file.getPath()))) {
      throw RollupTable.taken(this);
    }
    Output.open(location, format, replace, input, conf);
  }

  @Override
  public void write(Content content, boolean replace, Step lastCheck) throws IOException {
    Output.open(location, format, replace, InputFiles.NONE, conf)
        .write(staging -> {
          writer(FolderFiles.labelled(content.rows(), content.definition(), null))
              .save(staging.toString());
          layout.writeCompacted(staging, content.compacted());
          lastCheck.run();
        });
  }

  /**
   * First batches may differ in id and columns, so their files' names cannot decide between them.
   * Instead each is offered in a folder of one name. The offer that is there first stays until the
   * table has rows, and any job that finds it completes it.
   */
  @Override
  public boolean create(Definition definition, Batch batch, Dataset<Row> rows) throws IOException {
    AtomicMoves moves = new AtomicMoves(folder, fs);
    try (Staging staging = Staging.in(fs, folder)) {
      Path file = saveBatch(FolderFiles.labelled(rows, definition, batch), staging);
      Path offer = new Path(staging.path(), "offer");
      fs.mkdirs(offer);
      moves.replace(file, new Path(offer, FolderFiles.nameOf(batch.id())));
      return staging.publish(() -> {
        Path first = new Path(folder, FolderFiles.FIRST_BATCH);
        try {
          moves.replace(offer, first);
        } catch (IOException taken) {
          if (!fs.exists(first) && list().isEmpty()) {
            throw taken;
          }
          accept(first, moves);
          return false;
        }
        return accept(first, moves);
      });
    }
  }

  /** Makes an offer the table's first batch if it has none, and tells whether this job did. */
  private boolean accept(Path offer, AtomicMoves moves) throws IOException {
    boolean accepted = false;
    try {
      for (FileStatus file : fs.listStatus(offer, InputFiles::isData)) {
        Path place = new Path(folder, file.getPath().getName());
        accepted = list().isEmpty() && unlessBeaten(() -> moves.add(file.getPath(), place), place);
      }
    } catch (FileNotFoundException acceptedByAnother) {
      return false;
    }
    fs.delete(offer, true);
    return accepted;
  }

  /** Runs a move to a place. Returns false if another job has taken that. */
  private boolean unlessBeaten(Step move, Path place) throws IOException {
    try {
      move.run();
      return true;
    } catch (IOException failure) {
      if (!fs.exists(place)) {
        throw failure;
      }
      return false;
    }
  }

  /** Writes the rows as one file, and returns that. */
  private Path saveBatch(Dataset<Row> labelled, Staging staging) throws IOException {
    writer(labelled.repartition(1)).option("maxRecordsPerFile", 0).save(staging.path().toString());
    return fs.listStatus(staging.path(), InputFiles::isData)[0].getPath();
  }

  private DataFrameWriter<Row> writer(Dataset<Row> rows) {
    return rows.write().format(format.toString()).mode("append");
  }

  @Override
  public String toString() {
    return Locations.show(folder);
  }

  private final class Listing implements Snapshot {
    private final List<FileStatus> files;
    private final Definition definition;

    Listing(List<FileStatus> files) throws IOException {
      this.files = files;
      definition = Definition.parse(layout.definitionIn(files.get(0)), FolderTable.this);
    }

    @Override
    public Definition definition() {
      return definition;
    }

    @Override
    public List<Batch> batches() throws IOException {
      List<Batch> batches = new ArrayList<>(layout.compactedIn(folder));
      batches.addAll(layout.readBatches(files));
      return batches;
    }

    @Override
    public boolean isCurrent() throws IOException {
      return versions(list()).equals(versions(files));
    }

    private static List<List<?>> versions(List<FileStatus> files) {
      return files.stream().map(FolderFiles::getVersion).collect(Collectors.toList());
    }

    @Override
    public boolean put(Batch batch, Dataset<Row> rows, boolean requireUniqueInput)
        throws IOException {
      AtomicMoves moves = new AtomicMoves(folder, fs);
      Path target = new Path(folder, FolderFiles.nameOf(batch.id()));
      boolean replace =
          files.stream().anyMatch(f -> f.getPath().getName().equals(target.getName()));
      if (replace && !moves.canReplaceFile()) {
        throw new Mistake(
            ("--overwrite cannot replace batch %s in %s: the file system has no atomic overwriting"
                    + " rename, so a crash could lose the batch. Nothing changed. Use an Iceberg"
                    + " table there.")
                .formatted(batch.id(), FolderTable.this));
      }
      try (Staging staging = Staging.in(fs, folder)) {
        Path file = saveBatch(FolderFiles.labelled(rows, definition, batch), staging);
        Path pending =
            new Path(folder, FolderFiles.getPendingPrefix(batch.input()) + UUID.randomUUID());
        return staging.publish(() -> {
          try {
            moves.replace(file, pending);
            return (!requireUniqueInput || claimInput(batch, pending))
                && commitPending(pending, target, replace, moves);
          } finally {
            fs.delete(pending, false);
          }
        });
      }
    }

    /**
     * Revokes every other pending load of the input, and then returns whether the table lacks that
     * input. Of two concurrent loads, the later either deletes the pending file of the earlier or
     * finds its batch. A killed job holds no lock, so it blocks nobody.
     */
    private boolean claimInput(Batch batch, Path pending) throws IOException {
      String prefix = FolderFiles.getPendingPrefix(batch.input());
      for (FileStatus other : fs.listStatus(folder, path -> path.getName().startsWith(prefix))) {
        if (!other.getPath().getName().equals(pending.getName())) {
          fs.delete(other.getPath(), false);
        }
      }
      return layout.readBatches(list()).stream().noneMatch(b -> b.input().equals(batch.input()));
    }

    /** Returns false if another job has revoked {@code pending}, or added {@code target} first. */
    private boolean commitPending(Path pending, Path target, boolean replace, AtomicMoves moves)
        throws IOException {
      try {
        if (!replace) {
          return unlessBeaten(() -> moves.add(pending, target), target);
        }
        // A copy made through Hadoop has a checksum file, which would not match the new content.
        fs.delete(new Path(folder, "." + target.getName() + ".crc"), false);
        moves.replace(pending, target);
        return true;
      } catch (IOException failure) {
        if (fs.exists(pending)) {
          throw failure;
        }
        return false;
      }
    }

    @Override
    public boolean compactInPlace(Dataset<Row> merged) {
      throw new Mistake(
          "A folder cannot be compacted in place, where a reader might see half of it. Name a new"
              + " one with --output, or keep the table in Iceberg.");
    }
  }
}
