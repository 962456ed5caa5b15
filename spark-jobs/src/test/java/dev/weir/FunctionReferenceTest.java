package dev.weir;

import dev.weir.sketch.sql.function.SqlFunction;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The reference page is what the functions say of themselves. */
class FunctionReferenceTest {
  private static final String INTRODUCTION =
      """
      # Functions

      Arguments go by position or by name, as in `hll_sketch(x, precision => 12)`. A scalar gives NULL for a NULL argument,
      unless it says otherwise. `DESCRIBE FUNCTION EXTENDED` shows the same text, from which this page is generated.
      """;

  @Test
  void thePageIsUpToDate() throws IOException {
    StringBuilder page = new StringBuilder(INTRODUCTION);
    for (SqlFunction function : WeirExtensions.functions()) {
      page.append(
          "\n## %s\n\n`%s`%s\n\n%s\n\n"
              .formatted(
                  function.name(),
                  function.signature(),
                  function.aggregate() ? " (aggregate)" : "",
                  escaped(function.summary())));
      function
          .arguments()
          .forEach(argument ->
              page.append("- `%s`: %s\n".formatted(argument.name(), escaped(argument.meaning()))));
      page.append(function.arguments().isEmpty() ? "" : "\n")
          .append(
              "```sql\n%s;\n-- %s\n```\n"
                  .formatted(function.example().query(), function.example().result()));
    }
    GeneratedFile.assertUpToDate("docs/functions.md", page);
  }

  private static String escaped(String text) {
    return text.replaceAll("(ARRAY|STRUCT)<[^>]*>+", "`$0`");
  }
}
