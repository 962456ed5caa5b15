package dev.weir.shuffle;

import dev.weir.common.sql.Inputs;
import dev.weir.common.sql.Scala;
import dev.weir.common.sql.Tasks;
import dev.weir.sort.KeyRanges;
import dev.weir.sort.row.KeyEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Chooses the bounds of a range shuffle from a sample. Bad bounds cost balance, never correctness.
 *
 * <p>Where a sort follows, each partition is cut further into slots small enough to be sorted in
 * the cache, one after another. Then no partition is too large for memory, and nothing is merged.
 */
final class RangePlanner {
  private static final int ROWS_PER_SLOT = 1 << 16;

  /** A map task's share of a slot should be worth a fetch. */
  private static final int LEAST_ROWS_PER_BLOCK = 1024;

  /** From 2,000, Spark tracks the sizes of blocks only roughly. */
  private static final int MAX_SLOTS = 1900;

  /** The driver keeps a byte for each. */
  private static final int MAX_BLOCKS = 20_000_000;

  private static final int SAMPLES_PER_SLOT = 8;
  private static final int MAX_SAMPLES = 1_000_000;
  private static final int LEAST_SAMPLES_PER_TASK = 32;

  private RangePlanner() {}

  /** Rows with these columns: an RDD of column batches if {@code columnar}, else of rows. */
  record Source(RDD<?> rdd, boolean columnar, List<Attribute> columns) {}

  @SuppressWarnings("ArrayRecordComponent") // These are never compared as records.
  private record Weighted(byte[] key, double rows) {}

  /** The routing of rows with these columns, from a sample of {@code keys}. */
  static Routing.ByRange plan(
      RangePartitioning wanted, List<Attribute> columns, Source keys, boolean wantsSlots) {
    List<SortOrder> order = Scala.list(wanted.ordering());
    int partitions = wanted.numPartitions();
    List<KeySample> samples =
        partitions > 1 || wantsSlots ? sample(keys, order, partitions) : List.of();
    List<Weighted> sorted = new ArrayList<>();
    long rows = 0;
    for (KeySample sample : samples) {
      sample
          .keys()
          .forEach(
              key -> sorted.add(new Weighted(key, (double) sample.rows() / sample.keys().size())));
      rows += sample.rows();
    }
    sorted.sort(Comparator.comparing(Weighted::key, Arrays::compareUnsigned));

    List<Integer> ends = cut(sorted, partitions);
    long blocks = Math.min(MAX_BLOCKS, rows / LEAST_ROWS_PER_BLOCK);
    long slots =
        Math.min(MAX_SLOTS, Math.min(rows / ROWS_PER_SLOT, blocks / Math.max(1, samples.size())));
    int slotsPerPartition = wantsSlots ? (int) Math.max(1, slots / ends.size()) : 1;
    List<byte[]> bounds = new ArrayList<>();
    int start = 0;
    for (int end : ends) {
      List<Weighted> partition = sorted.subList(start, end);
      List<Integer> slotEnds = cut(partition, slotsPerPartition);
      // A partition with too few different keys is filled up with empty slots.
      for (int slot = 0; slot < slotsPerPartition && end > 0; slot++) {
        bounds.add(partition.get(slotEnds.get(Math.min(slot, slotEnds.size() - 1)) - 1).key);
      }
      start = end;
    }
    KeyRanges ranges = new KeyRanges(bounds.subList(0, Math.max(0, bounds.size() - 1)));
    long slotRows = rows / ranges.count();
    boolean largeSlots =
        slotRows >= Math.max(ROWS_PER_SLOT, (long) LEAST_ROWS_PER_BLOCK * samples.size()) / 8;
    return new Routing.ByRange(
        KeyEncoder.Order.bind(order, columns), ranges, slotsPerPartition, largeSlots);
  }

  /**
   * Samples every input partition equally, and then again those that have too large a fraction of
   * the rows for that, as Spark's {@code RangePartitioner} does.
   */
  private static List<KeySample> sample(Source source, List<SortOrder> order, int partitions) {
    long minTotal = (long) SQLConf.get().rangeExchangeSampleSizePerPartition() * partitions;
    // A task draws once to twice its size, so this averages three times minTotal, as in Spark.
    long total = Math.min(MAX_SAMPLES, Math.max(2 * minTotal, MAX_SLOTS * SAMPLES_PER_SLOT));
    int tasks = source.rdd.getNumPartitions();
    long least = Math.min(MAX_SAMPLES / 10, (long) LEAST_SAMPLES_PER_TASK * tasks);
    int equalSize = (int) Math.max(2, Math.max(least, total) / Math.max(1, tasks));
    Map<Integer, Integer> sizes = new TreeMap<>();
    IntStream.range(0, tasks).forEach(task -> sizes.put(task, equalSize));
    List<KeySample> samples = new ArrayList<>(drawSamples(source, order, sizes));

    long rowCount = samples.stream().mapToLong(KeySample::rows).sum();
    long required = Math.max(minTotal, Math.min(MAX_SLOTS, rowCount / ROWS_PER_SLOT));
    Map<Integer, Integer> skewedSizes = new TreeMap<>();
    for (int task = 0; task < tasks; task++) {
      KeySample sample = samples.get(task);
      double fraction = (double) sample.rows() / Math.max(1, rowCount);
      if (fraction * Math.min(required, total / 2) > equalSize
          && sample.keys().size() < sample.rows()) {
        skewedSizes.put(task, (int) (fraction * Math.min(MAX_SAMPLES, 2 * total)));
      }
    }
    Iterator<KeySample> larger = drawSamples(source, order, skewedSizes).iterator();
    skewedSizes.keySet().forEach(task -> samples.set(task, larger.next()));
    return samples;
  }

  /** Samples the input partitions that are the keys of {@code sizes}, in that order. */
  private static List<KeySample> drawSamples(
      Source source, List<SortOrder> order, Map<Integer, Integer> sizes) {
    List<KeyEncoder.Order> bound = KeyEncoder.Order.bind(order, source.columns);
    List<Attribute> columns = source.columns;
    boolean columnar = source.columnar;
    return Tasks.run(
        source.rdd,
        List.copyOf(sizes.keySet()),
        (partition, input) -> {
          var batches = Inputs.ofAll(columns).batches(input, columnar, partition);
          return KeySample.draw(batches, bound, sizes.get(partition), partition);
        });
  }

  /** Where to end at most {@code parts} parts of about equal weight. Equal keys stay together. */
  private static List<Integer> cut(List<Weighted> sorted, int parts) {
    double remaining = sorted.stream().mapToDouble(Weighted::rows).sum();
    List<Integer> ends = new ArrayList<>();
    double weight = 0;
    for (int end = 1; end < sorted.size() && ends.size() < parts - 1; end++) {
      weight += sorted.get(end - 1).rows;
      if (weight >= remaining / (parts - ends.size()) - 1e-9
          && !Arrays.equals(sorted.get(end - 1).key, sorted.get(end).key)) {
        ends.add(end);
        remaining -= weight;
        weight = 0;
      }
    }
    ends.add(sorted.size());
    return ends;
  }
}
