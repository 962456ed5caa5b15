package dev.weir.common;

/**
 * Copies values that are mostly short. {@code System.arraycopy} branches on each bit of a short
 * length, and mispredicts where lengths vary, so these are copied as whole blocks.
 */
public final class QuickCopy {
  /** Up to this many bytes after a copy may be overwritten. */
  public static final int BLOCK = 32;

  private QuickCopy() {}

  /** As {@code System.arraycopy} between two arrays, but see {@link #BLOCK}. */
  public static void copy(byte[] source, int from, byte[] target, int to, int length) {
    if (length > 2 * BLOCK || from > source.length - 2 * BLOCK || to > target.length - 2 * BLOCK) {
      System.arraycopy(source, from, target, to, length);
      return;
    }
    copyBlock(source, from, target, to);
    if (length > BLOCK) {
      copyBlock(source, from + BLOCK, target, to + BLOCK);
    }
  }

  private static void copyBlock(byte[] source, int from, byte[] target, int to) {
    long first = LittleEndian.getLong(source, from);
    long second = LittleEndian.getLong(source, from + 8);
    long third = LittleEndian.getLong(source, from + 16);
    long fourth = LittleEndian.getLong(source, from + 24);
    LittleEndian.putLong(target, to, first);
    LittleEndian.putLong(target, to + 8, second);
    LittleEndian.putLong(target, to + 16, third);
    LittleEndian.putLong(target, to + 24, fourth);
  }
}
