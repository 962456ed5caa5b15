package dev.weir.jobs.input;

import dev.weir.jobs.core.FileFormat;
import java.util.List;

/** Reads the source and target of each row of a text file. */
interface EdgeRowReader {
  /** The two ids of the next row, or null after the last row. */
  String[] readIds();

  /** Reads the next row if it has a fast path to two integer ids, and returns whether it did. */
  default boolean tryReadIntegers(long[] ids) {
    return false;
  }

  /** The exception for an error in the row last read. */
  RuntimeException createError(String problem);

  static EdgeRowReader openDelimited(
      Lines lines, FileFormat format, InputOptions options, List<String> columns) {
    Records records = new Records(lines, format, options, columns);
    return new EdgeRowReader() {
      @Override
      public String[] readIds() {
        return records.next();
      }

      @Override
      public boolean tryReadIntegers(long[] ids) {
        return records.nextIntegers(ids);
      }

      @Override
      public RuntimeException createError(String problem) {
        return records.mistake(problem);
      }
    };
  }
}
