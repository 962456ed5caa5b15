package dev.weir.sort;

import dev.weir.sort.io.ScratchFile;
import java.io.IOException;

/** The memory and the disk that a sorter or a partitioned writer works in. */
public interface Workspace {
  /** Holds memory for this many bytes in all, or as many as it can, and says whether it could. */
  boolean cover(long bytes);

  /** The bytes held. */
  long granted();

  /** The record count that forces a spill even if memory is available. Checked once per batch. */
  default long getForceSpillThreshold() {
    return Long.MAX_VALUE;
  }

  ScratchFile newFile() throws IOException;

  /** Whether blocks that shrink well are compressed. */
  boolean compresses();

  /** Throws if the work has been cancelled. Long loops call it. */
  void checkCancelled();
}
