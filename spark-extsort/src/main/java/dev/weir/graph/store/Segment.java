package dev.weir.graph.store;

import dev.weir.graph.io.SectionFile;
import java.io.Serializable;

/**
 * As much of the input as has ids that fit in a task's memory, with numbers of its own for them.
 *
 * @param edges under {@link #SOURCES_THEN_TARGETS} the edges, and under {@link #NUMBERS} the
 *     segment's number for each id in order
 * @param ids the {@link IdTree} of its ids
 * @param fanOut the fan-out of that tree
 * @param samples ids in order, the last among them, with about equal work between neighbours
 * @param weight that work in all, counted in ends of edges
 */
public record Segment(
    SectionFile edges,
    long edgeCount,
    SectionFile ids,
    int fanOut,
    int idCount,
    Ids samples,
    long weight)
    implements Serializable {
  /** A section of this key holds some sources, and then as many targets. */
  static final int SOURCES_THEN_TARGETS = 0;

  static final int NUMBERS = 1;

  /** The memory that a shard is allowed for each unit of its weight. */
  static final int BYTES_PER_WEIGHT = 16;
}
