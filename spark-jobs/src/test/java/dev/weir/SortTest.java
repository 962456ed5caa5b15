package dev.weir;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Weir's sort and shuffle give what Spark's do. {@link SpillingSortTest} has little memory. */
class SortTest extends SparkTest {
  static final Map<String, String> STOCK =
      Map.of("spark.weir.sort.enabled", "false", "spark.weir.shuffle.enabled", "false");

  /** The number of rows in a random table. */
  int rows(Random random) {
    return List.of(0, 1, 50, 3000).get(random.nextInt(4)) + random.nextInt(2) * 2000;
  }

  IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("weir.trials", 24));
  }

  /** A checksum of each row's very bytes, in order. */
  private static List<Integer> rowHashes(Dataset<Row> result) {
    Function<InternalRow, Integer> hash = row -> Arrays.hashCode(((UnsafeRow) row).getBytes());
    return result.queryExecution().toRdd().toJavaRDD().map(hash).collect();
  }

  /** Returns the plan that ran. */
  String assertSameAsSpark(String query, Map<String, String> settings) {
    Map<String, String> stock = new HashMap<>(settings);
    stock.putAll(STOCK);
    List<Integer> expected = with(stock, () -> rowHashes(spark.sql(query)));
    return with(
        settings,
        () -> {
          Dataset<Row> result = spark.sql(query);
          assertThat(rowHashes(result).equals(expected))
              .as("%s under %s", query, settings)
              .isTrue();
          return result.queryExecution().executedPlan().toString();
        });
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomTablesOrdersAndSettings(int seed) {
    Random random = new Random(getClass().getName().hashCode() + 7919L * seed);
    int rows = rows(random);
    boolean stored = rows > 0 && random.nextBoolean();
    RandomTable table = new RandomTable(random, rows, stored);
    String source = stored ? "stored" + seed : "(" + table.query + ")";
    if (stored) {
      saveAs(source, table.query);
    }
    Map<String, String> settings =
        Map.of(
            "spark.sql.adaptive.enabled", String.valueOf(random.nextBoolean()),
            "spark.sql.columnVector.offheap.enabled", String.valueOf(random.nextInt(4) == 0),
            "spark.sql.codegen.fallback", "true",
            "spark.sql.codegen.factoryMode", seed % 4 == 3 ? "NO_CODEGEN" : "FALLBACK",
            "spark.sql.shuffle.partitions",
                String.valueOf(List.of(1, 2, 7, 210).get(random.nextInt(4))));
    String all = "SELECT * FROM " + source;

    // The id breaks ties, which fixes the order, and shows any two keys that only Weir tells apart.
    String ordered = assertSameAsSpark(all + " ORDER BY " + table.order() + ", id DESC", settings);
    String local = assertSameAsSpark(all + " SORT BY " + table.order() + ", id DESC", settings);
    String hashed =
        assertSameAsSpark(
            "SELECT *, spark_partition_id() FROM (SELECT /*+ REPARTITION(5, %s) */ * FROM %s) SORT BY id"
                .formatted(table.orderable.get(0), source),
            settings);
    if (rows > 1) {
      assertThat(ordered + local).contains("WeirSort").doesNotContain(" Sort ");
      assertThat(hashed).contains("WeirExchange").doesNotContain(" Exchange ");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM t ORDER BY lower(s) DESC, k + 1, id",
        "SELECT * FROM t ORDER BY rand(1)",
        "SELECT * FROM (SELECT * FROM t ORDER BY s, id) OFFSET 3",
        "SELECT id + 1 FROM (SELECT * FROM t ORDER BY s, id OFFSET 3) WHERE k > 5",
        "SELECT /*+ MERGE(b) */ * FROM t a JOIN t b ON a.k = b.id AND a.s <> b.s ORDER BY a.id",
        "SELECT /*+ MERGE(b) */ a.id, b.id FROM t a FULL JOIN t b ON a.id = b.id * 2 ORDER BY 1, 2",
        "SELECT id, rank() OVER (PARTITION BY k ORDER BY s), sum(id) OVER (PARTITION BY s) FROM t ORDER BY id",
        "SELECT k, max(s), count(*) FROM t GROUP BY k ORDER BY 2, 1",
        "SELECT * FROM t WHERE k > (SELECT min(k) FROM (SELECT * FROM t SORT BY s LIMIT 30000)) ORDER BY id DESC",
        "SELECT count(*), 1 FROM (SELECT /*+ REPARTITION(3, id) */ id FROM t) GROUP BY id % 2 ORDER BY 1",
        "SELECT k FROM t ORDER BY k",
        "SELECT * FROM t WHERE id % 9 = 0 ORDER BY repeat(s, 100), id",
      })
  void whereverSparkPlansASort(String query) {
    spark
        .sql(
            "SELECT id, nullif(xxhash64(id) % 500, 0) k, md5(STRING(id % 9000)) s FROM range(0, 30000, 1, 3)")
        .createOrReplaceTempView("t");
    for (String adaptive : List.of("true", "false")) {
      assertThat(assertSameAsSpark(query, Map.of("spark.sql.adaptive.enabled", adaptive)))
          .contains("WeirSort", "WeirExchange");
    }
  }

  @Test
  void equalKeysKeepTheirOrder() {
    List<Long> ids =
        spark
            .sql("SELECT id FROM range(0, 300000, 1, 1) SORT BY id % 3")
            .as(Encoders.LONG())
            .collectAsList();
    assertThat(
            IntStream.range(0, ids.size())
                .allMatch(i -> ids.get(i) == i % 100_000 * 3L + i / 100_000))
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"SORT BY c7 DESC, id", "SORT BY -id", "ORDER BY s, id"})
  void rowsOfManyColumns(String order) {
    String columns =
        IntStream.range(0, 120)
            .mapToObj(i -> "nullif(hash(id, %s) %% 9, 0) c%1$s".formatted(i))
            .collect(joining(", "));
    String query =
        "SELECT id, repeat('x', INT(id %% 11)) s, %s FROM range(0, 20000, 1, 2) %s"
            .formatted(columns, order);
    assertThat(assertSameAsSpark(query, Map.of())).contains("WeirSort");
  }

  @Test
  void aCachedTableIsSortedAndKeepsItsOrder() {
    spark.sql(
        "CACHE TABLE kept AS SELECT hash(id) k, STRING(id) s FROM range(0, 5000, 1, 3) ORDER BY s");
    assertSameAsSpark("SELECT * FROM kept", Map.of());
    assertThat(assertSameAsSpark("SELECT * FROM kept ORDER BY k, s", Map.of()))
        .contains("WeirSort [k");
    spark.sql("UNCACHE TABLE kept");
  }

  @Test
  void rowsOfMegabytes() {
    assertSameAsSpark(
        "SELECT id, repeat(STRING(id % 4), INT(id % 3) * 2500000) big FROM range(0, 9, 1, 1) ORDER BY big, id DESC",
        Map.of("spark.sql.shuffle.partitions", "2"));
  }

  @Test
  void nansTieAboveInfinityAndKeepTheirBits() {
    long otherNan = 0x7FF8_0000_0000_0123L;
    List<Double> values =
        List.of(Double.longBitsToDouble(otherNan), Double.POSITIVE_INFINITY, Double.NaN);
    spark
        .createDataset(values, Encoders.DOUBLE())
        .repartition(2, col("value"))
        .createOrReplaceTempView("reals");
    List<Row> ranked =
        spark
            .sql("SELECT value, rank() OVER (ORDER BY value) FROM reals ORDER BY value")
            .collectAsList();
    assertThat(ranked.stream().map(row -> row.getInt(1))).containsExactly(1, 2, 2);
    assertThat(ranked.get(0).getDouble(0)).isInfinite();
    assertThat(ranked.stream().map(row -> Double.doubleToRawLongBits(row.getDouble(0))))
        .contains(otherNan);
  }

  @Test
  void aNullIntervalStaysNull() {
    String query = "SELECT IF(id = 1, NULL, make_interval(0, INT(id))) FROM range(3) ORDER BY -id";
    assertThat(spark.sql(query).collectAsList().toString())
        .isEqualTo("[[2 months], [null], [0 seconds]]");
  }

  @Test
  void collationsAndLaterStructFieldsDecide() {
    assertThat(
            spark
                .sql(
                    "SELECT id FROM VALUES (1, 'a'), (2, 'B'), (3, 'b'), (4, 'A') t(id, s) ORDER BY s COLLATE UTF8_LCASE, id")
                .as(Encoders.INT())
                .collectAsList())
        .containsExactly(1, 4, 2, 3);
    assertThat(
            spark
                .sql("SELECT INT(id) FROM range(3) ORDER BY struct('same', -id)")
                .as(Encoders.INT())
                .collectAsList())
        .containsExactly(2, 1, 0);
  }

  @Test
  void rangePartitionsAreBalancedAndEachWhollyBelowTheNext() {
    saveAs(
        "spread",
        "SELECT xxhash64(id) % 5000 k, sha2(STRING(id), 512) filler FROM range(0, 100000, 1, 4)");
    List<Row> parts =
        spark
            .table("spread")
            .repartitionByRange(10, col("k"))
            .selectExpr("*", "spark_partition_id() p")
            .groupBy("p")
            .agg(expr("struct(min(k), max(k), count(filler))"))
            .orderBy("p")
            .collectAsList()
            .stream()
            .map(row -> row.getStruct(1))
            .toList();
    assertThat(parts)
        .hasSize(10)
        .allSatisfy(part -> assertThat(part.getLong(2)).isBetween(9000L, 11_000L));
    for (int i = 1; i < parts.size(); i++) {
      assertThat(parts.get(i).getLong(0)).isGreaterThan(parts.get(i - 1).getLong(1));
    }
  }

  @Test
  void aLargeOrderByIsSortedASlotAtATime() {
    String query =
        "SELECT xxhash64(id) % 100000 k, id FROM range(0, 600000, 1, 2) ORDER BY k DESC, id";
    assertSameAsSpark(query, Map.of("spark.sql.shuffle.partitions", "2"));
  }

  @Test
  void eachFileOfAPartitionedWriteIsInOrder() throws IOException {
    Path output = scratch.resolve("partitioned");
    spark
        .sql("SELECT id % 3 p, xxhash64(id) k FROM range(0, 200000, 1, 2)")
        .sortWithinPartitions("p", "k")
        .write()
        .partitionBy("p")
        .csv(output.toString());
    try (Stream<Path> all = Files.walk(output)) {
      List<Path> files = all.filter(file -> file.toString().endsWith(".csv")).toList();
      assertThat(files).hasSize(6);
      for (Path file : files) {
        assertThat(Files.readAllLines(file).stream().map(Long::valueOf).toList())
            .hasSizeGreaterThan(30_000)
            .isSorted();
      }
    }
  }

  @Test
  void aSortMergeJoinThatStopsAfterOneRowLeaksNothing() {
    String join =
        "SELECT /*+ MERGE(b) */ a.id FROM range(0, 300000, 1, 2) a JOIN range(0, 1, 1, 2) b ON -a.id = -b.id";
    assertThat(finalPlan(spark.sql(join))).contains("SortMergeJoin", "WeirSort");
    assertThat(lines(spark.sql(join))).containsExactly("{\"id\":0}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"coalesced", "skewed", "local"})
  void adaptiveExecutionCutsTheShuffleAsItLikes(String kind) {
    String size = kind.equals("skewed") ? "20k" : "64m";
    Map<String, String> settings =
        Map.of(
            "spark.sql.shuffle.partitions",
            "20",
            "spark.sql.autoBroadcastJoinThreshold",
            "-1",
            "spark.sql.adaptive.autoBroadcastJoinThreshold",
            kind.equals("local") ? "10m" : "-1",
            "spark.sql.adaptive.advisoryPartitionSizeInBytes",
            size,
            "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes",
            size);
    for (int mappers : List.of(2, 30)) {
      String join =
          """
          SELECT count(*), sum(hash(a.id, b.v))
          FROM (SELECT xxhash64(id) id, IF(id %% 2 = 0, 7, id %% 1000) k FROM range(0, 60000, 1, %s)) a
          JOIN (SELECT id %% 1000 k, id v FROM range(0, 2000, 1, 2)) b USING (k)
          """
              .formatted(mappers);
      assertThat(assertSameAsSpark(join, settings))
          .containsPattern("AQEShuffleRead .*" + kind)
          .contains("WeirExchange");
    }
  }

  @Test
  void anExchangeOverAnotherReportsItsRowsAndSize() {
    Dataset<Row> joined =
        spark
            .sql("SELECT id, STRING(id) s FROM range(0, 5000, 1, 4)")
            .repartition(3, col("id"))
            .hint("merge")
            .join(spark.sql("SELECT STRING(id) s FROM range(0, 5000, 1, 4)"), "s");
    with(Map.of("spark.sql.adaptive.enabled", "false"), joined::collectAsList);
    assertThat(metrics(joined, "WeirExchange", "dataSize"))
        .containsExactly(160_000L, 160_000L, 120_000L);
    assertThat(metrics(joined, "WeirExchange", "recordsRead")).containsOnly(5000L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void aUnionOfShufflesKeepsThePartitionsOfBoth(String adaptive) {
    String half = "(SELECT /*+ REPARTITION(4, %s) */ id a, -id b FROM range(0, %s, 1, 1))";
    assertSameAsSpark(
        "SELECT *, spark_partition_id() FROM (%s UNION ALL %s)"
            .formatted(half.formatted("a", 90), half.formatted("b", 70)),
        Map.of("spark.sql.adaptive.enabled", adaptive, "spark.sql.codegen.wholeStage", "false"));
  }

  @Test
  void oneTaskSortsManyPartitionsInTurn() {
    assertSameAsSpark(
        "SELECT /*+ COALESCE(1) */ * FROM (SELECT * FROM range(0, 3000, 1, 300) SORT BY -id)",
        Map.of());
  }

  @Test
  void anOrderByIntoOnePartitionRunsItsInputOnce() {
    LongAccumulator seen = spark.sparkContext().longAccumulator();
    FilterFunction<Long> counting =
        id -> {
          seen.add(1);
          return true;
        };
    Dataset<Long> sorted = spark.range(0, 1000, 1, 2).filter(counting).orderBy(expr("-id"));
    with(Map.of("spark.sql.shuffle.partitions", "1"), sorted::collectAsList);
    assertThat(seen.sum()).isEqualTo(1000);
  }

  @Test
  void orcThatRepeatsALargeValue() {
    String path = scratch.resolve("repeated").toString();
    spark
        .sql(
            "SELECT id, repeat(STRING(id % 2), 40000) a, nullif(repeat('b', INT(id) * 50), '') b FROM range(0, 100, 1, 1)")
        .write()
        .orc(path);
    assertSameAsSpark("SELECT * FROM orc.`" + path + "` SORT BY a, b DESC", Map.of());
  }

  @Test
  void explainShowsWeirsNodesAndSaysWhyOthersAreSparks() {
    String query = "EXPLAIN SELECT /*+ REPARTITION(3) */ * FROM range(9) SORT BY -id";
    assertThat(this.<String>value(query))
        .contains(
            "WeirSort", "Exchange is left to Spark: it partitions neither by hash nor by range.");
    assertThat(with(STOCK, () -> this.<String>value(query)))
        .contains("Sort is left to Spark: spark.weir.sort.enabled is false.")
        .doesNotContain("WeirSort");
  }
}
