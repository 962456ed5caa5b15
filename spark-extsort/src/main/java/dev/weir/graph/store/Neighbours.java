package dev.weir.graph.store;

import dev.weir.graph.io.OpenFiles;
import dev.weir.graph.io.SectionCache;
import dev.weir.graph.io.SectionReader;
import dev.weir.graph.io.Site;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;

/**
 * Reads an {@link Adjacency}, and only the blocks of the vertices that it is asked for. A list
 * comes in pieces: after {@link #seek}, and after each {@link #nextPiece} that returns true, one
 * lies in {@link #targets} from {@link #start} to {@link #end}.
 */
public final class Neighbours implements Closeable {
  public static final int LOOK_AHEAD = 32;

  /** Fewer edges stay in the processor's cache by themselves. */
  private static final int CACHED_EDGES = 1 << 20;

  private static final int[] NO_INTS = {};

  /** Fewer vertices than a block of a sparse graph has. */
  private static final int STRETCH_BITS = 5;

  /** {@link #recent} may keep this share of the cache's blocks from being forgotten. */
  private static final int RECENT_SHARE = 4;

  public int[] targets = NO_INTS;
  public int start;
  public int end;

  private final Adjacency adjacency;
  private final OpenFiles files;

  /** Null if no block is wanted twice. */
  private final SectionCache<Block> cache;

  /** For each stretch of vertices the block last used, which the next level is likely to need. */
  private final Block[] recent;

  private final Block[] coming = new Block[LOOK_AHEAD];
  private final int[] comingStarts = new int[LOOK_AHEAD];

  /** Keeps the JIT from dropping the loads that only warm the cache. */
  int touched;

  private Block block = Block.NONE;
  private int vertex;

  /** A section that covers the vertices {@code first} to {@code last}. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Block(int[] ints, int shard, int section, int first, int last) {
    static final Block NONE = new Block(NO_INTS, 0, 0, 0, -1);

    /** The list of its first vertex may have begun in the block before. */
    boolean starts(int vertex) {
      return vertex > first && vertex <= last;
    }
  }

  private Neighbours(Adjacency adjacency, OpenFiles files, long cacheBytes) {
    this.adjacency = adjacency;
    this.files = files;
    cache = cacheBytes == 0 ? null : new SectionCache<>(adjacency.files(), cacheBytes);
    long share = cacheBytes / RECENT_SHARE / Adjacency.BLOCK_INTS / Integer.BYTES;
    int stretches = adjacency.shards().vertices() >>> STRETCH_BITS;
    recent = new Block[Integer.highestOneBit((int) Math.min(share, 2L * stretches) | 1)];
    Arrays.fill(recent, Block.NONE);
  }

  /** For one pass over many vertices in order. */
  public static Neighbours scanning(Adjacency adjacency, Site site) {
    return new Neighbours(
        adjacency, new OpenFiles(adjacency.files(), site, SectionReader.SCANNING), 0);
  }

  /** For a few vertices at a time, again and again. */
  public static Neighbours caching(Adjacency adjacency, long cacheBytes, Site site) {
    return new Neighbours(
        adjacency, new OpenFiles(adjacency.files(), site, SectionReader.SEEKING), cacheBytes);
  }

  public void seek(int wanted) throws IOException {
    vertex = wanted;
    // Without a cache each block overwrites the one before, so only the current one counts.
    Block likely = cache == null ? block : recent[stretchOf(wanted)];
    show(likely.starts(wanted) ? likely : find(wanted));
  }

  /**
   * Brings the lists of up to {@link #LOOK_AHEAD} vertices that are about to be sought into the
   * processor's cache. Each kind of load has a loop of its own, in which the misses overlap.
   */
  public void lookAhead(int[] vertices, int from, int to) throws IOException {
    if (adjacency.edgeCount() < CACHED_EDGES) {
      return;
    }
    for (int i = from; i < to; i++) {
      coming[i - from] = find(vertices[i]);
    }
    for (int i = from; i < to; i++) {
      Block holder = coming[i - from];

      comingStarts[i - from] = holder.ints[1 + vertices[i] - holder.first];
    }
    int sum = 0;
    for (int i = 0; i < to - from; i++) {
      sum += coming[i].ints[comingStarts[i] - 1];
    }
    touched += sum;
  }

  private int stretchOf(int wanted) {
    return (wanted >>> STRETCH_BITS) & (recent.length - 1);
  }

  private Block find(int wanted) throws IOException {
    int shard = adjacency.shards().of(wanted);
    Block found = load(shard, files.get(shard).firstAtLeast(wanted));
    recent[stretchOf(wanted)] = found;
    return found;
  }

  public boolean nextPiece() throws IOException {
    return vertex == block.last && continuesInNextBlock();
  }

  private boolean continuesInNextBlock() throws IOException {
    if (block.section + 1 == adjacency.files().get(block.shard).sections()) {
      return false;
    }
    block = load(block.shard, block.section + 1);
    if (block.first != vertex) {
      return false;
    }
    show(block);
    return true;
  }

  private void show(Block holder) {
    block = holder;
    targets = holder.ints;
    start = targets[1 + vertex - holder.first];
    end = targets[2 + vertex - holder.first];
  }

  private Block load(int shard, int section) throws IOException {
    Block loaded = cache == null ? null : cache.get(shard, section);
    if (loaded == null) {
      SectionReader reader = files.get(shard);
      int[] ints = reader.readInts(section, cache == null ? block.ints : NO_INTS);
      loaded = new Block(ints, shard, section, ints[0], reader.key(section));
      if (cache != null) {
        cache.put(shard, section, loaded, (long) ints.length * Integer.BYTES);
      }
    }
    return loaded;
  }

  @Override
  public void close() throws IOException {
    files.close();
  }
}
