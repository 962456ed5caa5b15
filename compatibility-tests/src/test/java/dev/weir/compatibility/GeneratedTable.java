package dev.weir.compatibility;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.classic.SparkSession;

/**
 * A table of a TPC data generator.
 *
 * @param schema the columns in DDL format
 * @param lines generates the rows, with fields separated by {@code |}
 */
record GeneratedTable(String name, String schema, Supplier<Stream<String>> lines) {
  /** Writes the rows as Parquet under {@code directory}, and registers them as a view. */
  void createView(SparkSession session, Path directory) throws IOException {
    Path text = Files.write(directory.resolve(name + ".csv"), lines.get().toList());
    String parquet = directory.resolve(name).toString();
    session
        .read()
        .schema(schema)
        .option("delimiter", "|")
        .option("mode", "FAILFAST")
        .csv(text.toString())
        .write()
        .parquet(parquet);
    session.read().schema(schema).parquet(parquet).createOrReplaceTempView(name);
  }
}
