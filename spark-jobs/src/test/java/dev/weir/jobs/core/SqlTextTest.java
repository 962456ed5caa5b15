package dev.weir.jobs.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SqlTextTest {
  @Test
  void separatorsInsideAnythingAreLeftAlone() {
    assertThat(SqlText.split("a, f(b, c), m[1,2], 'x\\',y', r'\\', `p,``q` /* , */", ","))
        .containsExactly("a", "f(b, c)", "m[1,2]", "'x\\',y'", "r'\\'", "`p,``q` /* , */");
  }

  @Test
  void offsetsSurviveSupplementaryCharactersAndNestedComments() {
    assertThat(SqlText.split("'😀', /* a /* , */ , */ b,c", ","))
        .containsExactly("'😀'", "/* a /* , */ , */ b", "c");
  }

  @Test
  void commentsAloneAreNoStatement() {
    assertThat(SqlText.statements("SELECT 1;; -- done; really\n/* ; */"))
        .containsExactly("SELECT 1");
  }

  @Test
  void aCompoundStatementStaysWhole() {
    String script = "BEGIN SELECT 1; SELECT 2; END";
    assertThat(SqlText.statements(script)).containsExactly(script);
  }

  @Test
  void aLongLiteralDoesNotOverflowTheStack() {
    assertThat(SqlText.statements("SELECT '" + "a\\n".repeat(200_000) + "'; SELECT 2")).hasSize(2);
  }
}
