package dev.weir.sketch;

import java.util.Arrays;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;

/**
 * Every SQL function as a {@code Column}, with the same name and arguments. An argument of type
 * {@code Object} takes a column or a literal value. The session must have Weir's functions, from
 * the plugin or from {@code Weir.register}.
 *
 * <pre>{@code
 * events.groupBy("day").agg(sketch_distinct(hll_sketch(col("user_id"))));
 * }</pre>
 */
public final class Sketches {
  private Sketches() {}

  /** A HyperLogLog sketch, for distinct counts. */
  public static Column hll_sketch(Column x) {
    return call("hll_sketch", x);
  }

  public static Column hll_sketch(Column x, int precision) {
    return call("hll_sketch", x, precision);
  }

  /** A Count-Min sketch, for any item's frequency. */
  public static Column cms_sketch(Column x) {
    return call("cms_sketch", x);
  }

  public static Column cms_sketch(Column x, double epsilon, double delta) {
    return call("cms_sketch", x, epsilon, delta);
  }

  public static Column cms_sketch(Column x, double epsilon, double delta, Column weight) {
    return call("cms_sketch", x, epsilon, delta, weight);
  }

  public static Column cms_sketch(
      Column x, double epsilon, double delta, Column weight, long seed) {
    return call("cms_sketch", x, epsilon, delta, weight, seed);
  }

  /** A KLL sketch, for quantiles with a bounded error in rank. */
  public static Column kll_quantiles(Column x) {
    return call("kll_quantiles", x);
  }

  public static Column kll_quantiles(Column x, int k) {
    return call("kll_quantiles", x, k);
  }

  public static Column kll_quantiles(Column x, int k, Column weight) {
    return call("kll_quantiles", x, k, weight);
  }

  /** A Space-Saving sketch, for the most frequent items. */
  public static Column space_saving_topk(Column x) {
    return call("space_saving_topk", x);
  }

  public static Column space_saving_topk(Column x, int capacity) {
    return call("space_saving_topk", x, capacity);
  }

  public static Column space_saving_topk(Column x, int capacity, Column weight) {
    return call("space_saving_topk", x, capacity, weight);
  }

  /** A random sample. For a uniform one with a seed, give the weight {@code lit(1)}. */
  public static Column reservoir_sample(Column x) {
    return call("reservoir_sample", x);
  }

  public static Column reservoir_sample(Column x, int k) {
    return call("reservoir_sample", x, k);
  }

  public static Column reservoir_sample(Column x, int k, Column weight) {
    return call("reservoir_sample", x, k, weight);
  }

  public static Column reservoir_sample(Column x, int k, Column weight, long seed) {
    return call("reservoir_sample", x, k, weight, seed);
  }

  /** A DDSketch, for quantiles with a bounded relative error. */
  public static Column ddsketch_quantiles(Column x) {
    return call("ddsketch_quantiles", x);
  }

  public static Column ddsketch_quantiles(Column x, double relativeAccuracy) {
    return call("ddsketch_quantiles", x, relativeAccuracy);
  }

  public static Column ddsketch_quantiles(Column x, double relativeAccuracy, Column weight) {
    return call("ddsketch_quantiles", x, relativeAccuracy, weight);
  }

  /** A theta sketch, for distinct counts, intersections and differences. */
  public static Column theta_sketch(Column x) {
    return call("theta_sketch", x);
  }

  public static Column theta_sketch(Column x, int precision) {
    return call("theta_sketch", x, precision);
  }

  /** A Flajolet-Martin sketch, for distinct counts. */
  public static Column fm_sketch(Column x) {
    return call("fm_sketch", x);
  }

  public static Column fm_sketch(Column x, int bitmaps) {
    return call("fm_sketch", x, bitmaps);
  }

  /** A Count Sketch, for any item's frequency where weights may be negative. */
  public static Column count_sketch(Column x) {
    return call("count_sketch", x);
  }

  public static Column count_sketch(Column x, double epsilon, double delta) {
    return call("count_sketch", x, epsilon, delta);
  }

  public static Column count_sketch(Column x, double epsilon, double delta, Column weight) {
    return call("count_sketch", x, epsilon, delta, weight);
  }

  public static Column count_sketch(
      Column x, double epsilon, double delta, Column weight, long seed) {
    return call("count_sketch", x, epsilon, delta, weight, seed);
  }

  /** A Misra-Gries sketch, for the most frequent items. */
  public static Column misra_gries_topk(Column x) {
    return call("misra_gries_topk", x);
  }

  public static Column misra_gries_topk(Column x, int capacity) {
    return call("misra_gries_topk", x, capacity);
  }

  public static Column misra_gries_topk(Column x, int capacity, Column weight) {
    return call("misra_gries_topk", x, capacity, weight);
  }

  /** A Count-Min sketch that keeps its most frequent items. */
  public static Column cms_topk(Column x) {
    return call("cms_topk", x);
  }

  public static Column cms_topk(Column x, int capacity) {
    return call("cms_topk", x, capacity);
  }

  public static Column cms_topk(Column x, int capacity, double epsilon, double delta) {
    return call("cms_topk", x, capacity, epsilon, delta);
  }

  public static Column cms_topk(
      Column x, int capacity, double epsilon, double delta, Column weight) {
    return call("cms_topk", x, capacity, epsilon, delta, weight);
  }

  public static Column cms_topk(
      Column x, int capacity, double epsilon, double delta, Column weight, long seed) {
    return call("cms_topk", x, capacity, epsilon, delta, weight, seed);
  }

  /** A Bloom filter, for membership. */
  public static Column bloom_sketch(Column x) {
    return call("bloom_sketch", x);
  }

  public static Column bloom_sketch(Column x, long expectedItems) {
    return call("bloom_sketch", x, expectedItems);
  }

  public static Column bloom_sketch(Column x, long expectedItems, double fpp) {
    return call("bloom_sketch", x, expectedItems, fpp);
  }

  public static Column bloom_sketch(Column x, long expectedItems, double fpp, long seed) {
    return call("bloom_sketch", x, expectedItems, fpp, seed);
  }

  /** A t-digest, for interpolated quantiles. */
  public static Column tdigest_quantiles(Column x) {
    return call("tdigest_quantiles", x);
  }

  public static Column tdigest_quantiles(Column x, int compression) {
    return call("tdigest_quantiles", x, compression);
  }

  public static Column tdigest_quantiles(Column x, int compression, Column weight) {
    return call("tdigest_quantiles", x, compression, weight);
  }

  /** A Greenwald-Khanna sketch, for quantiles with a certain error in rank. */
  public static Column gk_quantiles(Column x) {
    return call("gk_quantiles", x);
  }

  public static Column gk_quantiles(Column x, double epsilon) {
    return call("gk_quantiles", x, epsilon);
  }

  public static Column gk_quantiles(Column x, double epsilon, Column weight) {
    return call("gk_quantiles", x, epsilon, weight);
  }

  /** A DGIM sketch, for counts in a window whose length is a number or a {@code Duration}. */
  public static Column dgim_sketch(Column eventTime, Object windowLength) {
    return call("dgim_sketch", eventTime, windowLength);
  }

  public static Column dgim_sketch(Column eventTime, Object windowLength, double epsilon) {
    return call("dgim_sketch", eventTime, windowLength, epsilon);
  }

  public static Column dgim_sketch(
      Column eventTime, Object windowLength, double epsilon, Column weight) {
    return call("dgim_sketch", eventTime, windowLength, epsilon, weight);
  }

  /** The aggregate that merges a column of sketches. */
  public static Column sketch_merge(Column s) {
    return call("sketch_merge", s);
  }

  /** The merge of one row's sketches. */
  public static Column sketch_union(Column... sketches) {
    return call("sketch_union", (Object[]) sketches);
  }

  /** The sketch with one more item. */
  public static Column sketch_add(Column s, Object item) {
    return call("sketch_add", s, item);
  }

  public static Column sketch_add(Column s, Object item, Object weight) {
    return call("sketch_add", s, item, weight);
  }

  /** The estimated number of distinct items. */
  public static Column sketch_distinct(Column s) {
    return call("sketch_distinct", s);
  }

  /** The same with bounds. */
  public static Column sketch_distinct_bounds(Column s) {
    return call("sketch_distinct_bounds", s);
  }

  public static Column sketch_distinct_bounds(Column s, double confidence) {
    return call("sketch_distinct_bounds", s, confidence);
  }

  /** The estimated total weight of an item. */
  public static Column sketch_frequency(Column s, Object item) {
    return call("sketch_frequency", s, item);
  }

  /** The same with bounds. */
  public static Column sketch_frequency_bounds(Column s, Object item) {
    return call("sketch_frequency_bounds", s, item);
  }

  public static Column sketch_frequency_bounds(Column s, Object item, double confidence) {
    return call("sketch_frequency_bounds", s, item, confidence);
  }

  /** The value at a rank, or the values at a {@code double[]} of them. */
  public static Column sketch_quantile(Column s, Object rank) {
    return call("sketch_quantile", s, rank);
  }

  public static Column sketch_quantile(Column s, Object rank, String type) {
    return call("sketch_quantile", s, rank, type);
  }

  /** The same with bounds. */
  public static Column sketch_quantile_bounds(Column s, Object rank) {
    return call("sketch_quantile_bounds", s, rank);
  }

  public static Column sketch_quantile_bounds(Column s, Object rank, double confidence) {
    return call("sketch_quantile_bounds", s, rank, confidence);
  }

  public static Column sketch_quantile_bounds(Column s, Object rank, String type) {
    return call("sketch_quantile_bounds", s, rank, type);
  }

  public static Column sketch_quantile_bounds(
      Column s, Object rank, String type, double confidence) {
    return call("sketch_quantile_bounds", s, rank, type, confidence);
  }

  /** The share of values at or below this one. */
  public static Column sketch_rank(Column s, Object value) {
    return call("sketch_rank", s, value);
  }

  /** Counts in a number of equal bins, or between an array of splits. */
  public static Column sketch_histogram(Column s, Object bins) {
    return call("sketch_histogram", s, bins);
  }

  public static Column sketch_histogram(Column s, Object bins, String type) {
    return call("sketch_histogram", s, bins, type);
  }

  /** The most frequent items, with bounds. */
  public static Column sketch_topk(Column s, Object k) {
    return call("sketch_topk", s, k);
  }

  public static Column sketch_topk(Column s, Object k, String type) {
    return call("sketch_topk", s, k, type);
  }

  /** Every item that may exceed a share of the total weight. */
  public static Column sketch_heavy_hitters(Column s, Object share) {
    return call("sketch_heavy_hitters", s, share);
  }

  public static Column sketch_heavy_hitters(Column s, Object share, String type) {
    return call("sketch_heavy_hitters", s, share, type);
  }

  /** The sampled items. */
  public static Column sketch_sample(Column s) {
    return call("sketch_sample", s);
  }

  public static Column sketch_sample(Column s, String type) {
    return call("sketch_sample", s, type);
  }

  /** Whether a Bloom filter may hold an item. */
  public static Column sketch_contains(Column s, Object item) {
    return call("sketch_contains", s, item);
  }

  /** The same, accepting a false positive rate of up to {@code maxFpp}. */
  public static Column sketch_contains(Column s, Object item, double maxFpp) {
    return call("sketch_contains", s, item, maxFpp);
  }

  /** The number of events at or after a time. */
  public static Column sketch_window_count(Column s, Object since) {
    return call("sketch_window_count", s, since);
  }

  /** The same with bounds. */
  public static Column sketch_window_count_bounds(Column s, Object since) {
    return call("sketch_window_count_bounds", s, since);
  }

  public static Column sketch_window_count_bounds(Column s, Object since, double confidence) {
    return call("sketch_window_count_bounds", s, since, confidence);
  }

  /** The sketch of the items in both theta sketches. */
  public static Column sketch_intersect(Column a, Column b) {
    return call("sketch_intersect", a, b);
  }

  /** The aggregate that intersects a column of theta sketches. */
  public static Column sketch_intersect_agg(Column s) {
    return call("sketch_intersect_agg", s);
  }

  /** The sketch of the items in the first theta sketch and not in the second. */
  public static Column sketch_difference(Column a, Column b) {
    return call("sketch_difference", a, b);
  }

  /** The share of the items in either theta sketch that are in both. */
  public static Column sketch_jaccard(Column a, Column b) {
    return call("sketch_jaccard", a, b);
  }

  /** The sketch in an Apache DataSketches image. */
  public static Column sketch_import(Column bytes, String family, String itemType) {
    return call("sketch_import", bytes, family, itemType);
  }

  /** The sketch as such an image. */
  public static Column sketch_export(Column s) {
    return call("sketch_export", s);
  }

  public static Column sketch_export(Column s, String type) {
    return call("sketch_export", s, type);
  }

  /** What a sketch is. */
  public static Column sketch_info(Column s) {
    return call("sketch_info", s);
  }

  /** Weir's version, which shows that it is installed. */
  public static Column weir_version() {
    return call("weir_version");
  }

  private static Column call(String function, Object... arguments) {
    return functions.call_function(
        function, Arrays.stream(arguments).map(functions::lit).toArray(Column[]::new));
  }
}
