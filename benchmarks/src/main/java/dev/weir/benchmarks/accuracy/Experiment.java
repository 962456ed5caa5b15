package dev.weir.benchmarks.accuracy;

import static dev.weir.benchmarks.accuracy.Curve.reference;
import static dev.weir.benchmarks.accuracy.Curve.weir;

import dev.weir.sketch.Sketch;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * One plot: the sketches that answer one question, on one kind of input.
 *
 * @param judge given the items, makes the measure of a sketch's squared error on them
 */
record Experiment(
    String title,
    String error,
    int trials,
    Function<SplittableRandom, long[]> input,
    Function<long[], ToDoubleFunction<DoubleUnaryOperator>> judge,
    List<Curve> curves) {
  private static final int ITEMS = 200_000;

  static List<Experiment> all() {
    return List.of(
        distinct(), frequency(), top(), ranks(), values(), membership(), sample(), window());
  }

  private static Experiment distinct() {
    return new Experiment(
        "Distinct count",
        "error, % of the count",
        100,
        Experiment::uniform,
        items -> answer -> meanSquare(DoubleStream.of(answer.applyAsDouble(0) / ITEMS - 1)),
        List.of(
            weir("hll_sketch", "precision", Experiment::distinctOf, 8, 10, 12, 14),
            reference("DataSketches HLL", References::hll, 8, 10, 12, 14),
            weir("theta_sketch", "precision", Experiment::distinctOf, 8, 10, 12, 14),
            reference("DataSketches theta", References::theta, 8, 10, 12, 14),
            weir("fm_sketch", "bitmaps", Experiment::distinctOf, 64, 256, 1024, 4096),
            reference("DataSketches CPC", References::cpc, 8, 10, 12, 14)));
  }

  private static Experiment frequency() {
    return new Experiment(
        "Frequency of 1,000 items",
        "error, % of all rows",
        5,
        Experiment::zipf,
        items -> countError(items, 1000),
        List.of(
            weir("cms_sketch", "epsilon", Experiment::countOf, 0.01, 0.003, 0.001, 0.0003),
            reference("Spark Count-Min", References::countMin, 0.01, 0.003, 0.001, 0.0003),
            weir("count_sketch", "epsilon", Experiment::countOf, 0.1, 0.05, 0.02, 0.01)));
  }

  private static Experiment top() {
    return new Experiment(
        "Counts of the top 100 items",
        "error, % of all rows",
        10,
        Experiment::zipf,
        items -> countError(items, 100),
        List.of(
            weir("space_saving_topk", "capacity", Experiment::countOf, 64, 128, 256, 512),
            reference(
                "DataSketches frequent items", References::frequentItems, 128, 256, 512, 1024),
            weir("misra_gries_topk", "capacity", Experiment::countOf, 64, 256, 1024, 4096),
            weir("cms_topk", "epsilon", Experiment::countOf, 0.03, 0.01, 0.003, 0.001)));
  }

  private static Experiment ranks() {
    return new Experiment(
        "Percentiles 1 to 99, by rank",
        "error in rank, %",
        10,
        Experiment::logNormal,
        items -> {
          long[] sorted = Arrays.stream(items).sorted().toArray();
          return answer ->
              meanSquare(
                  percentiles()
                      .map(rank -> {
                        int found = Arrays.binarySearch(sorted, (long) answer.applyAsDouble(rank));
                        return (found < 0 ? ~found : found + 1.0) / ITEMS - rank;
                      }));
        },
        List.of(
            weir("kll_quantiles", "k", Sketch::quantile, 50, 200, 800),
            reference("DataSketches KLL", References::kll, 50, 200, 800),
            weir("tdigest_quantiles", "compression", Sketch::quantile, 50, 200, 800),
            reference("DataSketches t-digest", References::tDigest, 50, 200, 800),
            weir("gk_quantiles", "epsilon", Sketch::quantile, 0.03, 0.01, 0.001),
            reference("Spark percentile_approx", References::percentileApprox, 0.03, 0.01, 0.001)));
  }

  private static Experiment values() {
    return new Experiment(
        "Percentiles 1 to 99, by value",
        "error, % of the value",
        10,
        Experiment::logNormal,
        items -> {
          long[] sorted = Arrays.stream(items).sorted().toArray();
          return answer ->
              meanSquare(
                  percentiles()
                      .map(rank ->
                          answer.applyAsDouble(rank)
                                  / (double) sorted[(int) Math.round(rank * ITEMS) - 1]
                              - 1));
        },
        List.of(
            weir("ddsketch_quantiles", "relative_accuracy", Sketch::quantile, 0.05, 0.01, 0.002),
            reference("sketches-java DDSketch", References::ddSketch, 0.05, 0.01, 0.002)));
  }

  private static Experiment membership() {
    return new Experiment(
        "Membership",
        "false positives, %",
        3,
        Experiment::uniform,
        items ->
            answer ->
                meanSquare(
                    DoubleStream.of(
                        IntStream.range(0, ITEMS)
                                .mapToDouble(i -> answer.applyAsDouble(-1 - i))
                                .sum()
                            / ITEMS)),
        List.of(
            weir(
                "bloom_sketch",
                fpp -> Map.of("expected_items", ITEMS, "fpp", fpp),
                (s, item) -> s.contains(item.longValue()) ? 1 : 0,
                0.1,
                0.01,
                0.001),
            reference("DataSketches Bloom", References::bloom, 0.1, 0.01, 0.001)));
  }

  private static Experiment sample() {
    return new Experiment(
        "Mean of a sample",
        "error, % of the mean",
        200,
        Experiment::uniform,
        items -> {
          double mean = Arrays.stream(items).average().orElseThrow();
          return answer -> meanSquare(DoubleStream.of(answer.applyAsDouble(0) / mean - 1));
        },
        List.of(
            weir(
                "reservoir_sample",
                k -> Map.of("k", k, "seed", 1),
                (s, any) -> s.sample().stream().mapToLong(Long.class::cast).average().orElseThrow(),
                30,
                300,
                3000),
            reference("DataSketches reservoir", References::reservoir, 30, 300, 3000)));
  }

  private static Experiment window() {
    long length = 1_000_000_000;
    return new Experiment(
        "Count in a sliding window",
        "error, % of the count",
        10,
        random -> random.longs(ITEMS, 0, length).sorted().toArray(),
        items ->
            answer ->
                meanSquare(
                    percentiles()
                        .map(rank -> {
                          int first = (int) (rank * ITEMS);
                          return answer.applyAsDouble((double) items[first]) / (ITEMS - first) - 1;
                        })),
        List.of(
            weir(
                "dgim_sketch",
                epsilon -> Map.of("window_length", length, "epsilon", epsilon),
                (s, since) -> (double) s.windowCount(since.longValue()),
                0.1,
                0.03,
                0.01,
                0.003)));
  }

  private static double distinctOf(Sketch sketch, double any) {
    return (double) sketch.distinct();
  }

  private static double countOf(Sketch sketch, double item) {
    return (double) sketch.frequency((long) item);
  }

  /** Wide enough that no two are equal, and narrow enough that their sum is a long. */
  private static long[] uniform(SplittableRandom random) {
    return random.longs(ITEMS, 0, 1L << 45).toArray();
  }

  /** The chance of item n is about in proportion to 1 / n. */
  private static long[] zipf(SplittableRandom random) {
    return random.doubles(ITEMS).mapToLong(draw -> (long) Math.pow(ITEMS, draw)).toArray();
  }

  private static long[] logNormal(SplittableRandom random) {
    return IntStream.range(0, ITEMS)
        .mapToLong(i -> (long) Math.exp(20 + random.nextGaussian()))
        .toArray();
  }

  private static ToDoubleFunction<DoubleUnaryOperator> countError(long[] items, int asked) {
    int[] counts = new int[ITEMS + 1];
    Arrays.stream(items).forEach(item -> counts[(int) item]++);
    return answer ->
        meanSquare(
            IntStream.rangeClosed(1, asked)
                .mapToDouble(item -> (answer.applyAsDouble(item) - counts[item]) / ITEMS));
  }

  private static DoubleStream percentiles() {
    return IntStream.range(1, 100).mapToDouble(percent -> percent / 100.0);
  }

  private static double meanSquare(DoubleStream errors) {
    return errors.map(error -> error * error).average().orElseThrow();
  }
}
