package dev.weir.graph.io;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A folder on a Hadoop file system that the driver and all executors see.
 *
 * @param isScratch whether its files end with the job, so that small ones need not be written
 */
public record Folder(URI uri, boolean isScratch) implements Serializable {
  public static Folder at(Path path, Configuration conf, boolean isScratch) throws IOException {
    return new Folder(path.getFileSystem(conf).makeQualified(path).toUri(), isScratch);
  }

  public Path path() {
    return new Path(uri);
  }

  public Path resolve(String name) {
    return new Path(path(), name);
  }

  /** Blocks carry their own checksums, so Hadoop's local checksum files are left out. */
  public FileSystem fileSystem(Configuration conf) throws IOException {
    FileSystem fs = FileSystem.get(uri, conf);
    return fs instanceof LocalFileSystem local ? local.getRaw() : fs;
  }

  public void create(Configuration conf) throws IOException {
    if (isLocal()) {
      Files.createDirectories(Paths.get(uri.getPath()));
    } else if (!fileSystem(conf).mkdirs(path())) {
      throw new IOException("Cannot create " + this);
    }
  }

  /** Without its native library, Hadoop would start a process for each local file, to run chmod. */
  public OutputStream createFile(String name, Configuration conf) throws IOException {
    return isLocal()
        ? new FileOutputStream(new File(uri.getPath(), name))
        : fileSystem(conf).create(resolve(name));
  }

  /** Returns false if the file is there already. */
  public boolean createEmptyFile(String name, Configuration conf) throws IOException {
    // Hadoop's local file system looks first and creates then, which two may do at once.
    return isLocal()
        ? new File(uri.getPath(), name).createNewFile()
        : fileSystem(conf).createNewFile(resolve(name));
  }

  /** Also cleans up after an interrupt, for which remote file systems would give up. */
  public void delete(Configuration conf) throws IOException {
    boolean interrupted = Thread.interrupted();
    try {
      fileSystem(conf).delete(path(), true);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean isLocal() {
    return "file".equals(uri.getScheme());
  }

  @Override
  public String toString() {
    return isLocal() ? uri.getPath() : path().toString();
  }
}
