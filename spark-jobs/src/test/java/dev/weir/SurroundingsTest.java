package dev.weir;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.common.sql.ColumnReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Weir's operators among other threads, types and sources than the usual. */
class SurroundingsTest extends SparkTest {
  /** A user's type that Spark keeps as a wide decimal. */
  public static final class MoneyType extends UserDefinedType<String> {
    private static final long serialVersionUID = 1L;

    @Override
    public DataType sqlType() {
      return DataTypes.createDecimalType(38, 2);
    }

    @Override
    public Object serialize(String amount) {
      return Decimal.apply(new BigDecimal(amount));
    }

    @Override
    public String deserialize(Object stored) {
      return stored.toString();
    }

    @Override
    public Class<String> userClass() {
      return String.class;
    }
  }

  private static <T> T onAnotherThread(ClassLoader loader, Callable<T> work) throws Exception {
    FutureTask<T> result = new FutureTask<>(work);
    Thread thread = new Thread(result);
    thread.setContextClassLoader(loader);
    thread.start();
    return result.get();
  }

  @Test
  void aThreadThatCannotSeeWeirRunsQueries() throws Exception {
    Dataset<Long> ids = spark.range(3);
    assertThat(onAnotherThread(ClassLoader.getPlatformClassLoader(), ids::collectAsList))
        .containsExactly(0L, 1L, 2L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM range(0, 30000, 1, 1) SORT BY -id",
        "SELECT id FROM range(30000) ORDER BY -id",
        "SELECT id, hll_sketch(id) FROM range(30000) GROUP BY id"
      })
  void rowsMayBeReadOnAnotherThread(String query) {
    MapPartitionsFunction<Row, Integer> count =
        rows ->
            List.of(onAnotherThread(SurroundingsTest.class.getClassLoader(), () -> size(rows)))
                .iterator();
    List<Integer> counts =
        with(
            Map.of("spark.weir.aggregate.memoryPerTask", "300k"),
            () -> spark.sql(query).mapPartitions(count, Encoders.INT()).collectAsList());
    assertThat(counts.stream().mapToInt(Integer::intValue).sum()).isEqualTo(30_000);
  }

  private static int size(Iterator<Row> rows) {
    int size = 0;
    for (; rows.hasNext(); rows.next()) {
      size++;
    }
    return size;
  }

  @Test
  void aUsersTypeOverAWideDecimalKeepsItsValue() {
    StructType schema = new StructType().add("id", "int").add("amount", new MoneyType());
    List<Row> rows =
        List.of(
            RowFactory.create(2, "12.50"),
            RowFactory.create(1, null),
            RowFactory.create(0, "-0.01"));
    assertThat(spark.createDataFrame(rows, schema).orderBy("id").collectAsList())
        .containsExactly(rows.get(2), rows.get(1), rows.get(0));
  }

  @Test
  void textWithCorruptRecordsIsSortedByAnyKey() throws IOException {
    Path file = scratch.resolve("records.json");
    // The padding makes the file large enough for a sampling scan of the key column alone.
    Files.write(
        file,
        IntStream.range(0, 5000)
            .mapToObj(id -> (id % 100 == 0 ? "{corrupt %04d" : "{\"id\":%d}").formatted(id))
            .map(line -> line + " ".repeat(1000))
            .toList());
    Dataset<Row> rows = spark.read().schema("id INT, _corrupt_record STRING").json(file.toString());
    Dataset<Row> sorted = rows.orderBy(col("_corrupt_record").desc());

    List<Row> actual = sorted.collectAsList();

    assertThat(actual).hasSize(5000);
    assertThat(actual.subList(0, 50).stream().map(row -> row.getString(1).strip()))
        .isEqualTo(
            IntStream.range(0, 50)
                .mapToObj(i -> "{corrupt %04d".formatted(4900 - 100 * i))
                .toList());
    assertThat(actual.subList(50, 5000)).allMatch(row -> !row.isNullAt(0) && row.isNullAt(1));
    assertThat(finalPlan(sorted)).contains("WeirSort", "WeirExchange rangepartitioning");
  }

  @Test
  void aCachedTableIsReadAsRows() {
    Dataset<Long> shuffled = spark.range(100).cache().repartition(col("id"));
    SparkPlan exchange =
        with(
            Map.of("spark.sql.adaptive.enabled", "false"), shuffled.queryExecution()::executedPlan);
    SparkPlan scan = exchange.children().head();
    assertThat(scan.supportsColumnar()).isTrue();
    assertThat(((ColumnReader) exchange).readsColumnBatchesOf(scan)).isFalse();
    assertThat(shuffled.collectAsList()).hasSize(100);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void bucketsAreUsedOnlyWhereTheySpareAShuffle(boolean adaptive) {
    String table = "bucketed_" + adaptive;
    spark
        .sql("SELECT id % 9 k, id % 4 g FROM range(99)")
        .write()
        .bucketBy(2, "k")
        .saveAsTable(table);
    String query = "SELECT %s, hll_sketch(k) FROM " + table + " GROUP BY 1";
    Map<String, String> settings =
        Map.of(
            "spark.sql.adaptive.enabled",
            String.valueOf(adaptive),
            "spark.sql.maxMetadataStringLength",
            "999");
    assertThat(
            with(settings, () -> this.<String>value("EXPLAIN FORMATTED " + query.formatted("g"))))
        .contains("Bucketed: false");
    assertThat(
            with(settings, () -> this.<String>value("EXPLAIN FORMATTED " + query.formatted("k"))))
        .contains("Bucketed: true")
        .doesNotContain("Exchange");
  }
}
