package dev.weir.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.sort.io.BlockInput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class PartitionedWriterTest {
  private final SortStatistics statistics = new SortStatistics();

  /** Writes random batches, reads the partitions back, and compares. */
  private void check(
      Random random,
      int partitions,
      FakeWorkspace workspace,
      int batches,
      int batchSize,
      int spillOneIn)
      throws IOException {

    Map<Integer, List<ByteBuffer>> expected = new TreeMap<>();
    Map<Integer, ByteArrayOutputStream> written = new TreeMap<>();
    try (PartitionedWriter writer = new PartitionedWriter(partitions, workspace, statistics)) {
      for (int batch = 0; batch < batches; batch++) {
        int[] targets = random.ints(batchSize, 0, partitions).toArray();
        List<byte[]> values = new ArrayList<>();
        for (int target : targets) {
          byte[] value = new byte[random.nextInt(random.nextInt(300) == 0 ? 200_000 : 400)];
          random.nextBytes(value);
          values.add(value);
          expected.computeIfAbsent(target, key -> new ArrayList<>()).add(ByteBuffer.wrap(value));
        }
        writer.add(targets, FakeWorkspace.slices(values));
        if (random.nextInt(spillOneIn) == 0) {
          writer.spill();
        }
      }
      writer.writeTo(
          partition -> written.computeIfAbsent(partition, key -> new ByteArrayOutputStream()),
          true);
    }
    Map<Integer, List<ByteBuffer>> read = new TreeMap<>();
    BlockInput input = new BlockInput();
    RecordReader records = new RecordReader(input);
    Slices values = new Slices();
    for (var partition : written.entrySet()) {
      input.start(new ByteArrayInputStream(partition.getValue().toByteArray()), "a partition");
      read.put(partition.getKey(), new ArrayList<>());
      while (records.readValues(values, 100)) {
        for (int i = 0; i < values.count; i++) {
          read.get(partition.getKey()).add(ByteBuffer.wrap(values.copyOf(i)));
        }
      }
    }
    assertThat(read.equals(expected)).isTrue();
    assertThat(workspace.isClean()).isTrue();
  }

  @Property(tries = 30, seed = "1", shrinking = ShrinkingMode.OFF)
  void eachPartitionGetsItsValuesInOrderWithAnyMemory(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    int partitions = List.of(1, 4, 200, 5000).get(random.nextInt(4));
    check(
        random,
        partitions,
        new FakeWorkspace(1L << (20 + random.nextInt(6))),
        random.nextInt(100),
        500,
        50);
  }

  @Test
  void aThousandSpillsKeepFewFilesOpen() throws IOException {
    FakeWorkspace workspace = new FakeWorkspace(1 << 23);
    check(new Random(1), 4, workspace, 1100, 3, 1);
    assertThat(workspace.filesMade).isGreaterThan(1100);
    assertThat(workspace.mostOpenStreams).isLessThan(64);
  }

  @Test
  void forceSpillThresholdSpillsWithAvailableMemory() throws IOException {
    FakeWorkspace workspace = new FakeWorkspace(1 << 30);
    workspace.forceSpillThreshold = 20;
    check(new Random(1), 4, workspace, 7, 10, Integer.MAX_VALUE);
    assertThat(workspace.filesMade).isEqualTo(3);
  }

  @Test
  void onlyWhatDoesNotFitIsWrittenTwice() throws IOException {
    // About 48 MB of values.
    check(new Random(2), 200, new FakeWorkspace(42 << 20), 180, 500, Integer.MAX_VALUE);
    assertThat(statistics.bytesWritten).isBetween(4L << 20, 24L << 20);
  }

  @Property(tries = 20, seed = "2", shrinking = ShrinkingMode.OFF)
  void aFullDiskIsAnErrorThatLeavesNothingBehind(@ForAll long seed) {
    FakeWorkspace workspace = new FakeWorkspace(1 << 23);
    // The values alone take more than this, and every batch is spilled.
    workspace.diskLeft = Math.floorMod(seed, 200_000);
    assertThatThrownBy(() -> check(new Random(seed), 4, workspace, 70, 20, 1))
        .hasMessageContaining("No space left");
    assertThat(workspace.isClean()).isTrue();
  }
}
