package dev.weir.jobs.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.jobs.Run;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Failures;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Reads files from a scratch folder, on one Spark for all tests of a class. */
abstract class InputFixture {
  private static SparkSession shared;

  @TempDir Path folder;
  final StringWriter notes = new StringWriter();
  SparkSession spark;

  /** How often work was started on an input. */
  int attempts;

  @BeforeAll
  static void startSpark() {
    shared =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.plugins", "dev.weir.WeirPlugin")
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.datetime.java8API.enabled", true)
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    shared.stop();
  }

  @BeforeEach
  void newSession() {
    spark = shared.newSession();
  }

  Path write(String name, String content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content);
  }

  /** Every row, with its values joined by bars. */
  List<String> read(Object location, ColumnUses uses, String... options) throws IOException {
    return read(location, uses, rows -> rows, options);
  }

  List<String> read(
      Object location, ColumnUses uses, UnaryOperator<Dataset<Row>> query, String... options)
      throws IOException {
    PrintWriter writer = new PrintWriter(notes);
    InputOptions parsed = new InputOptions();
    new CommandLine(parsed).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(options);
    List<String> result = new ArrayList<>();
    Input.open(spark, List.of(Run.words(location)), parsed, new Console(writer, writer, false))
        .read(
            uses,
            rows -> {
              attempts++;
              query.apply(rows).collectAsList().forEach(row -> result.add(row.mkString("|")));
            });
    return result;
  }

  static ColumnUses everything() {
    return new ColumnUses().all();
  }

  static void assertRefused(ThrowingCallable reading, String... parts) {
    assertThatThrownBy(reading)
        .satisfies(failure -> assertThat(Failures.describe(failure)).contains(parts));
  }
}
