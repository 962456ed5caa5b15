package dev.weir.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** The settings under which a statement runs, on top of those of its session. */
enum Pass {
  /** Spark chooses the operators, with adaptive execution. */
  DEFAULT(Integer.MAX_VALUE, Map.of()),

  /** Joins, aggregates and top-k queries all sort, and Weir spills after every batch. */
  SORT_AND_SPILL(
      1,
      Map.of(
          "spark.sql.autoBroadcastJoinThreshold", "-1",
          "spark.sql.join.preferSortMergeJoin", "true",
          "spark.sql.execution.useHashAggregateExec", "false",
          "spark.sql.execution.useObjectHashAggregateExec", "false",
          "spark.sql.execution.topKSortFallbackThreshold", "0",
          "spark.sql.adaptive.enabled", "false",
          "spark.sql.shuffle.partitions", "2",
          "spark.sql.codegen.wholeStage", "true",
          "spark.sql.codegen.factoryMode", "FALLBACK"));

  private static final String SPILL_THRESHOLD_KEY =
      "spark.shuffle.spill.numElementsForceSpillThreshold";

  private static final Map<String, String> WEIR_OFF =
      Map.of(
          "spark.weir.sort.enabled", "false",
          "spark.weir.shuffle.enabled", "false",
          "spark.weir.aggregate.enabled", "false");

  private final int spillThreshold;

  @SuppressWarnings("ImmutableEnumChecker") // Map.of returns an immutable map.
  private final Map<String, String> settings;

  Pass(int spillThreshold, Map<String, String> settings) {
    this.spillThreshold = spillThreshold;
    this.settings = settings;
  }

  Execution runWithWeir(SparkSession session, String sql) {
    return runWithSpillThreshold(
        () -> runWithSettings(session, settings, () -> Execution.run(() -> session.sql(sql))));
  }

  /** The threshold applies to Spark's operators as well as Weir's. */
  Execution runWithSpillThreshold(Supplier<Execution> action) {
    // In local mode, each task reads the threshold from this instance.
    SparkConf conf = SparkEnv.get().conf();
    conf.set(SPILL_THRESHOLD_KEY, String.valueOf(spillThreshold));
    try {
      return action.get();
    } finally {
      conf.remove(SPILL_THRESHOLD_KEY);
    }
  }

  /** Forces no spills: Spark's sorter would write one file per row. */
  Execution runWithoutWeir(SparkSession session, Supplier<Dataset<Row>> statement) {
    Map<String, String> merged = new HashMap<>(settings);
    merged.putAll(WEIR_OFF);
    Execution baseline = runWithSettings(session, merged, () -> Execution.run(statement));
    assertThat(baseline.nodes().hasWeirNode()).as("Weir node in the baseline plan").isFalse();
    return baseline;
  }

  static <T> T runWithSettings(
      SparkSession session, Map<String, String> overrides, Supplier<T> action) {
    SQLConf conf = session.sessionState().conf();
    Map<String, String> previous = new HashMap<>();
    overrides.keySet().stream()
        .filter(conf::contains)
        .forEach(key -> previous.put(key, conf.getConfString(key)));
    overrides.forEach(conf::setConfString);
    try {
      return action.get();
    } finally {
      overrides.keySet().forEach(conf::unsetConf);
      previous.forEach(conf::setConfString);
    }
  }
}
