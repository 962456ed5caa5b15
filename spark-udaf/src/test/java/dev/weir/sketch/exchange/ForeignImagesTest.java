package dev.weir.sketch.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.sketch.Sketch;
import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.frequency.TopItem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Images that the C++, Go and old Java implementations of DataSketches wrote. */
class ForeignImagesTest {
  private static final Path FOLDER = Path.of("../../shared/data/datasketches");

  /** An image, whose name says what went into it. */
  @SuppressWarnings("ArrayRecordComponent") // Files are never compared.
  private record File(String name, byte[] bytes) {
    long number(String prefix, long otherwise) {
      Matcher found = Pattern.compile("_" + prefix + "(\\d+)[_.]").matcher(name);
      return found.find() ? Long.parseLong(found.group(1)) : otherwise;
    }

    boolean is(String word) {
      return name.contains(word);
    }
  }

  private static Stream<DynamicTest> eachFile(String family, Consumer<File> check)
      throws IOException {
    assumeTrue(Files.isDirectory(FOLDER), "The images are not at " + FOLDER);
    try (Stream<Path> files = Files.list(FOLDER.resolve(family))) {
      return files.sorted().toList().stream()
          .map(path -> {
            String name = path.getFileName().toString();
            return DynamicTest.dynamicTest(
                name, () -> check.accept(new File(name, Files.readAllBytes(path))));
          });
    }
  }

  private static Sketch imported(File file, String family, String type) {
    return Sketch.read(Sketch.importImage(file.bytes, family, type).toBytes());
  }

  private static long[] range(long from, long to) {
    return LongStream.range(from, to).toArray();
  }

  @TestFactory
  Stream<DynamicTest> hll() throws IOException {
    return eachFile(
        "hll",
        file -> {
          Sketch own =
              Sketch.create("hll_sketch", Map.of("precision", 12))
                  .addAll(range(0, file.number("n", -1)));
          Sketch sketch = imported(file, "hll", "bigint");
          assertThat(sketch.distinct()).isEqualTo(own.distinct());
          assertThat(sketch.exportImage()).isEqualTo(own.exportImage());
        });
  }

  @Test
  void anImportedHllMergesWithNewRows() throws IOException {
    assumeTrue(Files.isDirectory(FOLDER), "The images are not at " + FOLDER);
    Sketch old =
        Sketch.importImage(
            Files.readAllBytes(FOLDER.resolve("hll/hll4_n1000_cpp.sk")), "hll", "bigint");
    assertThat(old.merge(Sketch.create("hll_sketch").addAll(range(1000, 2000))).distinct())
        .isCloseTo(2000, within(60L));
  }

  @TestFactory
  Stream<DynamicTest> theta() throws IOException {
    return eachFile(
        "theta",
        file -> {
          Sketch sketch = imported(file, "theta", "bigint");
          if (file.is("no_entries")) {
            assertThat(sketch.isEmpty()).isFalse();
            assertThat(sketch.distinct()).isZero();
            return;
          }
          long count = file.number("n", file.is("empty") ? 0 : 8192);
          Bounds<Long> bounds = sketch.distinctBounds(0.99);
          assertThat(count).isBetween(bounds.lower(), bounds.upper());
          Sketch own = Sketch.create("theta_sketch").addAll(range(0, count));
          assertThat(sketch.jaccard(own)).isEqualTo(1);
          assertThat(sketch.merge(own).distinct()).isEqualTo(own.distinct());
        });
  }

  @TestFactory
  Stream<DynamicTest> kll() throws IOException {
    return eachFile(
        "kll",
        file -> {
          Sketch sketch =
              imported(
                  file, "kll", file.is("long") ? "bigint" : file.is("float") ? "float" : "double");
          long count = file.number("n", 1);
          assertQuantiles(sketch, 1, count, count <= 200 ? 0 : 0.0133);
          if (file.is("long") && count > 0) {
            assertThatThrownBy(() -> imported(file, "kll", "double"))
                .hasMessageContaining("whole numbers");
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> tdigest() throws IOException {
    return eachFile(
        "tdigest",
        file -> {
          long count = file.number("n", -1);
          assertQuantiles(
              imported(file, "tdigest", "double"),
              file.is("ref") ? 0 : 1,
              count,
              count <= 10 ? 0 : 0.01);
        });
  }

  private static void assertQuantiles(Sketch sketch, long first, long count, double error) {
    assertThat(sketch.totalWeight()).hasValue(count);
    for (int tenth = 0; count > 0 && tenth <= 10; tenth++) {
      double truth = (double) (first - 1 + Math.max(1, (tenth * count + 9) / 10));
      Bounds<Double> bounds =
          sketch.quantileBounds(tenth / 10.0, 0.99).map(value -> ((Number) value).doubleValue());
      assertThat(bounds.estimate())
          .isCloseTo(truth, within(tenth % 10 == 0 ? 0 : error * (double) count));
      assertThat(truth).isBetween(bounds.lower(), bounds.upper());
    }
  }

  @TestFactory
  Stream<DynamicTest> frequentItems() throws IOException {
    return eachFile(
        "frequent_items",
        file -> {
          Sketch sketch = imported(file, "frequent_items", file.is("long") ? "bigint" : "string");
          long count = file.number("n", -1);
          if (count < 0) {
            assertThat(sketch.topK(9).stream().map(TopItem::count))
                .isEqualTo(
                    file.is("utf8")
                        ? List.of(7L, 6L, 5L, 4L, 3L, 2L, 1L)
                        : List.of(4L, 3L, 2L, 1L));
            return;
          }
          assertThat(sketch.totalWeight()).hasValue(count);
          for (long item = Math.max(1, count - 100); item <= count; item++) {
            Bounds<Long> bounds =
                sketch.frequencyBounds(file.is("long") ? (Object) item : Long.toString(item), 0.95);
            assertThat(1L).isBetween(bounds.lower(), bounds.upper());
            assertThat(bounds.upper()).isLessThanOrEqualTo(1 + count / 48);
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> reservoir() throws IOException {
    return eachFile(
        "reservoir",
        file -> {
          Sketch sketch = imported(file, "reservoir", file.is("long") ? "bigint" : "string");
          long count = file.number("n", 0);
          assertThat(sketch.totalWeight()).hasValue(count);
          assertThat(
                  sketch.sample().stream()
                      .map(item -> Long.parseLong(item.toString().replace("item", ""))))
              .hasSize((int) Math.min(count, file.number("k", -1)))
              .doesNotHaveDuplicates()
              .allMatch(item -> item >= 0 && item < count);
        });
  }

  @TestFactory
  Stream<DynamicTest> bloom() throws IOException {
    return eachFile(
        "bloom",
        file -> {
          String type =
              file.is("array")
                  ? "binary"
                  : file.is("string") ? "string" : file.is("double") ? "double" : "bigint";
          Sketch filter = imported(file, "bloom", type);
          long count = file.number("n", -1) / 10;
          assertThat(LongStream.range(0, count).allMatch(n -> filter.contains(item(file, n))))
              .isTrue();
          assertThat(
                  LongStream.range(count, count + 2000)
                      .filter(n -> filter.contains(item(file, n)))
                      .count())
              .isLessThan(80);
        });
  }

  private static Object item(File file, long number) {
    if (file.is("long_array")) {
      return ByteBuffer.allocate(16)
          .order(ByteOrder.LITTLE_ENDIAN)
          .putLong(number)
          .putLong(number)
          .array();
    }
    if (file.is("byte_array")) {
      byte low = (byte) number;
      return number < 1000
          ? new byte[] {low, low, low, low}
          : new byte[] {low, (byte) (number >> 8)};
    }
    return file.is("string") ? Long.toString(number) : (Object) number;
  }
}
