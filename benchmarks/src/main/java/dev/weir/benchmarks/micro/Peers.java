package dev.weir.benchmarks.micro;

import com.datadoghq.sketch.ddsketch.DDSketch;
import com.datadoghq.sketch.ddsketch.DDSketches;
import com.datadoghq.sketch.ddsketch.encoding.ByteArrayInput;
import com.datadoghq.sketch.ddsketch.encoding.GrowingByteArrayOutput;
import java.io.IOException;
import java.util.Arrays;
import org.apache.datasketches.frequencies.LongsSketch;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;
import org.apache.datasketches.kll.KllLongsSketch;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.sampling.ReservoirLongsSketch;
import org.apache.datasketches.sampling.ReservoirLongsUnion;
import org.apache.spark.util.sketch.CountMinSketch;
import org.apache.spark.util.sketch.IncompatibleMergeException;

/**
 * Other libraries' sketches, unboxed, and updated in bulk and merged in place wherever they allow
 * it.
 */
final class Peers {
  private Peers() {}

  static Contender<HllSketch> hll(int precision) {
    return new Contender<>(
        items -> {
          HllSketch sketch = new HllSketch(precision, TgtHllType.HLL_8);
          for (long item : items) {
            sketch.update(item);
          }
          return sketch;
        },
        stored -> {
          Union union = new Union(precision);
          stored.forEach(bytes -> union.update(HllSketch.wrap(Memory.wrap(bytes))));
          return union.getResult(TgtHllType.HLL_8);
        },
        HllSketch::toCompactByteArray,
        HllSketch::getEstimate);
  }

  static Contender<KllLongsSketch> kll(int k) {
    return new Contender<>(
        items -> {
          KllLongsSketch sketch = KllLongsSketch.newHeapInstance(k);
          sketch.update(items, 0, items.length);
          return sketch;
        },
        stored -> {
          KllLongsSketch merged = KllLongsSketch.newHeapInstance(k);
          stored.forEach(bytes -> merged.merge(KllLongsSketch.wrap(Memory.wrap(bytes))));
          return merged;
        },
        KllLongsSketch::toByteArray,
        sketch -> (double) sketch.getQuantile(0.5));
  }

  static Contender<LongsSketch> topK(int slots) {
    return new Contender<>(
        items -> {
          LongsSketch sketch = new LongsSketch(slots);
          for (long item : items) {
            sketch.update(item);
          }
          return sketch;
        },
        stored -> {
          LongsSketch merged = new LongsSketch(slots);
          stored.forEach(bytes -> merged.merge(LongsSketch.getInstance(Memory.wrap(bytes))));
          return merged;
        },
        LongsSketch::toByteArray,
        sketch -> (double) sketch.getEstimate(1));
  }

  static Contender<ReservoirLongsSketch> reservoir(int k) {
    return new Contender<>(
        items -> {
          ReservoirLongsSketch sketch = ReservoirLongsSketch.newInstance(k);
          for (long item : items) {
            sketch.update(item);
          }
          return sketch;
        },
        stored -> {
          ReservoirLongsUnion union = ReservoirLongsUnion.newInstance(k);
          stored.forEach(bytes -> union.update(Memory.wrap(bytes)));
          return union.getResult();
        },
        ReservoirLongsSketch::toByteArray,
        sketch -> Arrays.stream(sketch.getSamples()).average().orElseThrow());
  }

  static Contender<CountMinSketch> countMin(int depth, int width) {
    return new Contender<>(
        items -> {
          CountMinSketch sketch = CountMinSketch.create(depth, width, 1);
          for (long item : items) {
            sketch.addLong(item);
          }
          return sketch;
        },
        stored ->
            unchecked(() -> {
              CountMinSketch merged = CountMinSketch.create(depth, width, 1);
              for (byte[] bytes : stored) {
                merged.mergeInPlace(CountMinSketch.readFrom(bytes));
              }
              return merged;
            }),
        sketch -> unchecked(sketch::toByteArray),
        sketch -> (double) sketch.estimateCount(1L));
  }

  static Contender<DDSketch> ddSketch(double accuracy) {
    return new Contender<>(
        items -> {
          DDSketch sketch = DDSketches.unboundedDense(accuracy);
          for (long item : items) {
            sketch.accept((double) item);
          }
          return sketch;
        },
        stored ->
            unchecked(() -> {
              DDSketch merged = DDSketches.unboundedDense(accuracy);
              for (byte[] bytes : stored) {
                merged.decodeAndMergeWith(ByteArrayInput.wrap(bytes));
              }
              return merged;
            }),
        sketch ->
            unchecked(() -> {
              GrowingByteArrayOutput out = GrowingByteArrayOutput.withInitialCapacity(4096);
              sketch.encode(out, false);
              return out.trimmedCopy();
            }),
        sketch -> sketch.getValueAtQuantile(0.5));
  }

  private interface Checked<T> {
    T get() throws IOException, IncompatibleMergeException;
  }

  private static <T> T unchecked(Checked<T> work) {
    try {
      return work.get();
    } catch (IOException | IncompatibleMergeException e) {
      throw new IllegalStateException(e);
    }
  }
}
