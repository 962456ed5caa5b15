package dev.weir.graph.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.graph.io.Folder;
import dev.weir.graph.work.FakeCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreTest {
  private static final long PLENTY = 1 << 26;

  /** With the most memory, there is one shard, whose tree has three levels. */
  @ParameterizedTest
  @ValueSource(longs = {1 << 20, PLENTY})
  void integersOfEverySizeAreNumberedInOrder(long memory) throws IOException {
    List<Long> ids =
        LongStream.concat(
                LongStream.of(Long.MIN_VALUE, -1, 0, 1, Long.MAX_VALUE),
                new Random(1).longs(memory == PLENTY ? 270_000 : 30_000))
            .boxed()
            .toList();
    assertNumbered(ids, ids.stream().sorted().toList(), List.of(2L, Long.MAX_VALUE - 1), memory);
  }

  /** Each of many segments sees the same spread of ids. */
  @Test
  void shardsStayWithinMemoryHoweverManyThereAre() throws IOException {
    int memory = 1 << 16;
    Random random = new Random(1);
    List<List<Long>> edges =
        Stream.generate(() -> List.of(random.nextLong(), random.nextLong()))
            .limit(300_000)
            .toList();
    try (FakeCluster cluster = new FakeCluster(memory)) {
      Shards shards = cluster.number(edges, false, cluster.folder("even")).vertices().shards();
      assertThat(shards.all())
          .allMatch(shard -> shards.size(shard) * IdTable.BYTES_PER_ID < 3 * memory / 2);
    }
  }

  @Test
  void stringsAreNumberedInTheOrderOfTheirBytes() throws IOException {
    List<String> ids =
        new ArrayList<>(
            List.of(
                "Aa",
                "BB",
                "7",
                "007",
                "\0",
                "\0\0",
                "\1",
                "é",
                "😀",
                "\uFFFD",
                "x".repeat(Ids.MAX_ID_BYTES)));
    new Random(1).longs(5000).forEach(n -> ids.add("https://example.org/" + n));
    List<String> sorted =
        ids.stream()
            .sorted(Comparator.comparing(id -> id.getBytes(UTF_8), Arrays::compareUnsigned))
            .toList();
    assertNumbered(ids, sorted, List.of("", "07", "😀😀"), 1 << 18);
  }

  @Property(tries = 200, seed = "2")
  void stringsWithSharedStartsAndZerosAreSorted(
      @ForAll Set<@Chars({0, 1, 'a'}) @StringLength(max = 30) String> strings) {
    Ids ids = new Ids(true);
    strings.forEach(ids::add);

    assertThat(Arrays.stream(IdSorter.order(ids)).mapToObj(ids::get))
        .containsExactlyElementsOf(new TreeSet<>(strings));
  }

  private static void assertNumbered(List<?> ids, List<?> sorted, List<?> absent, long memory)
      throws IOException {
    boolean text = ids.get(0) instanceof String;
    List<List<?>> edges = new ArrayList<>();
    for (int i = 0; i < ids.size(); i += 2) {
      edges.add(List.of(ids.get(i), ids.get((i + 1) % ids.size())));
    }
    try (FakeCluster cluster = new FakeCluster(memory)) {
      Vertices vertices = cluster.number(edges, text, cluster.folder("ids")).vertices();
      assertThat(vertices.shards().count() == 1).isEqualTo(memory == PLENTY);
      try (Dictionary dictionary = new Dictionary(vertices, cluster.driver())) {
        List<Object> found = new ArrayList<>();
        for (int vertex = 0; vertex < vertices.count(); vertex++) {
          found.add(dictionary.idOf(vertex));
        }
        assertThat(found.equals(sorted)).isTrue();
        for (int vertex = 0; vertex < sorted.size(); vertex += 1 + sorted.size() / 6000) {
          assertThat(dictionary.numberOf(FakeCluster.add(sorted.get(vertex), new Ids(text)), 0))
              .isEqualTo(vertex);
        }
        for (Object id : absent) {
          assertThat(dictionary.numberOf(FakeCluster.add(id, new Ids(text)), 0))
              .isEqualTo(Dictionary.ABSENT);
        }
      }
    }
  }

  @Test
  void onlyAnIntegersOwnSpellingIsThatInteger() {
    for (long value : List.of(0L, 7L, -7L, Long.MIN_VALUE, Long.MAX_VALUE)) {
      assertThat(Ids.integerOf(Long.toString(value))).hasValue(value);
    }
    assertThat(
            Stream.of(
                "",
                "-",
                "-0",
                "007",
                "+7",
                "7.0",
                "٧",
                "9223372036854775808",
                "-9223372036854775809",
                "9999999999999999999",
                "18446744073709551623"))
        .map(Ids::integerOf)
        .containsOnly(OptionalLong.empty());
  }

  private static Folder smallStore(FakeCluster cluster) throws IOException {
    Folder folder = cluster.folder("store");
    Numbering edges = cluster.number(List.of(List.of(1L, 2L), List.of(2L, 3L)), false, folder);
    new Manifest(new StoreBuilder(edges, folder, cluster).complete(false), "BIGINT")
        .commit(folder, cluster.driver().conf());
    return folder;
  }

  /** Reads every byte of a store, and returns how many ids and ends of edges it has. */
  private static long readAll(Folder folder, FakeCluster cluster) throws IOException {
    Store store = Manifest.read(folder, cluster.driver().conf()).store();
    long[] count = {0};
    for (Adjacency lists : List.of(store.out(), store.in())) {
      for (EdgeScan part : lists.parts()) {
        part.scan(cluster.driver(), (ends, edges) -> count[0] += edges);
      }
    }
    try (Dictionary dictionary = new Dictionary(store.vertices(), cluster.driver())) {
      for (int vertex = 0; vertex < store.vertices().count(); vertex++, count[0]++) {
        dictionary.find(vertex);
      }
    }
    return count[0];
  }

  @Test
  void anyDamageIsAnErrorThatNamesTheFile() throws IOException {
    try (FakeCluster cluster = new FakeCluster(PLENTY)) {
      Folder folder = smallStore(cluster);
      assertThat(readAll(folder, cluster)).isEqualTo(7);
      String[] names = Path.of(folder.uri()).toFile().list();
      assertThat(names).hasSize(4);
      for (String name : names) {
        Path file = Path.of(folder.uri()).resolve(name);
        byte[] whole = Files.readAllBytes(file);
        for (int at = 0; at < whole.length; at++) {
          byte[] flipped = whole.clone();
          flipped[at] ^= (byte) (1 << (at % 8));
          for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
            Files.write(file, damaged);
            assertThatThrownBy(() -> readAll(folder, cluster)).hasMessageContaining(name);
          }
        }
        Files.delete(file);
        assertThatThrownBy(() -> readAll(folder, cluster)).hasMessageContaining(name);
        Files.write(file, whole);
      }
    }
  }

  @Test
  void aNewerFormatIsToldFromDamage() throws IOException {
    try (FakeCluster cluster = new FakeCluster(PLENTY)) {
      Folder folder = smallStore(cluster);
      String text = "weir-graph 2\nanything\n";
      CRC32C crc = new CRC32C();
      crc.update(text.getBytes(UTF_8));
      Files.writeString(
          Path.of(folder.uri()).resolve("manifest.weir"),
          text + "crc32c %08x\n".formatted(crc.getValue()));

      assertThatThrownBy(() -> readAll(folder, cluster))
          .hasMessageContainingAll("format version 2", "Upgrade");
    }
  }

  @Test
  void theFilesOfLostTasksAreNotLeftInAStore() throws IOException {
    try (FakeCluster cluster = new FakeCluster(1 << 14)) {
      Folder folder = cluster.folder("store");
      Numbering edges =
          cluster.number(
              LongStream.range(0, 999).mapToObj(i -> List.of(i, i + 1)).toList(), false, folder);
      new Manifest(new StoreBuilder(edges, folder, cluster).complete(true), "BIGINT")
          .commit(folder, cluster.driver().conf());

      assertThat(cluster.jobs).isNotEmpty();
      assertThat(Path.of(folder.uri()).toFile().list())
          .hasSize(2 * edges.vertices().shards().count() + 1);
    }
  }
}
