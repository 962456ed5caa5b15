package dev.weir.jobs.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/**
 * Detects directories in which a log, and not the listing, determines the rows. All ancestors of a
 * file are inspected, so the result is the same for a subdirectory, a glob or a single file.
 */
public final class TableLogs {
  /** A kind of log, and the subdirectory that contains it. */
  private enum LogKind {
    DELTA("_delta_log", "a Delta"),
    HUDI(".hoodie", "a Hudi"),
    ICEBERG("metadata", "an Iceberg"),
    STREAM("_spark_metadata", "a stream's");

    final String directoryName;
    final String description;

    LogKind(String directoryName, String description) {
      this.directoryName = directoryName;
      this.description = description;
    }
  }

  /** The names of Iceberg's table metadata files, under a Hadoop catalog and under the others. */
  private static final Pattern ICEBERG_METADATA =
      Pattern.compile("(v\\d+|\\d+-[-\\p{XDigit}]{36})(\\.gz)?\\.metadata\\.json(\\.gz)?");

  /** A file's name in a stream's log. Names are unique, and stay right when the folder moves. */
  private static final Pattern LOGGED_NAME = Pattern.compile("\"path\":\"[^\"]*/([^\"/]+)\"");

  private final Configuration conf;
  private final Map<Path, List<LogKind>> logsByDirectory = new HashMap<>();
  private final Map<Path, Set<String>> committedNamesByDirectory = new HashMap<>();
  private final Set<Path> listedDirectories = new HashSet<>();

  TableLogs(Configuration conf) {
    this.conf = conf;
  }

  /** Rejects any of {@code files} that is a data file of a Delta, Hudi or Iceberg table. */
  public static void requireOutsideTables(List<Path> files, Configuration conf) throws IOException {
    TableLogs logs = new TableLogs(conf);
    for (Path file : files) {
      logs.isCommitted(file);
    }
  }

  /** Rejects a {@code directory} that is a table. Its {@code entries} save later lookups. */
  void inspectListing(Path directory, FileStatus[] entries) throws IOException {
    Set<String> names = new HashSet<>();
    Arrays.stream(entries).forEach(entry -> names.add(entry.getPath().getName()));
    listedDirectories.add(directory);
    for (LogKind kind : findLogs(directory, names)) {
      if (kind != LogKind.STREAM) {
        throw createTableError(Locations.show(directory) + " is", kind);
      }
    }
  }

  /**
   * Returns false for a file that a stream wrote but did not commit: after a crash, the stream
   * writes its rows again.
   *
   * @throws Mistake if {@code file} is a data file of a Delta, Hudi or Iceberg table
   */
  boolean isCommitted(Path file) throws IOException {
    // Those tables keep no rows in text files.
    boolean mayBeTableData = InputFiles.findFormat(file).map(FileFormat::isColumnar).orElse(true);
    boolean mayBeStreamOutput = file.getName().startsWith("part-");
    for (Path directory = file.getParent(); directory != null; directory = directory.getParent()) {
      for (LogKind kind : findLogs(directory, null)) {
        if (kind != LogKind.STREAM && mayBeTableData) {
          throw createTableError(
              "%s belongs to %s,".formatted(Locations.show(file), Locations.show(directory)), kind);
        }
        if (kind == LogKind.STREAM
            && (mayBeStreamOutput || listedDirectories.contains(directory))
            && !getCommittedNames(directory).contains(file.getName())) {
          return false;
        }
      }
      // A stream writes only to its directory and to partition directories below that.
      mayBeStreamOutput &= directory.getName().contains("=");
    }
    return true;
  }

  private static Mistake createTableError(String subject, LogKind kind) {
    return new Mistake(
        ("%s %s table, whose files include deleted and uncommitted rows. Read the table through its"
                + " catalog or connector, for example with 'weir sql' under spark-submit, and export"
                + " the rows.%s")
            .formatted(
                subject,
                kind.description,
                kind == LogKind.ICEBERG ? " 'weir query' accepts CATALOG.DB.TABLE." : ""));
  }

  /** {@code entryNames} is null if {@code directory} has not been listed. */
  private List<LogKind> findLogs(Path directory, Set<String> entryNames) throws IOException {
    List<LogKind> logs = logsByDirectory.get(directory);
    if (logs == null) {
      logs = new ArrayList<>();
      for (LogKind kind : LogKind.values()) {
        Path log = new Path(directory, kind.directoryName);
        boolean exists =
            entryNames == null
                ? Locations.isVisible(log, conf)
                : entryNames.contains(kind.directoryName);
        if (exists && (kind != LogKind.ICEBERG || containsIcebergMetadata(log))) {
          logs.add(kind);
        }
      }
      logsByDirectory.put(directory, logs);
    }
    return logs;
  }

  private boolean containsIcebergMetadata(Path directory) throws IOException {
    try {
      return Arrays.stream(directory.getFileSystem(conf).listStatus(directory))
          .anyMatch(entry -> ICEBERG_METADATA.matcher(entry.getPath().getName()).matches());
    } catch (AccessControlException | AccessDeniedException denied) {
      return false;
    }
  }

  private Set<String> getCommittedNames(Path directory) throws IOException {
    Set<String> names = committedNamesByDirectory.get(directory);
    if (names == null) {
      names = readStreamLog(new Path(directory, LogKind.STREAM.directoryName));
      committedNamesByDirectory.put(directory, names);
    }
    return names;
  }

  private Set<String> readStreamLog(Path log) throws IOException {
    FileSystem fs = log.getFileSystem(conf);
    Set<String> names = new HashSet<>();
    for (FileStatus batch : fs.listStatus(log, InputFiles::isData)) {
      try (InputStream in = fs.open(batch.getPath())) {
        LOGGED_NAME
            .matcher(new String(in.readAllBytes(), UTF_8))
            .results()
            .forEach(match -> names.add(match.group(1)));
      }
    }
    return names;
  }
}
