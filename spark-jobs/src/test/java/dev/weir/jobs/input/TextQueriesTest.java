package dev.weir.jobs.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.SqlText;
import dev.weir.jobs.input.ColumnUses.Use;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Queries over CSV and JSON return the value that the file means, or fail with its location. */
class TextQueriesTest extends InputFixture {
  private static final String VERSIONS = "app,version ~ a,1.1 ~ a,1.10 ~ a,1.2 ~ a,1.20";
  private static final int BEYOND_SAMPLE = Reading.SAMPLE_ROWS + 1;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          {"ms":9} ~ {"ms":"120"} ~ {"ms":1000}       | max(ms) FROM t                      | 1000
          {"ms":"9"} ~ {"ms":"120"}                   | max(ms) FROM t                      | 120
          {"a":{"ms":9}} ~ {"a":{"ms":"120.5"}}       | a.ms FROM t ORDER BY 1              | 9.0 120.5
          {"ms":"120"} ~ {"ms":"9"}                   | ms FROM t ORDER BY ms               | 9 120
          {"v":"1.10"} ~ {"v":1.1}                    | v FROM t GROUP BY v ORDER BY v      | 1.1 1.10
          {"d":"2026-03-02"} ~ {"d":"2026-01-31"}     | max(d) FROM t                       | 2026-03-02
          {"a":[9,"120"]}                             | max(x) FROM (SELECT explode(a) x FROM t) | 120
          {"c":"007"} ~ {"c":7}                       | count(DISTINCT c) FROM t            | 2
          {"id":9007199254740993} ~ {"id":9007199254740992} ~ {"id":1.0} \
            | count(DISTINCT id), sketch_distinct(hll_sketch(id)), max(id) FROM t | 3,3,9007199254740993
          {"x":9007199254740993} ~ {"x":0.5}          | max(x) FROM t                       | 9007199254740993.0
          {"x":1e21} ~ {"x":NaN} ~ {"x":2}            | min(x) FROM t                       | 2.0
          {"c":"Z\\u00fcrich"} ~ {"c":"Zu\\u0308rich"} | count(DISTINCT c) FROM t           | 1
          {"c":["Z\\u00fcrich","Zu\\u0308rich"]}      | size(array_distinct(c)) FROM t      | 1
          {"userId":1,"n":2} ~ {"UserID":1,"n":3}     | sum(n) FROM t                       | 5
          {"x":{"a": 1}} ~ {"x":true}                 | x FROM t                            | {"a":1} true
          id ~ 9007199254740993 ~ 1.0                 | max(id) FROM t                      | 9007199254740993
          price ~ "1,249.00" ~ 19.99 ~ 3.50           | max(price) FROM t                   | 1249.0
          price ~ "1,249.00" ~ 19.99                  | price FROM t                        | 1249.0 19.99
          price,n ~ "1,249",1 ~ 19.5,1                | sum(price) FROM t                   | 1268.5
          price,n ~ "12,5",1 ~ 3,1                    | max(price) FROM t                   | 12.5
          price,n ~ "1,249.00",1 | sum(double(replace(price, ',', ''))) FROM t              | 1249.0
          price ~ 3.50 ~ 19.99   | concat('$', price), price * 2 FROM t WHERE price < 10    | $3.50,7.00
          price ~ 19.99 ~ 3.50   | price, count(*) FROM t GROUP BY 1 ORDER BY 1             | 3.5,1 19.99,1
          v,n ~ 1.9,1 ~ 1.10,2 ~ 1.1,4 | sum(n) FROM t WHERE v IN ('1.10', '1.9')           | 3
          v,n ~ 1.9,1 ~ 1.10,2 ~ 1.1,4 | sum(n) FROM t WHERE v NOT IN ('1.10', '1.9')       | 4
          v ~ 3.9 ~ 3.10 ~ 3.11        | v FROM t                                           | 3.9 3.10 3.11
          v ~ 3.9 ~ 3.10 ~ 3.11        | v FROM t GROUP BY v ORDER BY v                     | 3.10 3.11 3.9
          sku ~ 12E3 ~ 45E1            | sku FROM t GROUP BY sku ORDER BY sku               | 12E3 45E1
          x ~ 1.2E3 ~ 45E+1            | max(x) FROM t                                      | 1200.0
          price ~ 9.5 ~ 9.90 ~ 19.99   | price, typeof(price) FROM t LIMIT 1                | 9.5,double
          price ~ 9.5 ~ 9.90 ~ 19.99   | coalesce(price, 0) FROM t                          | 9.5 9.9 19.99
          price ~ 9.5 ~ 9.90 ~ 19.99   | price FROM t GROUP BY price ORDER BY price         | 9.5 9.9 19.99
          price ~ 9.5 ~ 9.90 ~ 19.99   | price FROM t WHERE price > 10 GROUP BY price       | 19.99
          {"t":"2026-01-01T10:00:00Z"} ~ {"t":"2026-01-01T10:00:00.500Z"} | max(t) FROM t   | 2026-01-01T10:00:00.500Z
          {"t":"2026-01-01T10:00:00+09:00"} ~ {"t":"2026-01-01T05:00:00Z"} | max(t) FROM t  | 2026-01-01T05:00:00Z
          {"t":"2026-01-01T10:00:00+09:00"} ~ {"t":"2026-01-01T05:00:00+01:00"} | max(t) FROM t | 2026-01-01T04:00:00Z
          {"d":"2026-1-9"} ~ {"d":"2026-1-10"}        | max(d) FROM t                       | 2026-01-10
          h ~ 09:05 ~ 10:30                           | max(h) FROM t                       | 10:30
          h ~ 9:05 ~ 10:30             | hour(max(to_timestamp(h, 'H:mm'))) FROM t          | 10
          p ~ $9.00 ~ $120.00          | max(double(replace(p, '$', ''))) FROM t            | 120.0
          id ~ 9 ~ 120                 | id FROM t WHERE trim(id) <> '' ORDER BY id         | 9 120
          id ~ 17850.0 ~ 17850                        | count(DISTINCT id) FROM t           | 1
          ms ~ 9 ~ n/a ~ 120     | try_cast(ms AS INT) ms FROM t ORDER BY ms DESC LIMIT 1   | 120
          ms ~ 9 ~ n/a ~ 120     | max(int(ms)) FROM t WHERE ms <> 'n/a'                    | 120
          zip ~ 94105 ~ 02134 ~ 10001                 | min(zip) FROM t                     | 02134
          invoice ~ 536365 ~ C536379 ~ 536366         | max(invoice) FROM t                 | C536379
          d,h ~ 31/01/2026,10:00 | hour(to_timestamp(concat(d, ' ', h))) FROM t             | 10
          day ~ 20260131                              | to_date(day, 'yyyyMMdd') FROM t     | 2026-01-31
          day ~ 46083            | date_add('1899-12-30', int(day)) FROM t                  | 2026-03-02
          s ~ 1767225600                              | year(to_timestamp(s)) FROM t        | 2026
          k,n ~ Shell,10 ~ BP,5 ~ Total,30 ~ Colgate Total,4 ~ Eni,1 | sum(n) FROM t        | 50
          """)
  void returnsExpectedValue(String lines, String query, String expected) throws IOException {
    assertThat(runSql(lines, "SELECT " + query)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          {"ms":9} ~ {"ms":"n/a"} ~ {"ms":1000} | max(ms) FROM t            | line 2 | 'n/a'   | --null
          {"a":{"ms":9}} ~ {"a":{"ms":"-"}}     | * FROM t ORDER BY a.ms    | line 2 | '-'     | --null
          ms ~ 9 ~ 120 ~ n/a ~ 1000             | max(ms) FROM t            | line 4 | 'n/a'   | --null
          ms ~ 9 ~ NA ~ NA ~ NA ~ 120           | * FROM t ORDER BY ALL     | line 3 | 'NA'    | --null
          ms ~ 9 ~ 120 ~ 12ms                   | min(nullif(ms, '')) FROM t | line 4 | '12ms' | --schema
          ms ~ 9 ~ n/a                          | sum(ms) FROM t            | line 3 | 'n/a'   | --null
          d ~ 2026-03-02 ~ unknown              | max(d) FROM t             | line 3 | unknown | --null
          d ~ 01/02/2026 ~ 02/01/2026           | max(d) FROM t             | line 2 | 01/02   | --date-format
          {"userId":1} ~ {"UserID":2}           | userId FROM t             | line 2 | 'userId' | 'UserID'
          p ~ $9 ~ $120                         | max(p) FROM t             | line 2 | '$9'    | --schema
          {"d":"31/01/2026"} ~ {"d":"01/02/2026"} | max(d) FROM t           | line 1 | 31/01   | --date-format
          {"u":{"id":1,"ID":2}}                 | u.id FROM t               | line 1 | 'id'    | 'ID'
          userId,UserID ~ 1,2                   | userid FROM t             | line 1 | 'userId' | 'UserID'
          {"id":"17850.0"} ~ {"id":17850}       | count(DISTINCT id) FROM t | line 1 | '17850' | --schema
          k,n ~ Total,30 ~ a,10 ~ b,20          | sum(n) FROM t             | line 2 | total   | --totals-row
          day ~ 46083                           | to_date(day) FROM t       | line 2 | '46083' | date_add
          day ~ 46083                           | to_date(trim(day)) FROM t | line 2 | '46083' | date_add
          day ~ 20260131                        | to_date(day) FROM t       | line 2 | 20260131 | --date-format yyyyMMdd
          ms ~ 9 ~ 120 ~ n/a ~ 1000             | max(trim(ms)) FROM t      | line 4 | 'n/a'   | --null
          ms ~ 9 ~ 120                          | max(trim(ms)) FROM t      | line 3 | '120'   | Cast
          w ~ 9 kg ~ 120 kg                     | max(w) FROM t             | line 3 | 120 kg  | replace(w, 'kg', '')
          p ~ 9.00 USD ~ 120.00 USD             | max(p) FROM t             | line 3 | 120.00  | replace(p, 'USD', '')
          p ~ $9.00 ~ $120.00                   | max(p) FROM t             | line 2 | $9.00   | replace(p, '$', '')
          h ~ 9:05 ~ 10:30                      | max(h) FROM t             | line 3 | '10:30' | to_timestamp(h, 'H:mm')
          p ~ 9.9 ~ 9.90 ~ 19.99     | p FROM t GROUP BY p ORDER BY p       | line 3 | '9.90' and also '9.9' | --schema
          p ~ 9.9 ~ 9.90 ~ 19.99     | p FROM t WHERE p > 10 GROUP BY p     | line 3 | '9.90' and also '9.9' | --schema
          {"d":"2026-1-9"} ~ {"d":"2026-1-10"} | max(d), min(length(d)) FROM t | line 2 | 2026-1-10 | --schema
          day ~ 46083.5                         | to_timestamp(day) FROM t  | line 2 | 46083.5 | date_add
          day ~ 2026-03-02 ~ 46083              | year(day) FROM t          | line 3 | '46083' | date_add
          {"day":"46083"}                       | CAST(day AS DATE) FROM t  | line 1 | '46083' | date_add
          {"day":46083}                         | to_date(day) FROM t       | line 1 | '46083' | date_add
          """)
  void rejectsAmbiguousValue(String lines, String query, String line, String value, String fix) {
    assertRefused(() -> runSql(lines, "SELECT " + query), "in.", line, value, fix);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(DISTINCT concat(app, '/', version)) FROM t",
        "SELECT count(DISTINCT version) FROM t",
        "SELECT sketch_distinct(hll_sketch(version)) FROM t",
        "SELECT count(*) FROM (SELECT DISTINCT * FROM t)",
        "SELECT count(*) FROM (SELECT version FROM t GROUP BY ALL ORDER BY 1)",
        "SELECT 4 * count(*) FROM t WHERE version = '1.10'",
        "SELECT count(*) FROM t a JOIN t b USING (version)",
        "SELECT count(DISTINCT md5(v || '')) FROM (SELECT '' v WHERE false UNION ALL SELECT string(version) FROM t)",
        "WITH w AS (SELECT coalesce(version) v FROM t) SELECT count(DISTINCT lpad(b.v, 5)) FROM w a, w b",
        "CREATE TEMP VIEW w (v) AS SELECT version FROM t; SELECT count(DISTINCT v || '') FROM w",
        "SELECT (SELECT count(DISTINCT upper(version)) FROM t)"
      })
  void versionsStayDistinct(String script) throws IOException {
    assertThat(runSql(VERSIONS, script)).isEqualTo("4");
  }

  @Test
  void rollupExpressionsPreserveSpelling() throws IOException {
    String key = "concat(app, '/', version)";
    assertThat(
            read(
                writeLines(VERSIONS),
                new ColumnUses().expression(key, Use.KEY),
                rows -> rows.selectExpr(key)))
        .containsExactly("a/1.1", "a/1.10", "a/1.2", "a/1.20");
  }

  @Test
  void optionsResolveAmbiguousValues() throws IOException {
    String json = "{\"ms\":9} ~ {\"ms\":\"n/a\"} ~ {\"ms\":\"120\"}";
    assertThat(runSql(json, "SELECT max(ms) FROM t", "--null=n/a")).isEqualTo("120");
    assertThat(runSql(json, "SELECT max(ms) FROM t", "--schema=ms STRING")).isEqualTo("n/a");
  }

  @Test
  void dateFormatAppliesToCompactDates() throws IOException {
    assertThat(runSql("d ~ 20260131", "SELECT to_date(d) FROM t", "--date-format=yyyyMMdd"))
        .isEqualTo("2026-01-31");
  }

  @Test
  void filterWithInListKeepsVersionsDistinct() throws IOException {
    String filter = "version in ('1.10', '1.2')";
    assertThat(
            read(
                writeLines(VERSIONS),
                new ColumnUses().expression(filter),
                rows -> rows.where(filter)))
        .containsExactly("1.10", "1.2");
  }

  @Test
  void storedFractionsAreTextOnlyIfTheyCollide() throws IOException {
    Path file = writeLines("account,price ~ 4000.10,9.5 ~ 4000.1,9.90");
    assertThat(read(file, new ColumnUses().all(Use.STORED)))
        .containsExactly("4000.10|9.5", "4000.1|9.9");
  }

  @Test
  void copiedKeyDoesNotHideExtraColumn() throws IOException {
    List<Path> files = List.of(write("1.csv", "a\n1\n"), write("2.csv", "a,b\n1,2\n"));
    ColumnUses uses = new ColumnUses().copyAll(Use.CARRIED).column("a", Use.SORTED);
    assertRefused(() -> read(files, uses), "2.csv, line 1", "the first file lacks");
  }

  @Test
  void jsonSupportsDeclaredNestedTypes() throws IOException {
    assertThat(
            runSql(
                "{\"m\":{\"7\":\"2\"},\"v\":{\"a\":[1]},\"b\":\"YQ==\",\"s\":86400,\"r\":{\"x\":1,\"y\":2}}",
                "SELECT m[7], to_json(v), string(b), day(s), r.y FROM t",
                "--schema=m MAP<INT,INT>, v VARIANT, b BINARY, s TIMESTAMP, r STRUCT<y:INT>"))
        .isEqualTo("2,{\"a\":[1]},a,2,2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          7          | n/a   | max(x)     | --null
          9 kg       | 10 kg | max(x)     | line 5003
          n/a        | 7     | max(x)     | line 2
          2026-03-02 | 46083 | to_date(x) | line 5003
          """)
  void rejectsValueBeyondSample(String early, String late, String expression, String message) {
    spark.conf().set("spark.sql.files.maxPartitionBytes", "8000");
    String lines = "x ~ " + (early + " ~ ").repeat(BEYOND_SAMPLE) + late;
    assertRefused(() -> runSql(lines, "SELECT " + expression + " FROM t"), message);
  }

  @Test
  void versionBeyondSampleKeepsItsSpelling() throws IOException {
    String lines = "x,y ~ " + ",1 ~ ".repeat(BEYOND_SAMPLE) + "1.1,1 ~ 1.10,1";
    assertThat(runSql(lines, "SELECT count(DISTINCT concat(x, y)) FROM t")).isEqualTo("2");
  }

  @Test
  void jsonErrorInLaterSplitHasLineNumber() {
    spark.conf().set("spark.sql.files.maxPartitionBytes", "40");
    String lines = "{\"ms\":9} ~ ".repeat(9) + "{\"ms\":\"n/a\"}";
    assertRefused(() -> runSql(lines, "SELECT max(ms) FROM t"), "in.json, line 10");
  }

  @ParameterizedTest
  @CsvSource({
    "ITEM, 1, false",
    "KEY, 1, true",
    "ITEM, 5001, false",
    "ITEM, 5001, true",
    "KEY, 5001, true"
  })
  void rejectsIdsWithTwoSpellings(Use use, int rowCount, boolean plainFirst) throws IOException {
    List<Path> files =
        List.of(
            write("a.csv", "id\n" + (plainFirst ? "17850\n" : "17850.0\n").repeat(rowCount)),
            write("b.csv", "id\n" + (plainFirst ? "17850.0\n" : "17850\n")));
    assertRefused(
        () -> read(files, new ColumnUses().column("id", use)),
        "a.csv, line 2",
        "b.csv, line 2",
        "'17850.0'",
        "'17850'",
        "--schema");
    assertThat(read(files, new ColumnUses().column("id", use), "--schema=id BIGINT"))
        .containsOnly("17850");
    assertThat(read(files, new ColumnUses().all(Use.CARRIED))).containsOnly("17850", "17850.0");
  }

  @Test
  void batchOfFloatIdsNeedsSchema() throws IOException {
    Path file = write("in.csv", "id\n17850.0\n");
    assertRefused(() -> read(file, new ColumnUses().column("id", Use.ITEM).asBatch()), "--schema");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          4 | North,10 ~ South,20 ~ Total,30 ~ Exported by Ann,
          4 | North,10 ~ South,20 ~ Total,15 ~  ~ Source: ledger ~ Page 1
          4 | North,4 ~ North,6 ~ North Total,10 ~ South,20 ~ South Total,20 ~ Grand Total,30
          4 | Oslo,4 ~ Bergen,6 ~ North Total,10 ~ Rome,5 ~ Bari,15 ~ Total South,20
          4 | a,4 ~ b,6 ~ Subtotal,10 ~ c,5 ~ d,15 ~ Subtotal,20 ~ Total,30
          """)
  void totalsAreRejectedOrSkipped(int line, String rows) throws IOException {
    String lines = "region,n ~ " + rows;
    assertRefused(() -> runSql(lines, "TABLE t"), "line " + line, "--totals-row");
    assertThat(runSql(lines, "SELECT sum(n), count_if(n IS NULL) FROM t", "--totals-row=skip"))
        .isEqualTo("30,0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# Exported: 2026-03-02 ~ k,n",
        "# Exported: March 2, 2026 ~ # Rows: 1 ~ k,n",
        "# Exported: a, b, c ~  ~ k,n",
        "# Visits ~ # by Ann ~ k,n",
        "Exported: 2026-03-02 ~ Rows: 1 ~ k,n",
        "# of items,n",
        "Q1: name,n"
      })
  void commentsAboveHeaderAreSkipped(String top) throws IOException {
    String lines = top + " ~ x,7";
    assertThat(runSql(lines, "TABLE t")).isEqualTo("x,7");
    assertThat(read(writeLines(lines), new ColumnUses().column("n", Use.SUMMED)))
        .containsExactly("7");
  }

  /** Lines are separated by " ~ ". */
  private Path writeLines(String lines) throws IOException {
    return write(lines.startsWith("{") ? "in.json" : "in.csv", lines.replace(" ~ ", "\n") + "\n");
  }

  /** The rows of a script over the table t, separated by spaces. */
  private String runSql(String lines, String script, String... options) throws IOException {
    InputOptions parsed = new InputOptions();
    new CommandLine(parsed).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(options);
    Console console = new Console(new PrintWriter(notes), new PrintWriter(notes), false);
    Input input = Input.open(spark, List.of(writeLines(lines).toString()), parsed, console);
    List<String> statements = SqlText.statements(script);
    List<String> rows = new ArrayList<>();
    Input.runWithViews(
        spark,
        Map.of("t", input),
        statements,
        () ->
            statements.forEach(
                sql -> spark.sql(sql).collectAsList().forEach(row -> rows.add(row.mkString(",")))));
    return String.join(" ", rows);
  }
}
