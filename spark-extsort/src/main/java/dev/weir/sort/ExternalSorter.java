package dev.weir.sort;

import dev.weir.common.ByteArea;
import dev.weir.common.Pages;
import dev.weir.common.QuickCopy;
import dev.weir.common.Spans;
import dev.weir.sort.io.BlockInput;
import dev.weir.sort.io.BlockOutput;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A stable external merge sort of values by {@link KeyBytes keys}. Add batches, call {@link
 * #finish}, and read. Closing frees everything, and the sorter may then be used again. It is for
 * one thread at a time.
 *
 * <p>Input is cut into runs that are sorted in memory. Only when memory is refused does a run go to
 * disk, the oldest first. The merge takes as many files at once as the granted memory has buffers
 * for, in as many passes as that needs, and its last pass is streamed to the reader.
 */
public final class ExternalSorter implements Closeable {
  /** Larger runs miss the cache while they are sorted, which costs more than merging more runs. */
  private static final int RUN_PAGES = 2;

  /** A run ends this far short of its last page's end, so that a batch seldom starts another. */
  private static final int LAST_BATCH_BYTES = 1 << 18;

  /** Runs grow by that size after every so many, which keeps a huge sort's merge shallow. */
  private static final int RUNS_PER_GROWTH = 32;

  /** Stays well within the usual limit on open files, with several sorts at once. */
  private static final int MAX_FAN_IN = 200;

  private static final int BATCH_RECORDS = 512;
  private static final int BATCH_BYTES = 1 << 16;

  private final Workspace workspace;
  private final SortStatistics statistics;
  private final SpillFiles files;
  private final ByteArea batch = new ByteArea();

  /** The runs in input order: first those on disk, then those in memory, then the open one. */
  private final List<FileRun> onDisk = new ArrayList<>();

  private final List<MemoryRun> inMemory = new ArrayList<>();
  private MemoryRun open;

  private RadixSorter radix = new RadixSorter();
  private CommonPrefix prefix = new CommonPrefix();
  private long lastRunBytes;
  private int lastRunCount;
  private long recordsSinceFullSpill;

  /** Null until the input is finished. Its first places are the files', the rest the memory's. */
  private LoserTree merge;

  /** A run on disk, how many merges made it, and the memory that reading it takes. */
  private record FileRun(SpillFiles.Spill spill, int merges, long bufferBytes) {}

  public ExternalSorter(Workspace workspace, SortStatistics statistics) {
    this.workspace = workspace;
    this.statistics = statistics;
    this.files = new SpillFiles(workspace, statistics);
  }

  /** Adds a value for each key. */
  public void add(Slices keys, Slices values) throws IOException {
    if (keys.count == 0) {
      return;
    }
    if (open == null) {
      open = new MemoryRun(lastRunBytes, lastRunCount);
    }
    open.add(keys, values);
    if (open.isFull(
        (long) RUN_PAGES * Pages.SIZE * (1 + (onDisk.size() + inMemory.size()) / RUNS_PER_GROWTH)
            - LAST_BATCH_BYTES)) {
      MemoryRun full = open;
      sortOpenRun();
      if (full.gainsFromLayingOut()) {
        layOut(full);
      }
    }
    while (!cover(0) && (open != null || !inMemory.isEmpty())) {
      if (inMemory.isEmpty()) {
        // One run is too much for the memory, so the next starts small again.
        sortOpenRun();
        forgetRunSizes();
      }
      spillOldest();
    }
    recordsSinceFullSpill += keys.count;
    if (recordsSinceFullSpill >= workspace.getForceSpillThreshold()) {
      spill();
    }
  }

  /** Ends the input, and merges files until the rest can be merged at once. */
  public void finish() throws IOException {
    sortOpenRun();
    if (onDisk.size() + inMemory.size() > 1) {
      forgetRunSizes();
    }
    // The buffers cannot be spilled later, so they leave as much again for other operators.
    while (!cover(2 * bufferBytes(MAX_FAN_IN)) && !inMemory.isEmpty()) {
      spillOldest();
    }
    mergeFilesDownTo(affordableFanIn((workspace.granted() - memoryBytes()) / 2));
    workspace.cover(Math.min(workspace.granted(), memoryBytes() + bufferBytes(MAX_FAN_IN)));
    List<RecordCursor> cursors = open(onDisk);
    cursors.addAll(inMemory);
    merge = new LoserTree(cursors, prefix.length());
    if (cursors.size() > 1) {
      statistics.mergePasses = Math.max(statistics.mergePasses, mostMerges(onDisk) + 1);
    }
  }

  /** Reads the next values in order, and says whether there were any. They outlive a spill. */
  public boolean read(Slices values) throws IOException {
    batch.clear();
    values.resize(BATCH_RECORDS);
    int count = 0;
    for (RecordCursor top = merge.top();
        top != null && count < BATCH_RECORDS && batch.size() < BATCH_BYTES;
        top = merge.top()) {
      int at = batch.claim(top.valueLength);
      QuickCopy.copy(top.bytes, top.valueStart(), batch.array(), at, top.valueLength);
      values.spans[count++] = Spans.of(at, top.valueLength);
      merge.pop();
    }
    values.bytes = batch.array();
    values.count = count;
    return count > 0;
  }

  /** Moves all records to disk, before or during reading, and gives up their memory. */
  public void spill() throws IOException {
    recordsSinceFullSpill = 0;
    if (merge == null) {
      sortOpenRun();
      while (!inMemory.isEmpty()) {
        spillOldest();
      }
    }
    long buffers = merge == null ? 0 : bufferBytes(MAX_FAN_IN);
    for (int i = 0; i < inMemory.size(); i++) {
      MemoryRun run = inMemory.get(i);
      if (merge.cursor(onDisk.size() + i) != null) {
        run.stepBack();
        RecordReader rest = new RecordReader(files.write(out -> copy(run, out)).open());
        rest.advance();
        merge.replace(onDisk.size() + i, rest);
        buffers += bufferBytes(run);
      }
      run.release();
    }

    inMemory.clear();
    forgetRunSizes();
    workspace.cover(Math.min(workspace.granted(), buffers));
  }

  @Override
  public void close() throws IOException {
    if (open != null) {
      open.release();
    }
    inMemory.forEach(MemoryRun::release);
    open = null;
    merge = null;
    recordsSinceFullSpill = 0;
    inMemory.clear();
    onDisk.clear();
    prefix = new CommonPrefix();

    workspace.cover(0);
    files.close();
  }

  private void sortOpenRun() {
    if (open != null) {
      open.sort(radix, workspace);
      prefix.include(open.prefix());
      lastRunBytes = open.memoryBytes();
      lastRunCount = open.count();
      inMemory.add(open);
      open = null;
      statistics.runs++;
    }
  }

  /** The copy takes the room that the next run is about to need. */
  private void layOut(MemoryRun run) throws IOException {
    while (!workspace.cover(memoryBytes() + run.memoryBytes()) && inMemory.size() > 1) {
      spillOldest();
    }
    if (workspace.granted() >= memoryBytes() + run.memoryBytes()) {
      run.layOutInOrder();
    }
  }

  private void forgetRunSizes() {
    radix = radix.capacity() == 0 ? radix : new RadixSorter();
    lastRunBytes = 0;
    lastRunCount = 0;
  }

  private void spillOldest() throws IOException {
    MemoryRun run = inMemory.get(0);
    onDisk.add(new FileRun(files.write(out -> copy(run, out)), 0, bufferBytes(run)));
    inMemory.remove(0).release();
  }

  /** Merges neighbours, so that equal keys keep their order, and no more of them than it must. */
  private void mergeFilesDownTo(int fanIn) throws IOException {
    for (int first = 0; onDisk.size() > fanIn; first++) {
      int count = Math.min(fanIn, onDisk.size() - fanIn + 1);
      first = first + count > onDisk.size() ? 0 : first;
      List<FileRun> group = onDisk.subList(first, first + count);
      LoserTree tree = new LoserTree(open(group), prefix.length());
      long buffer = group.stream().mapToLong(FileRun::bufferBytes).max().orElseThrow();
      FileRun merged =
          new FileRun(files.write(out -> copy(tree, out)), mostMerges(group) + 1, buffer);
      for (FileRun run : group) {
        run.spill.delete();
      }
      group.clear();
      onDisk.add(first, merged);
    }
  }

  private void copy(MemoryRun run, BlockOutput out) throws IOException {
    copy(new LoserTree(List.of(run), 0), out);
  }

  private void copy(LoserTree records, BlockOutput out) throws IOException {
    for (int copied = 0; records.top() != null; records.pop()) {
      if (copied++ % BATCH_RECORDS == 0) {
        workspace.checkCancelled();
      }
      RecordCursor top = records.top();
      out.write(top.bytes, top.start, top.end() - top.start);
    }
  }

  private static List<RecordCursor> open(List<FileRun> runs) throws IOException {
    List<RecordCursor> cursors = new ArrayList<>();
    for (FileRun run : runs) {
      cursors.add(new RecordReader(run.spill.open()));
    }
    return cursors;
  }

  private static int mostMerges(List<FileRun> runs) {
    return runs.stream().mapToInt(FileRun::merges).max().orElse(0);
  }

  /** Asks for the memory of the runs, and this much more. */
  private boolean cover(long moreBytes) {
    boolean covered = workspace.cover(memoryBytes() + moreBytes);
    statistics.peakMemory = Math.max(statistics.peakMemory, workspace.granted());
    return covered;
  }

  /** Counts what sorting the open run will take, so that a spill never has to ask for more. */
  private long memoryBytes() {
    long toSort = Math.max(radix.capacity(), open == null ? 0 : open.count() + open.count() / 8);
    long bytes = toSort * RadixSorter.BYTES_PER_RECORD + (open == null ? 0 : open.memoryBytes());
    for (MemoryRun run : inMemory) {
      bytes += run.memoryBytes();
    }
    return bytes;
  }

  /** How many files, whichever they are, can be read at once in this much memory; at least two. */
  private int affordableFanIn(long bytes) {
    int fanIn = Math.min(MAX_FAN_IN, onDisk.size());
    while (fanIn > 2 && bufferBytes(fanIn) > bytes) {
      fanIn--;
    }
    return Math.max(2, fanIn);
  }

  /** The most that reading so many of the files at once can take. */
  private long bufferBytes(int openFiles) {
    return onDisk.stream()
        .map(FileRun::bufferBytes)
        .sorted(Comparator.reverseOrder())
        .limit(openFiles)
        .mapToLong(Long::longValue)
        .sum();
  }

  private static long bufferBytes(MemoryRun run) {
    return BlockInput.MEMORY_BYTES + 2L * run.longestRecord();
  }
}
