package dev.weir.jobs.rollup;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.core.SqlText;
import dev.weir.jobs.core.SqlText.Token;
import dev.weir.jobs.input.ColumnUses;
import dev.weir.jobs.input.ColumnUses.Use;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * What stands on the command line wherever a column goes: {@code COLUMN} or {@code
 * NAME=EXPRESSION}. A column's name never passes through SQL, so it may hold any character.
 *
 * @param source the name of a column, or else SQL
 */
record Term(String name, String source, boolean isColumn) {
  /** The terms of a repeated option, each of whose values may list several. */
  static List<Term> parseAll(List<String> values) {
    return values.stream()
        .flatMap(value -> requireSome(SqlText.split(value, ",")).stream())
        .map(Term::parse)
        .toList();
  }

  private static List<String> requireSome(List<String> terms) {
    if (terms.isEmpty()) {
      throw new Mistake("A list of columns is empty.");
    }
    return terms;
  }

  static Term parse(String text) {
    Optional<Token> equals =
        SqlText.tokens(text).stream()
            .filter(token -> token.depth() == 0 && token.text().matches("[<>!]?=.?"))
            .findFirst();
    if (equals.isEmpty()) {
      return new Term(SqlText.unquoted(text), SqlText.unquoted(text), true);
    }
    String name = SqlText.unquoted(text.substring(0, equals.get().start()));
    String sql = text.substring(equals.get().start() + 1).strip();
    if (name.isEmpty() || sql.isEmpty() || !equals.get().is("=")) {
      throw new Mistake("'" + text + "' is neither a column nor NAME=EXPRESSION.");
    }
    List<Token> tokens = SqlText.tokens(sql);
    return tokens.size() == 1 && namesColumn(tokens.get(0))
        ? new Term(name, tokens.get(0).name(), true)
        : new Term(name, sql, false);
  }

  /** Whether a token that stands alone is a column, and not a constant. */
  static boolean namesColumn(Token token) {
    return token.isName() && !token.text().matches("(?i)\\d.*|true|false|null|current_\\w+");
  }

  void declare(ColumnUses uses, Use use) {
    if (isColumn) {
      uses.column(source, use);
    } else {
      uses.expression(source, use);
    }
  }

  Column of(Dataset<Row> rows) {
    return isColumn
        ? ColumnNames.column(ColumnNames.require(List.of(rows.columns()), source))
        : functions.expr(source);
  }
}
