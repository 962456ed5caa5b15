package dev.weir.jobs.input;

import dev.weir.graph.EdgeGraph;
import dev.weir.graph.Graph;
import dev.weir.graph.Graphs;
import dev.weir.graph.io.Folder;
import dev.weir.graph.sql.EdgeFeed;
import dev.weir.graph.sql.IdType;
import dev.weir.graph.store.EdgeBatch;
import dev.weir.graph.store.Manifest;
import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Failures;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.EdgeDirectionColumn.Coverage;
import dev.weir.jobs.input.EdgeIdSpellings.AmbiguousIdException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;

/**
 * A job's graph: a store, or edges in any format. Ids in text are integers if every one of them is
 * written as a plain integer. That is guessed from the first, and the job starts again if it fails.
 */
public final class EdgeInput {
  /** Work on a graph that can be started again after it has failed. */
  @FunctionalInterface
  public interface Work<G extends Graph> {
    void run(G graph) throws IOException;
  }

  private static final int TEXT_ID_BATCH_ROWS = 256;

  private final SparkSession spark;
  private final InputFiles files;
  private final boolean isStore;
  private final EdgeOptions options;
  private final Console console;

  public EdgeInput(SparkSession spark, List<String> locations, EdgeOptions options, Console console)
      throws IOException {
    Configuration conf = spark.sparkContext().hadoopConfiguration();
    Path first = Locations.qualify(locations.get(0), conf);
    this.spark = spark;
    this.isStore = Manifest.isStore(new Folder(first.toUri(), false), conf);
    this.files = InputFiles.list(locations, options.input.format, FileFormat.CSV, conf);
    files.reportSkipped(console);
    this.options = options;
    this.console = console;
    if (isStore && (locations.size() > 1 || options.choosesEdges())) {
      throw new Mistake(
          locations.get(0)
              + " is a store, whose edges are fixed. Other inputs, --columns, --where,"
              + " --directed and --undirected are for building one.");
    }
  }

  public InputFiles files() {
    return files;
  }

  public void read(Work<Graph> work) throws IOException {
    if (isStore) {
      work.run(Graphs.open(spark, files.roots().get(0).toString()));
    } else {
      readEdges(work::run);
    }
  }

  /** The same, but refuses a store. */
  public void readEdges(Work<EdgeGraph> work) throws IOException {
    if (isStore) {
      throw new Mistake(Locations.show(files.roots().get(0)) + " is a store already.");
    }
    if (files.format() != FileFormat.CSV && files.format() != FileFormat.TSV) {
      readRows(new ColumnUses(), Optional.empty(), work);
      return;
    }
    TextFiles text = new TextFiles(spark, files, options.input, console);
    EdgeLayout layout = EdgeLayout.find(text, options);
    try {
      if (!needsTypedRows() && layout.directionColumns().isEmpty()) {
        readText(text, layout, work);
      } else {
        readTextAsRows(text, layout, work);
      }
    } catch (Exception failure) {
      Failures.find(failure, Comments.AmbiguousLineException.class)
          .ifPresent(ambiguous -> rejectAmbiguousLine(text, ambiguous.getMessage()));
      Failures.find(failure, AmbiguousIdException.class)
          .ifPresent(ambiguous -> rejectAmbiguousId(text, createParser(layout, true), ambiguous));
      throw failure;
    }
  }

  private boolean needsTypedRows() {
    return options.where != null || options.input.schema != null;
  }

  /** A task that reads part of a file has no line numbers, so the driver searches for the line. */
  private static void rejectAmbiguousLine(TextFiles text, String ambiguousLine) {
    for (Piece file : text.files()) {
      try (Lines lines = text.open(file)) {
        for (String line = lines.next(); line != null; line = lines.next()) {
          if (line.strip().equals(ambiguousLine)) {
            throw lines.mistake(
                lines.number(),
                "%s could be a comment or an edge. Give --comments '%s' to skip such lines, or --comments '' to read them as edges."
                    .formatted(Mistake.quoted(line), ambiguousLine.charAt(0)));
          }
        }
      }
    }
  }

  private static void rejectAmbiguousId(
      TextFiles text, EdgeParser parser, AmbiguousIdException ambiguous) {
    for (Piece file : text.files()) {
      try (Lines lines = text.open(file)) {
        EdgeRowReader reader = parser.openReader(lines);
        for (String[] ids = reader.readIds(); ids != null; ids = reader.readIds()) {
          if (Arrays.asList(ids).contains(ambiguous.id)) {
            throw reader.createError(ambiguous.getMessage());
          }
        }
      }
    }
  }

  private void readTextAsRows(TextFiles text, EdgeLayout layout, Work<EdgeGraph> work)
      throws IOException {
    // Only the parser checks declared sizes, and names the line of a bad id.
    if (layout.declaration().isPresent() || !needsTypedRows()) {
      retrying(
          text, layout, parser -> layout.edgeCountCheck().accept(countEdges(text.read(parser))));
    }
    ColumnUses uses = new ColumnUses();
    layout.ends().forEach(end -> uses.column(end, ColumnUses.Use.VERTEX));
    layout.directionColumns().forEach(column -> uses.column(column.name(), ColumnUses.Use.ITEM));
    readRows(uses, Optional.of(layout), work);
  }

  private static long countEdges(JavaRDD<EdgeBatch> batches) {
    return batches.map(batch -> (long) batch.size()).fold(0L, Long::sum);
  }

  private void readText(TextFiles text, EdgeLayout layout, Work<EdgeGraph> work)
      throws IOException {
    if (layout.declaration().isEmpty()) {
      noteEnds(layout.ends());
    }
    retrying(
        text,
        layout,
        parser -> {
          EdgeFeed edges =
              new EdgeFeed(
                  parser.text() ? IdType.TEXT : IdType.INTEGERS,
                  () -> text.read(parser).rdd(),
                  layout.edgeCountCheck());
          work.run(createGraph(edges, layout.ends(), layout.declaration(), layout.undirected()));
        });
  }

  private EdgeParser createParser(EdgeLayout layout, boolean asText) {
    return new EdgeParser(
        files.format(),
        options.input,
        layout.ends(),
        layout.networkx().orElse(null),
        asText,
        layout.declaration().map(Declaration::vertices).orElse(-1));
  }

  private interface Attempt {
    void run(EdgeParser parser) throws IOException;
  }

  private void retrying(TextFiles text, EdgeLayout layout, Attempt attempt) throws IOException {
    for (boolean asText = !layout.integers(); ; ) {
      try {
        attempt.run(createParser(layout, asText));
        return;
      } catch (Exception failure) {
        Optional<EdgeParser.NotAnInteger> misfit =
            Failures.find(failure, EdgeParser.NotAnInteger.class);
        if (misfit.isPresent()) {
          console.note(misfit.get().getMessage());
          asText = true;
        } else if (text.revise(failure)) {
          // A piece that began inside quotes may have made the ids text for nothing.
          asText = !layout.integers();
        } else {
          throw failure;
        }
      }
    }
  }

  /** {@code layout} is empty for formats that name and type their own columns. */
  private void readRows(ColumnUses uses, Optional<EdgeLayout> layout, Work<EdgeGraph> work)
      throws IOException {
    if (options.where != null) {
      uses.expression(options.where);
    }
    new Input(spark, files, options.input, console)
        .read(uses, rows -> work.run(convertRows(rows, layout)));
  }

  private EdgeGraph convertRows(Dataset<Row> rows, Optional<EdgeLayout> layout) {
    List<String> columns = List.of(rows.columns());
    List<String> ends =
        layout
            .map(EdgeLayout::ends)
            .orElseGet(() -> EdgeColumns.among(columns, options.ends()).of(columns));
    noteEnds(ends);
    // A plain integer's text is what the file held, so text can be had again exactly.
    boolean asText = layout.isPresent() && ends.stream().anyMatch(end -> isText(rows, end));
    Column source = end(ends.get(0), asText);
    Column target = end(ends.get(1), asText);
    Dataset<Row> edges = options.where == null ? rows : rows.where(options.where);
    boolean undirected = layout.map(EdgeLayout::undirected).orElse(false);
    Dataset<Row> pairs = edges.select(source, target);
    if (options.usesDeclaredDirection() && !undirected) {
      for (EdgeDirectionColumn column : EdgeDirectionColumn.findAll(columns, ends)) {
        Coverage coverage = column.measureCoverage(edges);
        undirected |= coverage == Coverage.ALL;
        if (coverage == Coverage.SOME) {
          pairs = pairs.union(edges.where(column.isUndirected()).select(target, source));
        }
      }
    }
    EdgeFeed feed = EdgeFeed.of(pairs, source, target);
    return createGraph(feed, ends, layout.flatMap(EdgeLayout::declaration), undirected);
  }

  private static boolean isText(Dataset<Row> rows, String column) {
    return rows.schema().apply(column).dataType().equals(DataTypes.StringType);
  }

  private static Column end(String name, boolean asText) {
    Column column = ColumnNames.column(name);
    return asText ? column.cast(DataTypes.StringType).as(name) : column;
  }

  private EdgeGraph createGraph(
      EdgeFeed edges,
      List<String> ends,
      Optional<Declaration> declaration,
      boolean declaredUndirected) {
    EdgeFeed all = declaration.map(it -> edges.plusRange(it.vertices(), spark)).orElse(edges);
    if (edges.ids().isText()) {
      limitReaderBatchSize();
      options.input.comments = options.input.comments.adaptToTextIds();
      List<String> typedColumns = List.of(options.input.declared().fieldNames());
      if (!ends.stream().allMatch(end -> ColumnNames.find(typedColumns, end).isPresent())) {
        String input =
            files.roots().size() == 1 ? Locations.show(files.roots().get(0)) : "The input";
        all = new EdgeIdSpellings(input, ends, spark.sparkContext()).addCheck(all);
      }
    }
    EdgeGraph graph = new EdgeGraph(spark, all);
    if (declaredUndirected && options.usesDeclaredDirection()) {
      console.note("The input declares its edges undirected. To override that, give --directed.");
    }
    return options.undirected || (declaredUndirected && !options.directed)
        ? graph.undirected()
        : graph;
  }

  /** Spark's default batch of 4,096 rows would take most of a small heap if ids are long. */
  private void limitReaderBatchSize() {
    String key = "spark.sql." + files.format() + ".columnarReaderBatchSize";
    if (files.format().isColumnar() && !spark.conf().contains(key)) {
      spark.conf().set(key, TEXT_ID_BATCH_ROWS);
    }
  }

  /** Says what was assumed. */
  private void noteEnds(List<String> ends) {
    if (options.columns == null) {
      console.note("Edges go from column " + ends.get(0) + " to " + ends.get(1) + ".");
    }
  }
}
