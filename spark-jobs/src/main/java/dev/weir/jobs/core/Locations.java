package dev.weir.jobs.core;

import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsConstants;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** Paths on any Hadoop file system, as users type and read them. */
public final class Locations {
  private static final String ASIDE = ".weir-earlier";

  private Locations() {}

  /** The absolute path, with its file system. */
  public static Path qualify(String location, Configuration conf) throws IOException {
    if (location.isEmpty()) {
      throw new Mistake("A path is empty.");
    }
    // Hadoop would take "10" in "10:00.csv" for a scheme.
    Path path =
        location.matches("(?s)[\\w+.-]+:/.*") ? new Path(location) : new Path(null, null, location);
    return path.getFileSystem(conf).makeQualified(path);
  }

  /** The path with viewfs mount points and local symbolic links resolved. It need not exist. */
  public static Path real(Path path, Configuration conf) throws IOException {
    Path resolved = path;
    if (FsConstants.VIEWFS_SCHEME.equals(path.toUri().getScheme())) {
      FileSystem view = path.getFileSystem(conf);
      Path existing = findExistingAncestor(view, path);
      resolved = append(view.resolvePath(existing), listNames(path, existing.depth()));
    }
    return isLocal(resolved)
        ? new Path("file", null, new File(resolved.toUri().getPath()).getCanonicalPath())
        : resolved;
  }

  /** Returns {@code path} if it exists, and otherwise its nearest ancestor that does. */
  public static Path findExistingAncestor(FileSystem fs, Path path) throws IOException {
    Path existing = path;
    while (!existing.isRoot() && !fs.exists(existing)) {
      existing = existing.getParent();
    }
    return existing;
  }

  /** Whether {@code path} exists. Returns false if the user has no permission to look it up. */
  public static boolean isVisible(Path path, Configuration conf) throws IOException {
    try {
      return path.getFileSystem(conf).exists(path);
    } catch (AccessControlException | AccessDeniedException denied) {
      return false;
    }
  }

  /** Returns the components of {@code path} that follow the first {@code depth}. */
  public static List<String> listNames(Path path, int depth) {
    return Arrays.stream(path.toUri().getPath().split(Path.SEPARATOR))
        .filter(name -> !name.isEmpty())
        .skip(depth)
        .toList();
  }

  /** Returns the descendant of {@code directory} with these components, which may have colons. */
  public static Path append(Path directory, List<String> names) {
    return names.isEmpty()
        ? directory
        : new Path(directory, new Path(null, null, String.join(Path.SEPARATOR, names)));
  }

  /** Whether {@code inner} is {@code outer} or lies below it. */
  public static boolean holds(Path outer, Path inner) {
    Path ancestor = inner;
    while (ancestor != null && !ancestor.equals(outer)) {
      ancestor = ancestor.getParent();
    }
    return ancestor != null;
  }

  /** The glob that matches this path alone. */
  public static String escapeGlob(Path path) {
    return path.toString().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
  }

  /** The path for a message: relative, if it lies below the working directory. */
  public static String show(Path path) {
    if (!isLocal(path)) {
      return path.toString();
    }
    String name = path.toUri().getPath();
    String here = System.getProperty("user.dir") + "/";
    return name.startsWith(here) ? name.substring(here.length()) : name;
  }

  /** The path for Java's own file operations. It must be local. */
  public static java.nio.file.Path onDisk(Path path) {
    return java.nio.file.Path.of(path.toUri().getPath());
  }

  /** Whether a local path is where another disk is mounted. */
  public static boolean isMountPoint(Path path) {
    try {
      return !Files.getFileStore(onDisk(path)).equals(Files.getFileStore(onDisk(path.getParent())));
    } catch (IOException missingOrUnlisted) {
      return false;
    }
  }

  /** Where an output lies for the moment in which a new one takes its place. */
  public static Path aside(Path output) {
    return new Path(output.getParent(), new Path(null, null, "." + output.getName() + ASIDE));
  }

  /** The output that this is the {@link #aside} place of, if any. */
  public static Optional<Path> ownerOfAside(Path path) {
    String name = path.getName();
    if (!name.startsWith(".") || !name.endsWith(ASIDE) || name.length() <= ASIDE.length() + 1) {
      return Optional.empty();
    }
    String owner = name.substring(1, name.length() - ASIDE.length());
    return Optional.of(new Path(path.getParent(), new Path(null, null, owner)));
  }

  public static boolean isLocal(Path path) {
    return "file".equals(path.toUri().getScheme());
  }
}
