package dev.weir.common.sql;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.rdd.RDD;
import org.apache.spark.serializer.SerializerInstance;
import scala.Function2;
import scala.collection.Iterator;

/**
 * Weir's own objects on their way to tasks and back. They bypass {@code spark.serializer}, because
 * Kryo cannot write records, and may be set to refuse all classes that the user has not listed.
 */
public final class Tasks {
  private Tasks() {}

  /** An RDD with a partition for each input. They are asked for when a job first needs them. */
  public static <T> RDD<T> oneForEach(SparkContext context, Supplier<List<T>> inputs) {
    return new Given<>(context, inputs);
  }

  /** Runs a task for each partition, as one job, and returns their results in order. */
  public static <T> List<T> run(RDD<?> inputs, Job<T> job) {
    return run(inputs, IntStream.range(0, inputs.getNumPartitions()).boxed().toList(), job);
  }

  /** The same for the given partitions only. */
  public static <T> List<T> run(RDD<?> inputs, List<Integer> partitions, Job<T> job) {
    if (partitions.isEmpty()) {
      return List.of();
    }
    @SuppressWarnings("unchecked") // The job takes elements of any type.
    Object[] results =
        (Object[])
            inputs
                .context()
                .runJob(
                    (RDD<Object>) inputs,
                    new Call(job),
                    Scala.<Object>seq(partitions),
                    Scala.anyTag());
    SerializerInstance serializer = serializer();
    ClassLoader loader = Tasks.class.getClassLoader();
    return Arrays.stream(results)
        .map(bytes ->
            serializer.<T>deserialize(ByteBuffer.wrap((byte[]) bytes), loader, Scala.anyTag()))
        .toList();
  }

  /** What a task makes of a partition. */
  public interface Job<T> extends Serializable {
    T run(int partition, Iterator<?> input);
  }

  private static SerializerInstance serializer() {
    return SparkEnv.get().closureSerializer().newInstance();
  }

  /** Unlike {@code collect}, this gives Spark no Scala closure, whose bytecode it would read. */
  private record Call(Job<?> job)
      implements Function2<TaskContext, Iterator<Object>, Object>, Serializable {
    @Override
    public byte[] apply(TaskContext context, Iterator<Object> input) {
      Object result = job.run(context.partitionId(), input);
      return JavaUtils.bufferToArray(serializer().serialize(result, Scala.anyTag()));
    }
  }

  /** Spark hashes partitions, so the value, which may be large, takes no part in that. */
  private static final class Input implements Partition {
    private static final long serialVersionUID = 1L;

    private final int index;

    @SuppressWarnings("serial") // Inputs are sent to tasks, so they are serializable.
    private final Object value;

    Input(int index, Object value) {
      this.index = index;
      this.value = value;
    }

    @Override
    public int index() {
      return index;
    }
  }

  private static final class Given<T> extends RDD<T> {
    private static final long serialVersionUID = 1L;

    private final transient Supplier<List<T>> inputs;

    Given(SparkContext context, Supplier<List<T>> inputs) {
      super(context, Scala.seq(List.of()), Scala.anyTag());
      this.inputs = inputs;
    }

    @Override
    public Partition[] getPartitions() {
      List<T> all = inputs.get();
      return IntStream.range(0, all.size())
          .mapToObj(index -> new Input(index, all.get(index)))
          .toArray(Partition[]::new);
    }

    @Override
    @SuppressWarnings("unchecked") // The partitions are those made above.
    public Iterator<T> compute(Partition split, TaskContext context) {
      return Iterator.single((T) ((Input) split).value);
    }
  }
}
