package dev.weir.jobs.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.jobs.core.ColumnNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;

/**
 * What a table's folder holds besides rows.
 *
 * <pre>
 * batch-ID-HASH.parquet    one batch. The metadata of row_count has its id and its input's checksum
 * part-*.parquet           rows of no batch, or of compacted ones
 * _compacted_batches.json  the ids and checksums of those
 * .first-batch/            for a moment, the batch that is about to fix the table's columns
 * .pending-HASH-UUID       for a moment, a batch that is about to be added. HASH is of its input
 * </pre>
 *
 * <p>In every Parquet file, the metadata of {@code row_count} has the {@link Definition}.
 */
final class FolderFiles {
  static final String FIRST_BATCH = ".first-batch";

  private static final String BATCH_PREFIX = "batch-";
  private static final String COMPACTED = "_compacted_batches.json";
  private static final String BATCH_ID = "weir.batch";
  private static final String BATCH_INPUT = "weir.input";
  private static final String SPARK_SCHEMA = "org.apache.spark.sql.parquet.row.metadata";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final FileSystem fs;
  private final Map<List<?>, Batch> batchesByFileVersion = new HashMap<>();

  FolderFiles(FileSystem fs) {
    this.fs = fs;
  }

  static boolean isBatch(Path file) {
    return file.getName().startsWith(BATCH_PREFIX);
  }

  /** The hash keeps any two ids apart, also where file names ignore case. */
  static String nameOf(String batchId) {
    return BATCH_PREFIX
        + StringUtils.left(batchId.replaceAll("[^A-Za-z0-9.-]", "_"), 64)
        + "-"
        + DigestUtils.sha256Hex(batchId.getBytes(UTF_8)).substring(0, 16)
        + ".parquet";
  }

  /** Returns the prefix that the pending files of all batches with this {@code input} share. */
  static String getPendingPrefix(String input) {
    return ".pending-" + DigestUtils.sha256Hex(input).substring(0, 16) + "-";
  }

  /** Returns a value that changes when {@code file} is replaced. */
  static List<?> getVersion(FileStatus file) {
    return List.of(file.getPath(), file.getLen(), file.getModificationTime());
  }

  /** The rows as a file stores them. {@code batch} is null for rows of none. */
  static Dataset<Row> labelled(Dataset<Row> rows, Definition definition, Batch batch) {
    Dataset<Row> marked = definition.select(rows);
    MetadataBuilder labels =
        new MetadataBuilder()
            .withMetadata(marked.schema().apply(Merge.ROW_COUNT).metadata())
            .putString(Definition.KEY, definition.toJson());
    if (batch != null) {
      labels.putString(BATCH_ID, batch.id()).putString(BATCH_INPUT, batch.input());
    }
    return marked.withMetadata(Merge.ROW_COUNT, labels.build());
  }

  /** The definition as JSON, or null if the file has none. */
  String definitionIn(FileStatus file) throws IOException {
    Metadata labels =
        file.getPath().getName().endsWith(".parquet") ? labelsOf(file) : Metadata.empty();
    return labels.contains(Definition.KEY) ? labels.getString(Definition.KEY) : null;
  }

  /** Returns the batches among {@code files}. Each version of a file is read only once. */
  List<Batch> readBatches(List<FileStatus> files) throws IOException {
    List<Batch> batches = new ArrayList<>();
    for (FileStatus file : files) {
      if (isBatch(file.getPath())) {
        Batch batch = batchesByFileVersion.get(getVersion(file));
        if (batch == null) {
          Metadata labels = labelsOf(file);
          batch = new Batch(labels.getString(BATCH_ID), labels.getString(BATCH_INPUT), false);
          batchesByFileVersion.put(getVersion(file), batch);
        }
        batches.add(batch);
      }
    }
    return batches;
  }

  List<Batch> compactedIn(Path folder) throws IOException {
    Path list = new Path(folder, COMPACTED);
    if (!fs.exists(list)) {
      return List.of();
    }
    try (InputStream in = fs.open(list)) {
      return List.of(JSON.readValue(in, Batch[].class));
    }
  }

  void writeCompacted(Path folder, List<Batch> batches) throws IOException {
    if (!batches.isEmpty()) {
      try (OutputStream out = fs.create(new Path(folder, COMPACTED))) {
        out.write(JSON.writeValueAsBytes(batches));
      }
    }
  }

  /** If another job has replaced {@code file}, its listed length is wrong and it is read again. */
  private Metadata labelsOf(FileStatus file) throws IOException {
    try {
      return readLabels(file);
    } catch (IOException | RuntimeException failure) {
      FileStatus current = fs.getFileStatus(file.getPath());
      if (getVersion(current).equals(getVersion(file))) {
        throw failure;
      }
      return labelsOf(current);
    }
  }

  private Metadata readLabels(FileStatus file) throws IOException {
    try (ParquetFileReader reader =
        ParquetFileReader.open(HadoopInputFile.fromStatus(file, fs.getConf()))) {
      String json = reader.getFileMetaData().getKeyValueMetaData().get(SPARK_SCHEMA);
      StructType schema = json == null ? new StructType() : (StructType) DataType.fromJson(json);
      return ColumnNames.find(List.of(schema.fieldNames()), Merge.ROW_COUNT)
          .map(name -> schema.apply(name).metadata())
          .orElse(Metadata.empty());
    }
  }
}
