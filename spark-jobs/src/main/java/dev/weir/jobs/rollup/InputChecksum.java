package dev.weir.jobs.rollup;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.hash;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.shiftleft;
import static org.apache.spark.sql.functions.shiftright;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.to_json;
import static org.apache.spark.sql.functions.xxhash64;

import dev.weir.jobs.core.ColumnNames;
import dev.weir.jobs.table.Batch;
import dev.weir.jobs.table.Merge;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.VariantType;

/**
 * Identifies the rows of a batch, whatever their order and files. Tables store it, so neither the
 * hash nor the format of {@link #serialize} may change.
 *
 * @param digest 128 bits, from the sums of two 64-bit hashes of each row
 * @param columnCount the number of input columns in {@code digest}
 * @param measureSum the sum of a 32-bit hash of the aggregated columns, or "" if there is none. It
 *     remains comparable after a compaction has dropped keys.
 * @param v1Checksum {@code ROWS:SUM} as version 1 tables store it, or null if not computed
 */
record InputChecksum(
    long rowCount, String digest, int columnCount, String measureSum, String v1Checksum) {
  private static final String SUM_PREFIX = "weir checksum ";
  private static final int DIGEST_SUM_COUNT = 4;
  private static final int DIGEST_HEX_LENGTH = 32;

  /** Lossless, and independent of the session's settings. */
  private static final Map<String, String> JSON_OPTIONS =
      Map.of(
          "ignoreNullFields", "true",
          "timeZone", "UTC",
          "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS",
          "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");

  /** A rollup's rows, which can be used again without reading the input, and their checksum. */
  record Result(Dataset<Row> groups, InputChecksum checksum) {}

  /** Rolls up {@code rows}, and computes their checksum in the same pass. */
  static Result compute(Rollup rollup, Dataset<Row> rows, boolean includeV1) {
    List<String> sources = rollup.sources(rows);
    List<String> measured = rollup.listMeasureSources(rows);
    List<String> keys = sources.stream().filter(name -> !measured.contains(name)).toList();
    Column measureHash = xxhash64(listHashInputs(lit(0), rows, measured, InputChecksum::encode));
    Column firstHash = xxhash64(listHashInputs(measureHash, rows, keys, InputChecksum::encode));
    Column secondHash = xxhash64(listHashInputs(lit(1), rows, sources, InputChecksum::encode));
    // Sums of 32-bit halves fit a BIGINT, which is much faster to aggregate than a DECIMAL.
    List<Column> terms = new ArrayList<>();
    for (Column hash : List.of(firstHash, secondHash)) {
      terms.add(shiftright(hash, Integer.SIZE));
      terms.add(shiftright(shiftleft(hash, Integer.SIZE), Integer.SIZE));
    }
    terms.add(shiftright(measureHash, Integer.SIZE));
    if (includeV1) {
      terms.add(hash(listHashInputs(lit(0), rows, sources, InputChecksum::encodeV1)));
    }

    Dataset<Row> planned =
        rollup.of(
            rows,
            IntStream.range(0, terms.size())
                .mapToObj(index -> sum(terms.get(index)).as(SUM_PREFIX + index))
                .toArray(Column[]::new));
    // As an RDD it keeps its shuffle, so the second use does not read the input again.
    Dataset<Row> groups = rows.sparkSession().createDataFrame(planned.javaRDD(), planned.schema());
    List<String> sums = sumOverGroups(groups, terms.size());
    String rowCount = sums.get(terms.size());
    String digest = DigestUtils.sha256Hex(String.join(":", sums.subList(0, DIGEST_SUM_COUNT)));
    return new Result(
        groups,
        new InputChecksum(
            Long.parseLong(rowCount),
            digest.substring(0, DIGEST_HEX_LENGTH),
            sources.size(),
            measured.isEmpty() ? "" : sums.get(DIGEST_SUM_COUNT),
            includeV1 ? rowCount + ":" + sums.get(DIGEST_SUM_COUNT + 1) : null));
  }

  /** Returns the total of each checksum column in decimal notation, and then the row count. */
  private static List<String> sumOverGroups(Dataset<Row> groups, int sumCount) {
    Column[] totals =
        Stream.concat(
                IntStream.range(0, sumCount).mapToObj(index -> SUM_PREFIX + index),
                Stream.of(Merge.ROW_COUNT))
            .map(name -> coalesce(sum(col(name).cast(DataTypes.createDecimalType(38, 0))), lit(0)))
            .toArray(Column[]::new);
    Row row = groups.select(totals).head();
    return IntStream.range(0, totals.length).mapToObj(i -> row.getDecimal(i).toString()).toList();
  }

  /** Spark's hashes skip a NULL, so each value is followed by its null flag. */
  private static Column[] listHashInputs(
      Column seed,
      Dataset<Row> rows,
      List<String> names,
      BiFunction<Column, DataType, Column> encoder) {
    List<Column> inputs = new ArrayList<>(List.of(seed));
    for (String name : names.stream().sorted(String.CASE_INSENSITIVE_ORDER).toList()) {
      Column value = ColumnNames.column(name);
      inputs.add(encoder.apply(value, rows.schema().apply(name).dataType()));
      inputs.add(value.isNull());
    }
    return inputs.toArray(Column[]::new);
  }

  /** Spark's hashes ignore nested NULLs, and differences that a collation ignores. */
  private static Column encode(Column value, DataType type) {
    if (Rollup.isNested(type) || type instanceof VariantType) {
      return to_json(value, JSON_OPTIONS);
    }
    boolean isCollated = type instanceof StringType && !type.equals(DataTypes.StringType);
    return isCollated ? value.cast(DataTypes.BinaryType) : value;
  }

  private static Column encodeV1(Column value, DataType type) {
    return Rollup.isNested(type) ? value.cast("string") : value;
  }

  static boolean hasV1Checksum(Batch batch) {
    return batch.input().matches("\\d+:-?\\d+");
  }

  /** The digest is first, because Iceberg keeps only a prefix in its file statistics. */
  String serialize() {
    return digest + ":" + rowCount + ":" + columnCount + ":" + measureSum;
  }

  /** Whether {@code batch} was loaded from the same rows. */
  boolean matches(Batch batch) {
    return batch.input().equals(serialize()) || batch.input().equals(v1Checksum);
  }

  /**
   * Whether {@code batch} has the same row count and aggregated values, but had other key columns.
   * After a compaction has dropped keys, nothing more can be compared.
   */
  boolean matchesWithoutKeys(Batch batch) {
    String[] fields = batch.input().split(":", -1);
    return fields.length == 4
        && Long.parseLong(fields[1]) == rowCount
        && Integer.parseInt(fields[2]) != columnCount
        && fields[3].equals(measureSum);
  }
}
