package dev.weir.jobs.core;

import static dev.weir.jobs.core.Mistake.quoted;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;

/** Matches the column names that people type with those in their files. */
public final class ColumnNames {
  private static final int MAX_LISTED = 40;
  private static final int MAX_LISTED_CHARS = 600;
  private static final Pattern WORD_BREAKS = Pattern.compile("[\\s\\h_-]+");

  /** Ever looser ways to compare names. The first under which any column matches decides. */
  private static final List<UnaryOperator<String>> SPELLINGS =
      List.of(
          name -> name,
          ColumnNames::caseless,
          name -> WORD_BREAKS.matcher(caseless(name).strip()).replaceAll("_"));

  private final List<String> columns;

  /** The columns under each spelling that has been needed so far. */
  private final List<Map<String, List<String>>> indexes = new ArrayList<>();

  /** For looking up many names among the same columns. */
  public ColumnNames(List<String> columns) {
    this.columns = columns;
  }

  /** The column of exactly this name, whatever dots, spaces or backticks it holds. */
  public static Column column(String name) {
    return functions.col("`" + name.replace("`", "``") + "`");
  }

  /** The one of {@code columns} that {@code typed} means: {@code user_id} finds "User ID". */
  public static Optional<String> find(List<String> columns, String typed) {
    return new ColumnNames(columns).find(typed);
  }

  /** As {@link #find}, but a missing column is a mistake. */
  public static String require(List<String> columns, String typed) {
    return new ColumnNames(columns).require(typed);
  }

  public Optional<String> find(String typed) {
    for (int i = 0; i < SPELLINGS.size(); i++) {
      UnaryOperator<String> spelling = SPELLINGS.get(i);
      if (i == indexes.size()) {
        indexes.add(columns.stream().collect(Collectors.groupingBy(spelling)));
      }
      List<String> matches = indexes.get(i).getOrDefault(spelling.apply(typed), List.of());
      if (matches.size() > 1) {
        throw new Mistake(
            "Several columns are named %s: %s and %s. Rename all but one."
                .formatted(quoted(typed), quoted(matches.get(0)), quoted(matches.get(1))));
      }
      if (matches.size() == 1) {
        return Optional.of(matches.get(0));
      }
    }
    return Optional.empty();
  }

  public String require(String typed) {
    return find(typed).orElseThrow(() -> new Mistake(missing(columns, typed)));
  }

  /** Says that a column is missing, and which there are. */
  public static String missing(List<String> columns, String typed) {
    String listed =
        columns.stream().limit(MAX_LISTED).map(Mistake::excerpt).collect(Collectors.joining(", "));
    String rest = columns.size() > MAX_LISTED ? " and more" : "";
    String hint = typed.matches(".*[(.+*/].*") ? " For an expression, write NAME=EXPRESSION." : "";
    return "There is no column %s. The columns are: %s%s.%s"
        .formatted(quoted(typed), StringUtils.abbreviate(listed, MAX_LISTED_CHARS), rest, hint);
  }

  /** Refuses a result in which two columns would have one name. */
  public static void requireDistinct(List<String> names) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(caseless(name))) {
        throw new Mistake(
            "Two columns would be named '" + name + "'. Rename one with NAME=EXPRESSION.");
      }
    }
  }

  private static String caseless(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }
}
