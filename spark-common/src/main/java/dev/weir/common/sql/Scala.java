package dev.weir.common.sql;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import scala.Product;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.util.Failure;

/** What Java code needs in order to pass for Scala in Catalyst. */
public final class Scala {
  private Scala() {}

  public static <T> Seq<T> seq(List<? extends T> values) {
    return CollectionConverters.asScala(List.<T>copyOf(values)).toVector();
  }

  public static <T> List<T> list(scala.collection.Seq<T> values) {
    return List.copyOf(CollectionConverters.asJava(values));
  }

  public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
    return scala.collection.immutable.Map.from(CollectionConverters.asScala(entries));
  }

  /** A row of values that are in Catalyst's form. It keeps the array. */
  public static InternalRow row(Object[] values) {
    return new GenericInternalRow(values);
  }

  /** A view of the fields of {@code left} followed by those of {@code right}. */
  public static InternalRow joinRows(InternalRow left, InternalRow right) {
    return new JoinedRow(left, right);
  }

  public static <T> ClassTag<T> anyTag() {
    return ClassTag.apply(Object.class);
  }

  /** Throws an exception that Java checks and Scala does not. It never returns. */
  public static RuntimeException raise(Throwable exception) {
    return new Failure<RuntimeException>(exception).get();
  }

  /** What a task makes of a partition. */
  public interface PartitionTask<T> extends Serializable {
    Iterator<T> run(int partition, Iterator<?> input);
  }

  /**
   * Unlike Spark's Java API, this hands over the very iterator that the parent made, and does not
   * serialize the task once more just to check it.
   */
  @SuppressWarnings("unchecked") // The task takes elements of any type.
  public static <T> RDD<T> mapPartitions(RDD<?> parent, PartitionTask<T> task) {
    PartitionEvaluatorFactory<Object, T> factory =
        () -> (partition, inputs) -> task.run(partition, inputs.head());
    return ((RDD<Object>) parent).mapPartitionsWithEvaluator(factory, anyTag());
  }

  /**
   * A case class in Java. Catalyst copies a node by passing its fields to its public constructor,
   * so the two must agree in order and type.
   */
  public interface CaseClass extends Product {
    List<Object> fields();

    @Override
    default int productArity() {
      return fields().size();
    }

    @Override
    default Object productElement(int index) {
      return fields().get(index);
    }

    @Override
    default boolean canEqual(Object other) {
      return getClass().isInstance(other);
    }

    default boolean hasFieldsOf(Object other) {
      return canEqual(other) && fields().equals(((CaseClass) other).fields());
    }
  }
}
