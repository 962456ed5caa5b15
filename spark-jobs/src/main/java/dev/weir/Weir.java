package dev.weir;

import dev.weir.common.sql.Scala;
import dev.weir.sketch.sql.function.JoinedSketches;
import dev.weir.sketch.sql.operator.AggregateStrategy;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.collection.immutable.Seq;

/** Weir in a session that is already running. {@link WeirPlugin} is the usual way in. */
public final class Weir {
  /** This release, as {@code weir_version()} gives it. */
  public static final String VERSION = "0.1.0";

  private Weir() {}

  /**
   * Gives the session Weir's functions and aggregate operator. Calling it again changes nothing.
   * Only the plugin lets the operator read a scan's column batches, which is faster still.
   */
  public static void register(SparkSession spark) {
    SparkSessionExtensions extensions = new SparkSessionExtensions();
    WeirExtensions.injectFunctions(extensions);
    synchronized (spark.sessionState().functionRegistry()) {
      ExperimentalMethods extras = spark.experimental();
      if (!extras.extraStrategies().exists(AggregateStrategy.class::isInstance)) {
        extensions.registerFunctions(spark.sessionState().functionRegistry());
        extras.extraOptimizations_$eq(with(extras.extraOptimizations(), new JoinedSketches()));
        extras.extraStrategies_$eq(with(extras.extraStrategies(), new AggregateStrategy(spark)));
      }
    }
  }

  private static <T> Seq<T> with(Seq<T> items, T last) {
    List<T> all = new ArrayList<>(Scala.list(items));
    all.add(last);
    return Scala.seq(all);
  }
}
