package dev.weir.jobs.output;

import static dev.weir.jobs.Run.sql;
import static dev.weir.jobs.Run.weir;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.jobs.Run;
import org.junit.jupiter.api.Test;

class PrintingTest {
  @Test
  void aTableAlignsWhatATerminalShows() {
    String query =
        "VALUES ('東京', 5, X'01'), ('a\\nb\\u001b', 1234, NULL), (NULL, 0, unhex(repeat('00', 99)))";
    assertThat(weir("sql", "-e", query).lines())
        .containsExactly(
            "col1   col2  col3",
            "-----  ----  ----------",
            "東京      5  01",
            "a      1234  NULL",
            "b\\x1b",
            "NULL      0  (99 bytes)");
  }

  @Test
  void csvTellsNullFromEmptyAndQuotesWhatNeedsIt() {
    assertThat(sql("SELECT NULL a, '' a, 'x,\"y' `b.c`, array(1, 2) d, DATE '2026-03-02' e"))
        .containsExactly("a,a,b.c,d,e", ",\"\",\"x,\"\"y\",\"[1,2]\",2026-03-02");
  }

  @Test
  void csvTextIsNeverAFormulaUnlessAskedFor() {
    String query = "SELECT '=1+1' `@a`, '-2+3' b, '-2.5' c, -1 d";
    Run guarded = weir("sql", "--format=csv", "-e", query);
    assertThat(guarded.lines()).containsExactly("'@a,b,c,d", "'=1+1,'-2+3,-2.5,-1");
    assertThat(guarded.err()).contains("to 3 cells", "--raw-csv");
    assertThat(weir("sql", "--format=csv", "--raw-csv", "-e", query).lines())
        .containsExactly("@a,b,c,d", "=1+1,-2+3,-2.5,-1");
  }

  @Test
  void jsonKeepsNullsAndMicroseconds() {
    String query = "SELECT NULL a, named_struct('n', 1) b, timestamp_micros(1) `c.d`";
    assertThat(weir("sql", "--format=json", "-e", query).lines())
        .containsExactly("{\"a\":null,\"b\":{\"n\":1},\"c.d\":\"1970-01-01T00:00:00.000001Z\"}");
  }

  @Test
  void everyRowIsPrintedInOrder() {
    assertThat(weir("sql", "-e", "SELECT id FROM range(12000) ORDER BY id DESC").lines())
        .hasSize(12_002)
        .startsWith("   id", "-----", "11999")
        .endsWith("    0");
  }

  @Test
  void noRowsStillGiveAHeader() {
    assertThat(sql("SELECT id FROM range(0)")).containsExactly("id");
  }
}
