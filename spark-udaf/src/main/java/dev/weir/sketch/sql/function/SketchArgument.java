package dev.weir.sketch.sql.function;

import dev.weir.sketch.family.Shape;
import dev.weir.sketch.query.RawSketch;
import dev.weir.sketch.sql.types.SparkKinds;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;

/** One argument's sketches over many rows. A sketch that repeats is parsed once. */
final class SketchArgument {
  private long lastTag;
  private byte[] lastBytes;
  private RawSketch last;
  private Shape likely;

  /**
   * The sketch of stored bytes, or of what {@link JoinedSketches} made of them. Not to be changed.
   */
  RawSketch parsed(Object value) {
    if (value instanceof InternalRow tagged) {
      if (!repeats(value)) {
        long tag = tagged.getLong(JoinedSketches.TAG);
        last =
            KeptSketches.ofThisThread()
                .get(tag, () -> parse(tagged.getBinary(JoinedSketches.BYTES)));
        lastTag = tag;
      }
    } else {
      last = repeats(value) ? last : parse((byte[]) value);
      lastBytes = (byte[]) value;
    }
    return last;
  }

  /** Whether this is the value that was last {@link #parsed}. */
  boolean repeats(Object value) {
    // A literal or a subquery is the very same array each time, which compares at once.
    return value != null
        && last != null
        && (value instanceof InternalRow tagged
            ? tagged.getLong(JoinedSketches.TAG) == lastTag
            : Arrays.equals((byte[]) value, lastBytes));
  }

  RawSketch parse(byte[] bytes) {
    RawSketch sketch = RawSketch.read(bytes, likely, SparkKinds.COLLATION_KEYS);
    likely = sketch.summary().shape();
    return sketch;
  }
}
