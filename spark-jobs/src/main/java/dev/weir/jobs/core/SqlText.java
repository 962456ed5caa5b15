package dev.weir.jobs.core;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStreams;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;

/** Splits SQL with Spark's lexer, so that strings, quoted names and comments stay intact. */
public final class SqlText {
  private static final Pattern NAMES = Pattern.compile("(?s)`.*`|[\\p{L}\\p{N}_]++");

  /** A token, where it starts, and how many brackets enclose it. Brackets count as outside. */
  public record Token(String text, int start, int depth) {
    public boolean is(String word) {
      return text.equalsIgnoreCase(word);
    }

    /** Whether this is a word or a quoted name. */
    public boolean isName() {
      return NAMES.matcher(text).matches();
    }

    /** The text without the backticks of a quoted name. */
    public String name() {
      return text.startsWith("`") && isName()
          ? text.substring(1, text.length() - 1).replace("``", "`")
          : text;
    }
  }

  private SqlText() {}

  /** The tokens, without comments and white space. */
  public static List<Token> tokens(String sql) {
    List<Token> tokens = new ArrayList<>();
    SqlBaseLexer lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(sql)));
    lexer.removeErrorListeners();
    int depth = 0;
    // The lexer's own offsets count code points, not chars.
    int offset = 0;
    for (org.antlr.v4.runtime.Token token : lexer.getAllTokens()) {
      String text = token.getText();
      if (text.equals(")") || text.equals("]")) {
        depth--;
      }
      if (token.getChannel() == SqlBaseLexer.DEFAULT_TOKEN_CHANNEL) {
        tokens.add(new Token(text, offset, depth));
      }
      offset += text.length();
      if ((text.equals("(") || text.equals("[")) && ++depth > Limits.NESTING) {
        throw new Mistake(Limits.tooDeep("An expression"));
      }
    }
    return tokens;
  }

  /** A name without the backticks that may enclose it. */
  public static String unquoted(String name) {
    List<Token> tokens = name.strip().endsWith("`") ? tokens(name) : List.of();
    return tokens.size() == 1 ? tokens.get(0).name() : name.strip();
  }

  /** The same SQL, unless it nests too deeply. */
  public static String checked(String sql) {
    tokens(sql);
    return sql;
  }

  /** The non-empty parts between the separators that stand outside all brackets. */
  public static List<String> split(String sql, String separator) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (Token token : tokens(sql)) {
      if (token.depth() == 0 && token.is(separator)) {
        parts.add(sql.substring(start, token.start()));
        start = token.start() + separator.length();
      }
    }
    parts.add(sql.substring(start));
    return parts.stream().filter(part -> !tokens(part).isEmpty()).map(String::strip).toList();
  }

  /** The statements of a script. A script that opens with BEGIN is one compound statement. */
  public static List<String> statements(String script) {
    List<Token> tokens = tokens(script);
    return !tokens.isEmpty() && tokens.get(0).is("BEGIN") ? List.of(script) : split(script, ";");
  }
}
