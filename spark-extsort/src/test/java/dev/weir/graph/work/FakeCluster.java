package dev.weir.graph.work;

import dev.weir.graph.io.Folder;
import dev.weir.graph.io.Site;
import dev.weir.graph.store.EdgeBatch;
import dev.weir.graph.store.Ids;
import dev.weir.graph.store.Numbering;
import dev.weir.graph.store.Segment;
import dev.weir.graph.store.SegmentWriter;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;

/** Runs each task twice, as after a lost executor, on copies of what it is given. */
public final class FakeCluster implements Cluster, AutoCloseable {
  private static final Configuration CONF = new Configuration(false);
  private static final int BATCH_EDGES = 50;

  public final List<String> jobs = new ArrayList<>();
  private final Path root = Files.createTempDirectory("weir-graph");
  private final Site site;

  public FakeCluster(long memoryBytes) throws IOException {
    site = new Site(CONF, new Folder(root.toUri(), true), memoryBytes, new HeapWorkspace(), null);
  }

  /** A new folder for a store. */
  public Folder folder(String name) throws IOException {
    return new Folder(Files.createDirectory(root.resolve(name)).toUri(), false);
  }

  /** Reads pairs of {@code Long}s or of {@code String}s, in three tasks. */
  public Numbering number(List<? extends List<?>> edges, boolean text, Folder folder)
      throws IOException {
    List<Segment> segments = new ArrayList<>();
    for (List<? extends List<?>> share : group(edges)) {
      List<EdgeBatch> batches = new ArrayList<>();
      for (int i = 0; i < share.size(); i++) {
        if (i % BATCH_EDGES == 0) {
          batches.add(new EdgeBatch(text));
        }
        add(share.get(i).get(0), batches.get(i / BATCH_EDGES).sources());
        add(share.get(i).get(1), batches.get(i / BATCH_EDGES).targets());
      }
      segments.addAll(SegmentWriter.write(batches.iterator(), text, site));
    }
    return Numbering.of(segments, text, folder, this);
  }

  public static Ids add(Object id, Ids ids) {
    if (id instanceof Long integer) {
      ids.add(integer);
    } else {
      ids.add((String) id);
    }
    return ids;
  }

  @Override
  public Site driver() {
    return site;
  }

  @Override
  public long taskBytes() {
    return site.memoryBytes();
  }

  @Override
  public int parallelism() {
    return 3;
  }

  @Override
  public <I, O> List<O> spread(String description, List<I> inputs, Task<I, O> task)
      throws IOException {
    jobs.add(description);
    Task<I, O> shipped = copy(task);
    List<O> results = new ArrayList<>();
    for (I input : inputs) {
      shipped.run(copy(input), site);
      results.add(copy(shipped.run(copy(input), site)));
    }
    return results;
  }

  private static <T> T copy(T value) {
    return SerializationUtils.deserialize(SerializationUtils.serialize((Serializable) value));
  }

  @Override
  public void close() throws IOException {
    FileUtils.deleteDirectory(root.toFile());
  }
}
