package dev.weir.graph.search;

import dev.weir.graph.Direction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** The right answers, from maps and a queue. */
final class PlainGraph {
  private final List<List<Integer>> edges;

  PlainGraph(List<List<Integer>> edges) {
    this.edges = edges;
  }

  /** Each reached vertex's depth, parent and source. */
  SortedMap<Integer, List<Integer>> search(
      Collection<Integer> sources, Direction direction, int maxDepth) {
    Map<Integer, List<Integer>> neighbours = neighbours(direction);
    SortedMap<Integer, List<Integer>> rows = new TreeMap<>();
    sources.forEach(source -> rows.put(source, List.of(0, Query.NONE, source)));
    TreeSet<Integer> level = new TreeSet<>(sources);
    for (int depth = 1; !level.isEmpty() && depth <= maxDepth; depth++) {
      TreeSet<Integer> next = new TreeSet<>();
      for (int vertex : level) {
        for (int neighbour : neighbours.getOrDefault(vertex, List.of())) {
          if (rows.putIfAbsent(neighbour, List.of(depth, vertex, rows.get(vertex).get(2)))
              == null) {
            next.add(neighbour);
          }
        }
      }
      level = next;
    }
    return rows;
  }

  /** Each vertex's label, as a list of one. */
  SortedMap<Integer, List<Integer>> components() {
    Map<Integer, List<Integer>> neighbours = neighbours(Direction.BOTH);
    SortedMap<Integer, List<Integer>> labels = new TreeMap<>();
    for (int smallest : new TreeSet<>(neighbours.keySet())) {
      List<Integer> stack = new ArrayList<>(List.of(smallest));
      while (!stack.isEmpty()) {
        int vertex = stack.removeLast();
        if (labels.putIfAbsent(vertex, List.of(smallest)) == null) {
          stack.addAll(neighbours.get(vertex));
        }
      }
    }
    return labels;
  }

  private Map<Integer, List<Integer>> neighbours(Direction direction) {
    Map<Integer, List<Integer>> neighbours = new HashMap<>();
    for (List<Integer> edge : edges) {
      if (direction != Direction.IN) {
        neighbours.computeIfAbsent(edge.get(0), _ -> new ArrayList<>()).add(edge.get(1));
      }
      if (direction != Direction.OUT) {
        neighbours.computeIfAbsent(edge.get(1), _ -> new ArrayList<>()).add(edge.get(0));
      }
    }
    return neighbours;
  }
}
