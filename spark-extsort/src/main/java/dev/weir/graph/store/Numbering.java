package dev.weir.graph.store;

import dev.weir.graph.io.Folder;
import dev.weir.graph.io.SectionFile;
import dev.weir.graph.io.SectionReader;
import dev.weir.graph.io.SectionWriter;
import dev.weir.graph.io.Site;
import dev.weir.graph.io.TupleWriter;
import dev.weir.graph.work.Cluster;
import java.io.IOException;
import java.io.Serializable;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The input's edges, with every id replaced by its rank among all ids. Only ids are moved to find
 * the ranks: each shard gathers its own from all segments, and tells each segment what they became.
 *
 * @param parts the edges as they came, loops and repeats included
 * @param scratch the files that those are read from
 */
public record Numbering(
    Vertices vertices, List<EdgeScan> parts, long edgeCount, List<SectionFile> scratch) {

  /** A shard's {@link IdTree}, and under each segment's index the ranks of its ids in the shard. */
  private record Shard(SectionFile tree, int size, SectionFile ranks) implements Serializable {}

  /** Writes the ids to {@code folder}. */
  public static Numbering of(List<Segment> segments, boolean text, Folder folder, Cluster cluster)
      throws IOException {
    Ids lasts = ShardBounds.choose(segments, text, cluster);
    List<SectionFile> trees = segments.stream().map(Segment::ids).toList();
    int[] fanOuts = segments.stream().mapToInt(Segment::fanOut).toArray();
    long edgeCount = segments.stream().mapToLong(Segment::edgeCount).sum();
    List<Shard> numbered =
        cluster.map(
            "Number the vertices",
            edgeCount <= cluster.fewEdges(),
            IntStream.range(0, lasts.count).boxed().toList(),
            (shard, site) -> number(shard, lasts, trees, fanOuts, folder, site));
    SectionFile.deleteAll(trees, cluster.driver());

    Shards shards = new Shards(numbered.stream().mapToInt(Shard::size).toArray());
    List<SectionFile> ranks = numbered.stream().map(Shard::ranks).toList();
    List<EdgeScan> parts = new ArrayList<>();
    List<SectionFile> scratch = new ArrayList<>(ranks);
    for (Segment segment : segments) {
      parts.add(new Part(segment.edges(), segment.idCount(), parts.size(), ranks, shards));
      scratch.add(segment.edges());
    }
    Vertices vertices = new Vertices(text, shards, numbered.stream().map(Shard::tree).toList());
    return new Numbering(vertices, parts, edgeCount, scratch);
  }

  /** After this, the parts cannot be read. */
  public void deleteScratch(Site site) throws IOException {
    SectionFile.deleteAll(scratch, site);
  }

  private static Shard number(
      int shard, Ids lasts, List<SectionFile> trees, int[] fanOuts, Folder folder, Site site)
      throws IOException {
    IdTable table = new IdTable(lasts.isText());
    List<int[]> numbersBySegment = new ArrayList<>();
    for (int segment = 0; segment < trees.size(); segment++) {
      SectionFile file = trees.get(segment);
      try (SectionReader reader = new SectionReader(file, site, SectionReader.SEEKING)) {
        IdTree tree = new IdTree(file, reader, lasts.isText(), fanOuts[segment]);
        int from = shard == 0 ? 0 : tree.countAtMost(lasts, shard - 1);
        numbersBySegment.add(tree.numberRange(from, tree.countAtMost(lasts, shard), table));
      }
    }
    IdTable.Sorted sorted = table.sort();
    int[] rankOf = new int[sorted.ids().count];
    for (int rank = 0; rank < rankOf.length; rank++) {
      rankOf[sorted.numbers()[rank]] = rank;
    }
    String stem = String.format(Locale.ROOT, "ids-%05d", shard);
    try (SectionWriter tree = new SectionWriter(folder, stem, site);
        TupleWriter ranks = new TupleWriter("ranks", trees.size(), site)) {
      for (int segment = 0; segment < trees.size(); segment++) {
        for (int number : numbersBySegment.get(segment)) {
          ranks.add(segment, rankOf[number]);
        }
      }
      SectionFile ids = IdTree.write(sorted.ids(), IdTree.FAN_OUT, tree);
      return new Shard(ids, rankOf.length, ranks.finish().file());
    }
  }

  /** A segment, read with the graph's numbers in place of its own. */
  private record Part(
      SectionFile edges, int idCount, int segment, List<SectionFile> ranks, Shards shards)
      implements EdgeScan {
    @Override
    public void scan(Site site, Sink sink) throws IOException {
      int[] vertexOf = vertices(site);
      edges.scan(
          Segment.SOURCES_THEN_TARGETS,
          site,
          (ends, count) -> {
            for (int i = 0; i < count; i++) {
              ends[i] = vertexOf[ends[i]];
            }
            sink.accept(ends, count / 2);
          });
    }

    private int[] vertices(Site site) throws IOException {
      IntBuffer numbers = IntBuffer.wrap(edges.readInts(Segment.NUMBERS, idCount, site));
      int[] vertexOf = new int[idCount];
      for (int shard = 0; shard < ranks.size(); shard++) {
        int first = shards.first(shard);
        ranks
            .get(shard)
            .scan(
                segment,
                site,
                (values, count) -> {
                  for (int i = 0; i < count; i++) {
                    vertexOf[numbers.get()] = first + values[i];
                  }
                });
      }
      return vertexOf;
    }
  }
}
