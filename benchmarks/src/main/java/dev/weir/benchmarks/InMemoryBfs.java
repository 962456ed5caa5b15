package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.common.Fingerprint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.CRC32;
import org.apache.spark.sql.catalyst.InternalRow;

/** A plain queue over arrays, on one thread, in a JVM of its own. Takes a path and the source. */
public final class InMemoryBfs {
  /** Spark only decodes the files. Its one task runs in this JVM, and leaves the graph here. */
  private static final AtomicReference<InMemoryBfs> LOADED = new AtomicReference<>();

  private final Map<String, Integer> names = new HashMap<>();

  /** Pairs of an integer id and its number plus one. */
  private long[] table = new long[1 << 12];

  private int vertices;
  private int[] ends = new int[1 << 12];
  private int endCount;
  private int[] starts;
  private int[] targets;

  private InMemoryBfs() {}

  public static void main(String[] args) throws IOException {
    GraphInput input = new GraphInput(Path.of(args[0]), args[1]);
    boolean integers = input.hasIntegers();
    Trial.inSpark(
        Map.of(),
        spark -> {
          Trial.Meter meter = new Trial.Meter();
          input
              .edges(spark)
              .queryExecution()
              .toRdd()
              .toJavaRDD()
              .coalesce(1)
              .foreachPartition(rows -> LOADED.set(read(rows, integers)));
          InMemoryBfs graph = LOADED.get();
          graph.index(input.isText());
          int source = integers ? graph.number(Long.parseLong(args[1])) : graph.number(args[1]);
          int[] depths = graph.search(source);
          meter.reportTotal();

          double best = Double.MAX_VALUE;
          for (int round = 0; round < WeirTrial.SEARCHES; round++) {
            Trial.Meter again = new Trial.Meter();
            depths = graph.search(source);
            best = Math.min(best, again.seconds());
          }
          Trial.report("search", best);
          graph.reportDepths(depths);
        });
  }

  private static InMemoryBfs read(Iterator<InternalRow> rows, boolean integers) {
    InMemoryBfs graph = new InMemoryBfs();
    while (rows.hasNext()) {
      InternalRow row = rows.next();
      for (int end = 0; end < 2; end++) {
        graph.addEnd(integers ? graph.number(row.getLong(end)) : graph.number(row.getString(end)));
      }
    }
    return graph;
  }

  private void addEnd(int vertex) {
    ends = endCount == ends.length ? Arrays.copyOf(ends, 2 * endCount) : ends;
    ends[endCount++] = vertex;
  }

  private int number(String id) {
    return names.computeIfAbsent(id, _ -> vertices++);
  }

  private int number(long id) {
    int slot = slot(id);
    if (table[slot + 1] != 0) {
      return (int) table[slot + 1] - 1;
    }
    table[slot] = id;
    table[slot + 1] = ++vertices;
    if (4L * vertices > table.length) {
      long[] old = table;
      table = new long[2 * old.length];
      for (int from = 0; from < old.length; from += 2) {
        if (old[from + 1] != 0) {
          System.arraycopy(old, from, table, slot(old[from]), 2);
        }
      }
    }
    return vertices - 1;
  }

  private int slot(long id) {
    int slot = (int) ((id * Fingerprint.GOLDEN) >>> Integer.SIZE) & (table.length - 2);
    while (table[slot + 1] != 0 && table[slot] != id) {
      slot = (slot + 2) & (table.length - 1);
    }
    return slot;
  }

  private void index(boolean undirected) {
    int step = undirected ? 1 : 2;
    starts = new int[vertices + 1];
    for (int end = 0; end < endCount; end += step) {
      starts[ends[end]]++;
    }
    for (int vertex = 1; vertex <= vertices; vertex++) {
      starts[vertex] += starts[vertex - 1];
    }
    targets = new int[endCount / step];
    for (int end = 0; end < endCount; end += step) {
      targets[--starts[ends[end]]] = ends[end ^ 1];
    }
  }

  private int[] search(int source) {
    int[] depths = new int[vertices];
    Arrays.fill(depths, -1);
    int[] queue = new int[vertices];
    depths[source] = 0;
    queue[0] = source;
    for (int head = 0, tail = 1; head < tail; head++) {
      int vertex = queue[head];
      for (int at = starts[vertex]; at < starts[vertex + 1]; at++) {
        if (depths[targets[at]] < 0) {
          depths[targets[at]] = depths[vertex] + 1;
          queue[tail++] = targets[at];
        }
      }
    }
    return depths;
  }

  private void reportDepths(int[] depths) {
    Object[] ids = new Object[vertices];
    names.forEach((id, vertex) -> ids[vertex] = id);
    for (int slot = 0; slot < table.length; slot += 2) {
      if (table[slot + 1] != 0) {
        ids[(int) table[slot + 1] - 1] = table[slot];
      }
    }
    long digest = 0;
    for (int vertex = 0; vertex < vertices; vertex++) {
      CRC32 crc = new CRC32();
      crc.update((ids[vertex] + ":" + depths[vertex]).getBytes(UTF_8));
      digest ^= depths[vertex] < 0 ? 0 : crc.getValue();
    }
    long reached = Arrays.stream(depths).filter(depth -> depth >= 0).count();
    Trial.report(
        "answer", reached + " " + Arrays.stream(depths).max().orElseThrow() + " " + digest);
  }
}
