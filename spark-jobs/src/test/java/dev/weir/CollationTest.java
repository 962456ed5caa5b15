package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.common.sql.Collations;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.util.CollationFactory;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sorting and grouping by strings on which a collation's key and comparator may disagree. */
class CollationTest extends DifferentialTest {
  private static final List<String> SPARK_COLLATIONS =
      List.of("UTF8_BINARY", "UTF8_BINARY_RTRIM", "UTF8_LCASE", "UTF8_LCASE_RTRIM");

  /** Expansions, contractions, combining marks, ignorables and special case mappings. */
  private static final List<String> FRAGMENTS =
      List.of(
          ("a|A|ss|SS|ß|ẞ|æ|ae|ä|å|aa|ch|dz|dž|ǆ|ﬁ|fi|i|I|İ|ı|i\u0307|σ|ς|Σ|\u212a|k|é|e\u0301|\u0327|\u030a"
                  + "|\u00ad|\u200d| |\t|\0|\ufffd|か|カ|ー|😀|𐐀|𐐨")
              .split("\\|", -1));

  private static final List<byte[]> INVALID_UTF8 =
      List.of(new byte[] {(byte) 0xff}, new byte[] {(byte) 0xc3}, new byte[] {(byte) 0x80});

  private static List<String> listIcuCollations() {
    List<String> names = new ArrayList<>();
    for (String locale : CollationFactory.getICULocaleNames()) {
      for (String sensitivity : List.of("", "_CI", "_AI", "_CI_AI")) {
        names.add(locale + sensitivity);
        names.add(locale + sensitivity + "_RTRIM");
      }
    }
    return names;
  }

  /** Strings over a few random fragments, so that many are equal or share a prefix. */
  private static List<byte[]> generateStrings(Random random, int count) {
    List<byte[]> alphabet = new ArrayList<>();
    int first = random.nextInt(FRAGMENTS.size());
    for (int i = 0; i < 4; i++) {
      alphabet.add(FRAGMENTS.get((first + i) % FRAGMENTS.size()).getBytes(UTF_8));
    }
    alphabet.add(FRAGMENTS.get(random.nextInt(FRAGMENTS.size())).getBytes(UTF_8));
    alphabet.add(INVALID_UTF8.get(random.nextInt(INVALID_UTF8.size())));
    List<byte[]> strings = new ArrayList<>();
    while (strings.size() < count) {
      ByteArrayOutputStream string = new ByteArrayOutputStream();
      for (int length = random.nextInt(4); length > 0; length--) {
        string.writeBytes(alphabet.get(random.nextInt(alphabet.size())));
      }
      strings.add(string.toByteArray());
    }
    return strings;
  }

  private static boolean keysAgreeWithComparator(int collationId, Random random) {
    var comparator = CollationFactory.fetchCollation(collationId).comparator;
    List<UTF8String> strings =
        generateStrings(random, 12).stream().map(UTF8String::fromBytes).toList();
    for (UTF8String left : strings) {
      for (UTF8String right : strings) {
        int byKey =
            Arrays.compareUnsigned(
                CollationFactory.getCollationKeyBytes(left, collationId),
                CollationFactory.getCollationKeyBytes(right, collationId));
        if (Integer.signum(byKey) != Integer.signum(comparator.compare(left, right))) {
          return false;
        }
      }
    }
    return true;
  }

  @BeforeAll
  void createStrings() {
    Random random = new Random(7);
    List<Row> rows = new ArrayList<>();
    while (rows.size() < 1500) {
      generateStrings(random, 15).forEach(bytes -> rows.add(RowFactory.create(rows.size(), bytes)));
    }
    spark
        .createDataFrame(rows, StructType.fromDDL("id INT, bytes BINARY"))
        .createOrReplaceTempView("generated");
    saveAs("strings", "SELECT id, STRING(bytes) raw FROM generated");
  }

  @Test
  void everyCollationThatWeirAcceptsHasConsistentKeys() {
    List<String> accepted =
        Stream.concat(SPARK_COLLATIONS.stream(), listIcuCollations().stream())
            .filter(name -> !Collations.containsIcuString(StringType.apply(name)))
            .toList();

    assertThat(accepted).isEqualTo(SPARK_COLLATIONS);
    for (String name : accepted) {
      Random random = new Random(name.hashCode());
      int id = StringType.apply(name).collationId();
      assertThat(IntStream.range(0, 2000).allMatch(_ -> keysAgreeWithComparator(id, random)))
          .as(name)
          .isTrue();
    }
  }

  @Test
  void generatedStringsExposeIcuInconsistency() {
    Random random = new Random(1);
    int id = StringType.apply("de_AI").collationId();
    assertThat(IntStream.range(0, 2000).allMatch(_ -> keysAgreeWithComparator(id, random)))
        .isFalse();
  }

  /** Spark's collations and a sample of ICU's, which is all of them from 5,000 trials. */
  Stream<String> sampleCollations() {
    List<String> icu = listIcuCollations();
    Collections.shuffle(icu, new Random(3));
    return Stream.of(SPARK_COLLATIONS, List.of("UNICODE", "de_AI"), icu)
        .flatMap(List::stream)
        .limit(6 + getTrialCount() / 4);
  }

  @ParameterizedTest
  @MethodSource("sampleCollations")
  void sortGroupAndWindowMatchSpark(String collation) {
    Random random = new Random(collation.hashCode());
    String key =
        List.of("%s", "array(%s)", "struct(%s)")
            .get(random.nextInt(3))
            .formatted("raw COLLATE " + collation);
    String source = "(SELECT id, " + key + " k FROM strings)";
    // One partition, because range bounds matter where a comparator is not transitive.
    Map<String, String> settings = Map.of("spark.sql.shuffle.partitions", "1");

    String windowPlan =
        assertSameOutcome(
                "SELECT id, dense_rank() OVER (ORDER BY k DESC), count(*) OVER (PARTITION BY k) FROM "
                    + source
                    + " ORDER BY id",
                settings)
            .plan();
    String groupPlan =
        assertSameOutcome(
                "SELECT min(id), count(*), hll_sketch(id) FROM "
                    + source
                    + " GROUP BY k ORDER BY 1",
                settings)
            .plan();

    boolean runsOnWeir = SPARK_COLLATIONS.contains(collation);
    assertThat(windowPlan.contains("WeirSort [k")).isEqualTo(runsOnWeir);
    assertThat(groupPlan.contains("WeirAggregate")).isEqualTo(runsOnWeir);
    assertThat(windowPlan).contains("WeirSort [id");
  }

  @ParameterizedTest
  @ValueSource(strings = {"s", "array(s)", "struct(1, s)"})
  void accentInsensitiveSpellingsAreOneGroup(String key) {
    String source =
        """
        (SELECT id, %s k FROM (
          SELECT id, concat(IF(id %% 2 = 0, 'Straße', 'Strasse'), id %% 4 DIV 2) COLLATE de_AI s FROM range(0, 12, 1, 1)))\
        """
            .formatted(key);
    for (String query :
        List.of(
            "SELECT count(DISTINCT k) FROM %s",
            "SELECT count(*) FROM (SELECT hll_sketch(id) h FROM %s GROUP BY k) WHERE length(h) > 0",
            "SELECT max(n) FROM (SELECT count(*) OVER (PARTITION BY k) n FROM %s)")) {
      assertSameOutcome(query.formatted(source), Map.of());
    }
  }

  @Test
  void icuComparatorDecidesEqualityAndOrder() {
    String spellings =
        "SELECT count(DISTINCT s) FROM (SELECT IF(id % 2 = 0, 'Straße', 'Strasse') COLLATE de_AI s FROM range(0, 10, 1, 1))";
    assertThat(this.<Long>value(spellings)).isEqualTo(2);

    String order = "SELECT * FROM VALUES ('dzß'), ('džß') t(s) ORDER BY s COLLATE UNICODE";
    assertThat(assertSameOutcome(order, Map.of()).rows().getFirst()).contains("džß");
    assertThat(this.<String>value("EXPLAIN " + order))
        .contains("Sort is left to Spark: Weir cannot order by STRING COLLATE UNICODE.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT max(s), min(s) FROM (SELECT id, md5(STRING(id)) COLLATE UTF8_LCASE s FROM %s) GROUP BY id %% 3",
        "SELECT max(s COLLATE UNICODE), max_by(s COLLATE de, -id) FROM (SELECT id %% 3 g, id, first(md5(STRING(id))) s FROM %s GROUP BY id) GROUP BY g",
        "SELECT max(s), hll_sketch(s) FROM (SELECT id, md5(STRING(id)) COLLATE UTF8_LCASE s FROM %s DISTRIBUTE BY id %% 3) GROUP BY id %% 3",
      })
  void interpretedAggregatesKeepCollatedStrings(String query) {
    String ordered = query.formatted("range(0, 20000, 1, 2)") + " ORDER BY 1";
    // Generated code gives the reference, as Spark's interpreter is wrong over its own shuffle.
    List<String> expected = with(WEIR_OFF, () -> lines(spark.sql(ordered)));

    assertThat(with(INTERPRETED, () -> lines(spark.sql(ordered)))).isEqualTo(expected);
    assertThat(with(INTERPRETED, () -> finalPlan(spark.sql(ordered))))
        .containsPattern("WeirSort|WeirAggregate");
  }
}
