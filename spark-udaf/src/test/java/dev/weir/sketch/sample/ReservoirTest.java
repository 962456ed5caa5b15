package dev.weir.sketch.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.sketch.Sketch;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Merges of samples that were not drawn independently. */
class ReservoirTest {
  /** As large as a generated seed. */
  private static final long GENERATED_SEED = 0x1234_5678_9ABC_DEF0L;

  private static Sketch createSample(long seed, long... items) {
    return Sketch.create("reservoir_sample", Map.of("seed", seed)).addAll(items);
  }

  private static long[] createRange(long from, long to) {
    return LongStream.range(from, to).toArray();
  }

  @ParameterizedTest
  @CsvSource({"4, 1", "10, 1", "100, 1", "5000, 1", "100, 60", "100, 5000"})
  void extendedCopiesMergeToTheSampleOfAllTheirRows(int baseCount, int addedCount) {
    for (long seed : new long[] {1, 2, 3, GENERATED_SEED}) {
      byte[] base = createSample(seed, createRange(0, baseCount)).toBytes();
      Sketch first = Sketch.read(base).addAll(createRange(-addedCount, 0));
      Sketch second = Sketch.read(base).addAll(createRange(baseCount, baseCount + addedCount));
      assertThat(first.merge(second).sample())
          .hasSize(Math.min(100, baseCount + 2 * addedCount))
          .doesNotHaveDuplicates();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 50, 100, 5000})
  void mergingASampleWithItselfKeepsItsRows(int rowCount) {
    Sketch sketch = createSample(GENERATED_SEED);
    for (int row = 0; row < rowCount; row++) {
      sketch.add("page" + row % 3, 1.5);
    }
    List<Object> expected = sketch.sample();
    assertThat(sketch.merge(sketch).merge(sketch).sample()).isEqualTo(expected);
  }

  @Test
  void rebuildingWithTheSameSeedAddsNoRow() {
    Sketch sketch = createSample(1, createRange(0, 1000));
    List<Object> expected = sketch.sample();
    assertThat(sketch.merge(createSample(1, createRange(0, 1000))).sample()).isEqualTo(expected);
  }

  @Test
  void equalItemsOfBuildsWithTheSameSeedAreSeparateRows() {
    assertThat(createSample(1, 7, 7, 7, 7).merge(createSample(1, 7, 7, 7, 7)).sample()).hasSize(8);
    assertThat(createSample(1, 1, 2, 3).merge(createSample(1, 1, 5, 6)).sample())
        .containsExactlyInAnyOrder(1L, 1L, 2L, 3L, 5L, 6L);
  }

  /** The count of ones in 100 independent rows has a mean of 20 and a variance of 16. */
  @Test
  void buildsWithTheSameSeedAreIndependent() {
    int trialCount = 200;
    double squaredErrorSum = 0;
    for (int seed = 0; seed < trialCount; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Sketch merged = createSample(seed);
      for (int day = 0; day < 30; day++) {
        merged.merge(createSample(seed, random.longs(1000, 0, 5).map(v -> v / 4).toArray()));
      }
      squaredErrorSum += Math.pow(Collections.frequency(merged.sample(), 1L) - 20, 2);
    }
    assertThat(squaredErrorSum / trialCount).isBetween(12.0, 21.0);
  }
}
