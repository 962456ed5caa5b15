package dev.weir.graph.search;

import dev.weir.graph.Algorithm;
import dev.weir.graph.GraphException;
import dev.weir.graph.store.Shards;
import dev.weir.graph.work.Cluster;
import java.util.Locale;

/** The algorithm that a search runs, and why, as a sentence. */
public record Choice(Algorithm algorithm, String reason) {
  /** An algorithm that is asked for may also take the memory that would cache edges. */
  static final int STRETCH = 2;

  /** Refuses an algorithm that would run out of memory. */
  public static Choice of(Algorithm asked, Shards shards, int sources, Cluster cluster) {
    long allState = SemiExternal.memoryBytes(shards.vertices(), sources);
    long shardState =
        BitmapState.memoryBytes(shards.all().stream().mapToInt(shards::size).max().orElse(0));
    long driver = cluster.driver().memoryBytes();
    // Each task of a large level holds two bitmaps.
    long bitmaps = shards.vertices() / 4;
    String all = needs("all vertices", allState, "the driver", driver);
    String shard = needs("one shard", shardState, "a task", cluster.taskBytes());
    if (asked == Algorithm.AUTO) {
      if (allState <= driver && bitmaps <= cluster.taskBytes()) {
        return new Choice(Algorithm.SEMI_EXTERNAL, all);
      }
      return shardState <= cluster.taskBytes()
          ? new Choice(Algorithm.EDGE_CENTRIC, allState > driver ? all : shard)
          : new Choice(Algorithm.MUNAGALA_RANADE, shard);
    }
    if (asked == Algorithm.SEMI_EXTERNAL && allState > STRETCH * driver) {
      throw refusal(asked, all);
    }
    if (asked == Algorithm.SEMI_EXTERNAL && bitmaps > STRETCH * cluster.taskBytes()) {
      throw refusal(asked, needs("a level", bitmaps, "a task", cluster.taskBytes()));
    }
    if (asked == Algorithm.EDGE_CENTRIC && shardState > STRETCH * cluster.taskBytes()) {
      throw refusal(asked, shard);
    }
    return new Choice(asked, "It was asked for.");
  }

  private static GraphException refusal(Algorithm asked, String reason) {
    return new GraphException(
        "There is too little memory for " + asked + ". " + reason + " Give more, or use auto.");
  }

  private static String needs(String what, long needed, String who, long available) {
    return String.format(
        Locale.ROOT,
        "The state of %s takes %,.1f MB, and %s has %,.1f MB for it.",
        what,
        Math.ceil(needed / 1e5) / 10,
        who,
        available / 1e6);
  }
}
