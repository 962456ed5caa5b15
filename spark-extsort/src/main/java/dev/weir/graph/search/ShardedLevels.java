package dev.weir.graph.search;

import dev.weir.graph.Algorithm;
import dev.weir.graph.Direction;
import dev.weir.graph.io.SectionFile;
import dev.weir.graph.io.Site;
import dev.weir.graph.io.TupleWriter;
import dev.weir.graph.io.Tuples;
import dev.weir.graph.store.Adjacency;
import dev.weir.graph.store.Neighbours;
import dev.weir.graph.store.Shards;
import dev.weir.graph.store.Store;
import dev.weir.graph.work.Cluster;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The searches that keep their frontier on disk. A level scatters an update along each edge of the
 * frontier to the shard of its target, and each shard then gathers its own into a {@link
 * BitmapState} or a {@link RunState}. Idle shards are skipped, and the driver takes small steps
 * itself.
 *
 * <p>The frontier is scattered in order and updates stay in order, so the first to reach a vertex
 * is from its smallest parent.
 */
final class ShardedLevels implements Levels {
  /** A shard's work in one gather. */
  private record Pending(Tuples.Share updates, ShardState state) implements Serializable {}

  /** A shard's state after a gather, and its rows of the new level. */
  private record Gathered(int shard, ShardState state, SectionFile rows, long rowCount)
      implements Serializable {}

  private final List<Adjacency> lists;
  private final Shards shards;
  private final AnswerWriter answer;
  private final Cluster cluster;
  private final Site driver;
  private final Edges edges;
  private final ShardState[] states;
  private List<Gathered> frontier = List.of();
  private long heldBytes;

  ShardedLevels(
      Store store, Direction direction, Algorithm algorithm, AnswerWriter answer, Cluster cluster) {
    this.lists = store.lists(direction);
    this.shards = store.vertices().shards();
    this.answer = answer;
    this.cluster = cluster;
    driver = cluster.driver();
    edges = Edges.caching(lists, 0, driver);
    states = new ShardState[shards.count()];
    Arrays.setAll(
        states,
        shard ->
            algorithm == Algorithm.EDGE_CENTRIC
                ? new BitmapState(shards.first(shard), shards.size(shard), null, null)
                : new RunState(store.undirected() || direction == Direction.BOTH, List.of()));
  }

  @Override
  public void start(int[] sources) throws IOException {
    try (TupleWriter updates = new TupleWriter("updates", shards.count(), driver)) {
      for (int source : sources) {
        updates.add(shards.of(source), source, Query.NONE, source);
      }
      gather(List.of(updates.finish()), 0);
    }
  }

  @Override
  public void advance(int depth) throws IOException {
    List<SectionFile> rows = frontier.stream().map(Gathered::rows).toList();
    if (isSmall(rows)) {
      gather(List.of(scatter(rows, edges, shards, driver)), depth);
    } else {
      gather(cluster.spread("Scatter level " + depth, cluster.group(rows), scatter(lists)), depth);
    }
  }

  @Override
  public boolean holds(int vertex) throws IOException {
    int shard = shards.of(vertex);
    return vertices(
            frontier.stream().filter(part -> part.shard == shard).map(Gathered::rows).toList())
        .anyMatch(reached -> reached == vertex);
  }

  private boolean isSmall(List<SectionFile> rows) throws IOException {
    long size = frontier.stream().mapToLong(Gathered::rowCount).sum();
    if (size > Edges.smallFrontier(shards.vertices(), cluster)) {
      return false;
    }
    int[] vertices = vertices(rows).toArray();
    return edges.estimate(vertices.length, i -> vertices[i]) <= cluster.fewEdges();
  }

  private IntStream vertices(List<SectionFile> files) throws IOException {
    IntStream.Builder vertices = IntStream.builder();
    for (SectionFile file : files) {
      file.scan(
          0,
          driver,
          (rows, length) -> {
            for (int row = 0; row < length; row += Bfs.WIDTH) {
              vertices.add(rows[row]);
            }
          });
    }
    return vertices.build();
  }

  private static Cluster.Task<List<SectionFile>, Tuples> scatter(List<Adjacency> lists) {
    return (rows, site) -> {
      try (Edges edges = Edges.scanning(lists, site)) {
        return scatter(rows, edges, lists.get(0).shards(), site);
      }
    };
  }

  private static Tuples scatter(List<SectionFile> files, Edges edges, Shards shards, Site site)
      throws IOException {
    try (TupleWriter updates = new TupleWriter("updates", shards.count(), site)) {
      for (SectionFile file : files) {
        file.scan(
            0,
            site,
            (rows, length) -> {
              for (int row = 0; row < length; row += Bfs.WIDTH) {
                scatter(rows[row], rows[row + Bfs.SOURCE], edges, shards, updates);
              }
            });
      }
      return updates.finish();
    }
  }

  private static void scatter(
      int vertex, int source, Edges edges, Shards shards, TupleWriter updates) throws IOException {
    for (Neighbours list : edges.lists) {
      list.seek(vertex);
      do {
        for (int at = list.start; at < list.end; at++) {
          updates.add(shards.of(list.targets[at]), list.targets[at], vertex, source);
        }
      } while (list.nextPiece());
    }
  }

  private void gather(List<Tuples> updates, int depth) throws IOException {
    List<Tuples.Share> shares = Tuples.shares(updates);
    long count = shares.stream().mapToLong(Tuples.Share::intCount).sum() / ShardState.UPDATE_WIDTH;
    frontier = new ArrayList<>();
    if (count <= cluster.fewEdges()) {
      for (Tuples.Share share : shares) {
        accept(admit(new Pending(share, states[share.key()]), depth, false, driver));
        if (heldBytes > driver.memoryBytes() / 2) {
          putAwayStates();
        }
      }
    } else {
      putAwayStates();
      List<Pending> pending =
          shares.stream().map(share -> new Pending(share, states[share.key()])).toList();
      for (Gathered gathered :
          cluster.spread(
              "Gather level " + depth, pending, (work, site) -> admit(work, depth, true, site))) {
        accept(gathered);
      }
    }
    Tuples.deleteAll(updates, driver);
  }

  private static Gathered admit(Pending work, int depth, boolean inTask, Site site)
      throws IOException {
    try (TupleWriter rows = new TupleWriter("level", 1, site)) {
      ShardState state = work.state.admit(work.updates, depth, rows, site);
      return new Gathered(
          work.updates.key(),
          inTask ? state.putAway(site) : state,
          rows.finish().file(),
          rows.intCount(0) / Bfs.WIDTH);
    }
  }

  private void accept(Gathered gathered) throws IOException {
    replaceState(gathered.shard, gathered.state);
    if (gathered.rowCount > 0) {
      frontier.add(gathered);
      answer.addRows(gathered.rows, gathered.rowCount);
    }
  }

  private void putAwayStates() throws IOException {
    for (int shard = 0; shard < states.length; shard++) {
      replaceState(shard, states[shard].putAway(driver));
    }
  }

  private void replaceState(int shard, ShardState next) throws IOException {
    List<String> kept = next.files().stream().map(SectionFile::name).toList();
    for (SectionFile file : states[shard].files()) {
      if (!kept.contains(file.name())) {
        file.delete(driver);
      }
    }
    heldBytes += next.heldBytes() - states[shard].heldBytes();
    states[shard] = next;
  }

  @Override
  public void close() throws IOException {
    edges.close();
  }
}
