package dev.weir.jobs.input;

import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Parquet and ORC, through Spark's readers, with the columns of all files. */
final class ColumnarSource implements Source {
  private static final String INFER_PARTITION_TYPES =
      "spark.sql.sources.partitionColumnTypeInference.enabled";

  /** Folder values that Spark's inference leaves as they are. It would turn 007 into 7. */
  private static final Pattern SAFE_TO_INFER =
      Pattern.compile("|0|-?[1-9]\\d*|\\d{4}-\\d\\d-\\d\\d.*|\\p{L}.*");

  private final Dataset<Row> rows;

  ColumnarSource(SparkSession spark, InputFiles input, InputOptions options) {
    this.rows = options.castToDeclared(load(spark, input));
  }

  private static Dataset<Row> load(SparkSession spark, InputFiles input) {
    DataFrameReader reader = reader(spark, input);
    List<String> partitionValues =
        input.files().stream()
            .flatMap(file -> input.partitionValues(file).values().stream())
            .toList();
    if (!partitionValues.isEmpty()) {
      reader.option("basePath", input.base().toString());
    }
    List<Path> files = input.files().stream().map(FileStatus::getPath).toList();
    WidestTypes widest = new WidestTypes(some -> reader(spark, input).load(asGlobs(some)).schema());
    String inferring = spark.conf().get(INFER_PARTITION_TYPES);
    if (!partitionValues.stream().allMatch(SAFE_TO_INFER.asMatchPredicate())) {
      spark.conf().set(INFER_PARTITION_TYPES, false);
    }
    try {
      return WidestTypes.unlessClash(() -> reader.load(asGlobs(files)))
          .orElseGet(() -> reader.schema(widest.ofClashing(files)).load(asGlobs(files)));
    } finally {
      spark.conf().set(INFER_PARTITION_TYPES, inferring);
    }
  }

  private static DataFrameReader reader(SparkSession spark, InputFiles input) {
    return spark.read().format(input.format().toString()).option("mergeSchema", true);
  }

  private static String[] asGlobs(List<Path> files) {
    return files.stream().map(ColumnarSource::asGlob).toArray(String[]::new);
  }

  /** Spark reads every path as a glob. Told not to, it reads some files several times. */
  private static String asGlob(Path file) {
    // Spark drops such a file without an error, even if it is given by name.
    if (InputFiles.isHidden(file)) {
      throw new Mistake(
          "Spark cannot read %s, because it treats the file name as hidden. Rename the file."
              .formatted(Locations.show(file)));
    }
    String glob = Locations.escapeGlob(file);
    if (!glob.equals(file.toString()) && file.toUri().getPath().contains(":")) {
      throw new Mistake(
          "Spark cannot read %s, whose path has both a colon and one of []{}*?. Rename it."
              .formatted(Locations.show(file)));
    }
    return glob;
  }

  @Override
  public Dataset<Row> rows() {
    return rows;
  }

  @Override
  public List<String> columns() {
    return List.of(rows.columns());
  }
}
