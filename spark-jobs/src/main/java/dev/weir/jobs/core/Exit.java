package dev.weir.jobs.core;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;

/** The end of the JVM, which Ctrl-C or {@code kill} may bring while a job still runs. */
public final class Exit {
  /** After Spark has stopped, and before the file systems close. */
  private static final int PRIORITY = FileSystem.SHUTDOWN_HOOK_PRIORITY + 1;

  private Exit() {}

  /** Closes something at the end, whether or not it has been closed before. */
  public static void closing(Closeable resource) {
    Runnable hook =
        () -> {
          try {
            resource.close();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    ShutdownHookManager.get().addShutdownHook(hook, PRIORITY);
  }

  static boolean hasBegun() {
    return ShutdownHookManager.get().isShutdownInProgress();
  }
}
