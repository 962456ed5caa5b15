package dev.weir.jobs;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.TimeoutException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.util.QueryExecutionListener;

/**
 * Runs each argument as a SQL statement. For each it prints a line with its rows, a tab, and the
 * nodes of Weir and Comet in the final plans that it ran. It compiles on Java 17.
 */
public final class StatementRunner {
  private static final Pattern NODE_NAME = Pattern.compile("\\b(Weir|Comet)\\w+");

  private StatementRunner() {}

  public static void main(String[] statements) throws TimeoutException {
    SparkSession spark = SparkSession.builder().getOrCreate();
    Set<String> nodeNames = new ConcurrentSkipListSet<>();
    spark
        .listenerManager()
        .register(
            new QueryExecutionListener() {
              @Override
              public void onSuccess(String action, QueryExecution execution, long nanos) {
                String plan = execution.executedPlan().toString().split("== Initial Plan", -1)[0];
                NODE_NAME.matcher(plan).results().map(MatchResult::group).forEach(nodeNames::add);
              }

              @Override
              public void onFailure(String action, QueryExecution execution, Exception failure) {}
            });
    try {
      for (String statement : statements) {
        List<Row> rows = spark.sql(statement).collectAsList();
        spark.sparkContext().listenerBus().waitUntilEmpty();
        System.out.println(rows.toString().replace('\n', ' ') + "\t" + String.join(" ", nodeNames));
        nodeNames.clear();
      }
    } finally {
      spark.stop();
    }
  }
}
