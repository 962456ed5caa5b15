package dev.weir.jobs.table;

import dev.weir.jobs.MountedFileSystem;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.web.WebHdfsFileSystem;

/** File systems that simulate a killed client: from a chosen step on, every mutation fails. */
final class CrashingFileSystems {
  private static final AtomicInteger REMAINING_STEPS = new AtomicInteger(Integer.MAX_VALUE);

  private CrashingFileSystems() {}

  /** Runs {@code action} with {@code stepCount} mutations allowed. Returns whether it crashed. */
  static boolean runUntilCrash(int stepCount, RollupTable.Step action) throws IOException {
    REMAINING_STEPS.set(stepCount);
    try {
      action.run();
      return REMAINING_STEPS.get() < 0;
    } catch (Exception failure) {
      if (REMAINING_STEPS.get() >= 0) {
        throw failure;
      }
      return true;
    } finally {
      REMAINING_STEPS.set(Integer.MAX_VALUE);
    }
  }

  private static void countStep() throws IOException {
    if (REMAINING_STEPS.decrementAndGet() < 0) {
      throw new IOException("Simulated crash");
    }
  }

  /** Has the renames of ABFS: atomic, never overwriting, and Hadoop's default for the options. */
  public static final class Abfs extends MountedFileSystem {
    @Override
    public boolean rename(Path from, Path to) throws IOException {
      countStep();
      return !exists(to) && super.rename(from, to);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
      countStep();
      return super.delete(path, recursive);
    }
  }

  /** The real client, with one step for each request that renames or deletes. */
  public static final class WebHdfs extends WebHdfsFileSystem {
    @Override
    public boolean rename(Path from, Path to) throws IOException {
      countStep();
      return super.rename(from, to);
    }

    @Override
    @SuppressWarnings("deprecation")
    public void rename(Path from, Path to, Rename... options) throws IOException {
      countStep();
      super.rename(from, to, options);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
      countStep();
      return super.delete(path, recursive);
    }
  }
}
