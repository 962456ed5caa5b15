package dev.weir.jobs.input;

import dev.weir.jobs.input.sql.ColumnContext;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** The reader of one family of formats. It may start from a guess, and learn from a failure. */
interface Source {
  /** The rows as now understood. Columns that the job does not use may be left out. */
  Dataset<Row> rows();

  /** The names of all columns. */
  List<String> columns();

  /** The schema of {@link #rows}, if its types are inferred from text. */
  default Optional<StructType> getInferredSchema() {
    return Optional.empty();
  }

  /** Infers the types again, after a column has gained a {@link ColumnContext}. */
  default void inferTypes() {}

  /** The file and line of a value that made its column text, if it was recorded. */
  default Optional<String> findLocation(String text) {
    return Optional.empty();
  }

  /** Whether {@link #rows} rests on a guess that a row further on may prove wrong. */
  default boolean isGuess() {
    return false;
  }

  /** Corrects the guess that made a job over {@link #rows} fail. False if none was at fault. */
  default boolean revise(Throwable failure) {
    return false;
  }
}
