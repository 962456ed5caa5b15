package dev.weir.jobs.input;

import java.io.Serializable;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Which lines of a text file are comments.
 *
 * @param marks the characters that may start one
 * @param edgeShape identifies comments that could also be edges; null if none is rejected
 */
record Comments(String marks, Rule rule, EdgeShape edgeShape) implements Serializable {
  static final Comments NONE = new Comments("", Rule.ALWAYS);

  /** Such as #N/A,7 or #spark;#java: a word, and then a field that is no column's name. */
  private static final Pattern ROW =
      Pattern.compile(
          "#[^-\\d\\s:,;|][^\\s:,;|]*+(?=[,;|\\t]).*[,;|\\t] *+(-?\\d++|#[^\\s,;|]++) *+([,;|\\t]|$)");

  /** When a mark at the start of a line starts a comment. */
  enum Rule {
    ALWAYS,
    /** For text ids, where a value such as #spark may start a line. */
    BEFORE_WHITESPACE,
    /** For integer ids. */
    UNLESS_ROW
  }

  /** A line that could be a comment or an edge. The driver finds its file and line number. */
  static final class AmbiguousLineException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    AmbiguousLineException(String line) {
      super(line);
    }
  }

  /** The shape of a file's data rows. */
  record EdgeShape(Pattern separator, int fieldCount, boolean textIds) implements Serializable {
    private static final Predicate<String> WORD =
        Pattern.compile(".\\S*[^\\s:]").asMatchPredicate();
    private static final Predicate<String> INTEGER = Pattern.compile("-?\\d+").asMatchPredicate();

    /** Among integers, not a commented-out edge or header, as in #2 3 or #from to. */
    boolean matches(String line) {
      List<String> fields = List.of(separator.split(line.strip(), -1));
      // The attributes that NetworkX appends have any number of fields.
      if ((fields.size() != fieldCount && !line.endsWith("}")) || !WORD.test(fields.get(0))) {
        return false;
      }
      List<String> others = fields.subList(1, fields.size());
      return textIds
          || others.stream().anyMatch(field -> field.matches("[#%]\\w+"))
          || (others.stream().anyMatch(INTEGER) && !INTEGER.test(fields.get(0).substring(1)));
    }
  }

  Comments(String marks, Rule rule) {
    this(marks, rule, null);
  }

  /** The same comments, except that a line that could be an edge is an error. */
  Comments rejectEdges(Pattern separator, int fieldCount) {
    return new Comments(marks, rule, new EdgeShape(separator, fieldCount, false));
  }

  /** The comments once the ids have turned out to be text, when any word could be an id. */
  Comments adaptToTextIds() {
    return edgeShape == null
        ? this
        : new Comments(marks, rule, new EdgeShape(edgeShape.separator, edgeShape.fieldCount, true));
  }

  boolean include(String line) {
    int start = 0;
    while (start < line.length() && line.charAt(start) == ' ') {
      start++;
    }
    return start < line.length()
        && marks.indexOf(line.charAt(start)) >= 0
        && isComment(line.substring(start));
  }

  private boolean isComment(String markedLine) {
    char next = markedLine.length() == 1 ? ' ' : markedLine.charAt(1);
    if (rule == Rule.ALWAYS || Character.isWhitespace(next)) {
      return true;
    }
    // A spreadsheet's first column is often named #.
    if (rule == Rule.BEFORE_WHITESPACE
        || ",;|".indexOf(next) >= 0
        || ROW.matcher(markedLine).lookingAt()) {
      return false;
    }
    if (edgeShape != null && edgeShape.matches(markedLine)) {
      throw new AmbiguousLineException(markedLine.strip());
    }
    return true;
  }
}
