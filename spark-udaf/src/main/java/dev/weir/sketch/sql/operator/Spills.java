package dev.weir.sketch.sql.operator;

import dev.weir.common.sql.Inputs;
import dev.weir.common.sql.Scala;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataTypes;

/**
 * A task's spilled partial rows, dealt into files by a hash of their keys, so that each file can be
 * merged by itself. A file that is still too large is dealt again under another hash.
 */
final class Spills {
  private static final int FAN_OUT = 32;

  private final List<Attribute> keys;
  private final SQLMetric spilledBytes;
  private final TaskContext task = TaskContext.get();
  private final Deque<SpillFile> finished = new ArrayDeque<>();
  private final SpillFile[] writing = new SpillFile[FAN_OUT];
  private SpillFile reading;

  /** Null unless files are being written. */
  private UnsafeProjection chooseFile;

  Spills(List<Attribute> keys, SQLMetric spilledBytes) {
    this.keys = keys;
    this.spilledBytes = spilledBytes;
  }

  /** How many spills the rows now being merged have been through. */
  int level() {
    return reading == null ? 0 : reading.level();
  }

  boolean isWriting() {
    return chooseFile != null;
  }

  void write(UnsafeRow partialRow) throws IOException {
    if (chooseFile == null) {
      // Spark's hash knows collations. The salt sets it apart from the shuffle's and other levels'.
      List<Expression> hashed =
          new ArrayList<>(List.of(new Literal(level(), DataTypes.IntegerType)));
      keys.forEach(key -> hashed.add(Inputs.reference(hashed.size() - 1, key)));
      Expression file = new HashPartitioning(Scala.seq(hashed), FAN_OUT).partitionIdExpression();
      chooseFile = UnsafeProjection.create(file);
    }
    int index = chooseFile.apply(partialRow).getInt(0);
    if (writing[index] == null) {
      writing[index] = new SpillFile(level() + 1);
    }
    writing[index].write(partialRow);
  }

  /** Finishes what is being written, deletes the file just merged, and gives the next or null. */
  SpillFile next() throws IOException {
    for (int index = 0; index < FAN_OUT; index++) {
      if (writing[index] != null) {
        long size = writing[index].finish();
        finished.push(writing[index]);
        writing[index] = null;
        spilledBytes.add(size);
        task.taskMetrics().incDiskBytesSpilled(size);
      }
    }
    chooseFile = null;
    if (reading != null) {
      reading.close();
    }
    reading = finished.poll();
    return reading;
  }

  /** Deletes every file, also if one fails to close. */
  void deleteAll() {
    List<SpillFile> all = new ArrayList<>(finished);
    all.addAll(Arrays.asList(writing));
    all.add(reading);
    all.removeIf(Objects::isNull);
    IOException failure = null;
    for (SpillFile file : all) {
      try {
        file.close();
      } catch (IOException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw new UncheckedIOException(failure);
    }
  }
}
