package dev.weir.jobs.input;

import dev.weir.graph.store.Ids;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.Comments.Rule;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * Where the edges are in text files, as the top of the first one shows. Finding that out also
 * completes the {@link InputOptions}, with which the files then read like any CSV.
 *
 * @param ends the names of the source's and the target's column
 * @param integers whether to try the ids as integers first
 * @param undirected whether the files declare every edge undirected
 * @param directionColumns the columns that may declare single edges undirected
 * @param edgeCountCheck throws if the number of edges read shows that the file was misread
 */
record EdgeLayout(
    List<String> ends,
    boolean integers,
    Optional<Declaration> declaration,
    Optional<NetworkxFormat> networkx,
    boolean undirected,
    List<EdgeDirectionColumn> directionColumns,
    LongConsumer edgeCountCheck) {
  private static final String COMMENT_MARKS = "#%";

  static EdgeLayout find(TextFiles files, EdgeOptions options) {
    options.input.numbersColumns = true;
    if (files.files().size() == 1) {
      try (Lines lines = files.open(files.files().get(0))) {
        Optional<Declaration> declaration = Declaration.read(lines);
        if (declaration.isPresent()) {
          return declared(declaration.get(), options);
        }
      }
    }
    EdgeMetadata metadata = new EdgeMetadata(files, options.input.skipLines);
    for (Piece file : files.files()) {
      Guess guess = guessLayout(file, files, options);
      if (guess != null) {
        return sampled(file, guess, metadata, options);
      }
    }
    throw new Mistake(files.files().get(0).name() + " has no edges.");
  }

  private static EdgeLayout declared(Declaration declaration, EdgeOptions options) {
    if (options.columns != null || options.header || options.input.schema != null) {
      throw new Mistake(
          declaration.file()
              + " says what its columns are. Leave out --columns, --header and --schema.");
    }
    InputOptions input = options.input;
    input.skipLines = Math.toIntExact(declaration.line());
    input.comments = declaration.comments();
    input.delimiter = String.valueOf(Fields.BLANKS);
    input.noHeader = true;
    List<String> ends = declaration.tagged() ? List.of("c2", "c3") : List.of("c1", "c2");
    return new EdgeLayout(
        ends,
        true,
        Optional.of(declaration),
        Optional.empty(),
        declaration.undirected(),
        List.of(),
        declaration::requireEdges);
  }

  /** Also sets the comment rule. Returns null if the file has no rows. */
  private static Guess guessLayout(Piece file, TextFiles files, EdgeOptions options) {
    if (options.commentMarks != null) {
      return Guess.of(file, files, options, new Comments(options.commentMarks, Rule.ALWAYS));
    }
    Guess guess = Guess.of(file, files, options, new Comments(COMMENT_MARKS, Rule.UNLESS_ROW));
    if (guess == null || !guess.hasOnlyIntegerIds()) {
      return Guess.of(file, files, options, new Comments(COMMENT_MARKS, Rule.BEFORE_WHITESPACE));
    }
    options.input.comments =
        options.input.comments.rejectEdges(
            EdgeSample.compileSeparator(guess.sample.delimiter()), guess.sample.firstRow().size());
    return guess;
  }

  private static EdgeLayout sampled(
      Piece file, Guess guess, EdgeMetadata metadata, EdgeOptions options) {
    EdgeValidator validator =
        new EdgeValidator(file.name(), guess.sample, guess.columns, guess.header.orElse(false));
    validator.checkBrackets();
    if (options.columns == null) {
      validator.checkDefaultColumns();
    }
    if (guess.header.isEmpty()) {
      List<String> first = guess.columns.of(guess.sample.firstRow());
      throw new Mistake(
          "%s starts with %s and %s, which could be a header or an edge. Give --header or --no-header."
              .formatted(file.name(), Mistake.quoted(first.get(0)), Mistake.quoted(first.get(1))));
    }
    List<EdgeDirectionColumn> directionColumns = List.of();
    if (options.usesDeclaredDirection() && !metadata.isUndirected()) {
      directionColumns = guess.findDirectionColumns();
      if (directionColumns.isEmpty()) {
        metadata.checkUnambiguous();
      }
    }
    boolean firstRowIsGuessed =
        !options.header && !options.input.noHeader && options.input.skipLines == 0;
    options.input.delimiter = String.valueOf(guess.sample.delimiter());
    options.input.noHeader = !guess.header.get();
    // Ids such as 1.0 or 007 are tried as integers too, so that the user hears that they are not.
    boolean numbers = guess.ids().limit(2).anyMatch(EdgeSample::isNumber);
    return new EdgeLayout(
        guess.ends,
        numbers,
        Optional.empty(),
        guess.sample.getNetworkxFormat(),
        metadata.isUndirected(),
        directionColumns,
        firstRowIsGuessed ? validator.createSizeLineCheck() : edgeCount -> {});
  }

  /** What a file looks like with these comments. */
  private record Guess(
      EdgeSample sample, EdgeColumns columns, List<String> ends, Optional<Boolean> header) {
    /** Null if the file has no rows. */
    static Guess of(Piece file, TextFiles files, EdgeOptions options, Comments comments) {
      InputOptions input = options.input;
      input.comments = comments;
      EdgeSample sample;
      try (Lines lines = files.open(file)) {
        sample = new EdgeSample(lines, files.format(), options);
      }
      List<String> first = sample.firstRow();
      if (first.isEmpty()) {
        return null;
      }
      if (first.size() < 2) {
        throw new Mistake(
            file.name() + " has only one column, and an edge needs two. See --delimiter.");
      }
      List<String> asked = options.ends();
      Optional<Boolean> header;
      if (options.header || input.noHeader) {
        header = Optional.of(options.header);
      } else if (!asked.stream().allMatch(EdgeColumns::isPosition)) {
        header = Optional.of(true);
      } else {
        header = sample.hasHeader(EdgeColumns.among(first, asked));
      }
      List<String> names = header.orElse(true) ? first : unnamed(first.size(), input);
      EdgeColumns columns = EdgeColumns.among(names, asked);
      return new Guess(sample, columns, columns.of(names), header);
    }

    private static List<String> unnamed(int count, InputOptions input) {
      List<String> names =
          input.schema == null ? Header.numbered(count) : List.of(input.declared().fieldNames());
      if (names.size() != count) {
        throw new Mistake("Without a header, --schema must name all " + count + " columns.");
      }
      return names;
    }

    boolean hasOnlyIntegerIds() {
      return ids().findAny().isPresent() && ids().allMatch(id -> Ids.integerOf(id).isPresent());
    }

    List<EdgeDirectionColumn> findDirectionColumns() {
      List<String> names = header.orElseThrow() ? sample.firstRow() : List.of();
      return EdgeDirectionColumn.findAll(names, ends).stream()
          .filter(column ->
              column.isPlausible(
                  sample.getDataRows(true).stream()
                      .map(row -> row.get(names.indexOf(column.name())))
                      .toList()))
          .toList();
    }

    Stream<String> ids() {
      return sample.ids(columns, header.orElse(false));
    }
  }
}
