package dev.weir.sketch.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.sketch.Families;
import dev.weir.sketch.Sketch;
import dev.weir.sketch.family.Family;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SketchDetectorTest {
  @Test
  void noFamilyTakesASketchAsAnItem() {
    Sketch item = Sketch.create("hll_sketch").add(1);
    for (Family family : Families.all()) {
      Map<String, Integer> parameters =
          family.name().equals("dgim") ? Map.of("window_length", 9) : Map.of();
      Sketch empty = Sketch.create(family.function(), parameters);
      for (Sketch target : List.of(empty, Sketch.read(empty.toBytes()).add(1))) {
        byte[] before = target.toBytes();
        assertThatThrownBy(() -> target.add(item)).hasMessageContaining("sketch_merge");
        assertThatThrownBy(() -> target.add(item.toBytes(), 2))
            .hasMessageContaining("sketch_merge");
        assertThat(target.toBytes()).isEqualTo(before);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "hll_sketch, 7", "hll_sketch, 100", "hll_sketch, 9000",
    "theta_sketch, 3", "theta_sketch, 9000", "kll_quantiles, 9000"
  })
  void aDataSketchesImageIsNoItem(String builder, int itemCount) {
    byte[] image =
        Sketch.create(builder).addAll(LongStream.range(0, itemCount).toArray()).exportImage();
    assertThatThrownBy(() -> Sketch.create("hll_sketch").add(image))
        .hasMessageContainingAll("sketch_import", "sketch_merge");
  }

  @Test
  void bytesThatOnlyStartLikeASketchAreItems() {
    Sketch source = Sketch.create("theta_sketch").addAll(LongStream.range(0, 9).toArray());
    Sketch counter = Sketch.create("theta_sketch");
    long itemCount = 0;
    for (byte[] bytes : List.of(source.toBytes(), source.exportImage())) {
      for (int length = 1; length < bytes.length; length++, itemCount++) {
        counter.add(Arrays.copyOf(bytes, length));
      }
    }
    byte[] wrongChecksum = source.toBytes();
    wrongChecksum[20]++;
    assertThat(counter.add(wrongChecksum).add(new byte[0]).distinct()).isEqualTo(itemCount + 2);
  }
}
