package dev.weir.graph.search;

import dev.weir.graph.io.SectionFile;
import dev.weir.graph.io.Site;
import dev.weir.graph.io.TupleWriter;
import dev.weir.graph.io.Tuples;
import dev.weir.graph.store.EdgeScan;
import dev.weir.graph.work.Cluster;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * Connected components by union-find: each task makes a {@link Forest} of its edges, and the driver
 * joins the forests. If an int for every vertex fits in memory, that is one pass over the edges.
 *
 * <p>If not, the vertices are cut into ranges that do fit. From the last range to the first, each
 * is contracted onto smaller vertices, which never adds an edge. Then labels flow back up.
 */
public final class Components {
  /** A row is a vertex and the smallest vertex of its component. */
  public record Labels(Answer answer, long componentCount) {}

  private record Ranges(int vertices, int size) implements Serializable {
    int count() {
      return (int) ((vertices + (long) size - 1) / size);
    }
  }

  private final Ranges ranges;
  private final Cluster cluster;
  private final Site driver;

  /** The edges that later ranges have passed on. */
  private final List<Tuples> passedOn = new ArrayList<>();

  public Components(int vertices, Cluster cluster) {
    // Half of the memory is for the buffers of what is passed on.
    int size = (int) Math.min(1 << 30, cluster.leastBytes() / 2 / Integer.BYTES);
    this.ranges = new Ranges(vertices, size);
    this.cluster = cluster;
    this.driver = cluster.driver();
  }

  public Labels find(List<EdgeScan> parts, long edgeCount) throws IOException {
    SectionFile[] links = new SectionFile[ranges.count()];
    for (int range = links.length - 1; range >= 0; range--) {
      if (range == links.length - 1) {
        links[range] = contract(range, parts, edgeCount);
      } else {
        Tuples.Share share = Tuples.share(passedOn, range);
        links[range] = contract(range, scans(share), share.intCount() / 2);
      }
    }
    Tuples.deleteAll(passedOn, driver);
    return label(links);
  }

  private SectionFile contract(int range, List<EdgeScan> parts, long edgeCount) throws IOException {
    Ranges all = ranges;
    List<Tuples> forests =
        cluster.map(
            "Join the components",
            edgeCount <= cluster.fewEdges(),
            cluster.group(parts),
            (share, site) -> span(share, range, all, site));
    passedOn.addAll(forests);
    try (TupleWriter out = new TupleWriter("passed-on", ranges.count(), driver)) {
      Forest forest = grow(scans(Tuples.share(forests, range)), range, ranges, out, driver);
      passedOn.add(out.finish());
      return write(forest.links);
    }
  }

  /** Writes, under the range itself, at most one edge for each of its vertices. */
  private static Tuples span(List<EdgeScan> parts, int range, Ranges ranges, Site site)
      throws IOException {
    try (TupleWriter out = new TupleWriter("forest", ranges.count(), site)) {
      int[] links = grow(parts, range, ranges, out, site).links;
      for (int i = 0, vertex = range * ranges.size; i < links.length; i++, vertex++) {
        if (links[i] != vertex) {
          out.add(range, vertex, links[i]);
        }
      }
      return out.finish();
    }
  }

  private static Forest grow(
      List<EdgeScan> parts, int range, Ranges ranges, TupleWriter passedOn, Site site)
      throws IOException {
    Forest forest = new Forest(range, ranges.size, ranges.vertices, passedOn);
    for (EdgeScan part : parts) {
      part.scan(
          site,
          (ends, count) -> {
            for (int i = 0; i < count; i++) {
              forest.join(ends[i], ends[count + i]);
            }
          });
    }
    forest.flatten();
    return forest;
  }

  private static List<EdgeScan> scans(Tuples.Share pairs) {
    return pairs.files().stream().map(file -> EdgeScan.ofPairs(file, pairs.key())).toList();
  }

  private Labels label(SectionFile[] links) throws IOException {
    long componentCount = 0;
    try (AnswerWriter answer = new AnswerWriter(driver)) {
      for (int range = 0; range < links.length; range++) {
        int[] labels = read(links, range);
        // A link leads to a root or to a lower range, so one pass downwards follows each to its
        // end.
        for (int lower = linkedBelow(range, labels);
            lower >= 0;
            lower = linkedBelow(lower, labels)) {
          follow(labels, lower * ranges.size, read(links, lower));
        }
        for (int i = 0, vertex = range * ranges.size; i < labels.length; i++, vertex++) {
          answer.nextRow().add(0, vertex, labels[i]);
          componentCount += labels[i] == vertex ? 1 : 0;
        }
      }
      SectionFile.deleteAll(List.of(links), driver);
      return new Labels(answer.finish(), componentCount);
    }
  }

  /** The highest range below this one that a label lies in, or -1. */
  private int linkedBelow(int range, int[] labels) {
    int highest = -1;
    for (int label : labels) {
      highest = label < range * ranges.size ? Math.max(highest, label) : highest;
    }
    return Math.floorDiv(highest, ranges.size);
  }

  private static void follow(int[] labels, int first, int[] lowerLinks) {
    for (int i = 0; i < labels.length; i++) {
      if (labels[i] >= first && labels[i] - first < lowerLinks.length) {
        labels[i] = lowerLinks[labels[i] - first];
      }
    }
  }

  private SectionFile write(int[] links) throws IOException {
    try (TupleWriter out = new TupleWriter("links", 1, driver)) {
      for (int link : links) {
        out.add(0, link);
      }
      return out.finish().file();
    }
  }

  private int[] read(SectionFile[] links, int range) throws IOException {
    int size = Math.min(ranges.size, ranges.vertices - range * ranges.size);
    return links[range].readInts(0, size, driver);
  }
}
