package dev.weir.graph.io;

import dev.weir.common.ByteArea;
import dev.weir.common.LittleEndian;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Writes a {@link SectionFile}. Its name is new, so two attempts at a task never meet. Closing it
 * before it is finished deletes it.
 */
public final class SectionWriter implements Closeable {
  private static final int MAX_INLINE_BYTES = 1 << 15;
  private static final int BUFFER_BYTES = 1 << 16;

  private final Site site;
  private final Folder folder;
  private final String stem;
  private final ByteArea table = new ByteArea();
  private final Target target = new Target();
  private String name = "";
  private boolean finished;

  /** A scratch file. */
  public SectionWriter(String stem, Site site) {
    this(site.scratch(), stem, site);
  }

  public SectionWriter(Folder folder, String stem, Site site) {
    this.site = site;
    this.folder = folder;
    this.stem = stem;
  }

  public int sections() {
    return table.size() / SectionFile.TABLE_ENTRY_BYTES;
  }

  public void write(int key, byte[] bytes, int length) throws IOException {
    site.workspace().checkCancelled();
    int at = table.claim(SectionFile.TABLE_ENTRY_BYTES);
    LittleEndian.putLong(table.array(), at, target.length);
    LittleEndian.putInt(table.array(), at + Long.BYTES, key);
    LittleEndian.putInt(table.array(), at + Long.BYTES + Integer.BYTES, length);
    writeBlocks(bytes, length);
  }

  public void write(int key, int[] values, int from, int count) throws IOException {
    byte[] bytes = site.buffer(count * Integer.BYTES);
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(values, from, count);
    write(key, bytes, count * Integer.BYTES);
  }

  public SectionFile finish() throws IOException {
    long tableOffset = target.length;
    writeBlocks(table.array(), table.size());
    target.out.close();
    finished = true;
    byte[] inline = target.out instanceof ByteArrayOutputStream held ? held.toByteArray() : null;
    return new SectionFile(folder, name, target.length, tableOffset, sections(), inline);
  }

  private void writeBlocks(byte[] bytes, int length) throws IOException {
    try (OutputStream section = site.wrapSection(target, folder)) {
      site.blockOutput.start(section);
      site.blockOutput.write(bytes, 0, length);
      site.blockOutput.finish();
    }
  }

  @Override
  public void close() throws IOException {
    if (!finished && !name.isEmpty()) {
      try {
        target.out.close();
      } finally {
        site.fileSystem(folder).delete(folder.resolve(name), false);
      }
    }
  }

  /** Holds the bytes for as long as they may stay inline. Closing it has no effect. */
  private final class Target extends OutputStream {
    private OutputStream out = new ByteArrayOutputStream();
    private long length;

    @Override
    public void write(byte[] bytes, int start, int count) throws IOException {
      length += count;
      if (out instanceof ByteArrayOutputStream held
          && (length > MAX_INLINE_BYTES || !folder.isScratch())) {
        String unique = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        name = stem + "-" + unique + ".weir";
        out = new BufferedOutputStream(folder.createFile(name, site.conf()), BUFFER_BYTES);
        held.writeTo(out);
      }
      out.write(bytes, start, count);
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }
  }
}
