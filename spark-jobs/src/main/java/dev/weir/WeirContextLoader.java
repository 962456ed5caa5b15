package dev.weir;

import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Lets the thread that plans a query find Weir's classes by name, as Spark does for {@link
 * WeirExplain} in every query. With {@code --jars}, the threads of Java's common pool cannot.
 */
final class WeirContextLoader extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    ClassLoader own = WeirContextLoader.class.getClassLoader();
    ClassLoader current = Thread.currentThread().getContextClassLoader();
    // Only an ancestor is replaced, so the thread loses sight of no class.
    if (Stream.iterate(own.getParent(), loader -> loader != null, ClassLoader::getParent)
        .anyMatch(ancestor -> ancestor.equals(current))) {
      Thread.currentThread().setContextClassLoader(own);
    }
    return plan;
  }
}
