package dev.weir.graph.store;

import dev.weir.graph.io.SectionFile;
import dev.weir.graph.io.SectionWriter;
import dev.weir.graph.io.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;

/** The one pass over the input, which cuts it into {@link Segment}s. */
public final class SegmentWriter {
  private static final int SECTION_EDGES = 1 << 14;

  /** Degrees are estimated from every so many edges. A prime falls in step with few inputs. */
  private static final int DEGREE_STRIDE = 31;

  /** With a sample for every so much weight, even small shards are cut by several. */
  private static final int SAMPLES_PER_SHARD = 16;

  private static final int MIN_SAMPLES = 64;

  private final Site site;
  private final SectionWriter out;
  private final IdTable table;
  private final int[] pending = new int[2 * SECTION_EDGES];
  private int pendingEdges;
  private int[] sampledDegrees = {};
  private long edgeCount;

  private SegmentWriter(boolean text, SectionWriter out, Site site) {
    this.site = site;
    this.out = out;
    this.table = new IdTable(text);
  }

  public static List<Segment> write(Iterator<EdgeBatch> input, boolean text, Site site)
      throws IOException {
    List<Segment> segments = new ArrayList<>();
    while (input.hasNext()) {
      try (SectionWriter out = new SectionWriter("segment", site)) {
        SegmentWriter writer = new SegmentWriter(text, out, site);
        do {
          writer.add(input.next());
        } while (writer.table.memoryBytes() < site.memoryBytes() && input.hasNext());
        if (writer.edgeCount > 0) {
          segments.add(writer.finish());
        }
      }
    }
    return segments;
  }

  private void add(EdgeBatch batch) throws IOException {
    batch.sources().checkLengths();
    batch.targets().checkLengths();
    if (pendingEdges + batch.size() > SECTION_EDGES) {
      flush();
    }
    table.number(batch.sources(), 0, batch.size(), pending, pendingEdges);
    table.number(batch.targets(), 0, batch.size(), pending, SECTION_EDGES + pendingEdges);
    pendingEdges += batch.size();
    edgeCount += batch.size();
  }

  private void flush() throws IOException {
    System.arraycopy(pending, SECTION_EDGES, pending, pendingEdges, pendingEdges);
    if (sampledDegrees.length < table.size()) {
      sampledDegrees = Arrays.copyOf(sampledDegrees, table.size() + table.size() / 2);
    }
    for (int i = 0; i < 2 * pendingEdges; i += DEGREE_STRIDE) {
      sampledDegrees[pending[i]]++;
    }
    out.write(Segment.SOURCES_THEN_TARGETS, pending, 0, 2 * pendingEdges);
    pendingEdges = 0;
  }

  private Segment finish() throws IOException {
    flush();
    IdTable.Sorted sorted = table.sort();
    int count = sorted.ids().count;
    for (int from = 0; from < count; from += pending.length) {
      out.write(Segment.NUMBERS, sorted.numbers(), from, Math.min(pending.length, count - from));
    }
    int fanOut = IdTree.chooseFanOut(sorted.ids());
    SectionFile ids;
    try (SectionWriter tree = new SectionWriter("segment-ids", site)) {
      ids = IdTree.write(sorted.ids(), fanOut, tree);
    }
    long weight = 2 * edgeCount + weightOfIds(count, sorted.ids().textBytes());
    return new Segment(out.finish(), edgeCount, ids, fanOut, count, sample(sorted, weight), weight);
  }

  private Ids sample(IdTable.Sorted sorted, long weight) {
    long smallestShard = ShardBounds.usualWeight(site.memoryBytes());
    Ids ids = sorted.ids();
    // The driver retains all samples, so long ids get only as many as fit in a tree node.
    int minSamples = Math.min(MIN_SAMPLES, IdTree.chooseFanOut(ids));
    long step = 1 + Math.min(weight / minSamples, smallestShard / SAMPLES_PER_SHARD);
    Ids samples = new Ids(ids.isText());
    // Each segment starts elsewhere in its step, or all would sample the same few quantiles.
    long sum = new SplittableRandom(Arrays.hashCode(sampledDegrees) + weight).nextLong(step);
    for (int rank = 0; rank < ids.count; rank++) {
      sum += (long) DEGREE_STRIDE * sampledDegrees[sorted.numbers()[rank]];
      for (sum += weightOfIds(1, ids.length(rank)); sum >= step; sum -= step) {
        samples.add(ids, rank);
      }
    }
    samples.add(ids, ids.count - 1);
    return samples;
  }

  private static long weightOfIds(long count, long textBytes) {
    return (count * IdTable.BYTES_PER_ID + textBytes * IdTable.COPIES_OF_TEXT)
        / Segment.BYTES_PER_WEIGHT;
  }
}
