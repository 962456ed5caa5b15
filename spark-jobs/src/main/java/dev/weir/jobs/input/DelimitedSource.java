package dev.weir.jobs.input;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Failures;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.ColumnUses.Use;
import dev.weir.jobs.input.Reading.Misfit;
import dev.weir.jobs.input.Reading.Widening;
import dev.weir.jobs.input.sql.ColumnContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * CSV and TSV. Spark's reader will not do: it matches columns by position across files, overlooks a
 * ragged row unless all columns are read, replaces bytes it cannot decode, and reads 007 as 7.
 */
final class DelimitedSource implements Source {
  private final TextFiles files;
  private final InputOptions options;
  private final ColumnUses uses;
  private final Console console;
  private final Header header;
  private final List<TextColumn> columns = new ArrayList<>();
  private final List<Widening> widenings = new ArrayList<>();

  /** Notes are deferred until the types are final, and each is printed once. */
  private final List<String> notes = new ArrayList<>();

  private final Set<String> printedNotes = new HashSet<>();

  /** The spellings of the sampled fractions, by column index. */
  private final Map<Integer, FractionSpellings> spellings = new HashMap<>();

  private String keyError;
  private boolean sampledAll;
  private Notation notation;

  DelimitedSource(TextFiles files, InputOptions options, ColumnUses uses, Console console) {
    this.files = files;
    this.options = options;
    this.uses = uses;
    this.console = console;
    this.header = firstHeader(uses);
    uses.addNamedContexts(header.columns());
    uses.requireUnambiguous(
        uses.usedOf(header.columns()),
        name -> files.files().get(0).name() + ", line " + header.line());
    inferTypes();
  }

  @Override
  public void inferTypes() {
    ColumnNames names = new ColumnNames(header.columns());
    Map<String, DataType> declared = new HashMap<>();
    for (StructField field : options.declared().fields()) {
      declared.put(names.require(field.name()), field.dataType());
    }
    Map<String, DataType> fixed = uses.fixedAmong(header.columns());
    columns.clear();
    uses.among(header.columns())
        .forEach((name, use) -> {
          Set<ColumnContext> contexts = uses.getContexts(name);
          List<TextType> candidates =
              declared.containsKey(name)
                  ? List.of(TextType.askedFor(declared.get(name)))
                  : TextType.candidates(use, contexts, uses.isBatch(), fixed.get(name));
          if (declared.get(name) instanceof StringType) {
            contexts.clear();
          }
          columns.add(new TextColumn(name, candidates, contexts, new ValueProfile()));
        });
    for (String name : uses.findCopied(header.columns())) {
      if (!declared.containsKey(name)) {
        Use use = uses.getCopyUse();
        Set<ColumnContext> contexts = Set.copyOf(use.contexts);
        List<TextType> candidates = TextType.candidates(Set.of(use), contexts, false, null);
        columns.add(new TextColumn(name, candidates, contexts, new ValueProfile()));
      }
    }
    notation = Notation.UNKNOWN;
    findNotation(header.delimiter());
    notes.clear();
    notes.addAll(notation.notes());
    spellings.clear();
    keyError = null;
    sampledAll = guessTypes();
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).mayMergeKeys()) {
        keepKeysDistinct(i);
      }
    }
    TextValues values = reading().values();
    for (Widening widening : widenings) {
      TextColumn wider = columns.get(widening.index()).admitting(widening.text(), values);
      if (!wider.candidates().isEmpty()) {
        update(widening.index(), wider, widening.text(), widening::place);
      }
    }
  }

  /**
   * Fractions that are not formatted alike are DOUBLE only if no two collide. A key also needs a
   * sample of all rows to prove that, and stays text if the query is right without numbers.
   */
  private void keepKeysDistinct(int index) {
    TextColumn column = columns.get(index);
    String collision = spellings.containsKey(index) ? spellings.get(index).getCollision() : null;
    boolean key = column.contexts().contains(ColumnContext.KEY);
    boolean needsNumbers =
        key
            && (column.contexts().contains(ColumnContext.NUMBER)
                || column.profile().isMisordered());
    if (collision == null && (!key || (needsNumbers && sampledAll))) {
      return;
    }
    columns.set(index, column.excludeMergingTypes());
    if (needsNumbers && column.type().mergesFractions()) {
      String cause =
          collision != null
              ? collision
              : "%s: Column %s has fractions with and without trailing zeros, as in 1.10 and 1.1"
                  .formatted(files.files().get(0).name(), Mistake.excerpt(column.name()));
      keyError =
          cause
              + ". Declare it with --schema: as DOUBLE to merge equal numbers, or as STRING to keep them distinct.";
    } else if (collision != null) {
      notes.add(collision + ", so it is read as text.");
    }
  }

  private Header firstHeader(ColumnUses uses) {
    for (Piece file : files.files()) {
      try (Lines lines = files.open(file)) {
        Optional<Header> header = Header.read(lines, files.format(), options, uses.required());
        if (header.isPresent()) {
          if (header.get().titleLines() > 0) {
            console.note(
                "Taking line " + header.get().line() + " of " + file.name() + " as its header.");
          }
          return header.get();
        }
      }
    }
    throw new Mistake(files.files().get(0).name() + " has no header and no rows.");
  }

  private void findNotation(char delimiter) {
    // Except between semicolons, 1,2 is a list as often as a number.
    List<Notation.Evidence> evidence =
        columns.stream()
            .map(column ->
                new Notation.Evidence(
                    column.mayBe(
                        column.mayBe(StringType.class) ? DoubleType.class : NumericType.class),
                    column.mayBe(StringType.class)
                        && !column.sorted()
                        && !column.contexts().contains(ColumnContext.NUMBER)
                        && delimiter != ';',
                    column.mayBe(DatetimeType.class)))
            .toList();
    sample((index, text, records) -> evidence.get(index).add(text));
    notation = Notation.of(evidence, options);
    if (uses.isBatch() && delimiter != ';' && Objects.equals(notation.decimalMark(), ',')) {
      throw new Mistake(
          "This batch has decimal commas, which the next may not show. Give every batch --decimal-mark ,");
    }
    for (int i = 0; i < columns.size(); i++) {
      if (notation.decimalMark() != null && evidence.get(i).provesMark()) {
        columns.set(i, columns.get(i).takingAnyFraction());
      }
    }
  }

  /** Guesses the types from the first rows, and tells whether those were all the rows. */
  private boolean guessTypes() {
    TextValues values = reading().values();
    // A column that starts with text is worth a note only if numbers or dates follow.
    Map<Integer, String> heldBack = new HashMap<>();
    return sample((index, text, records) -> {
      TextColumn before = columns.get(index);
      TextColumn after = before.admitting(text, values, records);
      update(index, after, text, records::place);
      after.addToProfile(text, values, records);
      if (after.mayMergeKeys()) {
        spellings
            .computeIfAbsent(index, unused -> new FractionSpellings())
            .add(after, text, records::place);
      }
      if (before.type().equals(TextType.EMPTY)
          && after.isText()
          && !TextValues.looksLikeDate(text)) {
        heldBack.put(index, asText(before, text, records.place()));
      } else if (heldBack.containsKey(index) && Notation.mayRead(text)) {
        notes.add(heldBack.remove(index));
      }
    });
  }

  private boolean sample(Reading.Visitor visitor) {
    return reading().sample(files.files(), files::open, visitor);
  }

  /** Tells the user when one value turns numbers or dates into text, which sorts otherwise. */
  private void update(int index, TextColumn after, String text, Supplier<String> place) {
    TextColumn before = columns.set(index, after);
    if (after.isText() && !before.isText()) {
      if (TextValues.looksLikeDate(text)) {
        notes.add(asText(before, text, place.get()) + " " + TextValues.remedy(text));
      } else if (!before.type().equals(TextType.EMPTY)) {
        notes.add(asText(before, text, place.get()));
      }
    }
  }

  private static String asText(TextColumn column, String text, String place) {
    return place + ": " + column.holds(text) + ", so it is read as text.";
  }

  private Reading reading() {
    return new Reading(
        files.format(),
        options,
        notation,
        files.getTimeZone(),
        List.copyOf(columns),
        uses.takesAll(),
        !widenings.isEmpty());
  }

  @Override
  public Optional<StructType> getInferredSchema() {
    Set<String> names = new HashSet<>();
    List<StructField> fields = new ArrayList<>();
    for (TextColumn column : columns) {
      String name =
          names.add(column.name()) ? column.name() : ColumnUses.getCopyName(column.name());
      fields.add(DataTypes.createStructField(name, column.type().type(), true));
    }
    return Optional.of(DataTypes.createStructType(fields));
  }

  @Override
  public Dataset<Row> rows() {
    if (keyError != null) {
      throw new Mistake(keyError);
    }
    for (TextColumn column : columns) {
      Set<ColumnContext> contexts = column.getRiskyContexts();
      column
          .profile()
          .findError(column.name(), contexts)
          .ifPresent(error -> {
            throw error;
          });
      if (uses.isBatch()
          && contexts.contains(ColumnContext.KEY)
          && column.profile().isAllFloatIntegers()) {
        throw new Mistake(
            "Column %s of %s has integers like 7.0, which another batch may write as 7. Declare it BIGINT or STRING with --schema."
                .formatted(Mistake.excerpt(column.name()), files.files().get(0).name()));
      }
    }
    notes.stream().filter(printedNotes::add).forEach(console::note);
    return files.readRows(getInferredSchema().orElseThrow(), reading()::rows);
  }

  @Override
  public Optional<String> findLocation(String text) {
    return columns.stream()
        .flatMap(column -> column.profile().findLocation(text).stream())
        .findFirst();
  }

  @Override
  public List<String> columns() {
    return header.columns();
  }

  @Override
  public boolean isGuess() {
    return !sampledAll;
  }

  @Override
  public boolean revise(Throwable failure) {
    if (files.revise(failure)) {
      // A piece that began inside quotes may have widened a type for nothing.
      widenings.clear();
      inferTypes();
      return true;
    }
    Optional<Misfit> misfit = Failures.find(failure, Misfit.class);
    for (Widening each : misfit.map(Misfit::widenings).orElse(List.of())) {
      update(each.index(), each.column(), each.text(), each::place);
      widenings.add(each);
    }
    return misfit.isPresent();
  }
}
