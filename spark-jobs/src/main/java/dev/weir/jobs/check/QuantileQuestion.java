package dev.weir.jobs.check;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.isnan;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.timestamp_diff;
import static org.apache.spark.sql.functions.unix_date;
import static org.apache.spark.sql.functions.unix_micros;
import static org.apache.spark.sql.functions.when;

import java.time.LocalDateTime;
import java.util.List;
import org.apache.datasketches.kll.KllDoublesSketch;
import org.apache.datasketches.memory.Memory;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/**
 * The values at some ranks. The peer is a KLL sketch of this {@code k}.
 *
 * @param byValue whether the sketch promises a relative error in the value, and not in the rank
 */
record QuantileQuestion(List<Double> ranks, boolean byValue, int k) implements Question {
  @Override
  public String scale() {
    return byValue ? "value" : "rank";
  }

  @Override
  public Column prepare(Column value, DataType type) {
    if (type instanceof DateType) {
      return unix_date(value);
    }
    if (type instanceof TimestampType) {
      return unix_micros(value);
    }
    if (type instanceof TimestampNTZType) {
      return timestamp_diff("MICROSECOND", lit(LocalDateTime.of(1970, 1, 1, 0, 0)), value);
    }
    return when(not(isnan(value)), value);
  }

  @Override
  public Column peerItem(Column value) {
    return value.cast("double");
  }

  @Override
  public Column claims(Column sketch, DataType type) {
    return array(
        ranks.stream()
            .map(rank -> call_function("sketch_quantile_bounds", sketch, lit(rank)))
            .map(bounds -> bounds.withField("item", lit(0L)))
            .toArray(Column[]::new));
  }

  @Override
  public List<Column> order() {
    return List.of(col(Tally.PEER_ITEM));
  }

  @Override
  public Judge newJudge(List<Claim> claims, long rows) {
    return new QuantileJudge(ranks, byValue, claims, rows);
  }

  @Override
  public Peer newPeer() {
    KllDoublesSketch kll = KllDoublesSketch.newHeapInstance(k);
    return new Peer() {
      @Override
      public void add(Object item) {
        kll.update((Double) item);
      }

      @Override
      public void merge(byte[] stored) {
        kll.merge(KllDoublesSketch.heapify(Memory.wrap(stored)));
      }

      @Override
      public byte[] toBytes() {
        return kll.toByteArray();
      }

      @Override
      public List<Claim> claims() {
        return ranks.stream()
            .map(rank ->
                new Claim(
                    null,
                    kll.getQuantile(rank),
                    kll.getQuantileLowerBound(rank),
                    kll.getQuantileUpperBound(rank)))
            .toList();
      }

      @Override
      public String toString() {
        return "DataSketches KLL(" + k + ")";
      }
    };
  }
}
