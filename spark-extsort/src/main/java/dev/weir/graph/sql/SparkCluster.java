package dev.weir.graph.sql;

import dev.weir.common.sql.Scala;
import dev.weir.common.sql.TaskMemory;
import dev.weir.common.sql.Tasks;
import dev.weir.graph.GraphException;
import dev.weir.graph.io.Folder;
import dev.weir.graph.io.Site;
import dev.weir.graph.work.Cluster;
import dev.weir.graph.work.HeapWorkspace;
import dev.weir.sort.sql.TaskWorkspace;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkFiles;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.util.SerializableConfiguration;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** Spark as the {@link Cluster} of one operation, with a scratch folder that closing deletes. */
public final class SparkCluster implements Cluster, AutoCloseable {
  public static final String SCRATCH = "spark.weir.graph.scratch";
  public static final String MEMORY = "spark.weir.graph.memory";

  /** Spark leaves two fifths of the heap to its users' code. */
  private static final int HEAP_SHARE = 4;

  private static final long MIN_MEMORY = 1 << 14;

  /** Keeps a task's strings within one array. */
  private static final long MAX_TASK_BYTES = 1 << 30;

  private static final String DESCRIPTION = "spark.job.description";
  private static final Pattern LOCAL_THREADS = Pattern.compile("local\\[(\\d+)");

  /** What a task needs to make its {@link Site}. */
  record Sites(Broadcast<SerializableConfiguration> conf, Folder scratch, long memoryBytes)
      implements Serializable {
    Site open() {
      // The sorter spills when it is refused memory, and shares its task with no other operator.
      TaskWorkspace workspace = new TaskWorkspace(new TaskMemory(() -> {}));
      return new Site(conf.value().value(), scratch, memoryBytes, workspace, getEncryptionKey());
    }

    Site openForWriting() throws IOException {
      Site site = open();
      if (!scratch.fileSystem(site.conf()).exists(scratch.path())) {
        throw new GraphException(
            "An executor cannot see " + scratch + ". Set " + SCRATCH + " to a shared folder.");
      }
      return site;
    }
  }

  private final org.apache.spark.sql.classic.SparkSession session;
  private final SparkContext context;
  private final Site driver;
  private final long taskBytes;
  private final AtomicBoolean closed = new AtomicBoolean();
  private Sites sites;

  /** {@code shared} is a folder that the executors see, or null if none is known. */
  public SparkCluster(SparkSession spark, Path shared) throws IOException {
    session = classic(spark);
    context = spark.sparkContext();
    Configuration conf = configuration(spark);
    String memory = spark.conf().get(MEMORY, null);
    long heap = Runtime.getRuntime().maxMemory();
    long driverBytes = memory == null ? heap / HEAP_SHARE : JavaUtils.byteStringAsBytes(memory);
    if (driverBytes < MIN_MEMORY) {
      throw new GraphException(MEMORY + " must be at least 16k, not " + memory + ".");
    }
    taskBytes =
        Math.min(MAX_TASK_BYTES, memory == null ? taskHeap(heap) / HEAP_SHARE : driverBytes);

    Path path = new Path(scratchRoot(spark, shared), ".weir-scratch-" + UUID.randomUUID());
    Folder scratch = Folder.at(path, conf, true);
    driver = new Site(conf, scratch, driverBytes, new HeapWorkspace(), getEncryptionKey());
    scratch.create(conf);
    path.getFileSystem(conf).deleteOnExit(scratch.path());
  }

  /** Null unless spark.io.encryption.enabled is set. Spark distributes the key to executors. */
  private static byte[] getEncryptionKey() {
    Option<byte[]> key = SparkEnv.get().securityManager().getIOEncryptionKey();
    return key.isDefined() ? key.get() : null;
  }

  public static Configuration configuration(SparkSession spark) {
    return classic(spark).sessionState().newHadoopConf();
  }

  private static org.apache.spark.sql.classic.SparkSession classic(SparkSession spark) {
    if (!(spark instanceof org.apache.spark.sql.classic.SparkSession classic)) {
      throw new GraphException("Graphs run on the driver, so they need a session without Connect.");
    }
    return classic;
  }

  private long taskHeap(long driverHeap) {
    SparkConf conf = context.getConf();
    int machine = Runtime.getRuntime().availableProcessors();
    if (context.isLocal()) {
      Matcher threads = LOCAL_THREADS.matcher(context.master());
      return driverHeap / (threads.lookingAt() ? Integer.parseInt(threads.group(1)) : machine);
    }
    // Unless told, a standalone executor takes all cores of a machine, likely of the driver's kind.
    int cores =
        conf.getInt("spark.executor.cores", context.master().startsWith("spark:") ? machine : 1);
    int tasks = (int) (cores / conf.getDouble("spark.task.cpus", 1));
    return ((long) context.executorMemory() << 20) / Math.max(1, tasks);
  }

  private Path scratchRoot(SparkSession spark, Path shared) {
    String chosen = spark.conf().get(SCRATCH, null);
    if (chosen != null) {
      return new Path(chosen);
    }
    if (context.isLocal()) {
      return new Path("file", null, SparkFiles.getRootDirectory());
    }
    if (context.getCheckpointDir().isDefined()) {
      return new Path(context.getCheckpointDir().get());
    }
    return shared != null ? shared : new Path(spark.conf().get("spark.sql.warehouse.dir"));
  }

  /** Work that stays on the driver broadcasts nothing. */
  synchronized Sites sites() {
    if (sites == null) {
      SerializableConfiguration conf = new SerializableConfiguration(driver.conf());
      sites = new Sites(context.broadcast(conf, Scala.anyTag()), driver.scratch(), taskBytes);
    }
    return sites;
  }

  @Override
  public Site driver() {
    return driver;
  }

  @Override
  public long taskBytes() {
    return taskBytes;
  }

  @Override
  public int parallelism() {
    return context.defaultParallelism();
  }

  @Override
  public <I, O> List<O> spread(String description, List<I> inputs, Task<I, O> task) {
    return run(
        description,
        () -> Tasks.oneForEach(context, () -> inputs),
        (input, site) -> task.run(input.next(), site));
  }

  /** Runs a task for each partition, as one job, and returns their results in order. */
  <I, O> List<O> run(String description, Supplier<RDD<I>> inputs, Task<Iterator<I>, O> task) {
    String callers = context.getLocalProperty(DESCRIPTION);
    String tag = driver.scratch().path().getName();
    context.setJobDescription(callers == null ? description : callers + ": " + description);
    context.addJobTag(tag);
    try {
      // A DataFrame's expressions read the session's settings, also on executors. Making its RDD
      // may already run its earlier stages.
      return SQLExecution.withSQLConfPropagated(
          session, () -> Tasks.run(inputs.get(), job(task, sites())));
    } catch (Exception failure) {
      if (failure instanceof InterruptedException) {
        context.cancelJobsWithTag(tag); // Spark only stops waiting.
      }
      // A mistake is the same exception whether the driver met it or a task did.
      GraphException mistake = ExceptionUtils.throwableOfType(failure, GraphException.class);
      throw Scala.raise(mistake == null ? failure : mistake);
    } finally {
      context.removeJobTag(tag);
      context.setJobDescription(callers);
    }
  }

  @SuppressWarnings("unchecked") // A partition holds the RDD's type.
  private static <I, O> Tasks.Job<O> job(Task<Iterator<I>, O> task, Sites sites) {
    return (partition, input) -> {
      try {
        return task.run((Iterator<I>) CollectionConverters.asJava(input), sites.openForWriting());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    try {
      Path scratch = driver.scratch().path();
      driver.scratch().delete(driver.conf());
      scratch.getFileSystem(driver.conf()).cancelDeleteOnExit(scratch);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      synchronized (this) {
        if (sites != null && !context.isStopped()) {
          // Waiting keeps this from racing with the end of Spark, but a lost executor would stall
          // it.
          sites.conf.destroy(context.isLocal());
        }
      }
    }
  }
}
