package dev.weir.jobs.sort;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.core.SqlText;
import dev.weir.jobs.input.ColumnUses;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;

/** One term of {@code --by}: a column's name or an expression, and its direction. */
record SortKey(String term, String value, boolean descending, boolean nullsFirst) {
  private static final Pattern TERM =
      Pattern.compile("(?is)(.+?)(?:\\s+(asc|desc))?(?:\\s+nulls\\s+(first|last))?");

  /** Words and spaces alone are a name, as in {@code Order Date}, unless SQL makes more of them. */
  private static final Pattern PLAIN_NAME =
      Pattern.compile("(?is)(?!.*\\b(?:case|collate|is|not|div|in|like)\\s)[\\p{L}\\p{N}_ ]+");

  static SortKey parse(String term) {
    Matcher parts = TERM.matcher(term);
    parts.matches();
    boolean descending = "desc".equalsIgnoreCase(parts.group(2));
    return new SortKey(
        term,
        parts.group(1),
        descending,
        parts.group(3) == null ? !descending : parts.group(3).equalsIgnoreCase("first"));
  }

  void declare(ColumnUses uses) {
    if (isName()) {
      uses.column(SqlText.unquoted(value), ColumnUses.Use.SORTED);
    } else {
      uses.columnIfPresent(value, ColumnUses.Use.SORTED).expression(value, ColumnUses.Use.SORTED);
    }
  }

  Column among(List<String> columns) {
    if (!term.equals(value) && columns.stream().anyMatch(term::equalsIgnoreCase)) {
      throw new Mistake(
          "'%s' is a column, and also an order of %s. Put the column that you mean in backticks."
              .formatted(term, value));
    }
    Column key =
        isName()
            ? ColumnNames.column(ColumnNames.require(columns, SqlText.unquoted(value)))
            : ColumnNames.find(columns, value)
                .map(ColumnNames::column)
                .orElseGet(() -> functions.expr(value));
    if (descending) {
      return nullsFirst ? key.desc_nulls_first() : key.desc_nulls_last();
    }
    return nullsFirst ? key.asc_nulls_first() : key.asc_nulls_last();
  }

  private boolean isName() {
    return PLAIN_NAME.matcher(value).matches() || !SqlText.unquoted(value).equals(value);
  }
}
