package dev.weir.jobs.input;

import dev.weir.jobs.core.Mistake;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An edge list as NetworkX writes it: two ids, which may be tuples, and then a dict of attributes
 * or some numbers. Nothing is quoted, so delimiters inside brackets do not separate fields.
 */
record NetworkxFormat(char delimiter, Pattern edge) implements Serializable {
  /** Parentheses, nested up to three deep. */
  private static final String TUPLE = "\\((?:[^()]++|\\((?:[^()]++|\\([^()]*+\\))*+\\))*+\\)";

  private static final String DICT = "\\{(?:'.*)?}";

  /** Also matches ids that contain spaces, so that they are rejected and not split. */
  private static final Pattern SPACES_THEN_DICT = Pattern.compile("[^\\t,;|{\"]*+(?<= )" + DICT);

  /** The format of a file that starts with this line, if the line has a tuple id or a dict. */
  static Optional<NetworkxFormat> detect(String line, String delimiters) {
    return delimiters
        .chars()
        .mapToObj(delimiter -> create((char) delimiter))
        .filter(format -> format.isIndicatedBy(line.strip()))
        .findFirst();
  }

  private static NetworkxFormat create(char delimiter) {
    String separator = "(?:" + EdgeSample.compileSeparator(delimiter) + ")";
    String excluded = delimiter == Fields.BLANKS ? " \\t" : "\\x{%x}".formatted((int) delimiter);
    String id = "(%s|[^(\"%s][^%2$s]*+)".formatted(TUPLE, excluded);
    String attributes = "(?:%s(\\{.*})|(?:%1$s[-+.\\deE]++)*+)".formatted(separator);
    return new NetworkxFormat(delimiter, Pattern.compile(id + separator + id + attributes));
  }

  private boolean isIndicatedBy(String line) {
    Matcher fields = edge.matcher(line);
    if (!fields.matches()) {
      return delimiter == Fields.BLANKS && SPACES_THEN_DICT.matcher(line).matches();
    }
    return (fields.group(3) != null && fields.group(3).matches(DICT))
        || parseIds(line).stream().anyMatch(id -> id.startsWith("(") && id.contains(","));
  }

  /** The two ids of a line, or none if it is not an edge. */
  List<String> parseIds(String line) {
    Matcher fields = edge.matcher(line.strip());
    return fields.matches() ? List.of(fields.group(1).strip(), fields.group(2).strip()) : List.of();
  }

  EdgeRowReader openReader(Lines lines, InputOptions options) {
    int skipLines = lines.piece().start() == 0 ? options.skipLines : 0;
    return new EdgeRowReader() {
      @Override
      public String[] readIds() {
        for (String line = lines.next(); line != null; line = lines.next()) {
          if (lines.number() > skipLines && !line.isBlank() && !options.comments.include(line)) {
            List<String> ids = parseIds(line);
            if (ids.isEmpty()) {
              throw createError(
                  Mistake.quoted(line)
                      + " is not a NetworkX edge: two ids and their attributes. If ids contain"
                      + " spaces, write the file with delimiter='\\t'. For CSV, give --columns.");
            }
            return ids.toArray(String[]::new);
          }
        }
        return null;
      }

      @Override
      public RuntimeException createError(String problem) {
        return lines.mistake(lines.number(), problem);
      }
    };
  }
}
