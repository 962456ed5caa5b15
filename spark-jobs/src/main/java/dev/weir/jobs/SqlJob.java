package dev.weir.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Failures;
import dev.weir.jobs.core.Job;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.core.SqlText;
import dev.weir.jobs.input.Input;
import dev.weir.jobs.input.InputOptions;
import dev.weir.jobs.output.PrintOptions;
import dev.weir.jobs.sql.StatementGuard;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code weir sql}: runs statements with Weir's functions installed. */
@Command(
    name = "sql",
    customSynopsis = "weir sql (-e SQL | -f FILE)... [OPTIONS]",
    description = {
      "Run Spark SQL with Weir's functions.",
      "Statements are separated by semicolons and run in order. Each result is printed."
    },
    footer = {
      "  weir sql -e 'SELECT sketch_distinct(hll_sketch(id)) FROM range(1000000)'",
      "  weir sql -e 'DESCRIBE FUNCTION EXTENDED kll_quantiles'",
      "  weir sql --table events=sample-data/events -f report.sql --format csv"
    })
final class SqlJob extends Job {
  @ArgGroup(multiplicity = "0..*")
  private List<Script> scripts = new ArrayList<>();

  @Option(
      names = "--table",
      paramLabel = "NAME=INPUT",
      description = "Name a file, folder or glob as a table, read as rollup reads it.")
  private Map<String, String> tables = new LinkedHashMap<>();

  @Mixin private PrintOptions printing = new PrintOptions();

  @ArgGroup(validate = false, heading = InputOptions.HEADING)
  private InputOptions inputOptions = new InputOptions();

  /** One -e or -f. As a group, they keep the order in which they were given. */
  private static final class Script {
    @Option(names = "-e", paramLabel = "SQL", order = 0, description = "Statements to run.")
    private String text;

    @Option(
        names = "-f",
        paramLabel = "FILE",
        order = 0,
        description = "A file of statements, or - for standard input.")
    private String file;

    String read() {
      if (text != null) {
        return text;
      }
      try {
        byte[] bytes =
            file.equals("-") ? System.in.readAllBytes() : Files.readAllBytes(Path.of(file));
        String script = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        return script.replaceFirst("^\uFEFF", "");
      } catch (NoSuchFileException e) {
        throw new Mistake(file + " does not exist.", e);
      } catch (CharacterCodingException e) {
        throw new Mistake(file + " is not UTF-8. Save it as UTF-8.", e);
      } catch (IOException e) {
        throw new Mistake("Cannot read " + file + ": " + Failures.reason(e), e);
      }
    }
  }

  @Override
  protected void checkOptions() {
    if (scripts.isEmpty()) {
      throw new Mistake("Give the SQL to run with -e 'SELECT ...' or -f FILE.");
    }
  }

  @Override
  public void run(SparkSession spark, Console console) throws IOException {
    List<String> statements = new ArrayList<>();
    for (Script script : scripts) {
      statements.addAll(SqlText.statements(script.read()));
    }
    StatementGuard guard = StatementGuard.install(spark);
    Map<String, Input> inputs = new LinkedHashMap<>();
    for (Map.Entry<String, String> table : tables.entrySet()) {
      Input input = Input.open(spark, List.of(table.getValue()), inputOptions, console);
      guard.protectInput(input.files());
      inputs.put(table.getKey(), input);
    }
    Input.runWithViews(
        spark,
        inputs,
        statements,
        () -> statements.forEach(sql -> runStatement(spark, sql, console)));
  }

  private void runStatement(SparkSession spark, String statement, Console console) {
    Dataset<Row> result = spark.sql(statement);
    if (result.columns().length > 0) {
      printing.print(result, console);
    }
  }
}
