package dev.weir.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries whose buffers or keys exceed a 512 MB heap finish, as on Spark's own operators. */
class SmallHeapIT {
  @TempDir Path directory;

  @Test
  void largeAndSkewedBuffersFit() throws Exception {
    Map<String, String> expectedRows = new LinkedHashMap<>();
    // Every group's buffer is large from the start.
    expectedRows.put(
        """
        SELECT count(*), sum(sketch_distinct(h)), min(length(c)) > 320000 FROM (
          SELECT count_min_sketch(id, 0.0005d, 0.999d, 1) c, hll_sketch(id) h
          FROM range(0, 6000, 1, 2) GROUP BY id % 1500)\
        """,
        "[[1500,6000,true]]");
    // 40 groups of 15 MB among 64,000 of one row.
    expectedRows.put(
        """
        SELECT count(*), sum(size(l)), max(sketch_distinct(h)) FROM (
          SELECT collect_list(repeat(md5(STRING(id)), 32)) l, hll_sketch(id % 3) h
          FROM range(0, 664000, 1, 2) GROUP BY IF(id < 64000, id, id % 40 * 1600 + 1))\
        """,
        "[[64000,664000,3]]");
    // A few rows expand into 4 MB each, which their input does not show.
    expectedRows.put(
        """
        SELECT count(*), sum(length(l[0])), max(sketch_distinct(h)) FROM (
          SELECT collect_list(repeat('x', IF(id BETWEEN 5000 AND 5149, 4000000, 1))) l, hll_sketch(id) h
          FROM range(0, 10000, 1, 1) GROUP BY id)\
        """,
        "[[10000,600009850,1]]");
    // Spark stores only a prefix of a computed sort key.
    expectedRows.put(
        """
        SELECT count(*), first(id), last(id) FROM (
          SELECT id FROM range(0, 1000, 1, 2) ORDER BY concat(1999 - id, space(400000)) OFFSET 1)\
        """,
        "[[999,998,0]]");

    List<SparkProcess.Result> results =
        new SparkProcess(
                Path.of(System.getProperty("java.home")),
                SparkClasspath.resolve("4.3.0"),
                directory)
            .runStatements(
                List.of("-Xmx512m", "-XX:+ExitOnOutOfMemoryError"),
                List.copyOf(expectedRows.keySet()));

    assertThat(results.stream().map(SparkProcess.Result::rows))
        .containsExactlyElementsOf(expectedRows.values());
    assertThat(results.subList(0, 3)).allMatch(each -> each.nodeNames().contains("WeirAggregate"));
    assertThat(results.getLast().nodeNames()).contains("WeirSort", "WeirExchange");
  }
}
