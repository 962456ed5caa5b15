package dev.weir.graph.sql;

import static dev.weir.common.sql.ColumnReader.withoutPicking;
import static dev.weir.common.sql.ColumnReader.withoutWrappers;

import dev.weir.common.sql.ColumnReader;
import dev.weir.common.sql.ColumnValues;
import dev.weir.common.sql.InputBatch;
import dev.weir.common.sql.Inputs;
import dev.weir.common.sql.Scala;
import dev.weir.common.sql.Tasks;
import dev.weir.common.sql.Word;
import dev.weir.graph.GraphException;
import dev.weir.graph.io.Folder;
import dev.weir.graph.store.EdgeBatch;
import dev.weir.graph.store.Ids;
import dev.weir.graph.store.Numbering;
import dev.weir.graph.store.Segment;
import dev.weir.graph.store.SegmentWriter;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructField;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The edges that a graph is built from.
 *
 * @param check is given the number of edges once they are read, and throws if it is wrong
 */
public record EdgeFeed(IdType ids, Supplier<RDD<EdgeBatch>> batches, LongConsumer check) {
  private static final int RANGE_PER_TASK = 1 << 24;

  /** Edges from two columns, which may be the same one. */
  public static EdgeFeed of(Dataset<?> edges, Column source, Column target) {
    Dataset<Row> ends = edges.select(source, target);
    StructField from = ends.schema().fields()[0];
    StructField to = ends.schema().fields()[1];
    IdType ids =
        IdType.of(from.name(), from.dataType())
            .with(IdType.of(to.name(), to.dataType()), from.name() + " and " + to.name());
    return new EdgeFeed(ids, () -> read(ends, ids.isText()), count -> {});
  }

  /** These edges, and the vertices of the other's. */
  public EdgeFeed plus(EdgeFeed other) {
    return new EdgeFeed(
        ids.with(other.ids, "the edges and the vertices"),
        () -> batches.get().union(other.batches.get()),
        count -> {});
  }

  /** These edges, and the vertices 1 to {@code last}. */
  public EdgeFeed plusRange(int last, SparkSession spark) {
    Supplier<RDD<EdgeBatch>> loops =
        () -> {
          List<Integer> firsts =
              IntStream.rangeClosed(0, (last - 1) / RANGE_PER_TASK).boxed().toList();
          return Tasks.oneForEach(spark.sparkContext(), () -> firsts)
              .toJavaRDD()
              .flatMap(task -> loops(1L + (long) task * RANGE_PER_TASK, last))
              .rdd();
        };
    return new EdgeFeed(
        ids, () -> batches.get().union(loops.get()), count -> check.accept(count - last));
  }

  private static Iterator<EdgeBatch> loops(long first, long last) {
    long end = Math.min(first + RANGE_PER_TASK, last + 1);
    return LongStream.iterate(first, from -> from < end, from -> from + EdgeBatch.MAX_EDGES)
        .mapToObj(from -> {
          Ids ids = new Ids(false);
          LongStream.range(from, Math.min(from + EdgeBatch.MAX_EDGES, end)).forEach(ids::add);
          return new EdgeBatch(ids, ids);
        })
        .iterator();
  }

  /** Reads the edges, once, and writes their ids to {@code folder}. */
  public Numbering number(Folder folder, SparkCluster cluster) throws IOException {
    boolean text = ids.isText();
    List<Segment> segments =
        cluster
            .run("Read the edges", batches, (in, site) -> SegmentWriter.write(in, text, site))
            .stream()
            .flatMap(List::stream)
            .toList();
    check.accept(segments.stream().mapToLong(Segment::edgeCount).sum());
    return Numbering.of(segments, text, folder, cluster);
  }

  /** Takes a scan's column batches as they are, where nothing is computed from them. */
  private static RDD<EdgeBatch> read(Dataset<Row> ends, boolean text) {
    // A plan of its own keeps no shuffle alive, and sees the session as it now is.
    SparkPlan plan = ends.select("*").queryExecution().executedPlan();
    List<Attribute> wanted = Scala.list(plan.output());
    List<String> names = Stream.of(ends.columns()).toList();
    SparkPlan scan = withoutWrappers(withoutPicking(withoutWrappers(plan)));
    boolean columnar = ColumnReader.givesColumnBatches(scan);
    List<Attribute> given = columnar ? Scala.list(scan.output()) : wanted;
    return Scala.mapPartitions(
        columnar ? scan.executeColumnar() : plan.execute(),
        (partition, input) -> {
          Inputs inputs = new Inputs(given);
          End source = new End(names.get(0), wanted.get(0), inputs, text);
          End target = new End(names.get(1), wanted.get(1), inputs, text);
          return CollectionConverters.asScala(inputs.batches(input, columnar, partition))
              .map(batch -> new EdgeBatch(source.read(batch), target.read(batch)));
        });
  }

  /** One end of the edges. */
  private static final class End {
    private final String name;
    private final int column;
    private final Word word;
    private final ColumnValues values = new ColumnValues();
    private final Ids ids;

    End(String name, Attribute attribute, Inputs inputs, boolean text) {
      this.name = name;
      this.column = inputs.columnFor(attribute).ordinal();
      this.word = Word.of(attribute.dataType());
      this.ids = new Ids(text);
    }

    Ids read(InputBatch batch) {
      if (ids.isText()) {
        values.readBytes(batch, column);
        ids.bytes = values.bytes;
      } else {
        values.readWords(batch, column, word);
      }
      if (values.nullCount > 0) {
        throw new GraphException(
            "Column %s holds a NULL, which is no id. To leave such rows out, filter by %s IS NOT NULL."
                .formatted(name, name));
      }
      ids.values = values.values;
      ids.count = batch.size();
      return ids;
    }
  }
}
