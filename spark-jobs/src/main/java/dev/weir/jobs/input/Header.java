package dev.weir.jobs.input;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Mistake;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The column names and delimiter of one CSV or TSV file. Each file has its own, so the order of
 * columns may differ between files.
 *
 * @param cells the names in the file, of which some may be empty
 * @param folderColumns the columns that the file's folders add after those
 * @param line the header's last line, or the last line before the data
 * @param titleLines how many lines of text above the header were passed over unasked
 */
record Header(
    List<String> cells, List<String> folderColumns, char delimiter, long line, int titleLines) {
  private static final int MAX_TITLE_LINES = 30;
  private static final Pattern COMMENT = Pattern.compile("(#++|%++|//|--)(\\s|.*:)");

  /**
   * Reads the header, or nothing from a file of blank lines. It is the first line, unless that
   * lacks a required column and a wider line below has them all: then the lines above are a title.
   */
  static Optional<Header> read(
      Lines lines, FileFormat format, InputOptions options, Collection<String> required) {
    while (lines.number() < options.skipLines) {
      if (lines.next() == null) {
        return Optional.empty();
      }
    }
    Header widest = null;
    boolean gap = false;
    int titleLines = 0;
    for (String text = lines.next();
        text != null && titleLines <= MAX_TITLE_LINES;
        text = lines.next()) {
      if (options.comments.include(text)) {
        continue;
      }
      long firstLine = lines.number();
      Header candidate = parse(text, lines, format, options, titleLines);
      if (candidate.width() == 0) {
        gap = widest != null;
        continue;
      }
      if (options.noHeader) {
        widest = candidate.renamed(options, firstLine - 1);
        break;
      }
      boolean belowComment = widest != null && widest.isCommentAbove(candidate);
      if (widest == null || belowComment || candidate.width() > widest.width()) {
        if (required.isEmpty()
            && widest != null
            && !belowComment
            && !widest.isTitleOf(candidate, gap)) {
          break;
        }
        widest = candidate;
        if (required.isEmpty()
            ? (belowComment || widest.width() > 1) && !widest.isComment() && !widest.isProperty()
            : widest.firstMissing(required).isEmpty()) {
          break;
        }
      } else if (required.isEmpty()
          && !candidate.isComment()
          && !candidate.isProperty()
          && !widest.mayBeTitle(gap)) {
        break;
      }
      gap = false;
      titleLines++;
    }
    if (widest != null) {
      Optional<String> missing = widest.firstMissing(required);
      if (missing.isPresent()) {
        throw lines.mistake(
            Math.max(1, widest.line), ColumnNames.missing(widest.columns(), missing.get()));
      }
    }
    return Optional.ofNullable(widest);
  }

  /** Where no column is asked for by name, a title must be told from a single column's header. */
  private boolean isTitleOf(Header below, boolean gap) {
    return (mayBeTitle(gap) || (isProperty() && isComparableTo(below)))
        && below.cells.stream().noneMatch(EdgeSample::isNumber);
  }

  /** Whether this one cell stands apart, has a spreadsheet's padding, or is Excel's sep=. */
  private boolean mayBeTitle(boolean gap) {
    String first = cells.get(0);
    return width() == 1
        && !first.isEmpty()
        && (gap || cells.size() > 1 || first.startsWith("sep="));
  }

  /** False if {@code below} is wider only under another delimiter, as free text may be. */
  private boolean isComparableTo(Header below) {
    return cells.size() == 1 || delimiter == below.delimiter;
  }

  private boolean isComment() {
    return COMMENT.matcher(cells.get(0)).lookingAt();
  }

  /** Such as "Exported: 2026-03-02". */
  private boolean isProperty() {
    return cells.get(0).contains(": ") || cells.get(0).endsWith(":");
  }

  /** A header may start with #, as in "# of items,price", but then the next row is as long. */
  private boolean isCommentAbove(Header below) {
    return isComment()
        && (isProperty() || (cells.size() != below.cells.size() && isComparableTo(below)))
        && !below.cells.stream().allMatch(EdgeSample::isNumber);
  }

  /** The row that starts with this text, split by the delimiter that gives it the most cells. */
  private static Header parse(
      String text, Lines lines, FileFormat format, InputOptions options, int titleLines) {
    long firstLine = lines.number();
    Unsplit row = Unsplit.read(text, lines, options.delimiters(format), !options.noQuotes);
    List<String> cells = List.of();
    char delimiter = row.delimiters().charAt(0);
    for (int i = 0; i < row.delimiters().length(); i++) {
      char mark = row.delimiters().charAt(i);
      try {
        List<String> split = row.cells(mark);
        if (split.size() > cells.size()) {
          cells = split;
          delimiter = mark;
        }
      } catch (Fields.TooWide e) {
        throw lines.mistake(firstLine, e.getMessage());
      }
    }
    if (cells.isEmpty()) {
      throw lines.mistake(
          firstLine,
          "The quotes do not pair up. Mend the row, or see --skip-lines and --no-quotes.");
    }
    List<String> folderColumns = List.copyOf(lines.piece().partitionValues().keySet());
    return new Header(cells, folderColumns, delimiter, lines.number(), titleLines);
  }

  /** Takes this line as the first row of data, and the names from --schema. */
  private Header renamed(InputOptions options, long lineAbove) {
    if (options.schema == null && !options.numbersColumns) {
      throw new Mistake("--no-header needs --schema, to name the columns in their order.");
    }
    List<String> names =
        options.schema == null ? numbered(cells.size()) : List.of(options.declared().fieldNames());
    return new Header(names, folderColumns, delimiter, lineAbove, 0);
  }

  static List<String> numbered(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(number -> "c" + number).toList();
  }

  /**
   * The columns of a row, up to the last that has a name. One without, such as the index that
   * pandas writes, is named as Spark would name it.
   */
  List<String> names() {
    int end = cells.size();
    while (cells.get(end - 1).isEmpty()) {
      end--;
    }
    return IntStream.range(0, end)
        .mapToObj(place -> cells.get(place).isEmpty() ? "_c" + place : cells.get(place))
        .toList();
  }

  /** The names of all columns. */
  List<String> columns() {
    List<String> columns = new ArrayList<>(names());
    folderColumns.stream().filter(name -> !cells.contains(name)).forEach(columns::add);
    return columns;
  }

  private long width() {
    return cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  private Optional<String> firstMissing(Collection<String> required) {
    ColumnNames columns = new ColumnNames(columns());
    return required.stream().filter(name -> columns.find(name).isEmpty()).findFirst();
  }
}
