package dev.weir.jobs.input;

import static dev.weir.jobs.core.Mistake.quoted;

import dev.weir.graph.store.EdgeBatch;
import dev.weir.graph.store.Ids;
import dev.weir.jobs.core.FileFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * Turns lines straight into batches of edges, with no rows of Spark's between.
 *
 * @param networkx null for delimited text
 * @param declaredVertices the ids are integers from 1 to this; or negative if they may be any
 */
record EdgeParser(
    FileFormat format,
    InputOptions options,
    List<String> ends,
    NetworkxFormat networkx,
    boolean text,
    int declaredVertices)
    implements TextFiles.Parser<EdgeBatch> {
  /** An id that shows that the ids are not all integers. */
  static final class NotAnInteger extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NotAnInteger(String message) {
      super(message);
    }
  }

  EdgeRowReader openReader(Lines lines) {
    return networkx == null
        ? EdgeRowReader.openDelimited(lines, format, options, ends)
        : networkx.openReader(lines, options);
  }

  @Override
  public Supplier<EdgeBatch> apply(Lines lines) {
    EdgeRowReader reader = openReader(lines);
    EdgeBatch batch = new EdgeBatch(text);
    long[] integers = new long[2];
    return () -> {
      batch.clear();
      while (!batch.isFull()) {
        if (!text && reader.tryReadIntegers(integers)) {
          batch.sources().add(declared(integers[0], reader));
          batch.targets().add(declared(integers[1], reader));
          continue;
        }
        String[] ids = reader.readIds();
        if (ids == null) {
          break;
        }
        add(ids[0], 0, batch.sources(), reader, lines);
        add(ids[1], 1, batch.targets(), reader, lines);
      }
      return batch.size() == 0 ? null : batch;
    };
  }

  private void add(String id, int end, Ids ids, EdgeRowReader reader, Lines lines) {
    if (id.isEmpty() || options.nullMarkers.contains(id)) {
      throw reader.createError(
          "Column %s has no id. To leave such rows out, give --where '`%1$s` IS NOT NULL'."
              .formatted(ends.get(end)));
    }
    if (text) {
      ids.add(TextValues.composed(id));
      if (ids.length(ids.count - 1) > Ids.MAX_ID_BYTES) {
        throw reader.createError(ids.describeExcessLength(ids.count - 1));
      }
      return;
    }
    OptionalLong integer = Ids.integerOf(id);
    if (integer.isEmpty()) {
      throw declaredVertices >= 0
          ? undeclared(id, reader)
          : new NotAnInteger(
              lines.piece().name()
                  + " holds the id "
                  + quoted(id)
                  + ", so all ids are read as text.");
    }
    ids.add(declared(integer.getAsLong(), reader));
  }

  private long declared(long id, EdgeRowReader reader) {
    if (declaredVertices >= 0 && (id < 1 || id > declaredVertices)) {
      throw undeclared(Long.toString(id), reader);
    }
    return id;
  }

  private RuntimeException undeclared(String id, EdgeRowReader reader) {
    return reader.createError(
        quoted(id) + " is not one of the vertices 1 to " + declaredVertices + " that it declares.");
  }
}
