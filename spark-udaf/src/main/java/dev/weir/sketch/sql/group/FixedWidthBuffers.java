package dev.weir.sketch.sql.group;

import java.util.Arrays;
import java.util.function.BiConsumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/** Fixed-width buffers, contiguous in one array. */
final class FixedWidthBuffers implements GroupBuffers {
  private final UnsafeRow initial;
  private final UnsafeRow view;
  private final int rowBytes;
  private long[] words = {};
  private int initializedCount;

  FixedWidthBuffers(UnsafeRow initial) {
    this.initial = initial;
    this.view = new UnsafeRow(initial.numFields());
    this.rowBytes = initial.getSizeInBytes();
  }

  @Override
  public void update(int group, InternalRow input, BiConsumer<InternalRow, InternalRow> updater) {
    updater.accept(getBuffer(group), input);
  }

  @Override
  public InternalRow remove(int group) {
    return getBuffer(group);
  }

  private InternalRow getBuffer(int group) {
    if (group >= initializedCount) {
      initializeUpTo(group + 1);
    }
    view.pointTo(words, getAddress(group), rowBytes);
    return view;
  }

  private void initializeUpTo(int groupCount) {
    long wordCount = (long) groupCount * rowBytes / Long.BYTES;
    if (wordCount > words.length) {
      words = Arrays.copyOf(words, Math.toIntExact(wordCount + wordCount / 2));
    }
    for (; initializedCount < groupCount; initializedCount++) {
      initial.writeToMemory(words, getAddress(initializedCount));
    }
  }

  private long getAddress(int group) {
    return Platform.LONG_ARRAY_OFFSET + (long) group * rowBytes;
  }

  @Override
  public long memoryBytes() {
    return (long) Long.BYTES * words.length;
  }
}
