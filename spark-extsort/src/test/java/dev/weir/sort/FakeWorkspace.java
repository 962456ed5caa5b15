package dev.weir.sort;

import dev.weir.common.ByteArea;
import dev.weir.common.Spans;
import dev.weir.sort.io.ScratchFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** A limited memory and a limited disk, both in the heap, that keep track of what is held. */
final class FakeWorkspace implements Workspace {
  final List<FakeFile> files = new ArrayList<>();
  long memoryLimit;
  long diskLeft = Long.MAX_VALUE;
  long forceSpillThreshold = Long.MAX_VALUE;
  long held;
  int openStreams;
  int mostOpenStreams;
  int filesMade;

  FakeWorkspace(long memoryLimit) {
    this.memoryLimit = memoryLimit;
  }

  static Slices slices(List<byte[]> values) {
    ByteArea area = new ByteArea();
    Slices slices = new Slices();
    slices.resize(values.size());
    for (int i = 0; i < values.size(); i++) {
      slices.spans[i] = Spans.of(area.size(), values.get(i).length);
      area.putBytes(values.get(i), 0, values.get(i).length);
    }
    slices.bytes = area.array();
    return slices;
  }

  boolean isClean() {
    return files.isEmpty() && held == 0 && openStreams == 0;
  }

  @Override
  public boolean cover(long bytes) {
    held = Math.min(bytes, memoryLimit);
    return held == bytes;
  }

  @Override
  public long granted() {
    return held;
  }

  @Override
  public long getForceSpillThreshold() {
    return forceSpillThreshold;
  }

  @Override
  public ScratchFile newFile() {
    filesMade++;
    files.add(new FakeFile());
    return files.get(files.size() - 1);
  }

  @Override
  public boolean compresses() {
    return true;
  }

  @Override
  public void checkCancelled() {}

  final class FakeFile implements ScratchFile {
    byte[] content = {};

    @Override
    public OutputStream create() {
      ByteArrayOutputStream written = new ByteArrayOutputStream();
      opened();
      return new OutputStream() {
        @Override
        public void write(int value) throws IOException {
          write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) throws IOException {
          diskLeft -= length;
          if (diskLeft < 0) {
            throw new IOException("No space left on device");
          }
          written.write(bytes, start, length);
        }

        @Override
        public void close() {
          content = written.toByteArray();
          openStreams--;
        }
      };
    }

    @Override
    public InputStream open() {
      opened();
      return new ByteArrayInputStream(content) {
        @Override
        public void close() {
          openStreams--;
        }
      };
    }

    private void opened() {
      mostOpenStreams = Math.max(mostOpenStreams, ++openStreams);
    }

    @Override
    public long length() {
      return content.length;
    }

    @Override
    public void delete() {
      files.remove(this);
    }
  }
}
