package dev.weir.jobs.output;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.core.Scratch;
import dev.weir.jobs.input.Glob;
import dev.weir.jobs.input.InputFiles;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Rejects a target that is, contains or lies inside an input.
 *
 * <p>Host aliases, gateways, mounts and case-insensitive names give one directory many paths. So
 * two paths count as one directory if a marker created through the first is visible through the
 * second. Markers are created only on the target's side, because the input may be read-only.
 */
public final class OverlapCheck {
  private final String description;
  private final Path target;
  private final FileSystem fs;
  private final Configuration conf;

  /** {@code description} names {@code target} as the subject of an error message. */
  public OverlapCheck(String description, Path target, Configuration conf) throws IOException {
    this.description = description;
    this.target = Locations.real(target, conf);
    this.fs = this.target.getFileSystem(conf);
    this.conf = conf;
  }

  /**
   * Rejects any overlap with {@code input}.
   *
   * @param extension that of the files to be written, which a glob of the input might match
   * @param overwrite whether the job may delete what is below the target
   */
  public void requireDisjoint(InputFiles input, String extension, boolean overwrite)
      throws IOException {
    List<Path> files = input.files().stream().map(FileStatus::getPath).toList();
    if (overwrite) {
      requireNotContaining(files);
    } else {
      rejectContainedPaths(files);
    }
    if (!input.directories().isEmpty() || !input.globs().isEmpty()) {
      requireOutside(input, "part-00000." + extension);
    }
  }

  /** Rejects a target whose deletion would delete any of {@code files}. */
  public void requireNotContaining(List<Path> files) throws IOException {
    List<Path> realFiles = rejectContainedPaths(files);
    if (files.isEmpty() || !fs.exists(target)) {
      return;
    }
    // Only a directory that has an entry with the name of an input file needs a marker.
    Map<String, List<Path>> filesByName = new HashMap<>();
    Map<Object, Path> filesByInode = new HashMap<>();
    for (Path file : realFiles) {
      filesByName.computeIfAbsent(normalizeName(file), unused -> new ArrayList<>()).add(file);
      findInode(file).ifPresent(inode -> filesByInode.put(inode, file));
    }
    Map<Path, Path> candidatesByDirectory = new LinkedHashMap<>();
    try (Markers markers = new Markers()) {
      for (Path entry : listTree(fs.getFileStatus(target), new ArrayList<>())) {
        // A bind mount of a single file shares no directory with its source.
        Optional<Path> mountedFile = findInode(entry).map(filesByInode::get);
        if (mountedFile.isPresent()) {
          throw createContainmentError(mountedFile.get());
        }
        String name = normalizeName(entry);
        if (filesByName.containsKey(name)) {
          markers.createIn(entry.getParent());
          filesByName.get(name).forEach(file -> candidatesByDirectory.put(file.getParent(), file));
          filesByName.put(name, List.of());
        }
      }
      for (Path file : candidatesByDirectory.values()) {
        if (markers.isVisibleIn(file.getParent())) {
          throw createContainmentError(file);
        }
      }
    }
  }

  /** Compares paths, which needs no write permission. Returns the real paths of {@code files}. */
  private List<Path> rejectContainedPaths(List<Path> files) throws IOException {
    List<Path> realFiles = new ArrayList<>();
    for (Path file : files) {
      Path realFile = Locations.real(file, conf);
      if (Locations.holds(target, realFile)) {
        throw createContainmentError(file);
      }
      realFiles.add(realFile);
    }
    return realFiles;
  }

  private void requireOutside(InputFiles input, String outputFileName) throws IOException {
    Path existing = Locations.findExistingAncestor(fs, target);
    Path markedDirectory = fs.getFileStatus(existing).isFile() ? existing.getParent() : existing;
    List<String> names = Locations.listNames(markedDirectory, 0);
    try (Markers markers = new Markers()) {
      markers.createIn(markedDirectory);
      for (Path directory : input.directories()) {
        for (int depth = names.size(); depth >= 0; depth--) {
          // Hidden directories have unlisted descendants, which are reached by the target's names.
          boolean isCandidate =
              depth == names.size()
                  || (depth > 0 && names.get(depth - 1).equalsIgnoreCase(directory.getName()));
          if (isCandidate
              && markers.isVisibleIn(
                  Locations.append(directory, names.subList(depth, names.size())))) {
            throw createInsideError(Locations.show(directory));
          }
        }
      }
      Path outputFile = new Path(target, outputFileName);
      for (Glob glob : input.globs()) {
        for (int depth = names.size(); depth >= 0; depth--) {
          if (glob.includesFile(Locations.listNames(outputFile, depth))
              && markers.isVisibleIn(
                  Locations.append(glob.directory(), names.subList(depth, names.size())))) {
            throw createInsideError(Locations.show(glob.directory()) + "/" + glob.pattern());
          }
        }
      }
    }
  }

  /** Adds {@code entry} and its descendants to {@code paths}. Like a deletion, follows no link. */
  private List<Path> listTree(FileStatus entry, List<Path> paths) throws IOException {
    Path path = entry.getPath();
    paths.add(path);
    if (entry.isDirectory()
        && !(Locations.isLocal(path) && Files.isSymbolicLink(Locations.onDisk(path)))) {
      try {
        for (FileStatus child : fs.listStatus(path)) {
          listTree(child, paths);
        }
      } catch (FileNotFoundException deleted) {
        // The staging directory of a concurrent job.
      }
    }
    return paths;
  }

  /** Returns the inode of a local file, unless another hard link would retain its content. */
  private static Optional<Object> findInode(Path file) throws IOException {
    if (!Locations.isLocal(file)) {
      return Optional.empty();
    }
    try {
      Map<String, Object> attributes =
          Files.readAttributes(Locations.onDisk(file), "unix:fileKey,nlink", NOFOLLOW_LINKS);
      return Optional.ofNullable(
          attributes.get("nlink").equals(1) ? attributes.get("fileKey") : null);
    } catch (NoSuchFileException | UnsupportedOperationException noInode) {
      return Optional.empty();
    }
  }

  /** Returns a key that is equal for all spellings that a file system may treat as one name. */
  private static String normalizeName(Path path) {
    return Normalizer.normalize(path.getName(), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }

  private Mistake createContainmentError(Path file) {
    return new Mistake(
        "%s would replace the input %s. Specify another directory."
            .formatted(description, Locations.show(file)));
  }

  private Mistake createInsideError(String input) {
    return new Mistake(
        "%s lies inside the input %s, where it would later be read as data. Specify another directory."
            .formatted(description, input));
  }

  /** Hidden directories with one unique name, which are deleted on close. */
  private final class Markers implements Closeable {
    private final String name = Scratch.newName();
    private final Map<Path, Staging> markersByParent = new HashMap<>();

    void createIn(Path directory) throws IOException {
      if (!markersByParent.containsKey(directory)) {
        markersByParent.put(directory, Staging.in(fs, directory, name));
      }
    }

    boolean isVisibleIn(Path directory) throws IOException {
      return Locations.isVisible(new Path(directory, name), conf);
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(markersByParent.values().toArray(Closeable[]::new));
    }
  }
}
