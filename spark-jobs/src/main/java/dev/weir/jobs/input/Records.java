package dev.weir.jobs.input;

import dev.weir.graph.store.Ids;
import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.input.InputOptions.TotalsRow;
import dev.weir.jobs.input.TotalsDetector.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * The data rows of a piece of CSV or TSV, as text. A row that does not fit its header is refused.
 */
final class Records {
  /** Bounds the search for subtotals, unless {@code --totals-row skip} requests it. */
  private static final int MAX_GROUP_CELLS = 50_000;

  private final Lines lines;
  private final InputOptions options;
  private final Header header;
  private final Fields fields;

  /** For each wanted column its place in a row, or -1 if a folder's name gives its value. */
  private final int[] places;

  private final int distinctColumnCount;
  private final String[] values;
  private final int[] fieldEnds;
  private int firstNameless = Integer.MAX_VALUE;
  private long line;
  private String lineAhead;
  private final TotalsDetector totals;
  private boolean afterTotal;
  private long footerLine;

  /** The first row that may be data or a total, or 0. A later total may show that it is data. */
  private long ambiguousLine;

  /** The first data row after the header or the last skipped total. */
  private long firstRowLine;

  /** Reads the columns named {@code wanted}, wherever this file has them. */
  Records(Lines lines, FileFormat format, InputOptions options, List<String> wanted) {
    this.lines = lines;
    this.options = options;
    try (Lines top = lines.openWholeFile()) {
      this.header = Header.read(top, format, options, wanted).orElse(null);
    }
    this.fields = header == null ? null : new Fields(header.delimiter(), !options.noQuotes);
    this.places = new int[wanted.size()];
    this.distinctColumnCount = (int) wanted.stream().distinct().count();
    this.values = new String[wanted.size()];
    this.fieldEnds = new int[header == null ? 0 : header.cells().size()];
    this.totals =
        new TotalsDetector(
            fieldEnds.length,
            options.totalsRow == TotalsRow.SKIP
                ? Long.MAX_VALUE
                : lines.piece().start() == 0 ? MAX_GROUP_CELLS : 0);
    if (header != null) {
      ColumnNames columns = new ColumnNames(header.columns());
      Map<String, Integer> placeOf = new HashMap<>();
      List<String> names = header.names();
      IntStream.range(0, names.size()).forEach(place -> placeOf.put(names.get(place), place));
      for (int i = 0; i < places.length; i++) {
        String name = columns.require(wanted.get(i));
        places[i] = placeOf.getOrDefault(name, -1);
        values[i] = lines.piece().partitionValues().get(name);
      }
      skipHeader();
    }
  }

  /** For a job that carries all columns: refuses any that is not among the wanted ones. */
  void refuseOtherColumns() {
    if (header == null) {
      return;
    }
    if (header.columns().size() > distinctColumnCount) {
      throw lines.mistake(
          header.line(),
          "This has columns that the first file lacks. Give all files the same columns.");
    }
    firstNameless = header.names().size();
  }

  private void skipHeader() {
    while (lines.piece().start() == 0 && lines.number() < header.line()) {
      if (lines.next() == null) {
        throw new Lines.WholeFileNeeded();
      }
    }
  }

  /** The wanted values of the next row, valid until the next call, or null after the last row. */
  String[] next() {
    List<String> row = header == null ? null : nextRow();
    if (row == null) {
      return null;
    }
    if (row.size() != header.cells().size()) {
      throw mistake(
          "The row has "
              + row.size()
              + (row.size() == 1 ? " field" : " fields")
              + (options.noHeader && options.schema == null
                  ? ", but the first has "
                  : ", but the header has ")
              + header.cells().size()
              + ". Mend the row, or see --delimiter and --skip-lines.");
    }
    for (int place = firstNameless; place < row.size(); place++) {
      if (!row.get(place).isEmpty()) {
        throw mistake(
            "Column "
                + (place + 1)
                + " has a value but no name. Name it in the header, or see --skip-lines.");
      }
    }
    for (int i = 0; i < places.length; i++) {
      if (places[i] >= 0) {
        values[i] = row.get(places[i]);
      }
    }
    return values;
  }

  /**
   * A short cut for the usual row of a list of edges: it reads the next row if that is plain, and
   * all its wanted values are plain integers. If not, it leaves the row to {@link #next}.
   */
  boolean nextIntegers(long[] integers) {
    String text = header == null ? null : nextLine();
    lineAhead = text;
    if (text == null
        || !options.nullMarkers.isEmpty()
        || options.comments.include(text)
        || TotalsDetector.mayStartLabel(text)
        || !fields.findEnds(text, fieldEnds)) {
      return false;
    }
    for (int i = 0; i < places.length; i++) {
      int place = places[i];
      OptionalLong integer =
          place < 0
              ? OptionalLong.empty()
              : Ids.integerOf(text, place == 0 ? 0 : fieldEnds[place - 1] + 1, fieldEnds[place]);
      if (integer.isEmpty()) {
        return false;
      }
      integers[i] = integer.getAsLong();
    }
    lineAhead = null;
    line = lines.number();
    return true;
  }

  boolean hasSemicolons() {
    return header != null && header.delimiter() == ';';
  }

  /** The exception for a fault in the row last read. */
  RuntimeException mistake(String problem) {
    return lines.mistake(line, problem);
  }

  /** The file and line of the row last read, if it is read from its start. */
  String place() {
    return lines.getLocation(line);
  }

  void requireWholeFile() {
    lines.requireWholeFile();
  }

  /** Passes over blank rows, and the repeated headers of files that were joined end to end. */
  private List<String> nextRow() {
    for (String text = nextLine(); text != null; text = nextLine()) {
      if (options.comments.include(text)) {
        continue;
      }
      line = lines.number();
      List<String> row = split(text);
      if (!firstValue(row).isEmpty() && !repeatsHeader(row) && !isSkippedTotal(row)) {
        firstRowLine = firstRowLine == 0 ? line : firstRowLine;
        return row;
      }
    }
    rejectAmbiguousRow();
    if (totals.hasLeadingTotal()) {
      throw lines.mistake(
          firstRowLine,
          "The row is the total of the rows below it. Remove it, or give --totals-row keep and exclude it with a condition.");
    }
    return null;
  }

  /** Names such as c1,c2 that Weir made up, or pandas' 0,1, are also rows that may well occur. */
  private boolean repeatsHeader(List<String> row) {
    return !options.noHeader
        && row.size() > 1
        && row.equals(header.cells())
        && !row.stream().allMatch(StringUtils::isNumeric);
  }

  private String nextLine() {
    String text = lineAhead == null ? lines.next() : lineAhead;
    lineAhead = null;
    return text;
  }

  private List<String> split(String text) {
    try {
      return fields.split(text, lines::next);
    } catch (Fields.BadQuotes e) {
      throw mistake(
          e.getMessage()
              + " Write a quote inside quotes twice, or give --no-quotes if quotes are plain text.");
    } catch (Fields.TooWide e) {
      throw mistake(e.getMessage());
    }
  }

  /** Empty if the row is blank. */
  private static String firstValue(List<String> row) {
    for (String field : row) {
      if (!field.isEmpty()) {
        return field;
      }
    }
    return "";
  }

  /** A totals row would double every sum. Under {@code skip}, its footer is skipped with it. */
  private boolean isSkippedTotal(List<String> row) {
    if (options.totalsRow == TotalsRow.KEEP) {
      return false;
    }
    String label = firstValue(row);
    boolean bare = TotalsDetector.isBareLabel(label);
    boolean isFinalTotal = bare && isLastDataRow();
    Verdict verdict = totals.classifyRow(row, label, isFinalTotal);
    if (!totals.hasAmbiguousRow()) {
      ambiguousLine = 0;
    } else if (ambiguousLine == 0) {
      ambiguousLine = line;
    }
    if (isFinalTotal) {
      rejectAmbiguousRow();
    }
    if (verdict == Verdict.TOTAL) {
      if (options.totalsRow == null) {
        throw mistake(
            "The row looks like a row of totals. Give --totals-row skip or --totals-row keep.");
      }
      afterTotal = bare;
      firstRowLine = 0;
      return true;
    }
    if (afterTotal && isFooter(row)) {
      footerLine = footerLine == 0 ? line : footerLine;
      return true;
    }
    if (footerLine > 0) {
      throw lines.mistake(
          footerLine,
          "The row looks like a footer below totals, but data follows it. Remove it, or give --totals-row keep.");
    }
    afterTotal = false;
    return false;
  }

  private void rejectAmbiguousRow() {
    if (ambiguousLine > 0) {
      throw lines.mistake(
          ambiguousLine,
          "The row could be data or a row of totals: its label and numbers are inconclusive. Give --totals-row keep if it is data, or remove it.");
    }
  }

  private boolean isLastDataRow() {
    do {
      lineAhead = lines.next();
    } while (lineAhead != null && lineAhead.replace(header.delimiter(), ' ').isBlank());
    if (lineAhead == null && lines.piece().end() < lines.piece().length()) {
      throw new Lines.WholeFileNeeded();
    }
    return lineAhead == null
        || isFooter(new Unsplit(lineAhead, "", !options.noQuotes).cellsOrNone(header.delimiter()));
  }

  /** A note such as "Source: ...": only the first cell is filled, or the row is too short. */
  private boolean isFooter(List<String> row) {
    return header.cells().size() > 1
        && !row.isEmpty()
        && (row.size() < header.cells().size() || row.stream().skip(1).allMatch(String::isEmpty));
  }
}
