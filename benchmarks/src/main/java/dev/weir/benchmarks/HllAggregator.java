package dev.weir.benchmarks;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.expressions.Aggregator;
import scala.Tuple2;

/** DataSketches' HLL as a typed aggregator, which Spark does not have. It counts second fields. */
final class HllAggregator extends Aggregator<Tuple2<Integer, Long>, HllAggregator.Buffer, byte[]> {
  private static final long serialVersionUID = 1L;
  private static final int PRECISION = 12;

  /** Spark's encoder wants this to be public. */
  public static final class Buffer implements Serializable {
    private static final long serialVersionUID = 1L;

    private transient HllSketch sketch = new HllSketch(PRECISION, TgtHllType.HLL_8);

    private void writeObject(ObjectOutputStream out) throws IOException {
      out.writeObject(sketch.toCompactByteArray());
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      sketch = HllSketch.heapify((byte[]) in.readObject());
    }
  }

  @Override
  public Buffer zero() {
    return new Buffer();
  }

  @Override
  public Buffer reduce(Buffer buffer, Tuple2<Integer, Long> row) {
    buffer.sketch.update(row._2());
    return buffer;
  }

  @Override
  public Buffer merge(Buffer buffer, Buffer other) {
    Union union = new Union(PRECISION);
    union.update(buffer.sketch);
    union.update(other.sketch);
    buffer.sketch = union.getResult(TgtHllType.HLL_8);
    return buffer;
  }

  @Override
  public byte[] finish(Buffer buffer) {
    return buffer.sketch.toCompactByteArray();
  }

  @Override
  public Encoder<Buffer> bufferEncoder() {
    return Encoders.javaSerialization(Buffer.class);
  }

  @Override
  public Encoder<byte[]> outputEncoder() {
    return Encoders.BINARY();
  }
}
