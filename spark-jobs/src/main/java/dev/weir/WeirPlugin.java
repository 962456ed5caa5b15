package dev.weir;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;

/** For {@code spark.plugins}: turns on all of Weir, beside whatever the user has set. */
public final class WeirPlugin implements SparkPlugin {
  @Override
  public DriverPlugin driverPlugin() {
    return new DriverPlugin() {
      @Override
      public Map<String, String> init(SparkContext context, PluginContext plugin) {
        // The first extension's post-columnar rules run last, so other engines choose nodes first.
        prepend(context.conf(), "spark.sql.extensions", WeirExtensions.class);
        prepend(context.conf(), "spark.sql.extendedExplainProviders", WeirExplain.class);
        return Map.of();
      }
    };
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return null;
  }

  private static void prepend(SparkConf conf, String key, Class<?> added) {
    conf.set(
        key,
        Stream.concat(Stream.of(added.getName()), Arrays.stream(conf.get(key, "").split(",")))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .distinct()
            .collect(Collectors.joining(",")));
  }
}
