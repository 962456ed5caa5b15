package dev.weir.jobs.input;

import dev.weir.jobs.core.Limits;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/**
 * A row at the top of a file, whose delimiter is not yet known.
 *
 * @param text its lines, which are several if a quoted field has line breaks
 * @param delimiters those that it may have
 */
record Unsplit(String text, String delimiters, boolean quoting) {
  /** Takes further lines while a quote is open under any of the delimiters. */
  static Unsplit read(String firstLine, Lines lines, String delimiters, boolean quoting) {
    Unsplit line = new Unsplit(firstLine, delimiters, quoting);
    if (!quoting || !hasOddQuotes(firstLine)) {
      return line;
    }
    StringBuilder opening = new StringBuilder();
    delimiters.chars().filter(mark -> line.endsOpen((char) mark)).forEach(opening::appendCodePoint);
    if (opening.isEmpty()) {
      return line;
    }
    StringBuilder text = new StringBuilder(firstLine);
    for (String next = lines.next(); next != null; next = lines.next()) {
      text.append('\n').append(next);
      if (hasOddQuotes(next) || text.length() > Limits.ROW_CHARS) {
        break;
      }
    }
    return new Unsplit(text.toString(), opening.toString(), true);
  }

  private static boolean hasOddQuotes(String line) {
    return StringUtils.countMatches(line, '"') % 2 == 1;
  }

  private boolean endsOpen(char delimiter) {
    return cellsOrNone(delimiter).isEmpty()
        && !new Unsplit(text + '"', delimiters, true).cellsOrNone(delimiter).isEmpty();
  }

  /** The fields without white space around them, or none if the quotes do not pair up. */
  List<String> cells(char delimiter) throws Fields.TooWide {
    try {
      return new Fields(delimiter, quoting)
          .split(text, () -> null).stream().map(String::strip).toList();
    } catch (Fields.BadQuotes notThisDelimiter) {
      return List.of();
    }
  }

  /** The same, and none if there are too many. */
  List<String> cellsOrNone(char delimiter) {
    try {
      return cells(delimiter);
    } catch (Fields.TooWide notThisDelimiter) {
      return List.of();
    }
  }
}
