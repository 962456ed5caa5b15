package dev.weir.graph.store;

import dev.weir.graph.Direction;
import dev.weir.graph.io.Folder;
import dev.weir.graph.io.SectionFile;
import dev.weir.graph.io.SectionWriter;
import dev.weir.graph.io.Site;
import dev.weir.graph.io.TupleWriter;
import dev.weir.graph.io.Tuples;
import dev.weir.graph.work.Cluster;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;

/** Builds a {@link Store}: edges are dealt out to shards, and each shard sorts its own. */
public final class StoreBuilder {
  private record Written(SectionFile file, long edgeCount) implements Serializable {}

  private final Numbering input;
  private final Folder folder;
  private final Cluster cluster;

  public StoreBuilder(Numbering input, Folder folder, Cluster cluster) {
    this.input = input;
    this.folder = folder;
    this.cluster = cluster;
  }

  /** A store for every kind of search. */
  public Store complete(boolean undirected) throws IOException {
    Adjacency out = lists(undirected ? Direction.BOTH : Direction.OUT, true);
    Adjacency in = undirected ? out : lists(Direction.IN, true);
    return new Store(input.vertices(), out, in, undirected, true);
  }

  /**
   * Only what one search in this direction needs. Going bottom-up would save less than it costs to
   * build the opposite lists, and to sort them.
   */
  public Store forOneSearch(Direction direction) throws IOException {
    Adjacency lists = lists(direction, false);
    input.deleteScratch(cluster.driver());
    return new Store(input.vertices(), lists, lists, direction == Direction.BOTH, false);
  }

  private Adjacency lists(Direction direction, boolean ordered) throws IOException {
    Shards shards = input.vertices().shards();
    boolean small = input.edgeCount() <= cluster.fewEdges();
    List<Tuples> dealt =
        cluster.map(
            "Deal the edges out to shards",
            small,
            cluster.group(input.parts()),
            (parts, site) -> deal(parts, direction, shards, site));
    Folder target = folder;
    List<Written> written =
        cluster.map(
            "Sort the edges",
            small,
            shards.all().stream().map(shard -> Tuples.share(dealt, shard)).toList(),
            (pairs, site) -> {
              int first = shards.first(pairs.key());
              int size = shards.size(pairs.key());
              String stem = String.format(Locale.ROOT, "%s-%05d", direction, pairs.key());
              try (SectionWriter file = new SectionWriter(target, stem, site)) {
                BlockWriter out = new BlockWriter(first, file);
                new ShardSorter(first, size, out, site).write(pairs, ordered);
                return new Written(out.finish(first + size - 1), out.edgeCount());
              }
            });
    Tuples.deleteAll(dealt, cluster.driver());
    return new Adjacency(
        shards,
        written.stream().map(Written::file).toList(),
        written.stream().mapToLong(Written::edgeCount).sum());
  }

  private static Tuples deal(List<EdgeScan> parts, Direction direction, Shards shards, Site site)
      throws IOException {
    try (TupleWriter out = new TupleWriter("pairs", shards.count(), site)) {
      for (EdgeScan part : parts) {
        part.scan(
            site,
            (ends, count) -> {
              if (direction != Direction.IN) {
                deal(ends, 0, count, count, shards, out);
              }
              if (direction != Direction.OUT) {
                deal(ends, count, 0, count, shards, out);
              }
            });
      }
      return out.finish();
    }
  }

  private static void deal(int[] ends, int from, int to, int count, Shards shards, TupleWriter out)
      throws IOException {
    for (int i = 0; i < count; i++) {
      int vertex = ends[from + i];
      int neighbour = ends[to + i];
      if (vertex != neighbour) {
        out.add(shards.of(vertex), vertex, neighbour);
      }
    }
  }
}
