package dev.weir.jobs.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.common.sql.Tasks;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Failures;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Shares text files out among tasks: small ones together, large ones cut at line ends.
 *
 * <p>A piece of a file knows neither its line numbers nor whether it starts inside a quoted field.
 * So any fault in a piece is only a reason to read the files whole, which either succeeds or names
 * the right line. A cut inside quotes always shows: the piece before it ends with a quote open.
 */
final class TextFiles {
  private static final String MAX_TASK_BYTES = "spark.sql.files.maxPartitionBytes";

  /** Below this, starting another task costs more than it saves. */
  private static final long MIN_TASK_BYTES = 1 << 20;

  /** Makes the records of a piece: a supplier that gives null after the last. */
  @FunctionalInterface
  interface Parser<T> extends Function<Lines, Supplier<T>>, Serializable {}

  private final SparkSession spark;
  private final JavaSparkContext context;
  private final FileFormat format;
  private final String encoding;
  private final long taskBytes;
  private final List<Piece> files = new ArrayList<>();
  private boolean cutting;

  TextFiles(SparkSession spark, InputFiles input, InputOptions options, Console console) {
    this.spark = spark;
    this.context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    this.format = input.format();
    this.encoding = options.encoding;
    // In other encodings, the byte of a line feed may be half of a character.
    // Subtotals are confirmed by the rows above them.
    this.cutting =
        charset(encoding).equals(UTF_8) && options.totalsRow != InputOptions.TotalsRow.SKIP;
    for (FileStatus file : input.files()) {
      String name = Locations.show(file.getPath());
      long length = file.getLen();
      if (length > 0) {
        files.add(
            new Piece(
                file.getPath().toUri(), name, 0, length, length, input.partitionValues(file)));
      } else if (input.files().size() > 1) {
        console.note(name + " is empty.");
      }
    }
    if (files.isEmpty()) {
      throw new Mistake(Locations.show(input.roots().get(0)) + " is empty.");
    }
    long most =
        new SparkConf(false)
            .set(MAX_TASK_BYTES, spark.conf().get(MAX_TASK_BYTES))
            .getSizeAsBytes(MAX_TASK_BYTES);
    long fairShare = files.stream().mapToLong(Piece::length).sum() / context.defaultParallelism();
    this.taskBytes = Math.min(most, Math.max(MIN_TASK_BYTES, fairShare + 1));
  }

  private static Charset charset(String encoding) {
    try {
      return Charset.forName(encoding);
    } catch (IllegalArgumentException e) {
      throw new Mistake("--encoding " + encoding + " is unknown. Try windows-1252 or UTF-16.", e);
    }
  }

  FileFormat format() {
    return format;
  }

  /** The files that are not empty, each as one piece. */
  List<Piece> files() {
    return files;
  }

  /** Opens a piece on the driver. */
  Lines open(Piece piece) {
    return new Lines(piece, encoding, context.hadoopConfiguration());
  }

  /** The records of all files. */
  <T> JavaRDD<T> read(Parser<T> parser) {
    Broadcast<SerializableConfiguration> conf =
        context.broadcast(new SerializableConfiguration(context.hadoopConfiguration()));
    String charset = encoding;
    List<List<Piece>> tasks = tasks();
    return Tasks.oneForEach(context.sc(), () -> tasks)
        .toJavaRDD()
        .flatMap(List::iterator)
        .flatMap(piece -> records(new Lines(piece, charset, conf.value().value()), parser));
  }

  /** The rows of all files. {@code parser} yields Catalyst values that match {@code schema}. */
  Dataset<Row> readRows(StructType schema, Parser<InternalRow> parser) {
    return ((org.apache.spark.sql.classic.SparkSession) spark)
        .internalCreateDataFrame(read(parser).rdd(), schema, false);
  }

  ZoneId getTimeZone() {
    return ZoneId.of(spark.conf().get("spark.sql.session.timeZone"), ZoneId.SHORT_IDS);
  }

  private static <T> Iterator<T> records(Lines lines, Parser<T> parser) {
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> lines.close());
    Supplier<T> records = parser.apply(lines);
    return CollectionConverters.asJava(
        scala.collection.Iterator.<T>continually(records::get).takeWhile(record -> record != null));
  }

  /** Stops cutting files if that is what a failed task asked for, and tells whether it was. */
  boolean revise(Throwable failure) {
    return Failures.find(failure, Lines.WholeFileNeeded.class).isPresent() && disableSplits();
  }

  /** Reads each file in one task from now on. Returns false if that was already the case. */
  boolean disableSplits() {
    boolean wasSplitting = cutting;
    cutting = false;
    return wasSplitting;
  }

  private List<List<Piece>> tasks() {
    List<List<Piece>> tasks = new ArrayList<>();
    long room = 0;
    for (Piece file : files) {
      boolean cut = cutting && !Compression.isCompressed(new Path(file.file()));
      long step = cut ? taskBytes : file.length();
      for (long start = 0; start < file.length(); start += step) {
        if (room <= 0) {
          tasks.add(new ArrayList<>());
          room = taskBytes;
        }
        Piece piece = file.range(start, Math.min(start + step, file.length()));
        tasks.get(tasks.size() - 1).add(piece);
        room -= piece.end() - piece.start();
      }
    }
    return tasks;
  }
}
