package dev.weir.sketch.sql.function;

import dev.weir.sketch.Families;
import dev.weir.sketch.distinct.Theta;
import dev.weir.sketch.family.Answer;
import dev.weir.sketch.family.Shape;
import dev.weir.sketch.family.Summary;
import java.io.Serializable;
import java.util.Arrays;

/**
 * The merge of stored sketches, of which there may be none. The first stays as bytes until a second
 * comes, because most groups of a fine-grained query never get one.
 */
public final class SketchBuffer implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final byte[] NOTHING = {};

  private byte[] only;
  private transient Summary summary;

  public SketchBuffer() {}

  SketchBuffer(Summary summary) {
    this.summary = summary;
  }

  /** Takes what {@link #toPartial} gave. */
  static SketchBuffer ofPartial(byte[] partial) {
    SketchBuffer buffer = new SketchBuffer();
    buffer.only = partial.length == 0 ? null : partial;
    return buffer;
  }

  /**
   * Combines this with a stored sketch, and returns a shape that the next is likely to have.
   *
   * @param likely what this method last returned, or null
   */
  public Shape merge(Combination how, Shape likely, byte[] bytes, int start, int length) {
    if (how == Combination.INTERSECTION) {
      Summary other = Families.merge(null, likely, bytes, start, length);
      Families.require(other.shape().family(), Answer.SET_ALGEBRA);
      summary = summary(likely) == null ? other : ((Theta) summary).intersectPartial((Theta) other);
      return other.shape();
    }
    if (only == null && summary == null) {
      Shape shape = Families.shapeOf(likely, bytes, start, length);
      only = Arrays.copyOfRange(bytes, start, start + length);
      return shape;
    }
    return Families.merge(summary(likely), likely, bytes, start, length).shape();
  }

  Summary summary(Shape likely) {
    if (only != null) {
      summary = Families.merge(null, likely, only, 0, only.length);
      only = null;
    }
    return summary;
  }

  /** The stored form, or null if nothing was merged. */
  public byte[] toBytes() {
    if (summary instanceof Theta theta) {
      return theta.finishIntersection().toBytes();
    }
    return summary == null ? only : summary.toBytes();
  }

  /** The same with no bytes for nothing, as aggregation passes it between its steps. */
  public byte[] toPartial() {
    return summary != null ? summary.toBytes() : only == null ? NOTHING : only;
  }

  /** The same with null for nothing, to be merged into another buffer. */
  public byte[] toMergeInput() {
    byte[] partial = toPartial();
    return partial.length == 0 ? null : partial;
  }

  public long memoryBytes() {
    return 40 + (summary != null ? summary.memoryBytes() : only == null ? 0 : only.length);
  }

  private Object writeReplace() {
    return ofPartial(toPartial());
  }
}
