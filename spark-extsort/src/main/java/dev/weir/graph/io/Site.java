package dev.weir.graph.io;

import dev.weir.sort.Workspace;
import dev.weir.sort.io.BlockInput;
import dev.weir.sort.io.BlockOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** What one thread works with, in a task or on the driver. */
public final class Site {
  private final Configuration conf;
  private final Folder scratch;
  private final long memoryBytes;
  private final Workspace workspace;

  /** Null if temp files are not encrypted. */
  private final SectionCipher cipher;

  /** A section is written or read in one call, so a thread's writers and readers share buffers. */
  final BlockOutput blockOutput = new BlockOutput(false);

  final BlockInput blockInput = new BlockInput();

  private final Map<Folder, FileSystem> fileSystems = new HashMap<>();
  private byte[] buffer = {};

  /** {@code encryptionKey} is the AES key of temp files, or null to leave them unencrypted. */
  public Site(
      Configuration conf,
      Folder scratch,
      long memoryBytes,
      Workspace workspace,
      byte[] encryptionKey) {
    this.conf = conf;
    this.scratch = scratch;
    this.memoryBytes = memoryBytes;
    this.workspace = workspace;
    this.cipher = encryptionKey == null ? null : new SectionCipher(encryptionKey);
  }

  public Configuration conf() {
    return conf;
  }

  public Folder scratch() {
    return scratch;
  }

  /** The heap that this thread's tables and buffers may take. */
  public long memoryBytes() {
    return memoryBytes;
  }

  /** For the external sorter, and to notice that the work was cancelled. */
  public Workspace workspace() {
    return workspace;
  }

  /** Hadoop takes longer to find a file system than to open a local file. */
  FileSystem fileSystem(Folder folder) throws IOException {
    if (!fileSystems.containsKey(folder)) {
      fileSystems.put(folder, folder.fileSystem(conf));
    }
    return fileSystems.get(folder);
  }

  /** Only temp files are encrypted: a store outlives the application and its key. */
  private boolean isEncrypted(Folder directory) {
    return cipher != null && directory.isScratch();
  }

  OutputStream wrapSection(OutputStream out, Folder directory) throws IOException {
    return isEncrypted(directory) ? cipher.encrypt(out) : out;
  }

  InputStream wrapSection(InputStream in, Folder directory) throws IOException {
    return isEncrypted(directory) ? cipher.decrypt(in) : in;
  }

  byte[] buffer(int length) {
    if (buffer.length < length) {
      buffer = new byte[Math.max(length, 2 * buffer.length)];
    }
    return buffer;
  }
}
