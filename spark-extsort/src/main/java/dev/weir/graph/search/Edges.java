package dev.weir.graph.search;

import dev.weir.graph.io.Site;
import dev.weir.graph.store.Adjacency;
import dev.weir.graph.store.Neighbours;
import dev.weir.graph.work.Cluster;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** The edges that a search follows: one {@link Adjacency}, or two when it goes both ways. */
final class Edges implements Closeable {
  private static final int MAX_SAMPLES = 128;
  private static final int VERTICES_PER_SAMPLE = 16;

  /** Reading a block for each of these takes about as long as starting a job. */
  private static final int FEW_VERTICES = 1 << 14;

  private static final int TOO_FEW_TO_SAMPLE = 256;

  final Neighbours[] lists;

  private Edges(Neighbours[] lists) {
    this.lists = lists;
  }

  static Edges scanning(List<Adjacency> lists, Site site) {
    return new Edges(
        lists.stream().map(list -> Neighbours.scanning(list, site)).toArray(Neighbours[]::new));
  }

  /** The cache gives way to vertex state that takes more than the site's memory. */
  static Edges caching(List<Adjacency> lists, long stateBytes, Site site) {
    long memory = site.memoryBytes();
    long cacheBytes =
        Math.min(memory, Math.max(memory / 8, Choice.STRETCH * memory - stateBytes)) / lists.size();
    return new Edges(
        lists.stream()
            .map(list -> Neighbours.caching(list, cacheBytes, site))
            .toArray(Neighbours[]::new));
  }

  /**
   * The largest frontier that the driver expands itself. It grows with the graph, as what a job
   * must be sent does, and so stays above the frontiers of roads and meshes, which have many
   * levels.
   */
  static int smallFrontier(int vertices, Cluster cluster) {
    long share = Math.max(FEW_VERTICES, vertices / 128);
    return (int) Math.min(share, cluster.leastBytes() / 256);
  }

  /** See {@link Neighbours#lookAhead}. */
  void lookAhead(int[] vertices, int from, int to) throws IOException {
    for (Neighbours list : lists) {
      list.lookAhead(vertices, from, to);
    }
  }

  /** Estimates how many edges leave some vertices. For very few, it says none. */
  long estimate(int count, IntUnaryOperator vertexAt) throws IOException {
    if (count <= TOO_FEW_TO_SAMPLE) {
      return 0;
    }
    int samples = Math.min(MAX_SAMPLES, count / VERTICES_PER_SAMPLE);
    long sum = 0;
    for (long sample = 0; sample < samples; sample++) {
      int vertex = vertexAt.applyAsInt((int) ((2 * sample + 1) * count / (2L * samples)));
      for (Neighbours list : lists) {
        list.seek(vertex);
        do {
          sum += list.end - list.start;
        } while (list.nextPiece());
      }
    }
    return (long) ((double) sum / samples * count);
  }

  @Override
  public void close() throws IOException {
    for (Neighbours list : lists) {
      list.close();
    }
  }
}
