package dev.weir.sort;

import java.io.IOException;
import java.util.Arrays;

/** A place in a sequence of {@link Records}. The current one is valid until the cursor moves. */
abstract class RecordCursor {
  byte[] bytes;
  int start;
  int keyStart;
  int keyLength;
  int valueLength;

  /** Moves to the next record, and says whether there is one. */
  abstract boolean advance() throws IOException;

  @SuppressWarnings("ReferenceEquality")
  final void show(byte[] array, int at) {
    // Storing a reference costs a write barrier, and a file's buffer seldom changes.
    if (bytes != array) {
      bytes = array;
    }
    start = at;
    keyStart = Records.keyStart(array, at);
    keyLength = Records.keyLength(array, at);
    valueLength = Records.valueLength(array, at);
  }

  final int valueStart() {
    return keyStart + keyLength;
  }

  final int end() {
    return keyStart + keyLength + valueLength;
  }

  final int compareKeys(RecordCursor other) {
    return Arrays.compareUnsigned(
        bytes, keyStart, valueStart(), other.bytes, other.keyStart, other.valueStart());
  }
}
