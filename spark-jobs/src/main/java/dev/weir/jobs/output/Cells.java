package dev.weir.jobs.output;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.hex;
import static org.apache.spark.sql.functions.to_json;

import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Values as text. Spark does the converting, so the machine's locale and zone play no part. */
final class Cells {
  private static final Map<String, String> JSON_OPTIONS =
      Map.of(
          "ignoreNullFields", "false",
          "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
          "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");

  /** For wider rows, Spark takes minutes to compile the conversion. */
  private static final int MAX_COMPILED_COLUMNS = 1_000;

  private Cells() {}

  /** Bytes in hexadecimal, nested values as JSON, and the rest as a cast to STRING gives it. */
  static Column text(Column value, DataType type) {
    if (type instanceof BinaryType) {
      return hex(value);
    }
    boolean nested =
        type instanceof ArrayType || type instanceof StructType || type instanceof MapType;
    return nested ? json(value) : value.cast("string");
  }

  static Column json(Column nested) {
    return to_json(nested, JSON_OPTIONS);
  }

  static Map<String, String> jsonOptions() {
    return JSON_OPTIONS;
  }

  /** Converts every column and keeps its name, also where two columns share one. */
  static Dataset<Row> convert(Dataset<Row> rows, BiFunction<Column, DataType, Column> conversion) {
    StructField[] fields = rows.schema().fields();
    if (fields.length > MAX_COMPILED_COLUMNS) {
      rows.sparkSession().conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    }
    String[] places =
        IntStream.range(0, fields.length).mapToObj(i -> "c" + i).toArray(String[]::new);
    Column[] converted = new Column[fields.length];
    for (int i = 0; i < fields.length; i++) {
      converted[i] = conversion.apply(col(places[i]), fields[i].dataType()).as(fields[i].name());
    }
    return rows.toDF(places).select(converted);
  }
}
