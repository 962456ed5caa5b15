package dev.weir.jobs;

import static dev.weir.jobs.Processes.HOME;
import static dev.weir.jobs.Processes.JAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The one jar on every line of Spark. All other tests run 4.3 on Java 25. */
class SparkLinesIT {
  private static final String SQL =
      """
      CREATE TEMP VIEW t AS SELECT id, id % 7 g, md5(STRING(id % 500)) s FROM range(0, 20000, 1, 3);
      CREATE TEMP VIEW r AS SELECT g, hll_sketch(s) h, kll_quantiles(id, k => 4000) q,
        space_saving_topk(g) top, theta_sketch(id % 100) th, bloom_sketch(s, 1000) b FROM t GROUP BY g;
      EXPLAIN SELECT * FROM r ORDER BY g;
      SELECT 'sketches', sketch_distinct(sketch_merge(h)), sketch_quantile(any_value(q) FILTER (WHERE g = 0), 0.5),
        sketch_topk(sketch_merge(top), 1)[0].count, sketch_distinct(sketch_intersect_agg(th)),
        sketch_contains(sketch_merge(b), md5('1')) FROM r;
      SELECT 'sorted', count_if(before > s), count(before) FROM (
        SELECT s, lag(s) OVER (ORDER BY place) before
        FROM (SELECT *, monotonically_increasing_id() place FROM (SELECT * FROM t ORDER BY s OFFSET 1)));
      SELECT 'folded', sum(id), avg(g), max(id), sketch_quantile(kll_quantiles(id, weight => day(current_date())), array(sign(year(current_date()))))[0]
        FROM t WHERE id < 7;
      SELECT /*+ MERGE(b) */ 'joined', sum(a.g) FROM t a JOIN t b ON a.id = b.id + 10000\
      """;

  @TempDir Path folder;

  @Test
  void jarLinksWithEverySparkVersion() throws Exception {
    Map<String, Set<String>> overridesByVersion = new TreeMap<>();
    for (String spark : List.of("4.0.5", "4.1.4", "4.2.1", "4.3.0")) {
      Linkage linkage = new Linkage(JAR, SparkClasspath.resolve(spark));
      // Of the exchange's two constructors, only the one that this Spark has is ever linked.
      assertThat(linkage.getMissingMembers())
          .as(spark)
          .singleElement()
          .asString()
          .startsWith("org.apache.spark.sql.execution.exchange.ShuffleExchangeExec.<init>");
      assertThat(linkage.getBrokenInheritance()).as(spark).isEmpty();
      overridesByVersion.put(spark, linkage.getOverrides());
    }

    // javac checks @Override against the oldest Spark only, and cannot check these two at all.
    Set<String> expected = new TreeSet<>(overridesByVersion.get("4.0.5"));
    assertThat(expected).contains("WeirSortExec.doExecute()Lorg/apache/spark/rdd/RDD;");
    expected.add("BlockDependency.checksumMismatchFullRetryEnabled()Z");
    assertThat(overridesByVersion.get("4.1.4")).isEqualTo(expected);
    expected.add("BlockDependency.checksumMismatchQueryLevelRollbackEnabled()Z");
    assertThat(overridesByVersion.get("4.2.1")).isEqualTo(expected);
    assertThat(overridesByVersion.get("4.3.0")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"4.0.5, 17", "4.1.4, 17", "4.2.1, 25", "4.3.0, 17", "4.3.0, 25"})
  void theFunctionsOperatorsAndJobsWork(String spark, int java) throws Exception {
    String javaHome = java == 25 ? System.getProperty("java.home") : System.getenv("JAVA17_HOME");
    assumeTrue(javaHome != null, "JAVA17_HOME is not set");
    Files.writeString(folder.resolve("smoke.sql"), SQL);
    Files.writeString(folder.resolve("in.csv"), "a,b\n1,2\n2,3\n2,4\n7,8\n");
    Files.write(
        folder.resolve("jobs"),
        List.of(
                "sql -f smoke.sql --format=csv",
                "rollup in.csv --by=a --distinct=b --batch=1 -o table",
                "query table --format=csv",
                "bfs in.csv --source=1 --target=4 -o depths")
            .stream()
            .map(job -> job.replace(' ', '\t'))
            .toList());
    Path smoke = HOME.resolve("spark-jobs/src/test/java/dev/weir/jobs/Smoke.java");
    tool("javac", "--release=17", "-cp", JAR, "-d", folder, smoke);
    tool("jar", "cf", folder.resolve("smoke.jar"), "-C", folder, "dev");

    Run run =
        new Processes(folder, folder)
            .submit(
                Path.of(javaHome),
                SparkClasspath.resolve(spark),
                List.of("--master=local[2]", "--conf=spark.sql.shuffle.partitions=3"),
                List.of("--jars", JAR, "--class", Smoke.class.getName(), "smoke.jar", "jobs"));

    assertThat(run.lines())
        .contains(
            "sketches,500,9996.0,2858,100,true",
            "sorted,0,19998",
            "folded,21,3.0,6,6.0",
            "joined,30003",
            "4,4,4,4");
    assertThat(run.out()).contains("WeirAggregate", "WeirSort", "WeirExchange");
    assertThat(run.err()).contains("Reached 4");
  }

  private static void tool(String name, Object... arguments) {
    String[] words = Run.words(arguments);
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }
}
