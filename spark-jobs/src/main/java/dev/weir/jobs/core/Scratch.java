package dev.weir.jobs.core;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.stream.StreamSupport;
import org.apache.hadoop.fs.FileUtil;

/**
 * A local folder that is deleted even if its job is killed outright: by the next job that makes one
 * beside it.
 *
 * <pre>
 * .weir-UUID/lock     locked for as long as the job lives, as the system ends a dead process's locks
 * .weir-UUID/files/   what the job keeps there
 * </pre>
 */
public final class Scratch implements Closeable {
  private static final String PREFIX = ".weir-";
  private static final String NAMES = PREFIX + "????????-????-????-????-????????????";
  private static final String LOCK = "lock";
  private static final String FILES = "files";

  /** On a network's disk, a lock may be hidden from other machines. There nothing is swept. */
  private static final Set<String> OWN_DISKS =
      Set.of("apfs", "btrfs", "ext3", "ext4", "f2fs", "hfs", "overlay", "tmpfs", "xfs", "zfs");

  /** A process loses its lock by closing any channel to the file, so it never tries its own. */
  private static final Set<String> OWN_NAMES = new HashSet<>();

  private final Path folder;
  private FileChannel lock;

  private Scratch(Path folder) {
    this.folder = folder;
  }

  /** Makes a folder in {@code parent}, and deletes those that this user's dead jobs left there. */
  public static Scratch in(Path parent) throws IOException {
    return in(parent, newName());
  }

  /** As {@link #in(Path)}, with a {@code name} from {@link #newName}. */
  public static synchronized Scratch in(Path parent, String name) throws IOException {
    Scratch scratch = new Scratch(parent.resolve(name));
    OWN_NAMES.add(scratch.folder.getFileName().toString());
    Files.createDirectories(scratch.files());
    if (isOnOwnDisk(parent)) {
      scratch.lock();
      scratch.sweepNeighbours();
    }
    return scratch;
  }

  /** A hidden name that no other job has. */
  public static String newName() {
    return PREFIX + UUID.randomUUID();
  }

  /** Whether {@code path} lies in a temp directory of this process. */
  public static synchronized boolean containsPath(Path path) {
    return StreamSupport.stream(path.spliterator(), false)
        .anyMatch(name -> OWN_NAMES.contains(name.toString()));
  }

  /** The folder to use, which starts empty. */
  public Path files() {
    return folder.resolve(FILES);
  }

  private static boolean isOnOwnDisk(Path path) {
    try {
      return OWN_DISKS.contains(Files.getFileStore(path).type());
    } catch (IOException unlistedMount) {
      return false;
    }
  }

  /** The file gets its name last, so that no job finds it before it is locked. */
  private void lock() throws IOException {
    Path unnamed = folder.resolve("new-" + LOCK);
    lock = FileChannel.open(unnamed, CREATE_NEW, WRITE);
    lock.lock();
    Files.move(unnamed, folder.resolve(LOCK));
  }

  private void sweepNeighbours() throws IOException {
    if (!Files.isReadable(folder.getParent())) {
      return;
    }
    try (DirectoryStream<Path> found = Files.newDirectoryStream(folder.getParent(), NAMES)) {
      for (Path other : found) {
        if (!OWN_NAMES.contains(other.getFileName().toString())) {
          sweep(other);
        }
      }
    }
  }

  private void sweep(Path other) {
    try {
      if (Files.isDirectory(other, NOFOLLOW_LINKS)
          && Files.getOwner(other, NOFOLLOW_LINKS).equals(Files.getOwner(folder))) {
        try (FileChannel channel = FileChannel.open(other.resolve(LOCK), WRITE)) {
          if (channel.tryLock() != null) {
            delete(other);
          }
        }
      }
    } catch (IOException noLock) {
      // Its job is just starting or ending, or another is sweeping it.
    }
  }

  /** The lock goes last, so that a later job can finish the work. */
  private static void delete(Path folder) {
    Path files = folder.resolve(FILES);
    if (FileUtil.fullyDelete(files.toFile()) || !Files.exists(files)) {
      FileUtil.fullyDelete(folder.toFile());
    }
  }

  @Override
  public void close() throws IOException {
    delete(folder);
    if (lock != null) {
      lock.close();
    }
  }
}
