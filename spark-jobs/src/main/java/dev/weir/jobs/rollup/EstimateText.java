package dev.weir.jobs.rollup;

import static org.apache.spark.sql.functions.array_join;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.transform;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Writes estimates for people: "3041 [2993, 3090]", or the number alone where it is exact. */
final class EstimateText {
  /** Beyond this many zeros, a number is clearer with an exponent. */
  private static final int MAX_PLAIN_SCALE = 15;

  private EstimateText() {}

  /** A struct of lower, upper and the named estimate. */
  static Column bounded(Column bounds, String estimateField) {
    Column estimate = bounds.getField(estimateField).cast("string");
    Column lower = bounds.getField("lower").cast("string");
    Column upper = bounds.getField("upper").cast("string");
    return when(lower.equalTo(upper), estimate)
        .otherwise(concat(estimate, lit(" ["), lower, lit(", "), upper, lit("]")));
  }

  /** Structs of item, count, lower and upper, one on each line. */
  static Column counts(Column items) {
    return array_join(
        transform(
            items,
            item ->
                concat(item.getField("item").cast("string"), lit(": "), bounded(item, "count"))),
        "\n");
  }

  /** A struct of the doubles estimate, lower and upper, without the digits that mean nothing. */
  static Column rounded(Column bounds) {
    UDF1<Row, String> format =
        row ->
            row == null || row.anyNull()
                ? null
                : rounded(row.getDouble(0), row.getDouble(1), row.getDouble(2));
    return udf(format, DataTypes.StringType).apply(bounds);
  }

  /** Keeps two digits of the distance between the bounds, and rounds the bounds outwards. */
  static String rounded(double estimate, double lower, double upper) {
    // Adjacent bounds on a short number only say that digits after the 15th are unknown.
    boolean isShortNumber =
        Math.abs(estimate) < 1e15 && BigDecimal.valueOf(estimate).precision() <= 15;
    if (lower == upper
        || (isShortNumber && lower == Math.nextDown(estimate) && upper == Math.nextUp(estimate))) {
      return Double.isFinite(estimate) ? text(BigDecimal.valueOf(estimate)) : "" + estimate;
    }
    if (!Double.isFinite(upper - lower)) {
      return estimate + " [" + lower + ", " + upper + "]";
    }
    int scale = 1 - (int) Math.floor(Math.log10(upper - lower));
    return text(BigDecimal.valueOf(estimate).setScale(scale, RoundingMode.HALF_EVEN))
        + " ["
        + text(BigDecimal.valueOf(lower).setScale(scale, RoundingMode.FLOOR))
        + ", "
        + text(BigDecimal.valueOf(upper).setScale(scale, RoundingMode.CEILING))
        + "]";
  }

  private static String text(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    return Math.abs(stripped.scale()) > MAX_PLAIN_SCALE
        ? stripped.toString()
        : stripped.toPlainString();
  }
}
