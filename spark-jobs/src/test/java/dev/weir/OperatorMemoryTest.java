package dev.weir;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.memory.TaskMemoryManager;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The operator when Spark has little memory to grant, and when tasks fail. */
class OperatorMemoryTest extends SparkTest {
  private static final long GRANTED = 24 << 20;
  private static final AtomicInteger EVENTS = new AtomicInteger();
  private static final AtomicLong HELD_AFTER = new AtomicLong();

  @Override
  Map<String, String> settings() {
    return Map.of(
        "spark.master", "local[2,2]",
        "spark.testing.memory", String.valueOf(GRANTED),
        "spark.testing.reservedMemory", "0",
        "spark.memory.fraction", "1",
        "spark.buffer.pageSize", "256k",
        "spark.shuffle.spill.compress", "false",
        "spark.io.encryption.enabled", "true");
  }

  @AfterEach
  void noSpillFileRemains() {
    assertThat(spillFiles(scratch.toString())).isEmpty();
  }

  private static List<Path> spillFiles(String folder) {
    return filesNamed(Path.of(folder), "temp_local");
  }

  /** Registers a function that gives back its argument, after doing something with it. */
  private void register(String name, UDF1<Long, Long> action) {
    EVENTS.set(0);
    spark.udf().register(name, udf(action, DataTypes.LongType).asNondeterministic());
  }

  /**
   * Three rows for each group, far apart, through {@code before} and {@code after} the operator.
   */
  private void assertExact(int groups, String before, String after) {
    Dataset<Row> wrong =
        spark.sql(
            """
            SELECT count(*), count_if(NOT (n = 3 AND sketch_distinct(users) = 3 AND sketch_quantile(q, 0.5) = g + %1$s
                                           AND sketch_frequency(top, concat('item', g)) = 3))
            FROM (
              SELECT id %% %1$s g, count(*) n, hll_sketch(id) users, kll_quantiles(id) q,
                     space_saving_topk(concat('item', id %% %1$s)) top
              FROM (SELECT %2$s(id) id FROM range(0, 3 * %1$s, 1, 2)) GROUP BY 1)
            WHERE %3$s(g) >= 0\
            """
                .formatted(groups, before, after));
    assertThat(wrong.collectAsList().toString()).isEqualTo("[[%s,0]]".formatted(groups));
    assertThat(wrong.queryExecution().executedPlan().toString()).contains("WeirAggregate");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 127, 128, 129, 500_000})
  void anyNumberOfGroupsGivesTheSameAnswers(int groups) {
    assertExact(groups, "", "");
  }

  @Test
  void manySketchesOfFewGroupsFitWithoutSpilling() {
    String sketches =
        IntStream.range(0, 20).mapToObj(i -> "hll_sketch(id + " + i + ")").collect(joining(", "));
    Dataset<Row> wide =
        spark.sql("SELECT " + sketches + " FROM range(0, 5000, 1, 1) GROUP BY id % 1000");
    with(
        Map.of("spark.sql.adaptive.enabled", "false"),
        () -> assertThat(wide.collectAsList()).hasSize(1000));
    assertThat(metrics(wide, "WeirAggregate", "numOutputRows")).containsExactly(1000L, 1000L);
    assertThat(metrics(wide, "WeirAggregate", "spillSize")).containsExactly(0L, 0L);
    assertThat(metrics(wide, "WeirAggregate", "peakMemory")).allMatch(bytes -> bytes > 0);
  }

  @Test
  void retriedTasksLoseAndDoubleNothing() {
    UDF1<Long, Long> failOnce =
        id -> {
          if (id % 40_000 == 39_999 && TaskContext.get().attemptNumber() == 0) {
            EVENTS.incrementAndGet();
            throw new IllegalStateException("a passing fault");
          }
          return id;
        };
    register("flaky", failOnce);
    assertExact(80_000, "flaky", "flaky");
    assertThat(EVENTS.get()).isGreaterThanOrEqualTo(3);
  }

  @Test
  void aFailedQueryLeavesNothingBehind() {
    String folder = scratch.toString();
    register(
        "fatal",
        id -> {
          if (id == 750_000) {
            EVENTS.addAndGet(spillFiles(folder).size());
            throw new IllegalStateException("a lasting fault");
          }
          return id;
        });
    assertThatThrownBy(() ->
            spark
                .sql(
                    "SELECT kll_quantiles(id) FROM (SELECT fatal(id) id FROM range(0, 800000, 1, 1)) GROUP BY id")
                .collect())
        .hasStackTraceContaining("a lasting fault");
    assertThat(EVENTS.get()).as("spill files at the time of the fault").isPositive();
  }

  @Test
  void spillsAreEncrypted() {
    String folder = scratch.toString();
    register(
        "inspect",
        id -> {
          for (Path file : id == 750_000 ? spillFiles(folder) : List.<Path>of()) {
            String content = Files.readString(file, ISO_8859_1);
            assertThat(content).doesNotContain("secret");
            EVENTS.addAndGet(content.length());
          }
          return id;
        });
    spark
        .sql(
            "SELECT space_saving_topk('secret') FROM (SELECT inspect(id) id FROM range(0, 800000, 1, 1)) GROUP BY id")
        .write()
        .format("noop")
        .mode("append")
        .save();
    assertThat(EVENTS.get()).as("bytes inspected").isGreaterThan(100_000);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anotherOperatorGetsTheMemoryWhileGroupsComeInOrGoOut(boolean whileComingIn) {
    HELD_AFTER.set(0);
    register(
        "greedy",
        id -> {
          if (id == 5000) {
            var manager = TaskContext.get().taskMemoryManager();
            EVENTS.set((int) manager.getMemoryConsumptionForThisTask());
            MemoryConsumer rival = new Rival(manager);
            rival.acquireMemory(GRANTED);
            HELD_AFTER.set(manager.getMemoryConsumptionForThisTask() - rival.getUsed());
            rival.freeMemory(rival.getUsed());
          }
          return id;
        });
    assertExact(10_000, whileComingIn ? "greedy" : "", whileComingIn ? "" : "greedy");
    assertThat(EVENTS.get()).as("bytes held before").isGreaterThan(100_000);
    assertThat(HELD_AFTER.get()).as("bytes held after").isZero();
  }

  private static final class Rival extends MemoryConsumer {
    Rival(TaskMemoryManager manager) {
      super(manager, 1 << 20, MemoryMode.ON_HEAP);
    }

    @Override
    public long spill(long size, MemoryConsumer trigger) {
      return 0;
    }
  }
}
