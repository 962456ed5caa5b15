package dev.weir.graph;

import dev.weir.graph.io.Folder;
import dev.weir.graph.sql.EdgeFeed;
import dev.weir.graph.sql.IdType;
import dev.weir.graph.sql.SparkCluster;
import dev.weir.graph.store.Manifest;
import dev.weir.graph.store.Numbering;
import dev.weir.graph.store.Store;
import dev.weir.graph.store.StoreBuilder;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/** A graph that is read from its edges for each question. To ask many, {@link #save} it. */
public final class EdgeGraph extends Graph {
  private final EdgeFeed edges;
  private final boolean undirected;

  /** For Weir's own readers. Others use {@link Graphs#of}. */
  public EdgeGraph(SparkSession spark, EdgeFeed edges) {
    this(spark, edges, false);
  }

  private EdgeGraph(SparkSession spark, EdgeFeed edges, boolean undirected) {
    super(spark);
    this.edges = edges;
    this.undirected = undirected;
  }

  /** This graph with every edge going both ways. */
  public EdgeGraph undirected() {
    return new EdgeGraph(spark, edges, true);
  }

  /** This graph with a column's ids as vertices too, whether or not they have edges. */
  public EdgeGraph withVertices(Dataset<?> vertices, String column) {
    EdgeFeed loops = EdgeFeed.of(vertices, vertices.col(column), vertices.col(column));
    return new EdgeGraph(spark, edges.plus(loops), undirected);
  }

  /** Builds a store in a folder that is new or empty. If that fails, no folder is left. */
  public StoredGraph save(String location) {
    Path path = new Path(location);
    return start(
        path.getParent(),
        cluster -> {
          try (cluster) {
            Configuration conf = cluster.driver().conf();
            Folder folder = Folder.at(path, conf, false);
            Manifest.claim(folder, conf);
            build(folder, cluster);
          }
          return new StoredGraph(spark, location);
        });
  }

  private void build(Folder folder, SparkCluster cluster) throws IOException {
    Configuration conf = cluster.driver().conf();
    try {
      Store store =
          new StoreBuilder(edges.number(folder, cluster), folder, cluster).complete(undirected);
      new Manifest(store, ids().type().sql()).commit(folder, conf);
    } catch (Throwable failure) {
      folder.delete(conf);
      throw failure;
    }
  }

  @Override
  IdType ids() {
    return edges.ids();
  }

  @Override
  Prepared prepare(SparkCluster cluster) throws IOException {
    Folder scratch = cluster.driver().scratch();
    Numbering numbered = edges.number(scratch, cluster);
    StoreBuilder builder = new StoreBuilder(numbered, scratch, cluster);
    return new Prepared(
        numbered, direction -> builder.forOneSearch(undirected ? Direction.BOTH : direction));
  }
}
