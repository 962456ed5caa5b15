package dev.weir.sketch.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.weir.sketch.Sketch;
import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.testing.Input;
import dev.weir.sketch.testing.Merges;
import dev.weir.sketch.testing.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.datasketches.common.ArrayOfStringsSerDe;
import org.apache.datasketches.filters.bloomfilter.BloomFilter;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;
import org.apache.datasketches.frequencies.ItemsSketch;
import org.apache.datasketches.frequencies.LongsSketch;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;
import org.apache.datasketches.kll.KllDoublesSketch;
import org.apache.datasketches.kll.KllFloatsSketch;
import org.apache.datasketches.kll.KllLongsSketch;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.sampling.ReservoirLongsSketch;
import org.apache.datasketches.tdigest.TDigestDouble;
import org.apache.datasketches.theta.Sketches;
import org.apache.datasketches.theta.UpdateSketch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Both directions against DataSketches itself, at each size where either side changes its form. */
class DataSketchesTest {
  static final int[] SIZES = {
    0, 1, 2, 7, 8, 24, 25, 200, 201, 384, 385, 512, 513, 4096, 4097, 9000, 300_000
  };

  private static Sketch sketch(String builder, Map<String, ? extends Number> parameters, int size) {
    return Sketch.create(builder, parameters).addAll(LongStream.range(0, size).toArray());
  }

  private static Memory image(Sketch sketch) {
    return Memory.wrap(sketch.exportImage());
  }

  @ParameterizedTest
  @FieldSource("SIZES")
  void hll(int size) {
    // Below 6, Weir has registers for a handful of items that DataSketches still lists.
    for (int precision : new int[] {size < 8 ? 6 : 4, 7, 8, 12, 16}) {
      Sketch own = sketch("hll_sketch", Map.of("precision", precision), size);
      for (TgtHllType type : TgtHllType.values()) {
        HllSketch peer = new HllSketch(precision, type);
        LongStream.range(0, size).forEach(peer::update);
        for (byte[] image : List.of(peer.toCompactByteArray(), peer.toUpdatableByteArray())) {
          assertThat(Sketch.importImage(image, "hll", "bigint").exportImage())
              .isEqualTo(own.exportImage());
        }
        Union again = new Union(precision);
        again.update(HllSketch.wrap(image(own)));
        again.update(peer);
        HllSketch exported = HllSketch.heapify(image(own));
        assertThat(List.of(exported.getEstimate(), again.getCompositeEstimate()))
            .allSatisfy(estimate ->
                assertThat(estimate).isCloseTo(peer.getCompositeEstimate(), within(1e-6)));
        LongStream.range(size, size + 500L).peek(peer::update).forEach(exported::update);
        assertThat(exported.getCompositeEstimate())
            .isCloseTo(peer.getCompositeEstimate(), within(1e-6));
      }
    }
  }

  @ParameterizedTest
  @FieldSource("SIZES")
  void theta(int size) {
    Sketch own = sketch("theta_sketch", Map.of(), size);
    UpdateSketch peer = UpdateSketch.builder().build();
    LongStream.range(0, size).forEach(peer::update);
    for (byte[] image :
        List.of(
            peer.toByteArray(),
            peer.compact().toByteArray(),
            peer.compact(false, null).toByteArray())) {
      Sketch imported = Sketch.importImage(image, "theta", "bigint");
      assertThat(imported.distinct()).isEqualTo(Math.round(peer.getEstimate()));
      assertThat(imported.merge(own).exportImage()).isEqualTo(own.exportImage());
    }
    peer.rebuild();
    assertThat(Sketches.wrapSketch(image(own)).getEstimate()).isEqualTo(peer.getEstimate());
    assertThat(
            Sketches.setOperationBuilder()
                .buildIntersection()
                .intersect(Sketches.heapifySketch(image(own)), peer)
                .getEstimate())
        .isEqualTo(peer.getEstimate());
  }

  @Test
  void thetaWithAnotherSeedIsRefused() {
    UpdateSketch peer = UpdateSketch.builder().setSeed(1).build();
    peer.update(1);
    assertThatThrownBy(() -> Sketch.importImage(peer.compact().toByteArray(), "theta", "bigint"))
        .hasMessageContaining("another seed");
  }

  @ParameterizedTest
  @FieldSource("SIZES")
  void kll(int size) {
    for (int k : new int[] {8, 200}) {
      Rows rows = k == 8 ? Input.UNIFORM.rows(size, k).weighted(k) : Input.UNIFORM.rows(size, k);
      Sketch own =
          Merges.chain(
              rows.split(3).stream()
                  .map(part -> part.addTo(Sketch.create("kll_quantiles", Map.of("k", k))))
                  .toList());
      KllLongsSketch longs = KllLongsSketch.heapify(image(own));
      KllDoublesSketch doubles = KllDoublesSketch.wrap(Memory.wrap(own.exportImage("double")));
      KllFloatsSketch floats = KllFloatsSketch.heapify(Memory.wrap(own.exportImage("float")));
      Sketch back = Sketch.importImage(longs.toByteArray(), "kll", "bigint");
      assertThat(List.of(longs.getN(), doubles.getN(), floats.getN()))
          .containsOnly(rows.exact().total());
      for (double rank = 0.125; size > 0 && rank < 1; rank += 0.25) {
        long expected = (Long) own.quantileValue(rank);
        assertThat(back.quantileValue(rank)).isEqualTo(expected);
        assertThat(longs.getQuantile(rank)).isEqualTo(expected);
        assertThat(doubles.getQuantile(rank)).isEqualTo((double) expected);
        assertThat(floats.getQuantile(rank)).isEqualTo((float) expected);
      }
      longs.merge(KllLongsSketch.heapify(image(own)));
      LongStream.range(0, 1000).forEach(longs::update);
      assertThat(Sketch.importImage(longs.toByteArray(), "kll", "bigint").totalWeight())
          .hasValue(2 * rows.exact().total() + 1000);
    }
  }

  @Test
  void boundsOfImportedKllsHold() {
    int covered = 0;
    for (int trial = 0; trial < 200; trial++) {
      Rows rows = Input.UNIFORM.rows(5000 + 50 * trial, trial);
      KllLongsSketch peer = KllLongsSketch.newHeapInstance(50);
      IntStream.range(0, rows.size()).forEach(row -> peer.update(rows.value(row)));
      Bounds<Object> bounds =
          Sketch.importImage(peer.toByteArray(), "kll", "bigint").quantileBounds(0.5, 0.95);
      long truth = rows.exact().quantile(0.5);
      covered += (Long) bounds.lower() <= truth && truth <= (Long) bounds.upper() ? 1 : 0;
    }
    assertThat(covered).isGreaterThanOrEqualTo(190);
  }

  @ParameterizedTest
  @FieldSource("SIZES")
  void tdigest(int size) {
    TDigestDouble exported =
        TDigestDouble.heapify(image(sketch("tdigest_quantiles", Map.of(), size)));
    TDigestDouble peer = new TDigestDouble((short) 100);
    LongStream.range(0, size).forEach(value -> peer.update((double) value));
    Sketch imported =
        Sketch.importImage(peer.toByteArray(), "tdigest", "bigint")
            .merge(sketch("tdigest_quantiles", Map.of(), size));
    assertThat(exported.getTotalWeight()).isEqualTo(size);
    assertThat(imported.totalWeight()).hasValue(2L * size);
    for (double rank = 0; size > 0 && rank <= 1; rank += 0.25) {
      assertThat(List.of(exported.getQuantile(rank), imported.quantile(rank)))
          .allSatisfy(value -> assertThat(value).isBetween(0.0, size - 1.0));
      assertThat(exported.getRank(rank * size)).isCloseTo(rank, within(0.005 + 1.0 / size));
      assertThat(imported.quantile(rank)).isCloseTo(rank * size, within(1 + size / 200.0));
    }
  }

  @ParameterizedTest
  @FieldSource("SIZES")
  void frequentItems(int size) {
    Rows rows = Input.ZIPF.rows(size, 1);
    ItemsSketch<String> peer = new ItemsSketch<>(64);
    IntStream.range(0, size).forEach(row -> peer.update("é" + rows.value(row)));
    Sketch imported =
        Sketch.importImage(peer.toByteArray(new ArrayOfStringsSerDe()), "frequent_items", "string");
    ItemsSketch<String> back = ItemsSketch.getInstance(image(imported), new ArrayOfStringsSerDe());
    for (String builder : List.of("misra_gries_topk", "space_saving_topk")) {
      LongsSketch exported =
          LongsSketch.getInstance(
              image(rows.addTo(Sketch.create(builder, Map.of("capacity", 50)))));
      assertThat(exported.getStreamLength()).isEqualTo(size);
      assertThat(exported.getMaximumError()).isLessThanOrEqualTo(size / 51);
      for (long value : rows.exact().valuesHeavierThan(size / 5000.0)) {
        String item = "é" + value;
        assertThat(rows.exact().frequency(value))
            .isBetween(exported.getLowerBound(value), exported.getUpperBound(value));
        assertThat(imported.frequencyBounds(item, 0.95))
            .isEqualTo(
                new Bounds<>(
                    peer.getLowerBound(item), peer.getLowerBound(item), peer.getUpperBound(item)));
        assertThat(back.getEstimate(item)).isEqualTo(peer.getEstimate(item));
      }
    }
  }

  @ParameterizedTest
  @FieldSource("SIZES")
  void reservoir(int size) {
    Sketch own = sketch("reservoir_sample", Map.of("seed", 1), size);
    ReservoirLongsSketch exported = ReservoirLongsSketch.heapify(image(own));
    assertThat(exported.getN()).isEqualTo(size);
    Sketch back = Sketch.importImage(exported.toByteArray(), "reservoir", "bigint");
    assertThat(back.sample()).containsExactlyInAnyOrderElementsOf(own.sample());
    assertThat(back.totalWeight()).hasValue(size);
  }

  /** 3,000 imported rows and 1,000 new ones: three quarters of a merged sample must be old. */
  @Test
  void anImportedSampleMergesWithoutBias() {
    long old = 0;
    for (int trial = 0; trial < 4000; trial++) {
      byte[] image = sketch("reservoir_sample", Map.of("k", 20, "seed", trial), 3000).exportImage();
      Sketch fresh =
          Sketch.create("reservoir_sample", Map.of("k", 20, "seed", -trial))
              .addAll(LongStream.range(3000, 4000).toArray());
      old +=
          Sketch.importImage(image, "reservoir", "bigint").merge(fresh).sample().stream()
              .filter(item -> (Long) item < 3000)
              .count();
    }
    assertThat((double) old / 80_000).isCloseTo(0.75, within(0.01));
  }

  @ParameterizedTest
  @FieldSource("SIZES")
  void bloom(int size) {
    Sketch own =
        Sketch.create(
            "bloom_sketch", Map.<String, Number>of("expected_items", 20_000, "fpp", 0.03));
    BloomFilter peer = BloomFilterBuilder.createByAccuracy(20_000, 0.03, 9001);
    for (int number = 0; number < Math.min(size, 20_000); number++) {
      String item = "x".repeat(number % 100) + number;
      own.add(item);
      peer.queryAndUpdate(item);
    }
    assertThat(BloomFilter.heapify(image(own)).getBitsUsed()).isEqualTo(peer.getBitsUsed());
    assertThat(own.exportImage()).isEqualTo(peer.toByteArray());
    Sketch imported = Sketch.importImage(peer.toByteArray(), "bloom", "string");
    assertThat(imported.merge(own.add("new")).exportImage()).isEqualTo(own.exportImage());
  }

  @Test
  void aBloomFilterOfAnyUsualSizeKeepsIt() {
    for (int hashes = 1; hashes <= 30; hashes++) {
      for (long bits : new long[] {2048, 10_000, 1_000_001}) {
        byte[] image = BloomFilterBuilder.createBySize(bits, hashes, -hashes).toByteArray();
        assertThat(Sketch.importImage(image, "bloom", "bigint").exportImage()).isEqualTo(image);
      }
    }
  }

  @Test
  void theSmallestAndLargestExportsComeBack() {
    for (int items : new int[] {1, 2, 3, 5, 7, 11, 20, 50, 400_000_000}) {
      for (double fpp : new double[] {0.7, 0.1, 0.01, 0.006}) {
        byte[] image =
            Sketch.create("bloom_sketch", Map.of("expected_items", items, "fpp", fpp))
                .exportImage();
        assertThat(Sketch.importImage(image, "bloom", "bigint").exportImage()).isEqualTo(image);
      }
    }
    byte[] top =
        Sketch.create("misra_gries_topk", Map.of("capacity", 1_000_000)).add(7).exportImage();
    assertThat(Sketch.importImage(top, "frequent_items", "bigint").frequency(7)).isEqualTo(1);
  }

  /** The chance that a fair sample fails this is below one in a billion. */
  @Test
  void equalSamplesAreNotDrawnTogether() {
    Sketch merged = Sketch.create("reservoir_sample");
    for (long item = 0; item < 2; item++) {
      byte[] image = Sketch.create("reservoir_sample").add(item).exportImage();
      for (int copy = 0; copy < 1000; copy++) {
        merged.merge(Sketch.importImage(image, "reservoir", "bigint"));
      }
    }
    assertThat(merged.sample().stream().filter(Long.valueOf(0)::equals).count())
        .isBetween(18L, 82L);
  }

  @Test
  void aDigestOfFractionsIsNotTakenForWholeNumbers() {
    byte[] image = Sketch.create("tdigest_quantiles").add(0.1).add(0.4).exportImage();
    assertThatThrownBy(() -> Sketch.importImage(image, "tdigest", "bigint"))
        .hasMessageContaining("not whole numbers");
  }

  @Test
  void whatHasNoImageIsRefused() {
    assertThatThrownBy(() -> Sketch.create("cms_sketch").exportImage())
        .hasMessageContainingAll("cms_sketch", "hll_sketch");
    assertThatThrownBy(() -> Sketch.create("reservoir_sample").add(1, 2.5).exportImage())
        .hasMessageContaining("without weights");
    assertThatThrownBy(() -> Sketch.create("kll_quantiles").add(0.5).exportImage("bigint"))
        .hasMessageContaining("holds double");
    assertThatThrownBy(() -> Sketch.create("hll_sketch").exportImage("double"))
        .hasMessageContaining("only a KLL");
    byte[] own = sketch("hll_sketch", Map.of(), 3).toBytes();
    assertThatThrownBy(() -> Sketch.importImage(own, "hll", "bigint"))
        .hasMessageContaining("need no import");
    assertThatThrownBy(() -> Sketch.importImage(Arrays.copyOf(own, 2), "cpc", "bigint"))
        .hasMessageContaining("'theta'");
  }

  @Test
  void aKllOfDoublesIsNotImportedAsIntegers() {
    SplittableRandom random = new SplittableRandom(1);
    for (double[] values : List.of(new double[] {1.5, 20}, random.doubles(5000).toArray())) {
      byte[] image = Sketch.create("kll_quantiles").addAll(values).exportImage();
      assertThatThrownBy(() -> Sketch.importImage(image, "kll", "bigint"))
          .hasMessageContaining("its values are those of doubles");
    }
    long[] ids = random.longs(5000, 1L << 62, (1L << 62) + (1L << 40)).toArray();
    for (long[] values : List.of(ids, random.longs(5000).toArray())) {
      byte[] image = Sketch.create("kll_quantiles").addAll(values).exportImage();
      assertThat(Sketch.importImage(image, "kll", "bigint").totalWeight()).hasValue(5000);
    }
  }
}
