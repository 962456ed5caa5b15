package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;

/** Sketches in event-time windows, with a watermark and a checkpoint. */
class StreamingTest extends SparkTest {
  private static final String WINDOWS =
      """
      SELECT window.start, count(*) n, hll_sketch(id) users, cms_sketch(id % 3) hits,
             ddsketch_quantiles(id) spread, space_saving_topk(id % 3) top, kll_quantiles(id) ranks,
             reservoir_sample(id, 5) sample, theta_sketch(id) theta, fm_sketch(id) fm,
             count_sketch(id % 3) signed, misra_gries_topk(id % 3) mg, cms_topk(id % 3) kept,
             bloom_sketch(id) bloom, tdigest_quantiles(id) td, gk_quantiles(id) gk,
             dgim_sketch(id, 1000, 0.001) recent
      FROM events GROUP BY window(time, '1 hour')\
      """;

  @Test
  void aRestartLosesAndDoublesNothing() throws Exception {
    Files.createDirectory(scratch.resolve("in"));
    arrive("a", 10, 0, 100);
    runUntilCaughtUp();

    // The query dies after it has stored the state of this input, and before it has logged that.
    arrive("b", 10, 50, 150);
    runUntilCaughtUp();
    List<Path> commits = filesNamed(scratch.resolve("checkpoint/commits"), "");
    String last = commits.get(commits.size() - 1).getFileName().toString();
    for (Path commit : filesNamed(scratch.resolve("checkpoint/commits"), last)) {
      Files.delete(commit);
    }

    Path broken = Files.writeString(scratch.resolve("in/c.csv"), "no time,1\n");
    assertThatThrownBy(this::runUntilCaughtUp).isInstanceOf(StreamingQueryException.class);
    Files.writeString(broken, "2026-03-02 12:00:00,1");
    runUntilCaughtUp();
    arrive("behind the watermark", 10, 1000, 1100);
    runUntilCaughtUp();

    spark.read().parquet(scratch + "/out").createOrReplaceTempView("hourly");
    assertThat(
            lines(
                spark.sql(
                    """
                    SELECT hour(start) h, n, sketch_distinct(users) d, sketch_frequency(hits, 0) f,
                           sketch_frequency(top, 0) t, sketch_quantile(ranks, 0.5) m,
                           sketch_info(spread).total_weight q, sketch_info(sample).total_weight s
                    FROM hourly\
                    """)))
        .containsExactly(
            "{\"h\":10,\"n\":200,\"d\":150,\"f\":67,\"t\":67,\"m\":74.0,\"q\":200,\"s\":200}");
    assertThat(
            text(
                """
                SELECT array(sketch_distinct(theta), sketch_distinct(fm), sketch_frequency(signed, 0),
                             sketch_frequency(mg, 0), sketch_frequency(kept, 0), INT(sketch_contains(bloom, 149)),
                             sketch_quantile(td, 0.5, 'int'), sketch_info(gk).total_weight,
                             sketch_window_count(recent, 50))
                FROM hourly\
                """))
        .isEqualTo("[150, 150, 67, 67, 67, 1, 74, 200, 150]");
  }

  private void arrive(String name, int hour, int firstId, int endId) throws IOException {
    Files.write(
        scratch.resolve("in/" + name + ".csv"),
        IntStream.range(firstId, endId)
            .mapToObj(id -> "2026-03-02 " + hour + ":30:00," + id)
            .toList());
  }

  private void runUntilCaughtUp() throws TimeoutException, StreamingQueryException {
    spark
        .readStream()
        .schema("time TIMESTAMP, id BIGINT")
        .option("mode", "FAILFAST")
        .csv(scratch + "/in")
        .withWatermark("time", "10 minutes")
        .createOrReplaceTempView("events");
    spark
        .sql(WINDOWS)
        .writeStream()
        .option("checkpointLocation", scratch + "/checkpoint")
        .trigger(Trigger.AvailableNow())
        .start(scratch + "/out")
        .awaitTermination();
  }
}
