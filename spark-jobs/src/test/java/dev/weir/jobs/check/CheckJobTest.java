package dev.weir.jobs.check;

import static dev.weir.jobs.Run.sql;
import static dev.weir.jobs.Run.weir;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckJobTest {
  @TempDir static Path table;

  /** The ids 1 to 6,000 in one file, so that a sketch built twice is the same. */
  @BeforeAll
  static void writeTable() {
    sql(
        """
        INSERT OVERWRITE DIRECTORY '%s' USING parquet
        SELECT id, nullif(id %% 3, 0) team, IF(id %% 7 = 0, double('NaN'), id %% 5) score,
               date_add(DATE '2026-01-01', INT(id %% 9)) day, TIMESTAMP_NTZ '2026-01-01 12:00:00' noon,
               CASE id %% 4 WHEN 0 THEN 'a' WHEN 1 THEN 'A' WHEN 2 THEN 'b' END word,
               CAST(NULL AS INT) nothing
        FROM range(1, 6001, 1, 1)\
        """
            .formatted(table));
  }

  @Test
  void exactSketchesHaveNoErrorInAnyGroup() throws IOException {
    List<JsonNode> report =
        check(
            "--by=team",
            "--distinct=word,nothing",
            "--quantiles=day,noon",
            "--top=folded=word COLLATE UTF8_LCASE,pair=struct(day, word)",
            "--agg=p=kll_quantiles(score, k => 4000)");
    assertThat(report)
        .extracting(row -> row.get("column").asText())
        .containsExactly(
            "word_distinct",
            "word_distinct",
            "day_quantiles",
            "day_quantiles",
            "noon_quantiles",
            "noon_quantiles",
            "folded_top",
            "folded_top",
            "pair_top",
            "pair_top",
            "p",
            "p");
    for (int own : List.of(0, 4, 6, 8, 10)) {
      assertThat(report.get(own).get("groups").asInt()).isEqualTo(3);
      assertThat(report.get(own).get("max_error_pct").asDouble(-1)).as("row %s", own).isZero();
      assertThat(report.get(own).get("in_bounds_pct").asDouble()).isEqualTo(100);
    }
    assertThat(report.get(6).get("recall_pct").asDouble()).isEqualTo(100);
    assertThat(report.get(9).get("recall_pct").asDouble()).isEqualTo(100);
    assertThat(report.get(11).get("sketch").asText()).isEqualTo("DataSketches KLL(4000)");
  }

  @Test
  void theErrorsAreThoseThatSqlShows() throws IOException {
    List<JsonNode> report =
        check(
            "--ranks=0.5",
            "--k=2",
            "--agg=d=hll_sketch(id, 5)",
            "--agg=q=kll_quantiles(id, 8)",
            "--agg=v=ddsketch_quantiles(id, 0.1)",
            "--agg=t=space_saving_topk(least(id, 1001), 1)");
    String[] expected =
        sql("""
        SELECT abs(sketch_distinct(hll_sketch(id, 5)) - 6000) / 60,
               abs(sketch_quantile(kll_quantiles(id, 8), 0.5) - 3000) / 60,
               sketch_quantile(ddsketch_quantiles(id, 0.1), 0.5), length(hll_sketch(id, 5))
        FROM parquet.`%s`\
        """
                .formatted(table))
            .get(1)
            .split(",", -1);
    double median = Double.parseDouble(expected[2]);
    assertError(report.get(0), Double.parseDouble(expected[0]));
    assertError(report.get(2), Double.parseDouble(expected[1]));
    assertError(report.get(4), 100 * Math.abs(median - 3000) / Math.max(median, 3000));
    assertThat(report.get(0).get("mean_bytes").asText()).isEqualTo(expected[3]);
    assertThat(report.get(0).get("promised_pct").asDouble()).isBetween(20.0, 80.0);
    assertThat(report.get(6).get("recall_pct").asDouble()).as("one of two").isEqualTo(50);
  }

  @Test
  void aSampleOfTheChosenGroups() throws IOException {
    assertThat(check("--by=id", "--where=id > 10", "--groups=7", "--distinct=day"))
        .extracting(row -> row.get("groups").asInt())
        .containsExactly(7, 7);
  }

  @Test
  void whatCannotBeJudgedIsRefused() {
    weir("check", table).failsWith("--distinct");
    weir("check", table, "--top=id", "--groups=0").failsWith("--groups is at least 1");
    weir("check", table, "--agg=n=kll_quantiles(id, 8, team)").failsWith("no weight");
    weir("check", table, "--agg=n=reservoir_sample(id)").failsWith("reservoir_sample gives none");
  }

  private static void assertError(JsonNode row, double percent) {
    assertThat(percent).isPositive();
    assertThat(row.get("mean_error_pct").asDouble()).isCloseTo(percent, within(0.001));
  }

  private static List<JsonNode> check(String... options) throws IOException {
    String lines = weir("check", table, "--format=json", List.of(options)).succeeds().out();
    return new ObjectMapper().readerFor(JsonNode.class).<JsonNode>readValues(lines).readAll();
  }
}
