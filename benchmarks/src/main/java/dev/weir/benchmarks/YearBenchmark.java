package dev.weir.benchmarks;

import dev.weir.benchmarks.Lab.Entry;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;

/** Times answers from a year of daily sketches beside exact SQL on the rows behind them. */
public final class YearBenchmark {
  /** Latencies are whole milliseconds, which makes the exact percentile as quick as it can be. */
  static final String YEAR =
      """
      SELECT date_add(DATE '2026-01-01', INT(id * 365 DIV 200000000)) day,
             xxhash64(pmod(xxhash64(id, 2), 20000000)) user_id,
             concat('/product/', INT(floor(pow(1000000, rand(3)))), '/view') url,
             INT(exp(4 + randn(4))) latency
      FROM range(0, 200000000, 1, 32)\
      """;

  private static final String DAILY =
      """
      SELECT day, hll_sketch(user_id) users, ddsketch_quantiles(latency) latency,
             space_saving_topk(url) pages
      FROM year GROUP BY day\
      """;

  /** Both queries give rows that end in a number. Those may differ by this share. */
  private record Question(String name, String sketched, String exact, double tolerance) {}

  private static final List<Question> QUESTIONS =
      List.of(
          new Question(
              "distinct users",
              "SELECT sketch_distinct(sketch_merge(users)) FROM daily",
              "SELECT count(DISTINCT user_id) FROM year",
              0.025),
          new Question(
              "p99 latency",
              "SELECT sketch_quantile(sketch_merge(latency), 0.99) FROM daily",
              "SELECT percentile(latency, 0.99) FROM year",
              0.01),
          new Question(
              "top 10 pages",
              "SELECT item, count FROM (SELECT inline(sketch_topk(sketch_merge(pages), 10)) FROM daily)",
              "SELECT url, count(*) n FROM year GROUP BY url ORDER BY n DESC LIMIT 10",
              0.001));

  private YearBenchmark() {}

  /** Takes the data folder. */
  public static void main(String[] args) {
    try (Lab lab = new Lab(Path.of(args[0]))) {
      lab.useTable("year", YEAR, false);
      lab.useTable("daily", DAILY, true);
      Lab.printHeader("Question", "Sketches, s", "Exact SQL, s", "Times faster");
      for (Question question : QUESTIONS) {
        long start = System.nanoTime();
        List<Row> exact = lab.under(Lab.STOCK, () -> lab.sql(question.exact).collectAsList());
        double exactSeconds = (System.nanoTime() - start) / 1e9;
        lab.dropShuffles();
        requireAgreement(question, lab.sql(question.sketched).collectAsList(), exact);
        double seconds = lab.race(List.of(new Entry(question.sketched, Map.of())))[0];
        Lab.printRow(question.name, seconds, exactSeconds, exactSeconds / seconds);
      }
    }
  }

  private static void requireAgreement(Question question, List<Row> sketched, List<Row> exact) {
    for (int i = 0; i < exact.size(); i++) {
      Row own = sketched.get(i);
      int last = own.length() - 1;
      double ratio =
          own.<Number>getAs(last).doubleValue() / exact.get(i).<Number>getAs(last).doubleValue();
      if (Math.abs(ratio - 1) > question.tolerance
          || (last > 0 && !own.get(0).equals(exact.get(i).get(0)))) {
        throw new IllegalStateException("The answers differ: " + sketched + " and " + exact);
      }
    }
  }
}
