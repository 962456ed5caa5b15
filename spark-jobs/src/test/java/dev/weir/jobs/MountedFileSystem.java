package dev.weir.jobs;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * A case-insensitive file system whose root is a local directory. As with a bind mount, its paths
 * do not reveal that directory.
 */
public class MountedFileSystem extends RawLocalFileSystem {
  private static final Map<String, File> ROOTS = new ConcurrentHashMap<>();

  private URI uri;

  /** Returns the root URI, without a final slash, of a new mount of {@code directory}. */
  public static String mountDirectory(String scheme, java.nio.file.Path directory) {
    String authority = "m" + UUID.randomUUID();
    ROOTS.put(authority, directory.toFile());
    return scheme + "://" + authority;
  }

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    super.initialize(name, conf);
    uri = URI.create(name.getScheme() + "://" + name.getAuthority());
  }

  /** The superclass's constructor calls this before {@link #initialize}. */
  @Override
  public URI getUri() {
    return uri == null ? super.getUri() : uri;
  }

  /** Resolves each component to an existing entry of any case. */
  @Override
  public File pathToFile(Path path) {
    File file = ROOTS.get(uri.getAuthority());
    for (String name : path.toUri().getPath().split("/", -1)) {
      String key = name.toLowerCase(Locale.ROOT);
      String[] matches = file.list((parent, entry) -> entry.toLowerCase(Locale.ROOT).equals(key));
      file = new File(file, matches == null || matches.length == 0 ? name : matches[0]);
    }
    return file;
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    File file = pathToFile(path);
    if (!file.exists()) {
      throw new FileNotFoundException(path.toString());
    }
    return new FileStatus(
        file.length(), file.isDirectory(), 1, 1 << 25, file.lastModified(), makeQualified(path));
  }

  @Override
  public FileStatus getFileLinkStatus(Path path) throws IOException {
    return getFileStatus(path);
  }

  @Override
  public boolean exists(Path path) {
    return pathToFile(path).exists();
  }

  @Override
  public void setPermission(Path path, FsPermission permission) {}
}
