package dev.weir.jobs.input;

import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Traverses the locations of an input, and accumulates the components of {@link InputFiles}. */
final class FileListing {
  final List<Path> roots = new ArrayList<>();
  final List<Path> directories = new ArrayList<>();
  final List<Glob> globs = new ArrayList<>();
  final SkippedFiles skipped = new SkippedFiles();

  private final Map<Path, FileStatus> filesByRealPath = new HashMap<>();
  private final Configuration conf;
  private final TableLogs tableLogs;

  FileListing(Configuration conf) {
    this.conf = conf;
    tableLogs = new TableLogs(conf);
  }

  /** Adds an existing file or directory, even if its name is hidden. */
  void addPath(Path path) throws IOException {
    FileSystem fs = path.getFileSystem(conf);
    FileStatus status = fs.getFileStatus(path);
    roots.add(status.getPath());
    addTree(fs, status);
  }

  /** Adds the matches of {@code glob}, which the user typed as {@code location}. */
  void addGlob(Glob glob, String location) throws IOException {
    FileSystem fs = glob.directory().getFileSystem(conf);
    requireNotAside(
        fs, Locations.aside(Locations.append(glob.directory(), List.of(glob.pattern()))));
    FileStatus[] aside = fs.globStatus(Locations.aside(glob.toPath()));
    for (FileStatus entry : aside == null ? new FileStatus[0] : aside) {
      requireNotAside(fs, entry.getPath());
    }
    FileStatus[] matches = fs.globStatus(glob.toPath());
    if (matches == null || matches.length == 0) {
      throw new Mistake(
          matches == null ? location + " does not exist." : "Nothing matches " + location + ".");
    }
    globs.add(glob);
    for (FileStatus match : matches) {
      if (isInInternalDirectory(fs, match.getPath(), glob)) {
        continue;
      }
      if (InputFiles.isData(match.getPath())) {
        roots.add(match.getPath());
        addTree(fs, match);
      } else {
        skipped.addHidden(fs, match);
      }
    }
  }

  /** Hadoop's wildcards also match directories of uncommitted files, such as _temporary. */
  private static boolean isInInternalDirectory(FileSystem fs, Path match, Glob glob)
      throws IOException {
    for (Path directory = match.getParent();
        directory.depth() > glob.directory().depth();
        directory = directory.getParent()) {
      String name = directory.getName();
      if (SkippedFiles.isInternalDirectory(name) && !glob.pattern().contains(name)) {
        requireNotAside(fs, directory);
        return true;
      }
    }
    return false;
  }

  /** Returns the data files in order of path. A file with several links is listed once. */
  List<FileStatus> getDistinctFiles() {
    return filesByRealPath.values().stream().sorted().toList();
  }

  private void addTree(FileSystem fs, FileStatus entry) throws IOException {
    if (entry.isFile()) {
      addFile(entry);
      return;
    }
    directories.add(entry.getPath());
    FileStatus[] children = fs.listStatus(entry.getPath());
    tableLogs.inspectListing(entry.getPath(), children);
    for (FileStatus child : children) {
      requireNotAside(fs, child.getPath());
      if (InputFiles.isData(child.getPath())) {
        addTree(fs, child);
      } else {
        skipped.addHidden(fs, child);
        if (child.isDirectory()) {
          directories.add(child.getPath());
        }
      }
    }
  }

  private void addFile(FileStatus file) throws IOException {
    Path path = file.getPath();
    Path realPath = Locations.real(path, conf);
    if (!tableLogs.isCommitted(path)
        || (!realPath.equals(path) && !tableLogs.isCommitted(realPath))) {
      skipped.addUncommitted(path);
      return;
    }
    skipped.addReadFile(path);
    // The file's own name takes precedence over a link's, such as latest.csv.
    filesByRealPath.merge(
        realPath,
        file,
        (previous, added) ->
            path.equals(realPath)
                    || (!previous.getPath().equals(realPath) && added.compareTo(previous) < 0)
                ? added
                : previous);
  }

  /** Without this, an output that a killed job had moved aside would be left out in silence. */
  private static void requireNotAside(FileSystem fs, Path entry) throws IOException {
    Optional<Path> owner = Locations.ownerOfAside(entry);
    if (owner.isPresent() && !fs.exists(owner.get()) && fs.exists(entry)) {
      throw new Mistake(
          "A job was stopped while it replaced %s. Run it again, or move %s back there."
              .formatted(Locations.show(owner.get()), Locations.show(entry)));
    }
  }
}
