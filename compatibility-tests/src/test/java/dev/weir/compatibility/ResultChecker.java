package dev.weir.compatibility;

import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Descending$;
import org.apache.spark.sql.catalyst.expressions.SortDirection;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;

/** Runs statements with Weir in {@code session}, and adds each verdict to {@code statistics}. */
record ResultChecker(SparkSession session, RunStatistics statistics) {
  /**
   * One checked statement. Its string form is the failure message.
   *
   * @param reference the expected result, or the baseline's if Weir changes the result
   */
  record Check(Pass pass, String sql, Verdict verdict, QueryResult reference, Execution actual) {
    @Override
    public String toString() {
      return "%n-- %s in pass %s%n%s%n-- Expected%n%s%n-- Actual%n%s%n"
          .formatted(
              verdict,
              pass,
              sql,
              reference,
              actual.exception() == null ? actual.result() : actual.exception());
    }
  }

  /** Runs {@code sql} a second time, without Weir, only if its result is not {@code expected}. */
  Check check(Pass pass, String sql, QueryResult expected) {
    Execution actual = pass.runWithWeir(session, sql);
    QueryResult reference = expected;
    Verdict verdict = Verdict.EXPECTED;
    if (!actual.result().equals(expected)) {
      QueryResult baseline = pass.runWithoutWeir(session, () -> session.sql(sql)).result();
      if (!actual.result().equals(baseline) && actual.nodes().fallbacks() > 0) {
        // A sort that fell back spilled too, and Spark's merge of spills reorders ties.
        baseline =
            pass.runWithSpillThreshold(() -> pass.runWithoutWeir(session, () -> session.sql(sql)))
                .result();
      }
      if (actual.result().equals(baseline)) {
        verdict = baseline.isError() ? Verdict.BASELINE_ERROR : Verdict.BASELINE_ROWS;
      } else {
        reference = baseline;
        verdict =
            differsOnlyInTieOrder(pass, sql, actual, baseline)
                ? Verdict.TIE_ORDER
                : Verdict.DIFFERENT;
      }
    }
    statistics.add(pass, actual.nodes(), verdict);
    return new Check(pass, sql, verdict, reference, actual);
  }

  private boolean differsOnlyInTieOrder(
      Pass pass, String sql, Execution actual, QueryResult baseline) {
    if (!actual.mayShuffle() || !actual.result().hasSameRowsInAnyOrder(baseline)) {
      return false;
    }
    LogicalPlan plan = session.sql(sql).queryExecution().analyzed();
    Function<SortDirection, List<String>> runWithTieBreakers =
        direction ->
            pass.runWithoutWeir(
                    session,
                    () -> Dataset.ofRows(session, TieOrder.addTieBreakers(plan, direction)))
                .result()
                .getLines();
    return TieOrder.isValidOrder(
        actual.result().getLines(),
        runWithTieBreakers.apply(Ascending$.MODULE$),
        runWithTieBreakers.apply(Descending$.MODULE$));
  }
}
