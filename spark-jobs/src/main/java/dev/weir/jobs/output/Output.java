package dev.weir.jobs.output;

import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.InputFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A folder that appears complete or not at all.
 *
 * <p>Rows go to a hidden folder beside it, which is renamed when they are all there. An earlier
 * output is moved aside only then, and deleted last. If the job dies between the two renames, the
 * next job with this output moves the earlier one back. What lies aside is always whole, and only
 * the job that has replaced it ever deletes it.
 */
public final class Output {
  private final FileSystem fs;
  private final Path target;
  private final Path earlier;
  private final FileFormat format;
  private final boolean overwrite;

  /** Writes an output's files. */
  public interface Filler {
    void fill(Path folder) throws IOException;
  }

  private Output(FileSystem fs, Path target, FileFormat format, boolean overwrite) {
    this.fs = fs;
    this.target = target;
    this.earlier = Locations.aside(target);
    this.format = format;
    this.overwrite = overwrite;
  }

  /** The output, having checked that writing it would destroy nothing unasked. */
  public static Output open(
      String location, FileFormat format, boolean overwrite, InputFiles input, Configuration conf)
      throws IOException {
    Path target = Locations.real(Locations.qualify(location, conf), conf);
    FileSystem fs = target.getFileSystem(conf);
    if (Locations.holds(target, Locations.real(fs.getWorkingDirectory(), conf))
        || Locations.holds(target, Locations.real(fs.getHomeDirectory(), conf))) {
      throw new Mistake(
          "--output %s would replace your working or home directory. Specify a new directory."
              .formatted(location));
    }
    new OverlapCheck("--output " + location, target, conf)
        .requireDisjoint(input, format.toString(), overwrite);
    Output output = new Output(fs, target, format, overwrite);
    output.restoreEarlier();
    output.requireReplaceable();
    return output;
  }

  private void restoreEarlier() throws IOException {
    if (!fs.exists(earlier)) {
      return;
    }
    if (isOccupied()) {
      throw new Mistake(
          "A job was stopped while it replaced %s, and what was there before is in %s. Delete the one that you do not need."
              .formatted(this, Locations.show(earlier)));
    }
    fs.delete(target, false);
    rename(earlier, target);
  }

  private boolean isOccupied() throws IOException {
    return fs.exists(target) && fs.listStatus(target).length > 0;
  }

  private void requireReplaceable() throws IOException {
    if (!overwrite && isOccupied()) {
      throw new Mistake(this + " exists. Give --overwrite to replace it.");
    }
  }

  /** Writes rows. {@code csv} says how they become text, if the format is CSV or TSV. */
  public void write(Dataset<Row> rows, CsvText csv) throws IOException {
    write(staging -> writer(rows, csv).mode("append").save(staging.toString()));
  }

  /** Writes whatever {@code filler} puts into an empty folder. */
  public void write(Filler filler) throws IOException {
    requireMovable();
    try (Staging staging = Staging.in(fs, parent())) {
      Path made = new Path(staging.path(), "new");
      fs.mkdirs(made);
      filler.fill(made);
      staging.publish(() -> {
        swapIn(made, new Path(staging.path(), "replaced"));
        return true;
      });
    }
  }

  private void requireMovable() throws IOException {
    if (Locations.isLocal(target) && Locations.isMountPoint(target)) {
      throw new Mistake(this + " is a mount point and cannot be replaced. Specify a subdirectory.");
    }
  }

  private DataFrameWriter<Row> writer(Dataset<Row> rows, CsvText csv) {
    return switch (format) {
      case PARQUET, ORC -> rows.write().format(format.toString());
      case JSON -> rows.write().format("json").options(Cells.jsonOptions());
      case CSV -> csv.writer(rows);
      case TSV -> csv.writer(rows).option("sep", "\t").option("extension", "tsv");
    };
  }

  private void swapIn(Path made, Path bin) throws IOException {
    // Another job may have written the output meanwhile, or died in the attempt.
    restoreEarlier();
    requireReplaceable();
    if (!fs.exists(target)) {
      rename(made, target);
      return;
    }
    rename(target, earlier);
    try {
      rename(made, target);
    } catch (IOException failure) {
      restoreEarlier();
      throw failure;
    }
    rename(earlier, bin);
  }

  private void rename(Path from, Path to) throws IOException {
    if (Locations.isLocal(from)) {
      // Where a rename fails, Hadoop would copy instead, and into any folder that is in the way.
      Files.move(Locations.onDisk(from), Locations.onDisk(to), StandardCopyOption.ATOMIC_MOVE);
    } else if (!fs.rename(from, to)) {
      throw new IOException("Cannot move " + Locations.show(from) + " to " + Locations.show(to));
    }
  }

  /** The folder that holds the output, and that every executor therefore sees. */
  public Path parent() {
    return target.getParent();
  }

  /** The folder, for a message. */
  @Override
  public String toString() {
    return Locations.show(target);
  }
}
