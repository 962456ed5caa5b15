package dev.weir.jobs.check;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.transform;
import static org.apache.spark.sql.functions.xxhash64;

import dev.weir.jobs.check.Claim.Verdict;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.datasketches.common.ArrayOfStringsSerDe;
import org.apache.datasketches.frequencies.ErrorType;
import org.apache.datasketches.frequencies.ItemsSketch;
import org.apache.datasketches.memory.Memory;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataType;

/** The {@code k} most frequent values. The peer holds at least {@code capacity} items. */
record TopQuestion(int k, int capacity) implements Question {
  @Override
  public String scale() {
    return "row count";
  }

  @Override
  public Column peerItem(Column value) {
    return value.cast("string");
  }

  @Override
  public Column claims(Column sketch, DataType type) {
    return transform(
        call_function("sketch_topk", sketch, lit(k), lit(type.sql())),
        top ->
            top.withField("item", xxhash64(top.getField("item")))
                .withField("estimate", top.getField("count")));
  }

  @Override
  public List<Column> order() {
    return List.of(col(Tally.COUNT).desc());
  }

  /** An item that ties with the true k-th counts as found. */
  @Override
  public Judge newJudge(List<Claim> claims, long rows) {
    Map<Object, Long> truths = new HashMap<>();
    claims.forEach(claim -> truths.put(claim.item(), 0L));
    return new Judge() {
      private int wanted;
      private long leastWanted;

      @Override
      public void see(Tally tally, Object item) {
        if (wanted < k) {
          wanted++;
          leastWanted = tally.count();
        }
        truths.computeIfPresent(item, (same, count) -> count + tally.count());
      }

      @Override
      public List<Verdict> verdicts() {
        return claims.stream()
            .map(claim -> claim.against((double) truths.get(claim.item()), (double) rows))
            .toList();
      }

      @Override
      public Double recall() {
        return (double) truths.values().stream().filter(n -> n >= leastWanted).count() / wanted;
      }
    };
  }

  @Override
  public Peer newPeer() {
    // Its map is a power of two, and holds three quarters of that.
    int slots = Math.max(8, Integer.highestOneBit((4 * capacity - 1) / 3) * 2);
    ItemsSketch<String> items = new ItemsSketch<>(slots);
    ArrayOfStringsSerDe strings = new ArrayOfStringsSerDe();
    return new Peer() {
      @Override
      public void add(Object item) {
        items.update((String) item);
      }

      @Override
      public void merge(byte[] stored) {
        items.merge(ItemsSketch.getInstance(Memory.wrap(stored), strings));
      }

      @Override
      public byte[] toBytes() {
        return items.toByteArray(strings);
      }

      @Override
      public List<Claim> claims() {
        return Arrays.stream(items.getFrequentItems(ErrorType.NO_FALSE_NEGATIVES))
            .limit(k)
            .map(row ->
                new Claim(
                    row.getItem(),
                    (double) row.getEstimate(),
                    (double) row.getLowerBound(),
                    (double) row.getUpperBound()))
            .toList();
      }

      @Override
      public String toString() {
        return "DataSketches frequent items(" + slots + ")";
      }
    };
  }
}
