package dev.weir.sort;

import dev.weir.common.Pages;
import dev.weir.common.PartitionBuffers;
import dev.weir.common.QuickCopy;
import dev.weir.common.Spans;
import dev.weir.sort.io.BlockInput;
import dev.weir.sort.io.BlockOutput;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Deals values out to partitions, and writes each partition's as one stream of blocks, in the order
 * in which they came. What fits in memory is written once; only the rest is spilled and copied. It
 * is for one thread at a time.
 */
public final class PartitionedWriter implements Closeable {
  /** The first spills free this share of the memory, in case little input remains. */
  private static final double FIRST_SPILL_SHARE = 0.15;

  /** This many spills of one generation are joined into one of the next. */
  private static final int FAN_IN = 32;

  /** A batch seldom needs more than this, so the next page is asked for in time. */
  private static final int HEADROOM = 1 << 20;

  private final int partitions;
  private final Workspace workspace;
  private final SortStatistics statistics;
  private final SpillFiles files;
  private final PartitionBuffers buffers;

  /** Oldest first. */
  private final List<Spilled> spills = new ArrayList<>();

  private double spillShare = FIRST_SPILL_SHARE;
  private int nextToSpill;
  private long recordsSinceFullSpill;

  /** A file with so many bytes of each partition, in the partitions' order. */
  private record Spilled(SpillFiles.Spill file, List<Part> parts, int generation) {}

  private record Part(int partition, long length) {}

  /** Where the partitions go. */
  public interface Target {
    /** Opens a partition that is not empty. They come in order, and each is closed in turn. */
    OutputStream open(int partition) throws IOException;
  }

  public PartitionedWriter(int partitions, Workspace workspace, SortStatistics statistics) {
    this.partitions = partitions;
    this.workspace = workspace;
    this.statistics = statistics;
    this.files = new SpillFiles(workspace, statistics);
    this.buffers = new PartitionBuffers(partitions, 1 << Pages.OFFSET_BITS);
  }

  /** Adds each value to the partition at its index. */
  public void add(int[] partitionOf, Slices values) throws IOException {
    for (int i = 0; i < values.count; i++) {
      long span = values.spans[i];
      addRecord(partitionOf[i], values.bytes, Spans.start(span), Spans.length(span));
    }
    long held = buffers.memoryBytes();
    boolean needsPage = held > HEADROOM && buffers.freeBytes() < HEADROOM;
    if (!workspace.cover(needsPage ? held + Pages.SIZE : held)) {
      if (workspace.granted() < held && held > 2L * Pages.SIZE) {
        spill();
      } else if (needsPage) {
        spillShare(spillShare);
        spillShare = Math.min(1, 1.5 * spillShare);
      }
    }
    statistics.peakMemory = Math.max(statistics.peakMemory, workspace.granted());
    recordsSinceFullSpill += values.count;
    if (recordsSinceFullSpill >= workspace.getForceSpillThreshold()) {
      spill();
    }
  }

  /** A record here has no key. */
  private void addRecord(int partition, byte[] value, int start, int length) {
    int at = buffers.claim(partition, Records.headerLength(0, length) + length);
    if (at >= 0) {
      byte[] tail = buffers.tail(partition);
      QuickCopy.copy(value, start, tail, Records.putHeader(tail, at, 0, length), length);
    } else {
      byte[] header = new byte[Records.LONG_HEADER];
      buffers.append(partition, header, 0, Records.putHeader(header, 0, 0, length));
      buffers.append(partition, value, start, length);
    }
  }

  /** Moves everything to disk, and gives up the memory. */
  public void spill() throws IOException {
    recordsSinceFullSpill = 0;
    spillShare(1);
    buffers.release();
    workspace.cover(0);
  }

  /** Spills neighbouring partitions, in turn, until this share of the memory is free. */
  private void spillShare(double share) throws IOException {
    long wanted = Math.max(2 * HEADROOM, (long) (share * buffers.memoryBytes()));
    boolean[] chosen = new boolean[partitions];
    long freed = 0;
    for (int tried = 0; tried < partitions && freed < wanted; tried++) {
      chosen[nextToSpill] = true;
      freed += buffers.length(nextToSpill);
      nextToSpill = (nextToSpill + 1) % partitions;
    }
    if (freed == 0) {
      return;
    }
    List<Part> parts = new ArrayList<>();
    SpillFiles.Spill file =
        files.write(out -> {
          for (int partition = 0; partition < partitions; partition++) {
            if (chosen[partition] && buffers.length(partition) > 0) {
              workspace.checkCancelled();
              parts.add(new Part(partition, buffers.length(partition)));
              buffers.drain(partition, out::write);
            }
          }
        });
    spills.add(new Spilled(file, parts, 0));
    joinFullGenerations();
  }

  /** Keeps the files that are open at once, and the copies of each byte, logarithmic in number. */
  private void joinFullGenerations() throws IOException {
    while (spills.size() >= FAN_IN) {
      List<Spilled> newest = spills.subList(spills.size() - FAN_IN, spills.size());
      int generation = newest.get(0).generation;
      if (newest.get(FAN_IN - 1).generation != generation) {
        return;
      }
      SpillReader reader = new SpillReader(newest);
      List<Part> parts = new ArrayList<>();
      SpillFiles.Spill file =
          files.write(out -> {
            for (int partition = 0; partition < partitions; partition++) {
              if (reader.length(partition) > 0) {
                parts.add(new Part(partition, reader.length(partition)));
                reader.copy(partition, out);
              }
            }
          });
      for (Spilled joined : newest) {
        joined.file.delete();
      }
      newest.clear();
      spills.add(new Spilled(file, parts, generation + 1));
    }
  }

  /** Writes every partition. */
  public void writeTo(Target target, boolean compress) throws IOException {
    SpillReader reader = new SpillReader(spills);
    BlockOutput out = new BlockOutput(compress);
    for (int partition = 0; partition < partitions; partition++) {
      if (reader.length(partition) + buffers.length(partition) > 0) {
        try (OutputStream stream = target.open(partition)) {
          out.start(stream);
          reader.copy(partition, out);
          buffers.drain(partition, out::write);
          out.finish();
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    buffers.release();
    spills.clear();
    workspace.cover(0);
    files.close();
  }

  /** Reads several spills side by side, a partition at a time and in order. */
  private final class SpillReader {
    private final List<Spilled> sources;
    private final BlockInput[] inputs;
    private final int[] nextParts;

    SpillReader(List<Spilled> sources) throws IOException {
      this.sources = sources;
      inputs = new BlockInput[sources.size()];
      nextParts = new int[sources.size()];
      for (int i = 0; i < inputs.length; i++) {
        inputs[i] = sources.get(i).file.open();
      }
    }

    long length(int partition) {
      long length = 0;
      for (int i = 0; i < inputs.length; i++) {
        length += lengthIn(i, partition);
      }
      return length;
    }

    void copy(int partition, BlockOutput out) throws IOException {
      workspace.checkCancelled();
      for (int i = 0; i < inputs.length; i++) {
        long length = lengthIn(i, partition);
        inputs[i].copyTo(out, length);
        nextParts[i] += length > 0 ? 1 : 0;
      }
    }

    private long lengthIn(int source, int partition) {
      List<Part> parts = sources.get(source).parts;
      int next = nextParts[source];
      return next < parts.size() && parts.get(next).partition == partition
          ? parts.get(next).length
          : 0;
    }
  }
}
