package dev.weir.jobs.rollup;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.sum;

import dev.weir.jobs.core.Counts;
import dev.weir.jobs.table.Merge;
import java.io.InterruptedIOException;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Observation;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** How much a table holds, counted while it is written. */
final class Totals {
  private final Observation observation = new Observation();

  /** The same rows. They must have been written before the totals are asked for. */
  Dataset<Row> count(Dataset<Row> groups) {
    return groups.observe(
        observation, sum(Merge.ROW_COUNT).as("row"), functions.count("*").as("group"));
  }

  /** Such as "3 rows into 2 groups". */
  String inWords() throws InterruptedIOException {
    try {
      Map<String, Object> counts = observation.getAsJava();
      return counted(counts, "row") + " into " + counted(counts, "group");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The table is written, but was not counted.");
    }
  }

  /** Spark gives no count where it has found early on that there are no rows. */
  private static String counted(Map<String, Object> counts, String noun) {
    return Counts.counted(counts.get(noun) instanceof Long count ? count : 0, noun);
  }
}
