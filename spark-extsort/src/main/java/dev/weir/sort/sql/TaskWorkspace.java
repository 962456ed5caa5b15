package dev.weir.sort.sql;

import dev.weir.common.sql.TaskMemory;
import dev.weir.sort.Workspace;
import dev.weir.sort.io.ScratchFile;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;

/** A task's memory and Spark's local folders. Files are encrypted if Spark's own are. */
public final class TaskWorkspace implements Workspace {
  private final TaskContext context = TaskContext.get();
  private final SparkEnv env = SparkEnv.get();
  private final long forceSpillThreshold =
      env.conf().getLong("spark.shuffle.spill.numElementsForceSpillThreshold", Long.MAX_VALUE);
  private final TaskMemory memory;

  public TaskWorkspace(TaskMemory memory) {
    this.memory = memory;
  }

  @Override
  public boolean cover(long bytes) {
    return memory.cover(bytes);
  }

  @Override
  public long granted() {
    return memory.granted();
  }

  @Override
  public long getForceSpillThreshold() {
    return forceSpillThreshold;
  }

  @Override
  public boolean compresses() {
    return env.conf().getBoolean("spark.shuffle.spill.compress", true);
  }

  @Override
  public void checkCancelled() {
    context.killTaskIfInterrupted();
  }

  @Override
  public ScratchFile newFile() {
    File file = env.blockManager().diskBlockManager().createTempLocalBlock()._2();
    return new ScratchFile() {
      @Override
      public OutputStream create() throws IOException {
        return env.serializerManager().wrapForEncryption(Files.newOutputStream(file.toPath()));
      }

      @Override
      public InputStream open() throws IOException {
        return env.serializerManager().wrapForEncryption(Files.newInputStream(file.toPath()));
      }

      @Override
      public long length() {
        return file.length();
      }

      @Override
      public void delete() throws IOException {
        Files.deleteIfExists(file.toPath());
      }

      @Override
      public String toString() {
        return "The spill file " + file;
      }
    };
  }
}
