package dev.weir.sketch.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.sketch.Families;
import dev.weir.sketch.Sketch;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BloomFilterTest {
  private static Sketch filter(long expected, double fpp, long from, long to) {
    return Sketch.create(
            "bloom_sketch", Map.<String, Number>of("expected_items", expected, "fpp", fpp))
        .addAll(LongStream.range(from, to).toArray());
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 0.01, 0.001})
  void aFullFilterFindsAllItsItemsAndAboutFppOfTheOthers(double fpp) {
    Sketch full = filter(50_000, fpp, 0, 100).merge(filter(50_000, fpp, 100, 50_000));
    assertThat(LongStream.range(0, 50_000).allMatch(full::contains)).isTrue();
    double found = (double) LongStream.range(-500_000, 0).filter(full::contains).count() / 500_000;
    assertThat(found).isBetween(0.8 * fpp, 1.2 * fpp);
  }

  @Test
  void aSmallFilterIsExact() {
    Sketch small = filter(1_000_000, 0.5, 0, 1000);
    assertThat(LongStream.range(0, 100_000).filter(small::contains).count()).isEqualTo(1000);
    assertThat(Sketch.create("bloom_sketch").contains("a")).isFalse();
  }

  @Test
  void bitsBeyondTwoToThe31AreUsed() {
    byte[] stored = filter(240_000_000, 0.01, 0, 10_000).toBytes();
    long[] words = ((BloomFilter) Families.merge(null, null, stored, 0, stored.length)).bits();
    int lowWords = 1 << 25;
    double upperBits =
        (double) Arrays.stream(words, lowWords, words.length).map(Long::bitCount).sum();
    double expected = 70_000.0 * (words.length - lowWords) / words.length;
    assertThat(upperBits).isBetween(0.9 * expected, 1.1 * expected).isGreaterThan(1000);
  }

  @Test
  void aFilterBeyondTheLimitIsRefused() {
    assertThatThrownBy(() -> filter(400_000_000, 0.001, 0, 0))
        .hasMessageContaining("the limit is 4294967296");
  }

  @Test
  void saturatedFilterIsAnErrorAlsoForLargeFpp() {
    assertThat(filter(1000, 0.1, 0, 2000).contains(0)).isTrue();
    assertThatThrownBy(() -> filter(1000, 0.1, 0, 100_000).contains(-1))
        .hasMessageContaining("limit of 0.91");
  }

  @Test
  void anOverfullFilterIsAnErrorHoweverItWasFilled() {
    Sketch built = filter(10_000, 0.01, 0, 50_000);
    Sketch merged = filter(10_000, 0.01, 0, 10_000);
    assertThat(merged.contains(0)).isTrue();
    for (long start = 10_000; start < 50_000; start += 100) {
      merged.merge(filter(10_000, 0.01, start, start + 100));
    }
    Sketch imported = Sketch.importImage(built.exportImage(), "bloom", "bigint");
    for (Sketch overfull : List.of(built, Sketch.read(built.toBytes()), merged, imported)) {
      assertThatThrownBy(() -> overfull.contains(-1))
          .hasMessageFindingMatch("rate of 0.8\\d.* expected_items => 5[0-2]000, .* max_fpp");
      assertThat(overfull.contains(0, 0.9)).isTrue();
      assertThatThrownBy(() -> overfull.contains(0, 0.5)).hasMessageContaining("limit of 0.5");
    }
  }

  @Test
  void lookupsFailOnceFalsePositivesPassTenTimesFpp() {
    Sketch sketch = filter(10_000, 0.01, 0, 0);
    assertThatThrownBy(() -> LongStream.range(0, 50_000).forEach(i -> sketch.add(i).contains(i)))
        .hasMessageContaining("expected_items");
    long falsePositiveCount =
        LongStream.range(-100_000, 0).filter(item -> sketch.contains(item, 1)).count();
    assertThat(falsePositiveCount).isBetween(9_500L, 10_500L);
  }

  @Test
  void aSaturatedFilterNamesAMinimumSize() {
    assertThatThrownBy(() -> filter(100, 0.01, 0, 50_000).contains(1))
        .hasMessageContaining("or more (every bit is set)");
  }

  @Test
  void anImportedNegativeZeroIsFound() {
    // The image has the bits of -0.0, as DataSketches hashes them.
    byte[] image = filter(1000, 0.01, 0, 0).add(Double.doubleToLongBits(-0.0)).exportImage();
    assertThat(Sketch.importImage(image, "bloom", "double").contains(-0.0)).isTrue();
    assertThat(Sketch.importImage(image, "bloom", "bigint").contains(0)).isFalse();
  }
}
