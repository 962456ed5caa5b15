package dev.weir.jobs.input;

import java.util.Objects;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;

/**
 * Finds the values of one file that can be read in two ways, where only another file proves which:
 * files in one folder may come from several countries. Between semicolons 1.500 needs proof too.
 */
final class Doubts {
  private final Notation notation;
  private final boolean semicolons;
  private final Supplier<Notation> proof;
  private Notation proven;

  /**
   * @param notation how the file is being read
   * @param semicolons whether they part its fields, and no option gives its decimal mark
   * @param proof finds what the file itself proves
   */
  Doubts(Notation notation, boolean semicolons, Supplier<Notation> proof) {
    this.notation = notation;
    this.semicolons = semicolons;
    this.proof = proof;
  }

  /** For text that has been read as this type. */
  boolean about(String text, DataType type) {
    if (notation.order() != null && type instanceof DatetimeType) {
      return notation.order() != proven().order() && Notation.isTwoDates(text);
    }
    char mark = Objects.requireNonNullElse(notation.decimalMark(), '.');
    return (semicolons || (notation.decimalMark() != null && (mark == ',' || text.contains(","))))
        && type instanceof NumericType
        && (proven == null || !proves(mark))
        && Notation.isTwoNumbers(text)
        && !proves(mark);
  }

  private boolean proves(char mark) {
    return Objects.equals(proven().decimalMark(), mark);
  }

  private Notation proven() {
    proven = proven == null ? proof.get() : proven;
    return proven;
  }
}
