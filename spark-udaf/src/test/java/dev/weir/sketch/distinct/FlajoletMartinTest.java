package dev.weir.sketch.distinct;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.sketch.Sketch;
import dev.weir.sketch.family.Bounds;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlajoletMartinTest {
  /** From where it stops being exact, past where the paper's estimate would be biased. */
  @ParameterizedTest
  @ValueSource(ints = {260, 500, 1024, 2000, 5000})
  void boundsHoldWithAboutAsManyItemsAsBitmaps(int count) {
    int trials = 2000;
    int covered = 0;
    for (long start = 0; start < (long) trials * count; start += count) {
      Bounds<Long> bounds =
          Sketch.create("fm_sketch")
              .addAll(LongStream.range(start, start + count).toArray())
              .distinctBounds(0.95);
      covered += bounds.lower() <= count && count <= bounds.upper() ? 1 : 0;
    }
    assertThat((double) covered / trials)
        .isBetween(0.95 - 3 * Math.sqrt(0.95 * 0.05 / trials), 0.99);
  }
}
