package dev.weir.graph.search;

import dev.weir.graph.io.SectionFile;
import dev.weir.graph.io.Site;
import dev.weir.graph.store.Adjacency;
import dev.weir.graph.store.Neighbours;
import dev.weir.graph.store.Shards;
import dev.weir.graph.store.Store;
import dev.weir.graph.work.Cluster;
import dev.weir.graph.work.LongRadix;
import java.io.IOException;
import java.util.List;

/**
 * Vertex state in the driver's memory, and edges on disk. The driver expands a small frontier
 * itself. A large one is one job of {@link LevelScan}s, top-down or bottom-up by the rule of
 * Beamer, Asanović and Patterson (2012).
 */
final class SemiExternal implements Levels {
  /** Go bottom-up when the frontier has this share of the unexplored edges. */
  private static final int EDGE_SHARE = 15;

  /** Come back when a shrinking frontier is below this share of the vertices. */
  private static final int VERTEX_SHARE = 18;

  private final Store store;
  private final List<Adjacency> forward;
  private final List<Adjacency> backward;
  private final Shards shards;
  private final AnswerWriter answer;
  private final Cluster cluster;
  private final Edges edges;
  private final Bits visited;
  private final int[] parents;

  /** Each vertex's source, or null if there is only one. */
  private final int[] sources;

  /** The vertices in the order of their levels. The frontier is from head to tail, ascending. */
  private final int[] queue;

  private final LongRadix radix = new LongRadix();
  private long[] sorting = {};
  private int head;
  private int tail;
  private int previousSize;
  private long unexploredEdges;
  private boolean bottomUp;

  SemiExternal(Store store, Query query, AnswerWriter answer, Cluster cluster) {
    this.store = store;
    this.forward = store.lists(query.direction());
    this.backward = store.complete() ? store.lists(query.direction().opposite()) : List.of();
    this.shards = store.vertices().shards();
    this.answer = answer;
    this.cluster = cluster;
    edges =
        Edges.caching(
            forward, memoryBytes(shards.vertices(), query.sources().length), cluster.driver());
    visited = new Bits(shards.vertices());
    parents = new int[shards.vertices()];
    queue = new int[shards.vertices()];
    sources = query.sources().length > 1 ? new int[shards.vertices()] : null;
    unexploredEdges = forward.stream().mapToLong(Adjacency::edgeCount).sum();
  }

  static long memoryBytes(int vertices, int sourceCount) {
    return (long) vertices * Integer.BYTES * (sourceCount > 1 ? 3 : 2) + vertices / 4;
  }

  @Override
  public void start(int[] from) throws IOException {
    for (int source : from) {
      reach(source, Query.NONE);
    }
    report(0);
  }

  @Override
  public boolean holds(int vertex) {
    return visited.has(vertex);
  }

  @Override
  public void advance(int depth) throws IOException {
    int from = head;
    int size = tail - from;
    long leaving = edges.estimate(size, i -> queue[from + i]);
    int small = Edges.smallFrontier(shards.vertices(), cluster);
    head = tail;
    if (size <= small && leaving <= Math.max(cluster.fewEdges(), 8L * small)) {
      bottomUp = false;
      for (int i = from; i < from + size; i++) {
        if ((i - from) % Neighbours.LOOK_AHEAD == 0) {
          edges.lookAhead(queue, i, Math.min(from + size, i + Neighbours.LOOK_AHEAD));
        }
        expand(queue[i]);
      }
    } else {
      bottomUp =
          bottomUp
              ? size >= previousSize || size > shards.vertices() / VERTEX_SHARE
              : store.complete() && size > previousSize && leaving > unexploredEdges / EDGE_SHARE;
      expandInTasks(bitsOf(from, head), depth);
    }
    unexploredEdges -= leaving;
    previousSize = size;
    sortFrontier(small);
    report(depth);
  }

  private void expand(int vertex) throws IOException {
    for (Neighbours list : edges.lists) {
      list.seek(vertex);
      do {
        int[] targets = list.targets;
        for (int at = list.start, end = list.end; at < end; at++) {
          reach(targets[at], vertex);
        }
      } while (list.nextPiece());
    }
  }

  private void reach(int vertex, int parent) {
    if (visited.add(vertex)) {
      parents[vertex] = parent;
      queue[tail++] = vertex;
    }
  }

  private void expandInTasks(Bits frontier, int depth) throws IOException {
    Site driver = cluster.driver();
    LevelScan scan =
        new LevelScan(
            bottomUp ? backward : forward, bottomUp, frontier.write(driver), visited.write(driver));
    List<SectionFile> found =
        cluster.spread(
            "Search level " + depth + (bottomUp ? ", bottom-up" : ", top-down"),
            cluster.group(shards.all()),
            scan);
    // Tasks are in the order of their vertices, so the smallest parent comes first.
    for (SectionFile pairs : found) {
      pairs.scan(
          0,
          driver,
          (values, count) -> {
            for (int i = 0; i < count; i += 2) {
              reach(values[i], values[i + 1]);
            }
          });
    }
    SectionFile.deleteAll(found, driver);
    SectionFile.deleteAll(List.of(scan.frontier(), scan.visited()), driver);
  }

  private Bits bitsOf(int from, int to) {
    Bits bits = new Bits(shards.vertices());
    for (int i = from; i < to; i++) {
      bits.set(queue[i]);
    }
    return bits;
  }

  private void sortFrontier(int small) {
    int size = tail - head;
    if (size > small) {
      Bits bits = bitsOf(head, tail);
      for (int i = head, vertex = -1; i < tail; i++) {
        vertex = bits.next(true, vertex + 1, shards.vertices());
        queue[i] = vertex;
      }
      return;
    }
    sorting = sorting.length < size ? new long[Math.min(small, 2 * size)] : sorting;
    for (int i = 0; i < size; i++) {
      sorting[i] = queue[head + i];
    }
    radix.sort(sorting, 0, size);
    for (int i = 0; i < size; i++) {
      queue[head + i] = (int) sorting[i];
    }
  }

  private void report(int depth) throws IOException {
    for (int i = head; i < tail; i++) {
      int vertex = queue[i];
      if (sources != null) {
        sources[vertex] = depth == 0 ? vertex : sources[parents[vertex]];
      }
      int source = sources == null ? queue[0] : sources[vertex];
      answer.nextRow().add(0, vertex, depth, parents[vertex], source);
    }
  }

  @Override
  public void close() throws IOException {
    edges.close();
  }
}
