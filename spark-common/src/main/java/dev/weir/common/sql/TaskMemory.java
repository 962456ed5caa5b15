package dev.weir.common.sql;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.util.TaskCompletionListener;

/**
 * The heap that an operator takes in a task, as Spark's memory manager knows it.
 *
 * <p>Another operator may ask for that memory at any time, also from another thread. So the owner
 * touches its data only within {@link #use} or {@link #run}, and is spilled only in between. It
 * must not pull its input from within them, because the input may be what needs the memory.
 */
public final class TaskMemory extends MemoryConsumer {
  /** Spilling less than this would only crawl, so it is used even if it is refused. */
  public static final long LEAST = 1 << 20;

  private static final Action NOTHING = () -> {};

  private final TaskContext task;
  private final ReentrantLock inUse = new ReentrantLock();
  private Action spill;
  private Action release = NOTHING;

  /** Work that may read or write spill files. */
  public interface Work<T> {
    T get() throws IOException;
  }

  /** The same with no result. */
  public interface Action {
    void run() throws IOException;
  }

  /** {@code spill} moves what it can to disk, and then {@link #cover covers} only the rest. */
  public TaskMemory(Action spill) {
    this(TaskContext.get(), spill);
  }

  private TaskMemory(TaskContext task, Action spill) {
    super(task.taskMemoryManager(), task.taskMemoryManager().pageSizeBytes(), MemoryMode.ON_HEAP);
    this.task = task;
    this.spill = spill;
  }

  /** The owner's task, which a thread that merely reads its rows does not know. */
  public TaskContext task() {
    return task;
  }

  /** Has {@link #close} run this, at the latest when the task ends. */
  public void onClose(Action action) {
    release = action;
    task.addTaskCompletionListener((TaskCompletionListener) done -> close());
  }

  /**
   * Releases the owner, once, and forgets it. Spark holds on to this object until the task ends,
   * which after a {@code coalesce} may be thousands of partitions later.
   */
  public void close() {
    run(() -> {
      Action once = release;
      release = NOTHING;
      spill = NOTHING;
      once.run();
    });
  }

  /** Holds enough for {@code bytes}, and returns false if Spark will not grant that. */
  public boolean cover(long bytes) {
    // A little to spare keeps small changes away from the manager's lock.
    long ample = bytes + Math.min(bytes / 8, LEAST);
    if (bytes > getUsed()) {
      acquireMemory(ample - getUsed());
    } else if (getUsed() > ample) {
      freeMemory(getUsed() - ample);
    }
    return bytes <= Math.max(LEAST, getUsed());
  }

  public long granted() {
    return getUsed();
  }

  public <T> T use(Work<T> work) {
    inUse.lock();
    try {
      return work.get();
    } catch (IOException e) {
      task.killTaskIfInterrupted();
      throw new UncheckedIOException(
          "Weir could not use its files in Spark's local folders (spark.local.dir): "
              + e.getMessage(),
          e);
    } finally {
      inUse.unlock();
    }
  }

  public void run(Action action) {
    use(() -> {
      action.run();
      return null;
    });
  }

  @Override
  public long spill(long size, MemoryConsumer trigger) throws IOException {
    // Waiting for the lock could deadlock: its holder may be waiting for the memory manager.
    if (inUse.isHeldByCurrentThread() || !inUse.tryLock()) {
      return 0;
    }
    try {
      long held = getUsed();
      spill.run();
      return Math.max(0, held - getUsed());
    } finally {
      inUse.unlock();
    }
  }
}
