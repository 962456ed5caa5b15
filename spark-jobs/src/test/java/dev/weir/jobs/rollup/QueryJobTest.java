package dev.weir.jobs.rollup;

import static dev.weir.jobs.Run.sql;
import static dev.weir.jobs.Run.weir;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.jobs.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryJobTest {
  @TempDir static Path folder;
  private static Path input;
  private static Path table;

  @BeforeAll
  static void rollUp() throws IOException {
    table = folder.resolve("table");
    input =
        Files.writeString(
            folder.resolve("in.csv"),
            """
            month,shop,user,ms,seen
            10,b,,,
            10,a,x,1,2026-10-01
            9,a,x,2,2026-09-01
            9,a,y,3,2026-09-02
            """);
    weir(
            List.of("rollup", input, "--output", table, "--by", "month,shop"),
            List.of("--distinct", "user", "--quantiles", "ms,seen", "--top", "user"),
            List.of("--frequency", "user", "--sample", "user", "--sum", "ms"),
            List.of("--agg", "least=min(ms)", "--agg", "most=max(ms)"),
            List.of("--agg", "slow=count(*) FILTER (WHERE ms > 1)"))
        .succeeds();
  }

  @Test
  void numbersMergeByTheirOwnRule() {
    assertThat(csv("--by", "shop", "--columns", "row_count,ms_sum,least,most,slow"))
        .containsExactly("shop,row_count,ms_sum,least,most,slow", "a,3,6,1,3,2", "b,1,,,,0");
  }

  @Test
  void aConditionOnATotalIsSaidToTestStoredRows() {
    assertThat(query(List.of("--where", "row_count > 1 AND month = 9")).succeeds().err())
        .contains("tests row_count in each stored row")
        .doesNotContain("month");
  }

  @Test
  void distinctCountsMergeAndHaveBounds() {
    assertThat(csv("--columns", "user_distinct"))
        .containsExactly("user_distinct,user_distinct_lower,user_distinct_upper", "2,2,2");
  }

  @Test
  void quantilesKeepTheirTypeAndAreNullForNoValues() {
    assertThat(csv("--by", "shop", "--columns", "ms_quantiles,seen_quantiles", "--ranks", "0.5"))
        .containsExactly(
            "shop,ms_p50,ms_p50_lower,ms_p50_upper,seen_p50,seen_p50_lower,seen_p50_upper",
            "a,2.0,2.0,2.0,2026-09-02,2026-09-02,2026-09-02",
            "b,,,,,,");
  }

  @Test
  void itemsComeAsLists() {
    Run run =
        query(
            List.of("--columns", "user_top,user_frequency,user_sample", "--format", "json"),
            List.of("--top", "1", "--frequency", "user=x", "--frequency", "user=it's"),
            List.of("--where", "month = 10"));
    assertThat(run.lines())
        .containsExactly(
            """
            {"user_top":[{"item":"x","count":1,"lower":1,"upper":1,"guaranteed":true}],\
            "user_frequency_total":1,\
            "user_frequency":[{"item":"x","count":1,"lower":1,"upper":1},\
            {"item":"it's","count":0,"lower":0,"upper":0}],\
            "user_sample":["x"]}\
            """);
  }

  @Test
  void itemsKeepTheirTypeAndBytesAreHexadecimal() {
    Path typed = folder.resolve("typed");
    weir(
            List.of("rollup", input, "--where", "ms = 3", "--output", typed),
            List.of("--sample", "n=ms + 1,b=unhex('ff')", "--top", "b=unhex('ff')"),
            List.of("--frequency", "d=0.25"))
        .succeeds();
    assertThat(weir("query", typed, "--frequency=d=0.250", "--format=json").succeeds().out())
        .contains("\"n_sample\":[4]", "\"b_sample\":[\"FF\"]", "{\"item\":\"FF\",\"count\":1")
        .contains("{\"item\":\"0.250\",\"count\":1");
  }

  @Test
  void theTableForPeopleIsInKeyOrderWithOneCellForEachSketch() {
    assertThat(query("--by", "month", "--columns", "ms_quantiles,user_top", "--ranks=0,1").lines())
        .containsExactly(
            "month  ms_quantiles  user_top",
            "-----  ------------  --------",
            "    9  min: 2        x: 1",
            "       max: 3        y: 1",
            "   10  min: 1        x: 1",
            "       max: 1");
  }

  @Test
  void estimatesForPeopleLoseOnlyMeaninglessDigits() {
    assertThat(EstimateText.rounded(190.5912, 188.7041, 192.5163))
        .isEqualTo("190.6 [188.7, 192.6]");
    assertThat(EstimateText.rounded(-123456, -124700, -122200))
        .isEqualTo("-123500 [-124700, -122200]");
    assertThat(EstimateText.rounded(0.125, 0.125, 0.125)).isEqualTo("0.125");
  }

  @Test
  void everyColumnAnswersAlsoWhenNoRowIsChosen() {
    Run run = query("--where", "month = 1");
    assertThat(run.lines()).hasSize(3);
    assertThat(run.lines().get(2).strip()).matches("NULL( +NULL){10}");
  }

  @Test
  void aRollupOfNoRowsCanBeQueried() {
    Path empty = folder.resolve("empty");
    weir("rollup", input, "--by=shop", "--top=user", "--where=ms < 0", "-o", empty).succeeds();
    assertThat(weir("query", empty, "--by=shop", "--format=csv").lines())
        .containsExactly("shop,row_count,user_top");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "csv", "tsv", "json"})
  void answersCanBeWrittenInEveryFormat(String format) {
    Path answers = folder.resolve(format);
    assertThat(query("--by=shop", "--output", answers, "--output-format", format).lines())
        .isEmpty();
    String read = "SELECT shop, row_count, user_distinct FROM t ORDER BY shop";
    assertThat(weir("sql", "--table", "t=" + answers, "--format=csv", "-e", read).lines())
        .containsExactly("shop,row_count,user_distinct", "a,3,2", "b,1,0");
  }

  @Test
  void aTableMadeByPlainSqlIsUnderstood() {
    Path plain = folder.resolve("plain");
    sql(
        "INSERT OVERWRITE DIRECTORY '"
            + plain
            + "' USING parquet SELECT id % 2 AS odd, count(*) AS row_count, max(id) AS last,"
            + " cms_sketch(id) AS ids, X'0102' AS hash FROM range(10) GROUP BY odd");
    weir("query", plain).failsWith("Column hash", "--columns");
    Run run = weir("query", plain, "--by=hash", "--frequency=ids=3");
    assertThat(run.succeeds().out()).contains("3: 1", "total: 10");
    assertThat(run.err()).contains("does not say how to merge odd, last");
    assertThat(
            weir("query", plain, "--columns=row_count", "--agg=last=max(last)", "--format=csv")
                .lines())
        .containsExactly("row_count,last", "10,9");
  }

  @Test
  void thePlanShowsWeirsOperator() {
    assertThat(query("--by=shop", "--explain").succeeds().out())
        .contains("WeirAggregate", "sketch_merge");
  }

  @Test
  void everyFamilyIsRolledUpAndRead() {
    Path all = folder.resolve("all");
    List<String> measures =
        List.of(
            "theta=theta_sketch(user)",
            "fm=fm_sketch(user, 64)",
            "net=count_sketch(user, weight => 2 - ms)",
            "mg=misra_gries_topk(user)",
            "heap=cms_topk(user, capacity => 5)",
            "bloom=bloom_sketch(user, 1000)",
            "t=tdigest_quantiles(ms)",
            "gk=gk_quantiles(ms, 0.1)",
            "recent=dgim_sketch(seen, INTERVAL 40 DAYS)");
    weir(
            "rollup",
            input,
            "--output",
            all,
            "--by",
            "month,shop",
            measures.stream().map(measure -> "--agg=" + measure).toList())
        .succeeds();
    Run asked =
        weir(
            List.of("query", all, "--format=json", "--top=1", "--ranks=0.5", "--since=2026-09-02"),
            List.of(
                "--frequency=net=y",
                "--frequency=heap=y",
                "--contains=bloom=x",
                "--contains=bloom=z"));
    assertThat(asked.succeeds().out().replace('"', '\''))
        .contains(
            "'theta':2,",
            "'fm':2,",
            "'net':[{'item':'y','count':-1,",
            "'mg':[{'item':'x','count':2,",
            "'heap':[{'item':'y','count':1,",
            "'bloom':[{'item':'x','found':true},{'item':'z','found':false}]",
            "'t_p50':2.0,",
            "'gk_p50':2.0,",
            "'recent_total':3,'recent':2,");
    Run unasked = weir("query", all, "--by", "shop").succeeds();
    assertThat(unasked.out()).contains("total: 3", "x: 2");
    assertThat(unasked.err()).contains("--contains 'bloom=VALUE'", "--since TIME");
  }

  @Test
  void lookupsAndBoundsAreNotSilentlyWrong() {
    Path sketches = folder.resolve("sketches");
    String query =
        """
        SELECT bloom_sketch(id, 100) overfull, bloom_sketch(0.1F) floats, cms_sketch(0.1F) float_counts,
          cms_sketch(0.10000000000000000001) decimals, kll_quantiles(6001002003004005007) ids,
          kll_quantiles(CAST(19.99 AS DECIMAL(38, 18))) prices
        FROM range(500)\
        """;
    weir("sql", "-e", "INSERT OVERWRITE DIRECTORY '%s' USING parquet %s".formatted(sketches, query))
        .succeeds();
    weir("query", sketches, "--contains=overfull=1").failsWith("expected_items => ", "--max-fpp");
    Run run =
        weir(
            List.of("query", sketches, "--ranks=1", "--max-fpp=0.95", "--contains=overfull=1"),
            List.of("--contains=floats=0.1", "--frequency=float_counts=0.1"),
            "--frequency=decimals=0.10000000000000000001");
    assertThat(run.succeeds().out())
        .containsPattern("\\s1: probably")
        .contains("0.1: probably", "0.1: 500", "0.10000000000000000001: 500")
        .contains("[6001002003004004000, 6001002003004006000]")
        .containsPattern("max: 19.99(?! \\[)");
    weir("rollup", sketches, "--distinct=ids", "--output", folder.resolve("nested"))
        .failsWith("sketch_merge");
    weir("rollup", sketches, "--quantiles=ids", "--output", folder.resolve("nested"))
        .failsWith("sketch_merge");
  }

  @Test
  void mistakesSayWhatToDo() {
    query("--by", "day").failsWith("no column 'day'", "month, shop");
    query("--by", "user_top").failsWith("user_top", "merged");
    query("--ranks", "99").failsWith("0.99");
    query("--frequency", "ms=1").failsWith("no frequencies of ms");
    query("--contains", "user=x").failsWith("no Bloom filter user");
    query("--since", "2026-09-02").failsWith("no sliding window");
    weir("query", input).failsWith("holds no sketches", "weir rollup");
  }

  private static Run query(Object... options) {
    return weir("query", table, List.of(Run.words(options)));
  }

  private static List<String> csv(String... options) {
    return query("--format=csv", List.of(options)).lines();
  }
}
