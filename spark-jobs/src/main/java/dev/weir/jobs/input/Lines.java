package dev.weir.jobs.input;

import dev.weir.jobs.core.Limits;
import dev.weir.jobs.core.Mistake;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.LineReader;

/** Reads the lines of a piece, with any kind of line end, and says where a fault lies. */
final class Lines implements AutoCloseable {
  private static final int BUFFER_CHARS = 1 << 16;
  private static final int MAX_BYTES_PER_CHAR = 3;

  /** A fault in part of a file, which only reading the file from its start can judge. */
  static final class WholeFileNeeded extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** Ends a line that is certainly too long, before it has filled the memory. */
  private final class Rationed extends FilterReader {
    Rationed(Reader text) {
      super(text);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      if (charsForLine > Limits.ROW_CHARS + BUFFER_CHARS) {
        throw tooLong();
      }
      int count = super.read(buffer, offset, length);
      charsForLine += count;
      return count;
    }
  }

  private final Piece piece;
  private final Charset charset;
  private final Configuration conf;
  private BufferedReader reader;
  private long number;
  private int charsForLine;

  Lines(Piece piece, String encoding, Configuration conf) {
    this.piece = piece;
    this.charset = Charset.forName(encoding);
    this.conf = conf;
    try {
      Reader text = new InputStreamReader(open(), charset.newDecoder());
      reader = new BufferedReader(new Rationed(text), BUFFER_CHARS);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  Piece piece() {
    return piece;
  }

  /** The same file, from its start. */
  Lines openWholeFile() {
    return new Lines(piece.wholeFile(), charset.name(), conf);
  }

  /** The number of the line last read, from 1. */
  long number() {
    return number;
  }

  /** The next line, or null after the last. */
  String next() {
    if (reader == null) {
      return null;
    }
    try {
      charsForLine = 0;
      String line = reader.readLine();
      if (line == null) {
        close();
        return null;
      }
      if (line.length() > Limits.ROW_CHARS) {
        throw tooLong();
      }
      number++;
      // Files that were joined end to end keep a byte-order mark at the start of each.
      return line.startsWith("\uFEFF") ? line.substring(1) : line;
    } catch (CharacterCodingException e) {
      requireWholeFile();
      throw mistake(
          firstUndecodableLine(),
          "This is not "
              + charset
              + ". Name the encoding, as in --encoding windows-1252 or --encoding UTF-16.");
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private RuntimeException tooLong() {
    return mistake(number + 1, Limits.exceeded("The line", Limits.ROW_CHARS, "characters"));
  }

  /** The exception for a fault in a line. */
  RuntimeException mistake(long line, String problem) {
    requireWholeFile();
    return new Mistake(getLocation(line) + ": " + problem);
  }

  /** The file name, with the line number if this split starts at offset 0. */
  String getLocation(long line) {
    return piece.name() + (piece.start() == 0 ? ", line " + line : "");
  }

  /** Throws {@link WholeFileNeeded} if this is only a split of its file. */
  void requireWholeFile() {
    if (!piece.isWholeFile()) {
      throw new WholeFileNeeded();
    }
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(reader);
    reader = null;
  }

  private InputStream open() throws IOException {
    Path path = new Path(piece.file());
    FileSystem fs = path.getFileSystem(conf);
    // Hadoop's local checksum files refuse a name with a colon, and a file that was since edited.
    FSDataInputStream bytes =
        (fs instanceof LocalFileSystem local ? local.getRaw() : fs).open(path);
    try {
      if (piece.isWholeFile()) {
        return Compression.isCompressed(path) ? Compression.decompress(path, bytes, conf) : bytes;
      }
      long end = lineStartFrom(piece.end(), bytes);
      long start = lineStartFrom(piece.start(), bytes);
      bytes.seek(start);
      return BoundedInputStream.builder().setInputStream(bytes).setMaxCount(end - start).get();
    } catch (IOException | WholeFileNeeded e) {
      bytes.close();
      throw e;
    }
  }

  /** Where the first line starts that starts at or after an offset. */
  private static long lineStartFrom(long offset, FSDataInputStream bytes) throws IOException {
    if (offset == 0) {
      return 0;
    }
    bytes.seek(offset - 1);
    int maxBytes = MAX_BYTES_PER_CHAR * Limits.ROW_CHARS;
    int lineBytes = new LineReader(bytes).readLine(new Text(), 0, maxBytes);
    if (lineBytes >= maxBytes) {
      throw new WholeFileNeeded();
    }
    return offset - 1 + lineBytes;
  }

  /** Decoding runs ahead of the line in hand, so the line at fault has to be looked for. */
  private long firstUndecodableLine() {
    try (LineNumberReader lenient = new LineNumberReader(new InputStreamReader(open(), charset))) {
      for (long line = 0; line < number; line++) {
        lenient.readLine();
      }
      lenient.setLineNumber(0);
      int next = lenient.read();
      while (next >= 0 && next != '\uFFFD') {
        next = lenient.read();
      }
      return number + lenient.getLineNumber() + 1;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private Mistake unreadable(IOException cause) {
    String reason = cause instanceof EOFException ? "It is cut short." : cause.getMessage();
    return new Mistake("Cannot read " + piece.name() + ": " + reason, cause);
  }
}
