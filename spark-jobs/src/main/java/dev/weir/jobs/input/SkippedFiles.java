package dev.weir.jobs.input;

import static java.util.stream.Collectors.joining;

import dev.weir.jobs.core.Locations;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** The files that a listing skips although they appear to contain data. */
public final class SkippedFiles {
  private static final int MAX_NAMED_FILES = 10;

  /** Hidden directories are not listed once this many hidden files are known. */
  private static final int MAX_HIDDEN_FILES = 1000;

  /** READMEs, macOS resource forks, and the metadata of Weir and of output committers. */
  private static final Pattern METADATA_FILE =
      Pattern.compile(
          "(?i)readme.*|\\._.*|_SUCCESS|_(common_)?metadata|_(started|committed)_[^.]*"
              + "|_compacted_batches\\.json");

  private static final Pattern INTERNAL_DIRECTORY =
      Pattern.compile("\\..*|_temporary|_spark_metadata|_delta_log|__MACOSX");

  private final Set<Path> hiddenFiles = new TreeSet<>();
  private final Set<Path> uncommittedFiles = new TreeSet<>();
  private final Set<Path> readFiles = new HashSet<>();
  private final Set<String> readExtensions = new HashSet<>();

  SkippedFiles() {}

  /** Whether a directory of this name belongs to a tool, so that its files are never input. */
  static boolean isInternalDirectory(String name) {
    return INTERNAL_DIRECTORY.matcher(name).matches();
  }

  /** Records a hidden file, or the files below a hidden directory. */
  void addHidden(FileSystem fs, FileStatus entry) throws IOException {
    String name = entry.getPath().getName();
    if (entry.isFile()) {
      if (entry.getLen() > 0 && !METADATA_FILE.matcher(name).matches()) {
        hiddenFiles.add(entry.getPath());
      }
    } else if (!isInternalDirectory(name) && hiddenFiles.size() < MAX_HIDDEN_FILES) {
      try {
        for (FileStatus child : fs.listStatus(entry.getPath())) {
          addHidden(fs, child);
        }
      } catch (FileNotFoundException | AccessControlException | AccessDeniedException unlistable) {
        // A directory that is not input need not be readable.
      }
    }
  }

  void addUncommitted(Path file) {
    uncommittedFiles.add(file);
  }

  /** Records a file that is read. A hidden file with the same extension then counts as data. */
  void addReadFile(Path file) {
    readFiles.add(file);
    readExtensions.add(InputFiles.getExtension(file));
  }

  /** Returns one message for each reason for which data files were skipped. */
  List<String> describe() {
    List<Path> dataFiles = hiddenFiles.stream().filter(this::isUnreadData).toList();
    List<String> messages = new ArrayList<>();
    if (!dataFiles.isEmpty()) {
      messages.add(
          "Skipped %s: names that start with _ or . are hidden. To read such a file, rename it."
              .formatted(formatPaths(dataFiles)));
    }
    if (!uncommittedFiles.isEmpty()) {
      messages.add(
          "Skipped %s: not committed in the stream's _spark_metadata log."
              .formatted(formatPaths(uncommittedFiles)));
    }
    return messages;
  }

  private boolean isUnreadData(Path file) {
    return !readFiles.contains(file)
        && (InputFiles.findFormat(file).isPresent()
            || readExtensions.contains(InputFiles.getExtension(file)));
  }

  private static String formatPaths(Collection<Path> files) {
    return files.stream().limit(MAX_NAMED_FILES).map(Locations::show).collect(joining(", "))
        + (files.size() > MAX_NAMED_FILES ? " and more" : "");
  }
}
