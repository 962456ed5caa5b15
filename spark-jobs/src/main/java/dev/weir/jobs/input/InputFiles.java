package dev.weir.jobs.input;

import static java.util.stream.Collectors.joining;

import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The files that file names, folders or globs stand for, each once and all of one format.
 *
 * @param base the folder below which names such as {@code day=2026-03-02} are columns
 * @param roots the files and folders that were named or matched
 * @param files the data files in and below the roots, by name
 * @param directories every directory in and below the roots that the listing saw, also hidden ones
 * @param globs the locations that were patterns
 * @param skipped files that appear to contain data, but are not read
 */
public record InputFiles(
    Path base,
    List<Path> roots,
    List<FileStatus> files,
    FileFormat format,
    List<Path> directories,
    List<Glob> globs,
    SkippedFiles skipped) {
  /** For rows that come from no file. */
  public static final InputFiles NONE =
      new InputFiles(
          null, List.of(), List.of(), FileFormat.PARQUET, List.of(), List.of(), new SkippedFiles());

  private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

  /** Lists {@code locations}. {@code declared} is null if the file names determine the format. */
  public static InputFiles list(List<String> locations, FileFormat declared, Configuration conf)
      throws IOException {
    return list(locations, declared, null, conf);
  }

  /** {@code unnamed} is the format of a file whose name tells none, or null to refuse those. */
  static InputFiles list(
      List<String> locations, FileFormat declared, FileFormat unnamed, Configuration conf)
      throws IOException {
    Path base = null;
    FileListing listing = new FileListing(conf);
    for (String location : locations) {
      Path path = Locations.qualify(location, conf);
      Path existing = Locations.findExistingAncestor(path.getFileSystem(conf), path);
      Path top = abovePartitions(existing, location);
      base = base == null ? top : commonFolder(base, top);
      // A name that exists is never a pattern, so that "data [old]" can be read.
      if (existing.equals(path)) {
        listing.addPath(path);
      } else {
        listing.addGlob(Glob.of(existing, path), location);
      }
    }
    List<FileStatus> files = listing.getDistinctFiles();
    if (files.isEmpty()) {
      String skipped = listing.skipped.describe().stream().map(" "::concat).collect(joining());
      throw new Mistake(String.join(", ", locations) + " holds no data files." + skipped);
    }
    return new InputFiles(
        base,
        listing.roots,
        files,
        declared != null ? declared : formatOf(files, unnamed),
        listing.directories,
        listing.globs,
        listing.skipped);
  }

  /**
   * Returns the top-level entries of a catalog table's {@code directory} as its files. They protect
   * the table from an overlapping output, and cannot be read as rows.
   */
  public static InputFiles listTableDirectory(Path directory, Configuration conf)
      throws IOException {
    List<FileStatus> entries = List.of(directory.getFileSystem(conf).listStatus(directory));
    List<Path> directories = new ArrayList<>(List.of(directory));
    entries.stream().filter(FileStatus::isDirectory).forEach(e -> directories.add(e.getPath()));
    return new InputFiles(
        directory, List.of(directory), entries, NONE.format, directories, List.of(), NONE.skipped);
  }

  /** Names the skipped data files on {@code console}, and returns this. */
  InputFiles reportSkipped(Console console) {
    skipped.describe().forEach(console::note);
    return this;
  }

  /** So that {@code logs/day=2026-03-02} has its column, as {@code logs} has. */
  private static Path abovePartitions(Path path, String typed) {
    Path top = path;
    for (Path part = path; !part.isRoot(); part = part.getParent()) {
      if (part.getName().contains("=") && typed.contains(part.getName())) {
        top = part.getParent();
      }
    }
    return top;
  }

  private static Path commonFolder(Path first, Path second) {
    Path folder = first;
    while (!folder.isRoot() && !Locations.holds(folder, second)) {
      folder = folder.getParent();
    }
    return folder;
  }

  /** Passes over what Spark passes over, and a folder's README. */
  public static boolean isData(Path path) {
    return !isHidden(path) && !path.getName().matches("(?i)readme(\\.md|\\.txt)?");
  }

  static boolean isHidden(Path path) {
    String name = path.getName();
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  private static FileFormat formatOf(List<FileStatus> files, FileFormat unnamed) {
    Path first = files.get(0).getPath();
    FileFormat format = formatOf(first, unnamed);
    for (FileStatus file : files) {
      if (formatOf(file.getPath(), unnamed) != format) {
        throw new Mistake(
            Locations.show(first)
                + " and "
                + Locations.show(file.getPath())
                + " differ in format. Choose files of one format with a glob.");
      }
    }
    return format;
  }

  private static FileFormat formatOf(Path file, FileFormat unnamed) {
    return findFormat(file)
        .or(() -> Optional.ofNullable(unnamed))
        .orElseThrow(() ->
            new Mistake(
                "The name of "
                    + Locations.show(file)
                    + " does not tell its format. If it is Parquet, ORC, CSV, TSV or JSON Lines, say"
                    + " so with --input-format. Otherwise leave it out with a glob."));
  }

  /** Returns the format that the extension of {@code file} denotes, if any. */
  static Optional<FileFormat> findFormat(Path file) {
    return Optional.ofNullable(
        switch (getExtension(file)) {
          case "parquet", "parq", "pq" -> FileFormat.PARQUET;
          case "orc" -> FileFormat.ORC;
          case "csv", "txt" -> FileFormat.CSV;
          case "tsv", "tab" -> FileFormat.TSV;
          case "json", "jsonl", "ndjson" -> FileFormat.JSON;
          default -> null;
        });
  }

  /** Returns the lowercase extension before any compression suffix, or "" if there is none. */
  static String getExtension(Path file) {
    return StringUtils.substringAfterLast(
        Compression.withoutExtension(file.getName().toLowerCase(Locale.ROOT)), ".");
  }

  /** The columns that a file's folders give it, as in {@code day=2026-03-02/}. Missing is "". */
  Map<String, String> partitionValues(FileStatus file) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Path folder = file.getPath().getParent();
        folder.depth() > base.depth();
        folder = folder.getParent()) {
      String[] parts = folder.getName().split("=", 2);
      if (parts.length == 2) {
        values.put(unescape(parts[0]), parts[1].equals(HIVE_NULL) ? "" : unescape(parts[1]));
      }
    }
    return values;
  }

  /** Undoes %XX. Unlike in a URL, a plus and any other percent sign stand for themselves. */
  private static String unescape(String name) {
    String encoded = name.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
    return URLDecoder.decode(encoded, StandardCharsets.UTF_8);
  }
}
