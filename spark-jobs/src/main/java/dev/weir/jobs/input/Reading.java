package dev.weir.jobs.input;

import dev.weir.common.sql.Scala;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.sql.ColumnContext;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;

/**
 * How lines of CSV or TSV become rows, under one guess at their notation and types.
 *
 * @param guessedWrong whether an earlier guess was wrong, so that more columns may be
 */
record Reading(
    FileFormat format,
    InputOptions options,
    Notation notation,
    ZoneId zone,
    List<TextColumn> columns,
    boolean takesAll,
    boolean guessedWrong)
    implements Serializable {
  /** Enough for a guess that nearly always holds, and few enough to read in an instant. */
  static final int SAMPLE_ROWS = 5_000;

  /** Makes the sample of wide rows shorter. Each value counts as at least ten. */
  private static final int SAMPLE_CHARS = 5_000_000;

  private static final int LEAST_VALUE_CHARS = 10;

  /** A value that does not fit its column's guessed type, and the column as it leaves it. */
  record Widening(int index, TextColumn column, String text, String place)
      implements Serializable {}

  /** Ends a job whose types have proved too narrow. */
  static final class Misfit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ArrayList<Widening> widenings = new ArrayList<>();

    Misfit() {
      super("A column needs a wider type. The job starts again.");
    }

    List<Widening> widenings() {
      return widenings;
    }
  }

  /** Looks at a value of the row last read. */
  interface Visitor {
    void visit(int column, String text, Records records);
  }

  TextValues values() {
    return new TextValues(options, notation, zone);
  }

  /** Shows the values of the files' first rows, and tells whether those were all the rows. */
  <F> boolean sample(List<F> files, Function<F, Lines> open, Visitor visitor) {
    TextValues values = values();
    int rows = 0;
    long chars = 0;
    for (F file : files) {
      try (Lines lines = open.apply(file)) {
        Records records = records(lines);
        for (String[] texts = records.next(); texts != null; texts = records.next()) {
          if (++rows > SAMPLE_ROWS || chars > SAMPLE_CHARS) {
            return false;
          }
          for (int i = 0; i < texts.length; i++) {
            chars += Math.max(LEAST_VALUE_CHARS, texts[i].length());
            if (!values.isMissing(texts[i])) {
              visitor.visit(i, texts[i], records);
            }
          }
        }
      }
    }
    return true;
  }

  Supplier<InternalRow> rows(Lines lines) {
    Records records = records(lines);
    TextValues values = values();
    List<Function<String, Object>> parsers =
        columns.stream().map(column -> values.createCatalystParser(column.type())).toList();
    List<Set<ColumnContext>> contexts = columns.stream().map(TextColumn::getRiskyContexts).toList();
    List<Predicate<String>> suspects =
        IntStream.range(0, columns.size())
            .mapToObj(i -> columns.get(i).profile().createSuspectFilter(contexts.get(i)))
            .toList();
    Doubts doubts =
        new Doubts(
            notation,
            records.hasSemicolons() && options.decimalMark == null,
            () -> provenIn(lines));
    return () -> {
      String[] texts = records.next();
      if (texts == null) {
        return null;
      }
      Object[] row = new Object[texts.length];
      for (int i = 0; i < row.length; i++) {
        if (!values.isMissing(texts[i])) {
          if (suspects.get(i).test(texts[i])) {
            validate(columns.get(i), contexts.get(i), texts[i], values, records);
          }
          row[i] = parsers.get(i).apply(texts[i]);
          if (row[i] == null) {
            throw misfitFrom(texts, records);
          }
          if (doubts.about(texts[i], columns.get(i).type().type())) {
            throw records.mistake(
                columns.get(i).holds(texts[i])
                    + ", which can be read in two ways. "
                    + (Notation.isTwoNumbers(texts[i])
                        ? TextValues.GIVE_MARK
                        : TextValues.remedy(texts[i])));
          }
        }
      }
      return Scala.row(row);
    };
  }

  /**
   * The widenings of this row. After a wrong guess they are those of the rest of the piece, or a
   * job might start again for each of its columns.
   */
  private Misfit misfitFrom(String[] row, Records records) {
    TextValues values = values();
    List<TextColumn> wider = new ArrayList<>(columns);
    Misfit misfit = new Misfit();
    for (String[] texts = row; texts != null; texts = guessedWrong ? records.next() : null) {
      for (int i = 0; i < texts.length; i++) {
        if (!values.isMissing(texts[i])
            && values.parser(wider.get(i).type()).apply(texts[i]) == null) {
          wider.set(i, wider.get(i).admitting(texts[i], values, records));
          validate(wider.get(i), wider.get(i).getRiskyContexts(), texts[i], values, records);
          misfit.widenings.add(new Widening(i, wider.get(i), texts[i], records.place()));
        }
      }
    }
    return misfit;
  }

  private static void validate(
      TextColumn column,
      Set<ColumnContext> contexts,
      String text,
      TextValues values,
      Records records) {
    column.addToProfile(text, values, records);
    Optional<Mistake> error = column.profile().findError(column.name(), contexts);
    if (error.isPresent()) {
      records.requireWholeFile();
      throw error.get();
    }
  }

  /** What the first rows of a piece's file prove. */
  private Notation provenIn(Lines piece) {
    List<Notation.Evidence> evidence =
        columns.stream()
            .map(column -> column.type().type())
            .map(type ->
                new Notation.Evidence(
                    type instanceof NumericType, false, type instanceof DatetimeType))
            .toList();

    sample(
        List.of(piece),
        Lines::openWholeFile,
        (index, text, records) -> evidence.get(index).add(text));
    return Notation.provenBy(evidence);
  }

  private Records records(Lines lines) {
    Records records =
        new Records(lines, format, options, columns.stream().map(TextColumn::name).toList());
    if (takesAll) {
      records.refuseOtherColumns();
    }
    return records;
  }
}
