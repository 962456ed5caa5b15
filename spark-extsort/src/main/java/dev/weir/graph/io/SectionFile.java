package dev.weir.graph.io;

import java.io.IOException;
import java.io.Serializable;
import java.nio.IntBuffer;
import java.util.Collection;

/**
 * A finished file of sections, each of which has a key and can be read and checked by itself. The
 * store and all scratch data are kept in such files.
 *
 * <pre>
 * | section | section | ... | table |
 * table: for each section | offset (8) | key (4) | length of its content (4) |, little-endian
 * </pre>
 *
 * <p>Each section, and the table, is one stream of the sorter's checksummed blocks. In a temp file,
 * each stream is encrypted separately if the {@link Site} has a key.
 *
 * @param inline the bytes of a small scratch file, which travel with this record; otherwise null
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and a file equals only itself.
public record SectionFile(
    Folder folder, String name, long length, long tableOffset, int sections, byte[] inline)
    implements Serializable {
  static final int TABLE_ENTRY_BYTES = 16;

  /** Takes the first {@code count} values of an array that is valid only during the call. */
  public interface IntSink {
    void accept(int[] values, int count) throws IOException;
  }

  /** Passes on the sections that have this key, in the order in which they were written. */
  public void scan(int key, Site site, IntSink sink) throws IOException {
    try (SectionReader reader = new SectionReader(this, site, SectionReader.SEEKING)) {
      int[] values = {};
      for (int section = 0; section < sections; section++) {
        if (reader.key(section) == key) {
          values = reader.readInts(section, values);
          sink.accept(values, reader.intCount(section));
        }
      }
    }
  }

  /** All of a key's ints, of which there are {@code count}. */
  public int[] readInts(int key, int count, Site site) throws IOException {
    IntBuffer all = IntBuffer.allocate(count);
    scan(key, site, (values, length) -> all.put(values, 0, length));
    return all.array();
  }

  public void delete(Site site) throws IOException {
    if (inline == null) {
      site.fileSystem(folder).delete(folder.resolve(name), false);
    }
  }

  public static void deleteAll(Collection<SectionFile> files, Site site) throws IOException {
    for (SectionFile file : files) {
      file.delete(site);
    }
  }

  @Override
  public String toString() {
    return folder + "/" + name;
  }
}
