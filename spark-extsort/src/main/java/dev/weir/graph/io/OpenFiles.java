package dev.weir.graph.io;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Readers for a list of files, opened when they are needed, and never too many at once. */
public final class OpenFiles implements Closeable {
  /** More than the shards that a store usually has. */
  private static final int MAX_OPEN = 300;

  private final List<SectionFile> files;
  private final Site site;
  private final int bufferBytes;
  private final SectionReader[] readers;
  private final List<Integer> opened = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(0);

  public OpenFiles(List<SectionFile> files, Site site, int bufferBytes) {
    this.files = files;
    this.site = site;
    this.bufferBytes = bufferBytes;
    this.readers = new SectionReader[files.size()];
  }

  /** Valid until another is asked for. */
  public SectionReader get(int index) throws IOException {
    if (readers[index] == null) {
      // A scan does not come back to a file.
      closeDownTo(bufferBytes == SectionReader.SCANNING ? 0 : MAX_OPEN - 1);
      readers[index] = new SectionReader(files.get(index), site, bufferBytes);
      opened.add(index);
    }
    return readers[index];
  }

  /** At random, because each level sweeps the files in order and would find the oldest gone. */
  private void closeDownTo(int count) throws IOException {
    while (opened.size() > count) {
      int index = opened.remove(/* index */ random.nextInt(opened.size()));
      readers[index].close();
      readers[index] = null;
    }
  }

  @Override
  public void close() throws IOException {
    closeDownTo(0);
  }
}
