package dev.weir.graph.store;

import dev.weir.graph.io.OpenFiles;
import dev.weir.graph.io.SectionCache;
import dev.weir.graph.io.SectionReader;
import dev.weir.graph.io.Site;
import java.io.Closeable;
import java.io.IOException;

/** Turns ids into vertex numbers and back, reading only the nodes that it needs. */
public final class Dictionary implements Closeable {
  public static final int ABSENT = -1;

  private final Vertices vertices;
  private final Shards shards;
  private final OpenFiles files;
  private final SectionCache<Ids> nodes;

  /** The leaf and the place in it of the vertex that was last {@link #find found}. */
  public Ids leaf;

  public int place;

  public Dictionary(Vertices vertices, Site site) {
    this.vertices = vertices;
    this.shards = vertices.shards();
    this.files = new OpenFiles(vertices.files(), site, SectionReader.SEEKING);
    this.nodes = new SectionCache<>(vertices.files(), site.memoryBytes());
  }

  /** The number of the list's id at this index, or {@link #ABSENT}. */
  public int numberOf(Ids ids, int index) throws IOException {
    int shard = ABSENT;
    for (int high = shards.count() - 1; shard < high; ) {
      int middle = (shard + high + 1) >>> 1;
      if (compare(shards.first(middle), ids, index) <= 0) {
        shard = middle;
      } else {
        high = middle - 1;
      }
    }
    if (shard == ABSENT) {
      return ABSENT;
    }
    int home = shard;
    int vertex =
        shards.first(home) + tree(home).countAtMost(ids, index, section -> node(home, section)) - 1;
    return compare(vertex, ids, index) == 0 ? vertex : ABSENT;
  }

  private int compare(int vertex, Ids ids, int index) throws IOException {
    find(vertex);
    return leaf.compare(place, ids, index);
  }

  /** Points {@link #leaf} and {@link #place} at a vertex's id. */
  public void find(int vertex) throws IOException {
    int shard = shards.of(vertex);
    int rank = vertex - shards.first(shard);
    leaf = node(shard, rank / IdTree.FAN_OUT);
    place = rank % IdTree.FAN_OUT;
  }

  private Ids node(int shard, int section) throws IOException {
    Ids node = nodes.get(shard, section);
    if (node == null) {
      node = tree(shard).node(section);
      nodes.put(shard, section, node, node.memoryBytes());
    }
    return node;
  }

  /** A {@code Long} or a {@code String}. */
  public Object idOf(int vertex) throws IOException {
    find(vertex);
    return leaf.get(place);
  }

  private IdTree tree(int shard) throws IOException {
    return new IdTree(
        vertices.files().get(shard), files.get(shard), vertices.text(), IdTree.FAN_OUT);
  }

  @Override
  public void close() throws IOException {
    files.close();
  }
}
