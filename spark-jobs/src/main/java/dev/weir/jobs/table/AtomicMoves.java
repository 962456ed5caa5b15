package dev.weir.jobs.table;

import static dev.weir.jobs.core.Locations.onDisk;

import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.web.WebHdfsFileSystem;

/**
 * Moves that happen in one step or not at all. On a local disk Hadoop's own do not: they check
 * first and move later, and move a file's checksums apart from it.
 */
final class AtomicMoves {
  /** File systems whose renames are atomic and refuse to replace. Object stores' are copies. */
  private static final Set<String> ATOMIC =
      Set.of("file", "hdfs", "webhdfs", "swebhdfs", "abfs", "abfss");

  private final FileSystem fs;
  private final boolean local;

  /** {@code table} is a real path, so it names the file system behind any viewfs mount point. */
  AtomicMoves(Path table, FileSystem fs) {
    if (!ATOMIC.contains(table.toUri().getScheme())) {
      throw new Mistake(
          "Batches need atomic renames, which %s does not have. Use an Iceberg table there."
              .formatted(Locations.show(table)));
    }
    this.fs = fs;
    local = Locations.isLocal(table);
  }

  /**
   * Whether {@link #replace} is atomic if the destination is an existing file. The two HDFS clients
   * send one request to the NameNode. Hadoop's default, as on ABFS, deletes and then renames.
   */
  boolean canReplaceFile() {
    return local || fs instanceof DistributedFileSystem || fs instanceof WebHdfsFileSystem;
  }

  /** Puts a file in its place, or fails if there is one. The source may remain. */
  void add(Path from, Path to) throws IOException {
    if (local) {
      Files.createLink(onDisk(to), onDisk(from));
    } else {
      rename(from, to, Rename.NONE);
    }
  }

  /** Moves a file, or a directory to a path where there is at most an empty directory. */
  void replace(Path from, Path to) throws IOException {
    if (local) {
      Files.move(onDisk(from), onDisk(to), StandardCopyOption.ATOMIC_MOVE);
    } else {
      rename(from, to, Rename.OVERWRITE);
    }
  }

  /** Avoids FileContext, which splits an overwriting rename into two requests on WebHDFS. */
  private void rename(Path from, Path to, Rename option) throws IOException {
    FileUtil.rename(fs, from, to, option);
    // The WebHDFS client discards the response body, in which a gateway may report a failure.
    if (fs.exists(from)) {
      throw new IOException("Cannot rename " + from + " to " + to + " with option " + option);
    }
  }
}
