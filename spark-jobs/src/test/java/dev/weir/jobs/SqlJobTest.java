package dev.weir.jobs;

import static dev.weir.jobs.Run.sql;
import static dev.weir.jobs.Run.weir;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlJobTest {
  @TempDir Path folder;

  @Test
  void weirsFunctionsAreInstalled() {
    assertThat(sql("SELECT sketch_distinct(hll_sketch(id % 7)) AS n FROM range(100)"))
        .containsExactly("n", "7");
  }

  @Test
  void scriptsRunInTheOrderGivenAndOnlyQueriesPrint() throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("a script.sql"),
            "\uFEFF-- it's; a comment\r\nCREATE TEMP VIEW w AS SELECT s || ';' AS s FROM v;\r\n");
    Run run =
        weir(
            "sql",
            "--format=csv",
            "-e",
            "CREATE TEMP VIEW v AS SELECT 'é' AS s",
            "-f",
            script,
            "-e",
            "SELECT * FROM w; SELECT 2 AS n;");
    assertThat(run.lines()).containsExactly("s", "é;", "n", "2");
  }

  @Test
  void typeInferenceSeesScriptsAndRunsNoStatementTwice() throws IOException {
    Path input = Files.writeString(folder.resolve("in.csv"), "a,b\n1.1,2.1\n1.10,2.10\n");
    Run run =
        weir(
            "sql",
            "--format=csv",
            "--conf=spark.sql.scripting.enabled=true",
            "--table=t=" + input,
            "-e",
            "DECLARE x INT; CREATE TABLE u USING parquet AS TABLE t;"
                + " EXECUTE IMMEDIATE 'INSERT INTO u TABLE t';"
                + " SELECT count(*) n, count(DISTINCT a || '') d FROM u",
            "-e",
            "BEGIN IF true THEN SELECT count(DISTINCT b || '') d FROM t; END IF; END");
    assertThat(run.lines()).containsExactly("n,d", "4,2", "d", "2");
  }

  @Test
  void settingsReachSpark() {
    String query = "SELECT CAST(timestamp_seconds(0) AS STRING) AS t";
    assertThat(sql(query)).containsExactly("t", "1970-01-01 00:00:00");
    Run tokyo = weir("sql", "-e", query, "--conf", "spark.sql.session.timeZone=Asia/Tokyo");
    assertThat(tokyo.out()).contains("1970-01-01 09:00:00");
  }

  @Test
  void aTableWithoutALocationIsSaidToBeGone() {
    Run run = weir("sql", "-e", "CREATE TABLE t USING parquet AS SELECT 1 AS n; TABLE t");
    assertThat(run.lines()).endsWith("1");
    assertThat(run.err()).contains("LOCATION");
    assertThat(Path.of("spark-warehouse")).doesNotExist();
  }

  @Test
  void aLocationThatWouldEndWithTheJobIsRefused() {
    String create = "CREATE TABLE t USING csv LOCATION '%s' AS SELECT 1 AS n";
    weir("sql", "-e", create.formatted("out")).failsWith("'out' is relative");
    weir("sql", "-e", create.formatted(folder.resolve("out"))).succeeds();
    assertThat(folder.resolve("out")).isNotEmptyDirectory();
  }

  @Test
  void aTablesFilesAreNeverOverwritten() throws IOException {
    Path input = Files.writeString(folder.resolve("in.csv"), "n\n1\n");
    for (String script :
        List.of(
            "INSERT OVERWRITE DIRECTORY '%s' USING csv TABLE t",
            "CREATE TABLE u (n INT) USING csv LOCATION '%s'; INSERT OVERWRITE u TABLE t")) {
      weir("sql", "--table", "t=" + input, "-e", script.formatted(folder))
          .failsWith("would replace the input");
    }
    assertThat(input).hasContent("n\n1\n");
  }

  @Test
  void mistakesAreShort() {
    weir("sql", "-e", "SELEC 1").failsWith("Syntax error", "SELEC 1");
    weir("sql", "-e", "SELECT nope FROM range(1)").failsWith("`nope`", "`id`");
    weir("sql", "-e", "SELECT 1 / id FROM range(2)").failsWith("Division by zero");
    weir("sql", "-e", "SELECT sketch_distinct(unhex(id)) FROM range(9)").failsWith("sketch");
    weir("sql", "-f", folder.resolve("none.sql")).failsWith("none.sql does not exist");
    weir("sql").failsWith("-e", "-f");
    assertThat(weir("sql").exitCode()).isEqualTo(2);
  }
}
