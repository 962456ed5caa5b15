package dev.weir.graph;

import dev.weir.graph.io.Folder;
import dev.weir.graph.sql.IdType;
import dev.weir.graph.sql.SparkCluster;
import dev.weir.graph.store.Manifest;
import dev.weir.graph.store.Numbering;
import dev.weir.graph.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;

/** A graph in a store. Opening it reads only the manifest. */
public final class StoredGraph extends Graph {
  private final Store store;
  private final IdType ids;

  StoredGraph(SparkSession spark, String location) {
    super(spark);
    Configuration conf = SparkCluster.configuration(spark);
    try {
      Folder folder = Folder.at(new Path(location), conf, false);
      Manifest manifest = Manifest.read(folder, conf);
      store = manifest.store();
      ids = IdType.named(manifest.idType());
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  public long vertexCount() {
    return store.vertices().count();
  }

  /** Repeats count once, and loops not at all. */
  public long edgeCount() {
    return store.edgeCount();
  }

  public boolean isUndirected() {
    return store.undirected();
  }

  public DataType idType() {
    return ids.type();
  }

  @Override
  IdType ids() {
    return ids;
  }

  @Override
  Prepared prepare(SparkCluster cluster) {
    Numbering edges =
        new Numbering(store.vertices(), store.out().parts(), store.out().edgeCount(), List.of());
    return new Prepared(edges, direction -> store);
  }
}
