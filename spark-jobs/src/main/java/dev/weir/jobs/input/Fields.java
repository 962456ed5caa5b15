package dev.weir.jobs.input;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.weir.jobs.core.Limits;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/**
 * Splits RFC 4180 records into fields, and trims spaces outside quotes. Quoted records go through
 * FastCSV, because Spark's parser reads an unclosed quote as a field that ends with the file.
 */
final class Fields {
  /** As a delimiter, any run of spaces and tabs. */
  static final char BLANKS = 0;

  /** A record with malformed quotes. */
  static final class BadQuotes extends Exception {
    private static final long serialVersionUID = 1L;

    BadQuotes(String message) {
      super(message);
    }
  }

  /** A record with more than {@link Limits#COLUMNS} fields. */
  static final class TooWide extends Exception {
    private static final long serialVersionUID = 1L;

    TooWide() {
      super(Limits.exceeded("The row", Limits.COLUMNS, "columns"));
    }
  }

  private final char delimiter;
  private final boolean quoting;
  private final List<String> fields = new ArrayList<>();
  private final RecordReader input = new RecordReader();
  private Iterator<List<String>> quotedRecords;

  Fields(char delimiter, boolean quoting) {
    this.delimiter = delimiter;
    this.quoting = quoting;
  }

  /**
   * The fields of the record that starts with {@code firstLine}, valid until the next call.
   *
   * @param moreLines supplies the continuation lines of a quoted field, and null at the end
   */
  List<String> split(String firstLine, Supplier<String> moreLines) throws BadQuotes, TooWide {
    fields.clear();
    if (quoting && firstLine.indexOf('"') >= 0) {
      splitQuoted(firstLine, moreLines);
    } else {
      String line = delimiter == BLANKS ? firstLine.replace('\t', ' ') : firstLine;
      char separator = getSeparator();
      for (int start = 0, end; start <= line.length(); start = end + 1) {
        end = line.indexOf(separator, start);
        end = end < 0 ? line.length() : end;
        addField(line.substring(start, end), false);
      }
    }
    if (fields.size() > Limits.COLUMNS) {
      throw new TooWide();
    }
    if (fields.isEmpty()) {
      fields.add("");
    }
    return fields;
  }

  /**
   * Finds the end offset of each field without allocating. Returns false unless the line has
   * exactly {@code ends.length} fields, no quotes and no padding.
   */
  boolean findEnds(String line, int[] ends) {
    int count = 0;
    for (int offset = 0; offset < line.length(); offset++) {
      char c = line.charAt(offset);
      if (delimiter == BLANKS ? c == ' ' || c == '\t' : c == delimiter) {
        boolean padding = delimiter == BLANKS && offset == (count == 0 ? 0 : ends[count - 1] + 1);
        if (padding || count == ends.length - 1 || offset == line.length() - 1) {
          return false;
        }
        ends[count++] = offset;
      } else if (c == '"') {
        return false;
      }
    }
    ends[count] = line.length();
    return count == ends.length - 1;
  }

  private char getSeparator() {
    return delimiter == BLANKS ? ' ' : delimiter;
  }

  private void addField(String text, boolean quoted) {
    if ((quoted || delimiter != BLANKS || !text.isEmpty()) && fields.size() <= Limits.COLUMNS) {
      fields.add(quoted ? text : text.trim());
    }
  }

  private void splitQuoted(String firstLine, Supplier<String> moreLines) throws BadQuotes {
    if (quotedRecords == null) {
      quotedRecords =
          CsvReader.builder()
              .fieldSeparator(getSeparator())
              .trimWhitespacesAroundQuotes(true)
              .allowUnclosedQuote(false)
              .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
              .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
              .maxBufferSize(2 * Limits.ROW_CHARS)
              .build(new FieldCollector(), input)
              .iterator();
    }
    input.startRecord(firstLine, moreLines);
    try {
      quotedRecords.next();
    } catch (CsvParseException e) {
      if (e.getCause() instanceof RuntimeException readFailure) {
        throw readFailure;
      } else if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new BadQuotes(
          input.recordChars > Limits.ROW_CHARS
              ? Limits.exceeded(
                  "A quote is never closed, or its row", Limits.ROW_CHARS, "characters")
              : input.line == null ? "A quote is never closed." : "Text follows a closing quote.");
    }
  }

  private final class FieldCollector extends AbstractBaseCsvCallbackHandler<List<String>> {
    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      Fields.this.addField(new String(buffer, offset, length), quoted);
    }

    @Override
    protected List<String> buildRecord() {
      return fields;
    }
  }

  /** Feeds FastCSV one line at a time, so that it never reads past the current record. */
  private final class RecordReader extends Reader {
    private Supplier<String> moreLines;
    private String line;
    private int position;
    private long recordChars;
    private boolean insideQuotes;

    void startRecord(String firstLine, Supplier<String> continuationLines) {
      moreLines = continuationLines;
      line = firstLine;
      position = 0;
      recordChars = firstLine.length();
      insideQuotes = false;
    }

    @Override
    public int read(char[] buffer, int offset, int length) {
      if (line != null && position > line.length()) {
        line = moreLines.get();
        position = 0;
        recordChars += line == null ? 0 : line.length() + 1;
      }
      if (line == null || recordChars > Limits.ROW_CHARS) {
        return -1;
      }
      int count = Math.min(length, line.length() - position);
      line.getChars(position, position + count, buffer, offset);
      for (int i = offset; delimiter == BLANKS && i < offset + count; i++) {
        insideQuotes ^= buffer[i] == '"';
        buffer[i] = buffer[i] == '\t' && !insideQuotes ? ' ' : buffer[i];
      }
      if (count < length) {
        buffer[offset + count++] = '\n';
      }
      position += count;
      return count;
    }

    @Override
    public void close() {}
  }
}
