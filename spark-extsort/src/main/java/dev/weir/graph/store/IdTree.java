package dev.weir.graph.store;

import dev.weir.common.ByteArea;
import dev.weir.graph.io.SectionFile;
import dev.weir.graph.io.SectionReader;
import dev.weir.graph.io.SectionWriter;
import java.io.IOException;

/**
 * Sorted ids as a bulk-loaded B-tree, in which an id's number is its rank.
 *
 * <p>Each section is a node of {@code fanOut} ids, or fewer if it ends its level. The leaves come
 * first, then each level above them, and last the root. An inner node holds the first id of each of
 * its children. A section's key is its height, 0 for a leaf.
 */
final class IdTree {
  /** The fan-out of a shard's tree, which the store format fixes. */
  static final int FAN_OUT = 512;

  private static final int MIN_FAN_OUT = 4;
  private static final int TARGET_NODE_BYTES = 1 << 15;

  private final SectionReader reader;
  private final int root;
  private final boolean text;
  private final int fanOut;

  interface Nodes {
    Ids get(int section) throws IOException;
  }

  IdTree(SectionFile file, SectionReader reader, boolean text, int fanOut) {
    this.reader = reader;
    this.root = file.sections() - 1;
    this.text = text;
    this.fanOut = fanOut;
  }

  /** A fan-out that keeps a lookup cheap however long the ids are. */
  static int chooseFanOut(Ids ids) {
    long fanOut = (long) TARGET_NODE_BYTES * ids.count / Math.max(1, ids.textBytes());
    return (int) Math.max(MIN_FAN_OUT, Math.min(FAN_OUT, fanOut));
  }

  /** Writes at least one id. */
  static SectionFile write(Ids sorted, int fanOut, SectionWriter out) throws IOException {
    ByteArea node = new ByteArea();
    Ids level = sorted;
    for (int height = 0; height == 0 || level.count > 1; height++) {
      Ids firsts = new Ids(sorted.isText());
      for (int from = 0; from < level.count; from += fanOut) {
        node.clear();
        level.encode(from, Math.min(level.count, from + fanOut), node);
        out.write(height, node.array(), node.size());
        firsts.add(level, from);
      }
      level = firsts;
    }
    return out.finish();
  }

  /** The leaves are the first nodes, so a number's is {@code number / fanOut}. */
  Ids node(int section) throws IOException {
    return Ids.decode(reader.read(section), text);
  }

  /** Adds the ids of ranks {@code from} to {@code to} to a table, and returns their numbers. */
  int[] numberRange(int from, int to, IdTable table) throws IOException {
    int[] numbers = new int[to - from];
    for (int rank = from; rank < to; ) {
      int start = rank % fanOut;
      int count = Math.min(fanOut - start, to - rank);
      table.number(node(rank / fanOut), start, start + count, numbers, rank - from);
      rank += count;
    }
    return numbers;
  }

  /** How many of the tree's ids are at most this one. It reads one node of each level. */
  int countAtMost(Ids ids, int index) throws IOException {
    return countAtMost(ids, index, this::node);
  }

  /** The same, with the nodes from a cache. */
  int countAtMost(Ids ids, int index, Nodes nodes) throws IOException {
    int place = 0;
    for (int height = reader.key(root); height >= 0; height--) {
      int atMost = nodes.get(reader.firstAtLeast(height) + place).countAtMost(ids, index);
      if (atMost == 0) {
        return 0;
      }
      place = place * fanOut + atMost - 1;
    }
    return place + 1;
  }
}
