package dev.weir.graph.io;

import dev.weir.common.LittleEndian;
import dev.weir.sort.io.BlockInput;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.hadoop.fs.FSDataInputStream;

/** Reads the sections of a {@link SectionFile} in any order. Damage is an error that names it. */
public final class SectionReader implements Closeable {
  /** A buffer for small sections here and there, or for large ones. */
  public static final int SEEKING = 4096 + 64;

  /** A buffer for small sections, most of which are read, in order. */
  public static final int SCANNING = 1 << 16;

  private final SectionFile file;
  private final Site site;
  private final BlockInput blocks;
  private final long[] offsets;
  private final int[] keys;
  private final int[] lengths;

  /** Null for an inline file. */
  private final FSDataInputStream in;

  public SectionReader(SectionFile file, Site site, int bufferBytes) throws IOException {
    this.file = file;
    this.site = site;
    blocks = site.blockInput;
    offsets = new long[file.sections()];
    keys = new int[file.sections()];
    lengths = new int[file.sections()];
    Folder folder = file.folder();
    in =
        file.inline() != null
            ? null
            : site.fileSystem(folder).open(folder.resolve(file.name()), bufferBytes);
    try {
      readTable();
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private void readTable() throws IOException {
    byte[] table = load(file.tableOffset(), keys.length * SectionFile.TABLE_ENTRY_BYTES);
    for (int section = 0; section < keys.length; section++) {
      int at = blocks.position() + section * SectionFile.TABLE_ENTRY_BYTES;
      offsets[section] = LittleEndian.getLong(table, at);
      keys[section] = LittleEndian.getInt(table, at + Long.BYTES);
      lengths[section] = LittleEndian.getInt(table, at + Long.BYTES + Integer.BYTES);
    }
  }

  public int key(int section) {
    return keys[section];
  }

  /** Among ascending keys, the first section whose key is at least this, or the count of all. */
  public int firstAtLeast(int key) {
    int low = 0;
    for (int size = keys.length; size > 0; size >>>= 1) {
      // Written so that the JIT needs no branch.
      low += (int) ((keys[low + (size >>> 1)] - (long) key) >> 63) & ((size + 1) >>> 1);
    }
    return low;
  }

  public int intCount(int section) {
    return lengths[section] / Integer.BYTES;
  }

  /** A section's content, valid until any reader of the same {@link Site} reads another. */
  public ByteBuffer read(int section) throws IOException {
    byte[] bytes = load(offsets[section], lengths[section]);
    return ByteBuffer.wrap(bytes, blocks.position(), lengths[section])
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  /** A section's content, in {@code reusable} if that is long enough. */
  public int[] readInts(int section, int[] reusable) throws IOException {
    int count = intCount(section);
    int[] values = reusable.length < count ? new int[count] : reusable;
    read(section).asIntBuffer().get(values, 0, count);
    return values;
  }

  private byte[] load(long offset, int length) throws IOException {
    site.workspace().checkCancelled();
    InputStream source = in;
    if (in == null) {
      source = new ByteArrayInputStream(file.inline(), (int) offset, (int) file.length());
    } else {
      in.seek(offset);
    }
    blocks.start(site.wrapSection(source, file.folder()), file);
    while (blocks.available() < length) {
      blocks.require(blocks.fill(), "it is cut short");
    }
    blocks.require(blocks.available() == length, "a section has the wrong length");
    return blocks.buffer();
  }

  @Override
  public void close() throws IOException {
    if (in != null) {
      in.close();
    }
  }
}
