package dev.weir.graph.store;

import dev.weir.graph.Direction;
import java.util.List;

/**
 * A graph on disk.
 *
 * @param undirected whether {@code out} and {@code in} are the same lists
 * @param complete whether both are there, with every list in order and without repeats. If not,
 *     both are the lists of the one direction that was built.
 */
public record Store(
    Vertices vertices, Adjacency out, Adjacency in, boolean undirected, boolean complete) {

  /** The lists that together hold a vertex's neighbours in a direction. */
  public List<Adjacency> lists(Direction direction) {
    if (undirected || direction == Direction.OUT) {
      return List.of(out);
    }
    return direction == Direction.IN ? List.of(in) : List.of(out, in);
  }

  /** The distinct edges of a complete store, without loops. */
  public long edgeCount() {
    return undirected ? out.edgeCount() / 2 : out.edgeCount();
  }
}
