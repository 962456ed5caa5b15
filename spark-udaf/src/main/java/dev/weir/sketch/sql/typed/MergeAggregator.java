package dev.weir.sketch.sql.typed;

import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.sql.function.Combination;
import dev.weir.sketch.sql.function.SketchBuffer;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.expressions.Aggregator;

/** {@code sketch_merge} or {@code sketch_intersect_agg} as a typed aggregator. */
public final class MergeAggregator extends Aggregator<byte[], SketchBuffer, byte[]> {
  private static final long serialVersionUID = 1L;

  private final Combination combination;

  public MergeAggregator(Combination combination) {
    this.combination = combination;
  }

  Combination combination() {
    return combination;
  }

  @Override
  public SketchBuffer zero() {
    return new SketchBuffer();
  }

  @Override
  public SketchBuffer reduce(SketchBuffer buffer, byte[] stored) {
    try {
      if (stored != null) {
        buffer.merge(combination, null, stored, 0, stored.length);
      }
      return buffer;
    } catch (SketchException e) {
      throw e.in(combination.function());
    }
  }

  @Override
  public SketchBuffer merge(SketchBuffer buffer, SketchBuffer other) {
    return reduce(buffer, other.toMergeInput());
  }

  @Override
  public byte[] finish(SketchBuffer buffer) {
    // A deserialized buffer has a partial result, which must be parsed to be finished.
    return merge(zero(), buffer).toBytes();
  }

  @Override
  public Encoder<SketchBuffer> bufferEncoder() {
    return Encoders.javaSerialization(SketchBuffer.class);
  }

  @Override
  public Encoder<byte[]> outputEncoder() {
    return Encoders.BINARY();
  }
}
