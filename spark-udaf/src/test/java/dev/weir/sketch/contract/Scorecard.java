package dev.weir.sketch.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.sketch.Sketch;
import dev.weir.sketch.family.Answer;
import dev.weir.sketch.family.Bounds;
import dev.weir.sketch.frequency.TopItem;
import dev.weir.sketch.quantile.TDigest;
import dev.weir.sketch.query.Bin;
import dev.weir.sketch.testing.Exact;
import dev.weir.sketch.testing.Kind;
import dev.weir.sketch.testing.Rows;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Compares sketches with exact answers. What is certain is asserted at once; what is only likely is
 * tallied over all trials. A new kind of answer gets its checks here.
 */
final class Scorecard {
  private static final double CONFIDENCE = 0.95;
  private static final double[] RANKS = {0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99};
  private static final double HEAVY_SHARE = 0.02;

  private final Recipe recipe;
  private final Kind kind;
  private final Map<Answer, Tally> tallies = new EnumMap<>(Answer.class);

  Scorecard(Recipe recipe) {
    this.recipe = recipe;
    this.kind = recipe.kind();
  }

  void score(Sketch sketch, Rows rows) {
    Exact exact = kind.fit(rows).exact();
    assertThat(sketch.isEmpty()).isEqualTo(rows.size() == 0);
    sketch.totalWeight().ifPresent(total -> assertThat(total).isEqualTo(exact.total()));
    for (Answer answer : recipe.family().answers()) {
      Tally tally = tallies.computeIfAbsent(answer, _ -> new Tally(CONFIDENCE));
      tally.startTrial();
      Runnable check =
          switch (answer) {
            case DISTINCT -> () -> scoreDistinct(sketch, exact, tally);
            case FREQUENCY -> () -> scoreFrequencies(sketch, exact, tally);
            case QUANTILE -> () -> scoreQuantiles(sketch, exact, tally);
            case TOP_K -> () -> checkTopItems(sketch, exact);
            case SAMPLE -> () -> scoreSample(sketch, rows.size(), exact, tally);
            case SET_ALGEBRA -> () -> scoreSets(sketch, kind.fit(rows), tally);
            case MEMBERSHIP -> () -> checkMembers(sketch, exact);
            case WINDOW_COUNT -> () -> scoreWindows(sketch, exact, tally);
          };
      check.run();
    }
  }

  /** The bounds held as often as promised. */
  void assertCovered() {
    tallies.forEach((answer, tally) -> tally.assertCovered(recipe + " " + answer));
  }

  /** The errors were neither far larger nor far smaller than the bounds suggest. */
  void assertCalibrated() {
    assertCovered();
    if (recipe.family().equals(TDigest.FAMILY)) {
      // Its bounds are what is certain, and say nothing of the error: on even steps that is 0.
      tallies.forEach((answer, tally) -> tally.assertAlwaysCovered(recipe + " " + answer));
    } else {
      tallies.forEach((answer, tally) -> tally.assertTight(recipe + " " + answer));
    }
  }

  private static void scoreDistinct(Sketch sketch, Exact exact, Tally tally) {
    Bounds<Long> bounds = sketch.distinctBounds(CONFIDENCE);
    assertThat(sketch.distinct())
        .isEqualTo(bounds.estimate())
        .isCloseTo(exact.distinct(), within(exact.distinct() / 10L));
    tally.add(bounds.map(Long::doubleValue), exact.distinct());
  }

  private void scoreFrequencies(Sketch sketch, Exact exact, Tally tally) {
    for (long value : exact.someValues(20)) {
      Bounds<Long> bounds = sketch.frequencyBounds(kind.item(value), CONFIDENCE);
      assertThat(bounds.estimate()).isCloseTo(exact.frequency(value), within(exact.total() / 100));
      tally.add(bounds.map(Long::doubleValue), (double) exact.frequency(value));
    }
  }

  private void scoreQuantiles(Sketch sketch, Exact exact, Tally tally) {
    if (exact.total() == 0) {
      assertThat(sketch.quantileValue(0.5)).isNull();
      return;
    }
    assertThat(kind.numberOf(sketch.quantileValue(0))).isEqualTo((double) exact.quantile(0));
    assertThat(kind.numberOf(sketch.quantileValue(1))).isEqualTo((double) exact.quantile(1));
    double previous = Double.NEGATIVE_INFINITY;
    for (double rank : RANKS) {
      Bounds<Double> bounds = sketch.quantileBounds(rank, CONFIDENCE).map(kind::numberOf);
      long truth = exact.quantile(rank);
      // A family promises either a near rank or a near value.
      long slack = Math.abs(truth) / 25;
      assertThat(bounds.estimate())
          .isGreaterThanOrEqualTo(previous)
          .isBetween(
              (double) Math.min(truth - slack, exact.quantile(rank - 0.025)),
              (double) Math.max(truth + slack, exact.quantile(rank + 0.025)));
      assertThat(sketch.rank(kind.item(truth)))
          .isBetween(
              Math.min(exact.rank(truth) - 0.025, exact.rank(truth - slack)),
              Math.max(exact.rank(truth) + 0.025, exact.rank(truth + slack)));
      tally.add(bounds, (double) truth);
      previous = bounds.estimate();
    }
    assertThat(sketch.histogram(7).stream().mapToLong(Bin::count).sum()).isEqualTo(exact.total());
  }

  /** Takes away, and intersects with, the items of the first tenth of the rows. */
  private void scoreSets(Sketch sketch, Rows rows, Tally tally) {
    Rows first = rows.split(10).get(0);
    Sketch part = recipe.build(first);
    double shared = first.exact().distinct();
    double all = rows.exact().distinct();
    tally.add(sketch.intersect(part).distinctBounds(CONFIDENCE).map(Long::doubleValue), shared);
    tally.add(
        sketch.difference(part).distinctBounds(CONFIDENCE).map(Long::doubleValue), all - shared);
    assertThat(part.difference(sketch).distinct()).isZero();
    assertThat(sketch.jaccard(part)).isCloseTo(all == 0 ? 1 : shared / all, within(0.06));
  }

  /**
   * How often other items are found depends on the load, and has a test of its own. An overfull
   * filter must still find its items.
   */
  private void checkMembers(Sketch sketch, Exact exact) {
    for (long value : exact.someValues(200)) {
      assertThat(sketch.contains(kind.item(value), 1)).isTrue();
    }
  }

  private void scoreWindows(Sketch sketch, Exact exact, Tally tally) {
    long latest = exact.total() == 0 ? 0 : exact.quantile(1);
    // The longest window, in days, is shorter than some rows' range.
    long earliest = kind == Kind.DATE ? latest - 20_000_000 : Long.MIN_VALUE;
    for (long value : exact.someValues(20)) {
      long since = Math.max(value, earliest);
      Bounds<Long> bounds = sketch.windowCountBounds(kind.item(since), CONFIDENCE);
      long truth = Math.round((1 - exact.rank(since - 1)) * (double) exact.total());
      assertThat(truth).isBetween(bounds.lower(), bounds.upper());
      double epsilon = sketch.parameters().get("epsilon").doubleValue();
      assertThat(bounds.estimate()).isCloseTo(truth, within((long) (epsilon * (double) truth)));
      tally.add(bounds.map(Long::doubleValue), (double) truth);
    }
  }

  private void checkTopItems(Sketch sketch, Exact exact) {
    List<TopItem> top = sketch.topK(10);
    assertThat(top).hasSize(Math.min(10, exact.distinct()));
    assertThat(top.stream().map(item -> -item.count()).toList()).isSorted();
    assertThat(top.stream().map(item -> numberOf(item.item()))).doesNotHaveDuplicates();
    long leastCertain = Long.MAX_VALUE;
    for (TopItem item : top) {
      long truth = exact.frequency(numberOf(item.item()));
      assertThat(truth).isPositive().isBetween(item.lower(), item.upper());
      assertThat(item.count()).isBetween(item.lower(), item.upper());
      leastCertain = item.guaranteed() ? Math.min(leastCertain, truth) : leastCertain;
    }
    assertThat(exact.valuesHeavierThan((double) leastCertain)).hasSizeLessThan(10);
    List<Long> hitters =
        sketch.heavyHitters(HEAVY_SHARE).stream().map(item -> numberOf(item.item())).toList();
    long[] heavy = exact.valuesHeavierThan(HEAVY_SHARE * (double) exact.total());
    assertThat(Arrays.stream(heavy).boxed().toList()).isSubsetOf(hitters);
    assertThat(hitters)
        .allMatch(
            value -> (double) exact.frequency(value) > HEAVY_SHARE / 2 * (double) exact.total());
  }

  /** The share of a sample that is at or below the median is an estimate with known bounds. */
  private void scoreSample(Sketch sketch, int rowCount, Exact exact, Tally tally) {
    List<Long> sample = sketch.sample().stream().map(this::numberOf).toList();
    assertThat(sample.size()).isBetween(Math.min(rowCount, 50), rowCount);
    sample.stream()
        .collect(Collectors.groupingBy(value -> value, Collectors.counting()))
        .forEach((value, count) -> assertThat(count).isLessThanOrEqualTo(exact.frequency(value)));
    if (rowCount > 0 && rowCount >= 10 * sample.size()) {
      long median = exact.quantile(0.5);
      double truth = exact.rank(median);
      double share = (double) sample.stream().filter(v -> v <= median).count() / sample.size();
      double margin = 2.1 * Math.sqrt(truth * (1 - truth) / sample.size());
      tally.add(new Bounds<>(share, share - margin, share + margin), truth);
    }
  }

  /** Also checks that the item came back as it went in. */
  private long numberOf(Object item) {
    long number = (long) kind.numberOf(item);
    assertThat(item).isEqualTo(kind.item(number));
    return number;
  }
}
