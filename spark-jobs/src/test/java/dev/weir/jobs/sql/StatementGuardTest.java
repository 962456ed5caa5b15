package dev.weir.jobs.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.jobs.JobSession;
import dev.weir.jobs.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In the scripts, {@code <in>} is the input directory and {@code <out>} an unrelated one. */
class StatementGuardTest {
  private static final String CSV = "n\n1\n";

  @RegisterExtension static final JobSession SESSION = new JobSession();

  @TempDir Path directory;
  private Path input;

  @BeforeEach
  void writeInput() throws IOException {
    input = Files.writeString(Files.createDirectory(directory.resolve("in")).resolve("a.csv"), CSV);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT OVERWRITE DIRECTORY '<in>' USING csv TABLE t",
        "INSERT OVERWRITE DIRECTORY r'<in>' USING csv TABLE t",
        "INSERT OVERWRITE DIRECTORY '<in>/..' USING csv SELECT 1",
        "INSERT OVERWRITE DIRECTORY USING csv OPTIONS ('path' = '<in>') TABLE t",
        "SET d=<in>; INSERT OVERWRITE DIRECTORY '${d}' USING csv TABLE t",
        "CREATE TEMP VIEW v (n INT) USING csv OPTIONS (path '<in>'); INSERT OVERWRITE v TABLE t",
        "CREATE TABLE a (n INT) USING csv OPTIONS (path = '<in>'); INSERT OVERWRITE a TABLE t",
        "EXECUTE IMMEDIATE \"INSERT OVERWRITE DIRECTORY '<in>' USING csv TABLE t\"",
        """
        CREATE TABLE b (n INT, p INT) USING csv PARTITIONED BY (p) LOCATION '<out>';
        ALTER TABLE b ADD PARTITION (p = 1) LOCATION '<in>'; INSERT OVERWRITE b VALUES (1, 2)\
        """,
        """
        SET spark.sql.legacy.allowNonEmptyLocationInCTAS=true;
        CREATE TABLE c USING csv LOCATION '<in>' AS TABLE t\
        """,
        "CREATE DATABASE d LOCATION '<in>'; DROP DATABASE d",
        """
        CREATE DATABASE e LOCATION '<out>'; CREATE TABLE e.u (n INT) USING csv;
        ALTER TABLE e.u SET LOCATION '<in>'; DROP TABLE e.u\
        """,
        """
        CREATE DATABASE f LOCATION '<out>'; CREATE TABLE f.u (n INT) USING csv;
        ALTER TABLE f.u SET LOCATION '<in>'; TRUNCATE TABLE f.u\
        """
      })
  void commandThatDeletesInputIsRejected(String script) {
    Run run = runScript(script);
    assertThat(run.exitCode()).isNotZero();
    assertThat(run.err()).contains("would replace the input", "a.csv");
    assertThat(input).hasContent(CSV);
  }

  @Test
  void overwriteInsideInputIsRejected() {
    runScript("INSERT OVERWRITE DIRECTORY '<in>/sub' USING csv TABLE t")
        .failsWith("inside the input");
  }

  @Test
  void overwriteOfFilesThatTheQueryScansIsRejected() {
    String script =
        "INSERT OVERWRITE DIRECTORY '%1$s' USING csv SELECT * FROM csv.`%1$s`"
            .formatted(input.getParent());
    SESSION.runJob("sql", "-e", script).failsWith("would replace the input");
    assertThat(input).hasContent(CSV);
  }

  @Test
  void scanOfTableFormatDataFilesIsRejected() throws IOException {
    String write = "INSERT OVERWRITE DIRECTORY '<out>/data' USING parquet SELECT 1 id";
    String read = "SELECT (SELECT count(*) FROM parquet.`<out>/data`)";
    assertThat(runScript(write + "; " + read).lines()).endsWith("1");

    Files.createDirectory(directory.resolve("out/_delta_log"));

    runScript(read).failsWith("a Delta table, whose files include deleted");
  }

  @Test
  void scriptMayReadInputLocationAndOverwriteAnother() {
    String script =
        """
        CREATE TABLE g (n STRING) USING csv LOCATION '<in>';
        INSERT OVERWRITE DIRECTORY '<out>' USING parquet SELECT n FROM g UNION ALL SELECT 'x' FROM t;
        DROP TABLE g; DROP TABLE IF EXISTS absent; SELECT count(*) FROM parquet.`<out>`\
        """;
    assertThat(runScript(script).lines()).endsWith("3");
    assertThat(input).hasContent(CSV);
  }

  private Run runScript(String script) {
    String resolved =
        script
            .replace("<in>", input.getParent().toString())
            .replace("<out>", directory.resolve("out").toString());
    return SESSION.runJob("sql", "--format=csv", "--table=t=" + input.getParent(), "-e", resolved);
  }
}
