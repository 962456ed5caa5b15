package dev.weir.graph.sql;

import static org.apache.spark.sql.functions.col;

import dev.weir.common.sql.Scala;
import dev.weir.common.sql.Tasks;
import dev.weir.graph.io.Site;
import dev.weir.graph.search.Answer;
import dev.weir.graph.store.Vertices;
import java.io.IOException;
import java.io.Serializable;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Makes a DataFrame of an {@link Answer}, and takes over closing the cluster. A small answer is
 * held by the DataFrame itself. A large one is read from scratch files for as long as any plan
 * needs it.
 */
public final class AnswerFrame {
  /** The columns of a search. */
  public static final Layout VISITS =
      new Layout(List.of("id", "depth", "parent", "source"), Set.of("depth"), "parent");

  /** The columns of components. */
  public static final Layout LABELS = new Layout(List.of("id", "component"), Set.of(), "component");

  /** Joining reads every id, which pays if the rows are at least this share of them. */
  private static final int JOIN_SHARE = 64;

  /** Above this mean id size, a cache miss reads so much that every id column is joined. */
  private static final int LONG_ID_BYTES = 256;

  private static final int MAX_HELD_BYTES = 1 << 20;
  private static final Cleaner CLEANER = Cleaner.create();

  /**
   * An answer's columns.
   *
   * @param counts the columns that are not vertices
   * @param scattered the column whose vertices come in no order
   */
  public record Layout(List<String> columns, Set<String> counts, String scattered) {}

  private interface Reader<T> extends Serializable {
    NamedRows open(T share, Site site);
  }

  private record Reading<T>(T share, Reader<T> reader, SparkCluster.Sites sites)
      implements Serializable {
    NamedRows start() {
      return reader.open(share, sites.open()).closedWithTask();
    }
  }

  private final SparkSession spark;
  private final SparkCluster cluster;
  private final Vertices vertices;
  private final IdType ids;

  public AnswerFrame(
      org.apache.spark.sql.SparkSession spark,
      SparkCluster cluster,
      Vertices vertices,
      IdType ids) {
    this.spark = (SparkSession) spark;
    this.cluster = cluster;
    this.vertices = vertices;
    this.ids = ids;
  }

  public Dataset<Row> of(Answer answer, Layout layout) throws IOException {
    boolean joins =
        vertices.idBytes() > cluster.taskBytes()
            && answer.rowCount() > vertices.count() / JOIN_SHARE;
    boolean[] named = new boolean[layout.columns.size()];
    List<String> joinedColumns = new ArrayList<>();
    StructType schema = new StructType();
    List<Column> typed = new ArrayList<>();
    for (int i = 0; i < named.length; i++) {
      String name = layout.columns.get(i);
      boolean isId = !layout.counts.contains(name);
      if (isId && joins && (name.equals(layout.scattered) || getMeanIdBytes() > LONG_ID_BYTES)) {
        joinedColumns.add(name);
      }
      named[i] = isId && !joinedColumns.contains(name);
      schema =
          schema.add(name, named[i] ? ids.held() : DataTypes.IntegerType, name.equals("parent"));
      typed.add(isId ? col(name).cast(ids.type()).as(name) : col(name));
    }
    List<InternalRow> held = joins ? null : rowsIfFew(answer, named);
    Dataset<Row> rows =
        spark.internalCreateDataFrame(
            held == null ? read(answer, named) : hold(held), schema, false);
    for (String column : joinedColumns) {
      rows = withIds(rows, column);
    }
    return joins || !ids.type().equals(ids.held())
        ? rows.select(typed.toArray(Column[]::new))
        : rows;
  }

  private long getMeanIdBytes() {
    return vertices.idBytes() / Math.max(1, vertices.count());
  }

  /** Null if they take more than {@link #MAX_HELD_BYTES}. */
  private List<InternalRow> rowsIfFew(Answer answer, boolean[] named) throws IOException {
    long bytesPerId = getMeanIdBytes() + Long.BYTES;
    if (answer.rowCount() * named.length * bytesPerId > MAX_HELD_BYTES) {
      return null;
    }
    List<InternalRow> rows = new ArrayList<>();
    long bytes = 0;
    try (NamedRows reader = NamedRows.ofFiles(answer.files(), named, vertices, cluster.driver())) {
      while (reader.hasNext() && bytes <= MAX_HELD_BYTES) {
        UnsafeRow row = reader.next().copy();
        rows.add(row);
        bytes += row.getSizeInBytes();
      }
    }
    return bytes > MAX_HELD_BYTES ? null : rows;
  }

  private RDD<InternalRow> hold(List<InternalRow> rows) {
    cluster.close();
    return Tasks.oneForEach(spark.sparkContext(), () -> List.of(rows))
        .toJavaRDD()
        .flatMap(List::iterator)
        .rdd();
  }

  private RDD<InternalRow> read(Answer answer, boolean[] named) {
    Vertices all = vertices;
    RDD<InternalRow> rows =
        inTasks(
            cluster.group(answer.files()),
            (files, site) -> NamedRows.ofFiles(files, named, all, site));
    CLEANER.register(rows, cluster::close);
    return rows;
  }

  private <T> RDD<InternalRow> inTasks(List<T> shares, Reader<T> reader) {
    RDD<Reading<T>> readings =
        Tasks.oneForEach(
            spark.sparkContext(),
            () ->
                shares.stream()
                    .map(share -> new Reading<>(share, reader, cluster.sites()))
                    .toList());
    return Scala.mapPartitions(readings, (partition, input) -> ((Reading<?>) input.next()).start());
  }

  /** For ids that do not fit in memory, where looking each up would read a block. */
  private Dataset<Row> withIds(Dataset<Row> rows, String column) {
    Vertices all = vertices;
    RDD<InternalRow> numbered =
        inTasks(all.shards().all(), (shard, site) -> NamedRows.ofShard(shard, all, site));
    StructType schema =
        new StructType().add("number", DataTypes.IntegerType, false).add("name", ids.held(), false);
    return rows.join(
            spark.internalCreateDataFrame(numbered, schema, false).hint("merge"),
            col(column).equalTo(col("number")),
            "left")
        .withColumn(column, col("name"))
        .drop("number", "name");
  }
}
