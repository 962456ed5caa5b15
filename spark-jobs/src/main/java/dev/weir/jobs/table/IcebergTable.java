package dev.weir.jobs.table;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;

import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.InputFiles;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.CreateTableWriter;
import org.apache.spark.sql.DataFrameWriterV2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.jdk.javaapi.CollectionConverters;

/**
 * An Apache Iceberg table, partitioned by batch. Each row names its batch and that one's input, or
 * has NULLs there once compacted. Every change is a serializable overwrite from the snapshot that
 * was seen, so Iceberg refuses it if the rows that it concerns have changed since.
 *
 * <p>Compaction first records each batch in a property of its own, so that two compactions cannot
 * undo each other's record. A batch counts as compacted only when its rows are gone.
 */
final class IcebergTable implements RollupTable {
  private static final String BATCH = "weir_batch";
  private static final String INPUT = "weir_input";
  private static final String BATCH_PROPERTY = "weir.batch.";
  private static final String SNAPSHOT_PROPERTY = "current-snapshot-id";
  private static final String CATALOGS = "spark.sql.catalog.";

  private final SparkSession spark;
  private final String name;
  private final String quoted;
  private final Identifier identifier;

  /** Apart from the session's, whose cache would hide what other jobs commit. */
  private final TableCatalog catalog;

  IcebergTable(SparkSession spark, String name) {
    this.spark = spark;
    this.name = name;
    String[] parts = name.split("\\.", -1);
    quoted = Arrays.stream(parts).collect(joining("`.`", "`", "`"));
    identifier =
        Identifier.of(Arrays.copyOfRange(parts, 1, parts.length - 1), parts[parts.length - 1]);
    catalog = openCatalog(spark, parts[0]);
  }

  static boolean isNamedBy(SparkSession spark, String location) {
    return location.matches("[\\w-]+(\\.[\\w-]+)+")
        && spark.conf().get(CATALOGS + location.substring(0, location.indexOf('.')), null) != null;
  }

  private static TableCatalog openCatalog(SparkSession spark, String catalogName) {
    String prefix = CATALOGS + catalogName + ".";
    Map<String, String> options = new HashMap<>();
    CollectionConverters.asJava(spark.conf().getAll())
        .forEach((key, value) -> {
          if (key.startsWith(prefix)) {
            options.put(key.substring(prefix.length()), value);
          }
        });
    options.put("cache-enabled", "false");
    String type = spark.conf().get(CATALOGS + catalogName);
    if (!type.equals("org.apache.iceberg.spark.SparkCatalog")) {
      throw new Mistake(
          "The catalog %s is a %s. Use Iceberg's SparkCatalog, or a folder."
              .formatted(catalogName, type));
    }
    try {
      TableCatalog opened =
          Class.forName(type, true, Thread.currentThread().getContextClassLoader())
              .asSubclass(TableCatalog.class)
              .getConstructor()
              .newInstance();
      opened.initialize(catalogName, new CaseInsensitiveStringMap(options));
      return opened;
    } catch (ReflectiveOperationException e) {
      throw new Mistake(
          "Iceberg is not loaded. Run the job with spark-submit, and give that the"
              + " iceberg-spark-runtime of your Spark with --packages.",
          e);
    }
  }

  @Override
  public Dataset<Row> rows() {
    String json =
        properties().orElseThrow(() -> new Mistake(name + " does not exist.")).get(Definition.KEY);
    return json == null ? stored() : Definition.parse(json, this).select(stored());
  }

  private Dataset<Row> stored() {
    invalidateCache();
    return spark.table(quoted);
  }

  /** The session caches the table, and reads a snapshot that is newer than its copy as empty. */
  private void invalidateCache() {
    spark.sql("REFRESH TABLE " + quoted);
  }

  @Override
  public InputFiles files() {
    Configuration conf = spark.sparkContext().hadoopConfiguration();
    Optional<String> location = findProperty(TableCatalog.PROP_LOCATION);
    try {
      return location.isEmpty()
          ? InputFiles.NONE
          : InputFiles.listTableDirectory(Locations.qualify(location.get(), conf), conf);
    } catch (IOException | RuntimeException inaccessible) {
      // Iceberg has storage clients and credentials of its own. An output has only Hadoop's.
      return InputFiles.NONE;
    }
  }

  /** Snapshot ids are random, so they identify a table under any catalog and name. */
  @Override
  public boolean isSameCatalogTable(RollupTable other) {
    Optional<String> snapshotId = findProperty(SNAPSHOT_PROPERTY);
    return other instanceof IcebergTable table
        && snapshotId.isPresent()
        && snapshotId.equals(table.findProperty(SNAPSHOT_PROPERTY));
  }

  private Optional<String> findProperty(String key) {
    return properties().map(properties -> properties.get(key));
  }

  @Override
  public Optional<Snapshot> look() {
    return properties().map(State::new);
  }

  private Optional<Map<String, String>> properties() {
    try {
      return Optional.of(catalog.loadTable(identifier).properties());
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
  }

  @Override
  public void checkWritable(InputFiles input, boolean replace) {
    if (!replace && properties().isPresent()) {
      throw RollupTable.taken(this);
    }
  }

  @Override
  public void write(Content content, boolean replace, Step lastCheck) throws IOException {
    Dataset<Row> made = content.rows().localCheckpoint();
    lastCheck.run();
    CreateTableWriter<Row> writer = creation(content.definition(), null, made);
    // Replacing a table keeps its properties, so the ids of its old batches are blanked.
    properties().orElse(Map.of()).keySet().stream()
        .filter(key -> key.startsWith(BATCH_PROPERTY))
        .forEach(key -> writer.tableProperty(key, ""));
    content.compacted().forEach(b -> writer.tableProperty(BATCH_PROPERTY + b.id(), b.input()));
    try {
      if (replace) {
        writer.createOrReplace();
      } else {
        writer.create();
      }
    } catch (TableAlreadyExistsException e) {
      throw RollupTable.taken(this);
    }
  }

  @Override
  public boolean create(Definition definition, Batch batch, Dataset<Row> rows) throws IOException {
    try {
      creation(definition, batch, rows).create();
      return true;
    } catch (TableAlreadyExistsException | RuntimeException failure) {
      if (properties().isEmpty()) {
        throw new IOException("Cannot create " + name, failure);
      }
      return false;
    }
  }

  private CreateTableWriter<Row> creation(Definition definition, Batch batch, Dataset<Row> rows) {
    return writer(definition, batch, rows)
        .using("iceberg")
        .partitionedBy(col(BATCH))
        .tableProperty(Definition.KEY, definition.toJson());
  }

  /** {@code batch} is null for rows of none. */
  private DataFrameWriterV2<Row> writer(Definition definition, Batch batch, Dataset<Row> rows) {
    if (definition.find(BATCH).isPresent() || definition.find(INPUT).isPresent()) {
      throw new Mistake("In Iceberg, %s and %s are Weir's own columns.".formatted(BATCH, INPUT));
    }
    return definition
        .select(rows)
        .withColumn(BATCH, lit(batch == null ? null : batch.id()).cast("string"))
        .withColumn(INPUT, lit(batch == null ? null : batch.input()).cast("string"))
        .writeTo(quoted);
  }

  @Override
  public String toString() {
    return name;
  }

  private final class State implements Snapshot {
    private final Map<String, String> properties;
    private final Definition definition;

    State(Map<String, String> properties) {
      this.properties = properties;
      definition = Definition.parse(properties.get(Definition.KEY), name);
    }

    @Override
    public Definition definition() {
      return definition;
    }

    @Override
    public List<Batch> batches() {
      Map<String, Batch> batches = new TreeMap<>();
      properties.forEach((key, input) -> {
        if (key.startsWith(BATCH_PROPERTY) && !input.isEmpty()) {
          String id = key.substring(BATCH_PROPERTY.length());
          batches.put(id, new Batch(id, input, true));
        }
      });
      Dataset<Row> rows = readSnapshot(quoted).where(col(BATCH).isNotNull());
      for (Row row : rows.select(BATCH, INPUT).distinct().collectAsList()) {
        batches.put(row.getString(0), new Batch(row.getString(0), row.getString(1), false));
      }
      return List.copyOf(batches.values());
    }

    private Dataset<Row> readSnapshot(String tableName) {
      invalidateCache();
      return spark.sql("SELECT * FROM " + tableName + " VERSION AS OF " + snapshot());
    }

    private long snapshot() {
      return Long.parseLong(properties.get(SNAPSHOT_PROPERTY));
    }

    @Override
    public boolean isCurrent() {
      return properties()
          .filter(now -> now.get(SNAPSHOT_PROPERTY).equals(properties.get(SNAPSHOT_PROPERTY)))
          .isPresent();
    }

    @Override
    public boolean put(Batch batch, Dataset<Row> rows, boolean requireUniqueInput)
        throws IOException {
      Column sameId = col(BATCH).equalTo(batch.id());
      return overwrite(
          requireUniqueInput ? sameId.or(matchLaterFiles(batch.input())) : sameId, batch, rows);
    }

    /**
     * Returns a filter that matches the files of a later load of {@code input}, and no file of this
     * snapshot. Iceberg decides by column statistics, so batches that lack them are excluded by id.
     */
    private Column matchLaterFiles(String input) {
      Column bounds = col("readable_metrics").getField(INPUT);
      Column isOutOfBounds =
          bounds.getField("lower_bound").gt(input).or(bounds.getField("upper_bound").lt(input));
      Column batchId = col("partition").getField(BATCH);
      List<String> excludedIds =
          readSnapshot(quoted + ".data_files")
              .where(not(isOutOfBounds.eqNullSafe(true)).and(batchId.isNotNull()))
              .select(batchId)
              .as(Encoders.STRING())
              .distinct()
              .collectAsList();
      Column filter = col(INPUT).equalTo(input).and(col(BATCH).isNotNull());
      return excludedIds.isEmpty()
          ? filter
          : filter.and(not(col(BATCH).isInCollection(excludedIds)));
    }

    @Override
    public boolean compactInPlace(Dataset<Row> merged) throws IOException {
      TableChange[] records =
          batches().stream()
              .filter(batch -> !batch.compacted())
              .map(batch -> TableChange.setProperty(BATCH_PROPERTY + batch.id(), batch.input()))
              .toArray(TableChange[]::new);
      try {
        catalog.alterTable(identifier, records);
      } catch (NoSuchTableException e) {
        return false;
      }
      return overwrite(lit(true), null, merged);
    }

    private boolean overwrite(Column old, Batch batch, Dataset<Row> rows) throws IOException {
      invalidateCache();
      try {
        writer(definition, batch, rows)
            .option("isolation-level", "serializable")
            .option("validate-from-snapshot-id", snapshot())
            .overwrite(old);
        return true;
      } catch (NoSuchTableException | RuntimeException failure) {
        if (isCurrent()) {
          throw new IOException("Cannot write " + name, failure);
        }
        return false;
      }
    }
  }
}
