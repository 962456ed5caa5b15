package dev.weir.jobs.input;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Failures;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.sql.ColumnContexts;
import dev.weir.jobs.input.sql.ContextAnalyzer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A job's input, in any format.
 *
 * <p>The types of CSV columns are guessed from the first rows and checked against every row while
 * the job runs. Should a row disagree, the job starts again with a wider type. So the types are
 * always those of the whole input, yet the usual input is read once.
 */
public final class Input {
  /** Work on an input's rows that can be started again after it has failed. */
  @FunctionalInterface
  public interface Work {
    void run(Dataset<Row> rows) throws IOException;
  }

  /** The same, with a result. */
  @FunctionalInterface
  public interface Task<T> {
    T run(Dataset<Row> rows) throws IOException;
  }

  private final SparkSession spark;
  private final InputFiles files;
  private final InputOptions options;
  private final Console console;

  Input(SparkSession spark, InputFiles files, InputOptions options, Console console) {
    this.spark = spark;
    this.files = files;
    this.options = options;
    this.console = console;
  }

  /** Finds the files of file names, folders or globs, but reads none of them. */
  public static Input open(
      SparkSession spark, List<String> locations, InputOptions options, Console console)
      throws IOException {
    InputFiles files =
        InputFiles.list(locations, options.format, spark.sparkContext().hadoopConfiguration());
    return new Input(spark, files.reportSkipped(console), options, console);
  }

  public InputFiles files() {
    return files;
  }

  /** Runs work that reads every row, more than once if a guess about the input was wrong. */
  public void read(ColumnUses uses, Work work) throws IOException {
    compute(
        uses,
        rows -> {
          work.run(rows);
          return null;
        });
  }

  /** As {@link #read}, and returns what the last attempt gave. */
  public <T> T compute(ColumnUses uses, Task<T> work) throws IOException {
    Source source = source(uses);
    Supplier<Dataset<Row>> rows =
        () -> {
          while (source
              .getInferredSchema()
              .filter(schema -> new ContextAnalyzer(spark).analyzeExpressions(uses, schema))
              .isPresent()) {
            source.inferTypes();
          }
          return source.rows();
        };
    try {
      return runRevising(source, rows, work);
    } catch (Exception failure) {
      // A guess can also fail on the job's own constants, as in code = 'A1' when the first codes
      // are all digits; and a piece that was cut inside quotes gives values that no row holds.
      if (findBadCast(failure).isEmpty() || !settle(source)) {
        explain(failure, source);
        throw failure;
      }
      return runRevising(source, rows, work);
    }
  }

  /**
   * Registers each input as a temporary view, with the types that {@code statements} need, and runs
   * {@code action}. Statements cannot be restarted, so a large CSV input is validated first.
   */
  public static void runWithViews(
      SparkSession spark, Map<String, Input> inputs, List<String> statements, Runnable action)
      throws IOException {
    record View(String name, ColumnUses uses, Source source) {}
    List<View> views = new ArrayList<>();
    for (Map.Entry<String, Input> input : inputs.entrySet()) {
      ColumnUses uses = new ColumnUses().all();
      statements.forEach(uses::expression);
      views.add(new View(input.getKey(), uses, input.getValue().source(uses)));
    }
    Set<View> unvalidated = new LinkedHashSet<>(views);
    boolean revised = views.stream().anyMatch(view -> view.source.getInferredSchema().isPresent());
    while (revised) {
      ContextAnalyzer analyzer = new ContextAnalyzer(spark);
      for (View view : views) {
        analyzer.addTable(
            view.name,
            view.uses,
            view.source.getInferredSchema().orElseGet(() -> view.source.rows().schema()));
      }
      Set<ColumnContexts> changed = analyzer.analyzeStatements(statements);
      revised = !changed.isEmpty();
      for (View view : views) {
        if (changed.contains(view.uses)) {
          view.source.inferTypes();
          unvalidated.add(view);
        } else if (changed.isEmpty() && unvalidated.remove(view) && view.source.isGuess()) {
          revised |= settle(view.source);
        }
      }
    }
    views.forEach(view -> view.source.rows().createOrReplaceTempView(view.name));
    try {
      action.run();
    } catch (Exception failure) {
      views.forEach(view -> explainBadCast(failure, view.source, true));
      throw failure;
    }
  }

  /** The rows of a Parquet or ORC input, whose types need no validation. */
  public Dataset<Row> settledRows(ColumnUses uses) throws IOException {
    return compute(uses, rows -> rows);
  }

  private Source source(ColumnUses uses) throws IOException {
    return switch (files.format()) {
      case PARQUET, ORC -> new ColumnarSource(spark, files, options);
      case JSON -> new JsonSource(new TextFiles(spark, files, options, console), options, uses);
      case CSV, TSV ->
          new DelimitedSource(
              new TextFiles(spark, files, options, console), options, uses, console);
    };
  }

  /** Checks the guess against every row, and tells whether it had to be revised. */
  private static boolean settle(Source source) throws IOException {
    AtomicInteger attempts = new AtomicInteger();
    runRevising(
        source,
        source::rows,
        rows -> {
          attempts.incrementAndGet();
          return rows.count();
        });
    return attempts.get() > 1;
  }

  private static <T> T runRevising(Source source, Supplier<Dataset<Row>> rows, Task<T> work)
      throws IOException {
    while (true) {
      try {
        return work.run(rows.get());
      } catch (Exception failure) {
        if (!source.revise(failure)) {
          throw failure;
        }
      }
    }
  }

  /** Throws a clearer message than Spark's, if the failure concerns the input's columns. */
  private static void explain(Exception failure, Source source) {
    Optional<SparkThrowable> unresolved = Failures.findCondition(failure, "UNRESOLVED_COLUMN");
    if (unresolved.isPresent()) {
      String name = unresolved.get().getMessageParameters().get("objectName").replace("`", "");
      throw new Mistake(ColumnNames.missing(source.columns(), name), failure);
    }
    explainBadCast(failure, source, false);
  }

  private static void explainBadCast(Exception failure, Source source, boolean needsLocation) {
    Optional<SparkThrowable> badCast = findBadCast(failure);
    if (badCast.isEmpty()) {
      return;
    }
    String value = badCast.get().getMessageParameters().get("expression").replace("'", "");
    String type = badCast.get().getMessageParameters().get("targetType").replace("\"", "");
    Optional<String> location = source.findLocation(value);
    if (location.isPresent() || !needsLocation) {
      String remedy =
          source.getInferredSchema().isPresent()
              ? TextValues.remedy(value)
              : "Convert it in the expression, or use try_cast to make such values NULL.";
      throw new Mistake(
          "%sAn expression needs %s, but got %s. %s"
              .formatted(
                  location.map(found -> found + ": ").orElse(""),
                  type,
                  Mistake.quoted(value),
                  remedy),
          failure);
    }
  }

  private static Optional<SparkThrowable> findBadCast(Exception failure) {
    return Failures.findCondition(failure, "CAST_INVALID_INPUT");
  }
}
