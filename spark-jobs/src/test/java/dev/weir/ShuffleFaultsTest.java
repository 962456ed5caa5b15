package dev.weir;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault ends in the right answer or a clear error, with no file or memory left behind. */
class ShuffleFaultsTest extends SparkTest {
  private static final AtomicInteger EVENTS = new AtomicInteger();

  @Override
  Map<String, String> settings() {
    return Map.of(
        "spark.master", "local[2,2]",
        "spark.testing.memory", String.valueOf(16 << 20),
        "spark.testing.reservedMemory", "0",
        "spark.buffer.pageSize", "128k",
        "spark.sql.adaptive.enabled", "false",
        "spark.io.encryption.enabled", "true");
  }

  @AfterEach
  void everyFileGoesWithItsShuffle() {
    assertThat(filesNamed(scratch, "temp_local")).isEmpty();
    // The cleaner's last step. It would not reach an executor that a fetch failure has written off.
    for (int id = spark.sparkContext().newShuffleId() - 1; id >= 0; id--) {
      spark.sparkContext().env().unregisterShuffleFromAllManagers(id);
    }
    assertThat(filesNamed(scratch, "shuffle_")).isEmpty();
  }

  /** Registers {@code passing(id)}, which is true after doing something with the id. */
  private void onEachRow(UDF1<Long, Boolean> action) {
    EVENTS.set(0);
    spark.udf().register("passing", udf(action, DataTypes.BooleanType).asNondeterministic());
  }

  private static void damage(Path path, String how) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      switch (how) {
        case "flipped" -> {
          file.seek(file.length() / 2);
          int value = file.read();
          file.seek(file.length() / 2);
          file.write(value ^ 4);
        }
        case "cut" -> file.setLength(file.length() - 5);
        case "emptied" -> file.setLength(0);
        default -> Files.delete(path);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"flipped", "cut", "emptied", "deleted"})
  void aDamagedShuffleFileIsWrittenAgain(String how) throws IOException {
    Dataset<Long> twice =
        spark
            .sql(
                "SELECT /*+ REPARTITION(4, id) */ id FROM"
                    + " (SELECT /*+ REPARTITION(3, k) */ * FROM (SELECT id, id % 1000 k FROM range(0, 1000000, 1, 2))) WHERE rand(1) < 2")
            .as(Encoders.LONG());
    RDD<Long> ids = twice.rdd();
    assertThat(ids.count()).isEqualTo(1_000_000);
    assertThat(twice.queryExecution().executedPlan().toString())
        .containsPattern("(?s)WeirExchange.*WeirExchange");
    List<Path> files = filesNamed(scratch, ".data");
    assertThat(files).hasSize(5);
    for (Path file : List.of(files.get(0), files.get(4))) {
      damage(file, how);
    }

    BitSet seen =
        ids.toJavaRDD()
            .aggregate(
                new BitSet(),
                (set, id) -> {
                  set.flip(id.intValue());
                  return set;
                },
                (a, b) -> {
                  a.xor(b);
                  return a;
                });
    assertThat(seen.cardinality()).as("ids that came an odd number of times").isEqualTo(1_000_000);
    assertThat(ids.count()).isEqualTo(1_000_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SORT BY", "DISTRIBUTE BY"})
  void aCorruptSpillFailsItsTaskWithAClearError(String clause) {
    String folder = scratch.toString();
    onEachRow(id -> {
      for (Path spill :
          id == 900_000 ? filesNamed(Path.of(folder), "temp_local") : List.<Path>of()) {
        damage(spill, "flipped");
      }
      return true;
    });
    String query =
        "SELECT id, xxhash64(id) k FROM range(0, 1000000, 1, 1) WHERE passing(id) " + clause + " k";
    assertThatThrownBy(() -> spark.sql(query).queryExecution().toRdd().count())
        .hasMessageContainingAll("The spill file", "is corrupt: a block");
  }

  @Test
  void tasksThatFailMidwayAreRetried() {
    onEachRow(id -> {
      if (id % 400_000 == 390_000 && TaskContext.get().attemptNumber() == 0) {
        EVENTS.incrementAndGet();
        throw new IllegalStateException("a passing fault");
      }
      return true;
    });
    Row sums =
        spark
            .sql(
                """
                SELECT count(*), sum(id) FROM (
                  SELECT id, row_number() OVER (PARTITION BY id % 2 ORDER BY id DESC) place
                  FROM range(0, 800000, 1, 2) WHERE passing(id))
                WHERE passing(id) AND place = 400000 - id DIV 2\
                """)
            .head();
    assertThat(sums.toString()).isEqualTo("[800000,319999600000]");
    assertThat(EVENTS.get()).isGreaterThanOrEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SORT BY", "DISTRIBUTE BY"})
  void aKilledTaskStopsAndCleansUp(String clause) throws InterruptedException {
    onEachRow(id -> {
      if (id == 1_000_000) {
        EVENTS.set(1);
      }
      return true;
    });
    String endless =
        "SELECT id, xxhash64(id) k FROM range(0, 100000000000, 1, 1) WHERE passing(id) "
            + clause
            + " k";
    var job = spark.sql(endless).queryExecution().toRdd().toJavaRDD().countAsync();
    while (EVENTS.get() == 0 && !job.isDone()) {
      Thread.sleep(10);
    }
    assertThat(filesNamed(scratch, "temp_local")).isNotEmpty();

    job.cancel(true);

    var tracker = spark.sparkContext().env().memoryManager();
    for (int wait = 0;
        wait < 3000
            && (tracker.executionMemoryUsed() > 0 || !filesNamed(scratch, "temp_local").isEmpty());
        wait++) {
      Thread.sleep(10);
    }
    assertThat(tracker.executionMemoryUsed()).isZero();
  }

  @Test
  void noSpillOrShuffleFileHoldsPlainText() {
    String folder = scratch.toString();
    onEachRow(id -> {
      if (id % 250_000 == 249_999) {
        for (String name : List.of("temp_local", ".data")) {
          for (Path file : filesNamed(Path.of(folder), name)) {
            assertThat(Files.readString(file, ISO_8859_1).contains("secret")).isFalse();
            EVENTS.updateAndGet(seen -> seen | (name.equals(".data") ? 1 : 2));
          }
        }
      }
      return true;
    });
    String query =
        """
        SELECT count(s), sum(place) FROM (
          SELECT *, row_number() OVER (PARTITION BY k ORDER BY s) place
          FROM (SELECT id, id % 1000 k, concat('secret', xxhash64(id)) s
                FROM range(0, 500000, 1, 1) WHERE passing(id) DISTRIBUTE BY k))
        WHERE passing(id)\
        """;
    Map<String, String> coalescing =
        Map.of(
            "spark.sql.adaptive.enabled", "true",
            "spark.sql.shuffle.partitions", "200",
            "spark.sql.adaptive.coalescePartitions.parallelismFirst", "false");
    assertThat(with(coalescing, () -> spark.sql(query).head().toString()))
        .isEqualTo("[500000,125250000]");
    assertThat(EVENTS.get()).as("both kinds of file were seen").isEqualTo(3);
  }

  @Test
  void theRowChecksumDependsOnTheRowsAndNotOnTheirOrder() {
    assertThat(rowChecksum("id"))
        .isNotZero()
        .isEqualTo(rowChecksum("999 - id"))
        .isNotEqualTo(rowChecksum("id + 1"));
  }

  private long rowChecksum(String key) {
    String query =
        "SELECT /*+ REPARTITION(3, k) */ * FROM (SELECT " + key + " k FROM range(0, 1000, 1, 1))";
    RDD<?> shuffled = spark.sql(query).queryExecution().toRdd();
    shuffled.count();
    var tracker = (MapOutputTrackerMaster) spark.sparkContext().env().mapOutputTracker();
    int id = spark.sparkContext().newShuffleId() - 1;
    return tracker.shuffleStatuses().apply(id).mapStatuses()[0].checksumValue();
  }
}
