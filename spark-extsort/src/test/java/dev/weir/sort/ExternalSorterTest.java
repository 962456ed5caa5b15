package dev.weir.sort;

import static dev.weir.sort.FakeWorkspace.slices;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.common.LittleEndian;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class ExternalSorterTest {
  private final SortStatistics statistics = new SortStatistics();

  private static byte[] key(byte[] value, long flip) {
    byte[] key = new byte[(int) KeyBytes.maxLength(value.length) + KeyBytes.SLACK];
    return Arrays.copyOf(key, KeyBytes.putBytes(key, 0, value, 0, value.length, flip));
  }

  /** Strings over few letters, the awkward ones among them, some of them long and alike. */
  private static List<byte[]> strings(Random random, int count) {
    byte[] letters = random.nextBoolean() ? new byte[] {0, 1, 2, -1} : "0123456789".getBytes(UTF_8);
    int shared = List.of(0, 3, 21, 300).get(random.nextInt(4));
    int longest = List.of(1, 5, 12, 40).get(random.nextInt(4));
    List<byte[]> strings = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      byte[] string = new byte[shared + random.nextInt(longest + 1)];
      for (int at = random.nextInt(500) == 0 ? 0 : shared; at < string.length; at++) {
        string[at] = letters[random.nextInt(letters.length)];
      }
      strings.add(string);
    }
    if (random.nextInt(4) == 0) {
      strings.sort(Arrays::compareUnsigned);
    }
    return strings;
  }

  /** Each string's value is its position, then filler. */
  private static void add(ExternalSorter sorter, List<byte[]> strings, int from, int to, long flip)
      throws IOException {
    List<byte[]> values = new ArrayList<>();
    for (int i = from; i < to; i++) {
      values.add(new byte[i % 997 == 0 ? 70_000 : 4 + i % 9]);
      LittleEndian.putInt(values.get(i - from), 0, i);
    }
    sorter.add(
        slices(strings.subList(from, to).stream().map(string -> key(string, flip)).toList()),
        slices(values));
  }

  private static List<Integer> readAll(ExternalSorter sorter, int spillAtBatch) throws IOException {
    List<Integer> positions = new ArrayList<>();
    Slices values = new Slices();
    for (int batch = 0; sorter.read(values); batch++) {
      if (batch == spillAtBatch) {
        sorter.spill();
      }
      for (int i = 0; i < values.count; i++) {
        positions.add(LittleEndian.getInt(values.copyOf(i), 0));
      }
    }
    return positions;
  }

  private static List<Integer> stableOrder(List<byte[]> strings, long flip) {
    Comparator<Integer> order = Comparator.comparing(strings::get, Arrays::compareUnsigned);
    return IntStream.range(0, strings.size())
        .boxed()
        .sorted(flip == 0 ? order : order.reversed())
        .toList();
  }

  @Property(tries = 150, seed = "1", shrinking = ShrinkingMode.OFF)
  void sortsStablyWithAnyMemoryAndSpillsAtAnyTime(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    FakeWorkspace workspace = new FakeWorkspace(1L << (12 + random.nextInt(16)));
    ExternalSorter sorter = new ExternalSorter(workspace, statistics);
    for (int use = 0; use < 2; use++) {
      List<byte[]> strings = strings(random, random.nextInt(1 << random.nextInt(16)));
      long flip = -random.nextInt(2);
      for (int from = 0, to; from < strings.size(); from = to) {
        to = Math.min(strings.size(), from + random.nextInt(1000));
        add(sorter, strings, from, to, flip);
        if (random.nextInt(20) == 0) {
          sorter.spill();
        }
      }
      sorter.finish();
      assertThat(readAll(sorter, random.nextInt(8)).equals(stableOrder(strings, flip))).isTrue();
      sorter.close();
      assertThat(workspace.isClean()).isTrue();
    }
  }

  @Test
  void forceSpillThresholdSpillsWithAvailableMemory() throws IOException {
    FakeWorkspace workspace = new FakeWorkspace(1 << 30);
    workspace.forceSpillThreshold = 20;
    List<byte[]> strings = strings(new Random(1), 70);
    try (ExternalSorter sorter = new ExternalSorter(workspace, statistics)) {
      for (int from = 0; from < strings.size(); from += 10) {
        add(sorter, strings, from, from + 10, 0);
      }
      sorter.finish();
      assertThat(readAll(sorter, -1)).isEqualTo(stableOrder(strings, 0));
    }
    assertThat(workspace.filesMade).isEqualTo(3);
  }

  @Test
  void aThousandSpillsAreMergedInPassesWithFewFilesOpen() throws IOException {
    FakeWorkspace workspace = new FakeWorkspace(6 << 20);
    List<byte[]> strings = strings(new Random(3), 20_000);
    try (ExternalSorter sorter = new ExternalSorter(workspace, statistics)) {
      for (int from = 0; from < strings.size(); from += 20) {
        add(sorter, strings, from, from + 20, 0);
        sorter.spill();
      }
      sorter.finish();
      assertThat(readAll(sorter, -1)).isEqualTo(stableOrder(strings, 0));
    }
    // Half of the memory has buffers for 11 files, and 11^3 is the first power to reach 1,000.
    assertThat(statistics.runs).isEqualTo(1000);
    assertThat(statistics.mergePasses).isEqualTo(3);
    assertThat(workspace.mostOpenStreams).isEqualTo(11 + 1);
    assertThat(statistics.bytesRead).isEqualTo(statistics.bytesWritten);
  }

  @Test
  void oneLargeRecordCostsOnlyItsOwnFileALargeBuffer() throws IOException {
    List<byte[]> strings = new ArrayList<>(Collections.nCopies(40, new byte[] {7}));
    strings.set(20, new byte[2 << 20]);
    try (ExternalSorter sorter = new ExternalSorter(new FakeWorkspace(40 << 20), statistics)) {
      for (int i = 0; i < strings.size(); i++) {
        add(sorter, strings, i, i + 1, 0);
        sorter.spill();
      }
      sorter.finish();
      assertThat(readAll(sorter, -1)).isEqualTo(stableOrder(strings, 0));
    }
    assertThat(statistics.mergePasses).isEqualTo(1);
  }

  @Test
  void keysThatEachShareALittleMoreDoNotOverflowTheStack() throws IOException {
    List<byte[]> strings =
        IntStream.range(0, 3000).mapToObj(i -> new byte[(i * 7 % 3000) * 8]).toList();
    try (ExternalSorter sorter = new ExternalSorter(new FakeWorkspace(1 << 30), statistics)) {
      add(sorter, strings, 0, strings.size(), 0);
      sorter.finish();
      assertThat(readAll(sorter, -1)).isEqualTo(stableOrder(strings, 0));
    }
  }

  @Property(tries = 40, seed = "2")
  void aFullDiskIsAnErrorThatLeavesNothingBehind(@ForAll long seed) throws IOException {
    FakeWorkspace workspace = new FakeWorkspace(1 << 12);
    List<byte[]> strings = strings(new Random(seed), 800);
    FakeWorkspace roomy = new FakeWorkspace(1 << 12);
    sortInEights(roomy, strings, () -> {});
    workspace.diskLeft = Math.floorMod(seed, Long.MAX_VALUE - roomy.diskLeft);

    assertThatThrownBy(() -> sortInEights(workspace, strings, () -> {}))
        .hasMessageContaining("No space left");
    assertThat(workspace.isClean()).isTrue();
  }

  @Property(tries = 300, seed = "3")
  void anyFlippedBitOrCutInASpillIsAnError(@ForAll long seed, @ForAll boolean cut) {
    Random random = new Random(seed);
    FakeWorkspace workspace = new FakeWorkspace(1 << 12);
    Runnable damage =
        () -> {
          FakeWorkspace.FakeFile file = workspace.files.get(random.nextInt(workspace.files.size()));
          int at = random.nextInt(random.nextBoolean() ? 12 : file.content.length);
          file.content[at] ^= (byte) (1 << random.nextInt(8));
          file.content = cut ? Arrays.copyOf(file.content, at) : file.content;
        };

    assertThatThrownBy(() -> sortInEights(workspace, strings(random, 800), damage))
        .hasMessageContaining("is corrupt");
    assertThat(workspace.isClean()).isTrue();
  }

  private void sortInEights(FakeWorkspace workspace, List<byte[]> strings, Runnable beforeMerging)
      throws IOException {
    try (ExternalSorter sorter = new ExternalSorter(workspace, statistics)) {
      for (int from = 0; from < strings.size(); from += strings.size() / 8) {
        add(sorter, strings, from, from + strings.size() / 8, 0);
      }
      beforeMerging.run();
      sorter.finish();
      assertThat(readAll(sorter, -1)).isEqualTo(stableOrder(strings, 0));
    }
  }

  @Property(tries = 200, seed = "4")
  void aKeysRangeIsTheNumberOfBoundsBelowIt(@ForAll long seed) {
    Random random = new Random(seed);
    List<byte[]> keys = strings(random, 600).stream().map(string -> key(string, 0)).toList();
    List<byte[]> bounds = new ArrayList<>(keys.subList(0, random.nextInt(1 << random.nextInt(9))));
    bounds.sort(Arrays::compareUnsigned);
    int[] ranges = new int[keys.size()];

    new KeyRanges(bounds).new Finder().find(slices(keys), ranges);

    assertThat(ranges)
        .isEqualTo(
            keys.stream()
                .mapToInt(key ->
                    (int)
                        bounds.stream()
                            .filter(bound -> Arrays.compareUnsigned(bound, key) < 0)
                            .count())
                .toArray());
  }
}
