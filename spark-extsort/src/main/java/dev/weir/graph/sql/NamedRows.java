package dev.weir.graph.sql;

import dev.weir.graph.io.SectionFile;
import dev.weir.graph.io.SectionReader;
import dev.weir.graph.io.Site;
import dev.weir.graph.search.Query;
import dev.weir.graph.store.Dictionary;
import dev.weir.graph.store.Ids;
import dev.weir.graph.store.Vertices;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.commons.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.util.TaskCompletionListener;
import scala.collection.AbstractIterator;

/** Rows of ints as Spark's rows, with ids in place of vertex numbers. */
final class NamedRows extends AbstractIterator<InternalRow> implements Closeable {
  private final Iterator<SectionFile> files;
  private final boolean[] named;
  private final Site site;
  private final Dictionary dictionary;
  private final UnsafeRowWriter writer;
  private SectionReader reader;
  private int section;
  private int sections;
  private int[] values = {};
  private int at;
  private int end;

  /** {@code named} tells the columns that get ids. The others stay ints. */
  static NamedRows ofFiles(List<SectionFile> files, boolean[] named, Vertices vertices, Site site) {
    return new NamedRows(files, named, vertices, site);
  }

  /** The number and the id of each of a shard's vertices. */
  static NamedRows ofShard(int shard, Vertices vertices, Site site) {
    NamedRows rows = new NamedRows(List.of(), new boolean[] {false, true}, vertices, site);
    rows.end = 2 * vertices.shards().size(shard);
    rows.values = new int[rows.end];
    Arrays.setAll(rows.values, i -> vertices.shards().first(shard) + i / 2);
    return rows;
  }

  NamedRows closedWithTask() {
    TaskContext.get()
        .addTaskCompletionListener((TaskCompletionListener) task -> IOUtils.closeQuietly(this));
    return this;
  }

  private NamedRows(List<SectionFile> files, boolean[] named, Vertices vertices, Site site) {
    this.files = files.iterator();
    this.named = named;
    this.site = site;
    this.dictionary = new Dictionary(vertices, site);
    this.writer = new UnsafeRowWriter(named.length);
  }

  @Override
  public boolean hasNext() {
    try {
      return at < end || load();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean load() throws IOException {
    while (section == sections) {
      if (!files.hasNext()) {
        return false;
      }
      closeFile();
      SectionFile file = files.next();
      reader = new SectionReader(file, site, SectionReader.SEEKING);
      section = 0;
      sections = file.sections();
    }
    values = reader.readInts(section, values);
    at = 0;
    end = reader.intCount(section++);
    return true;
  }

  @Override
  public UnsafeRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    writer.reset();
    writer.zeroOutNullBytes();
    for (int column = 0; column < named.length; column++) {
      int value = values[at++];
      if (value == Query.NONE) {
        writer.setNullAt(column);
      } else if (named[column]) {
        writeId(column, value);
      } else {
        writer.write(column, value);
      }
    }
    return writer.getRow();
  }

  private void writeId(int column, int vertex) {
    try {
      dictionary.find(vertex);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Ids leaf = dictionary.leaf;
    if (leaf.isText()) {
      writer.write(column, leaf.bytes, leaf.start(dictionary.place), leaf.length(dictionary.place));
    } else {
      writer.write(column, leaf.values[dictionary.place]);
    }
  }

  private void closeFile() throws IOException {
    if (reader != null) {
      reader.close();
    }
  }

  @Override
  public void close() throws IOException {
    try (dictionary) {
      closeFile();
    }
  }
}
