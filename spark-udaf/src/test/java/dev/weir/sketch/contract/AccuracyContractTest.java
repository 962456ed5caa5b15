package dev.weir.sketch.contract;

import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.sketch.Families;
import dev.weir.sketch.Sketch;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.family.Weighting;
import dev.weir.sketch.testing.Input;
import dev.weir.sketch.testing.Kind;
import dev.weir.sketch.testing.Merges;
import dev.weir.sketch.testing.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every family's answers and bounds against exact answers, over many seeded trials. */
class AccuracyContractTest {
  private static final int TRIALS_OF_EACH_SIZE = 20;

  /** The trials are shared by the families, because exact answers cost more than sketches. */
  static Stream<Arguments> trials() {
    return Arrays.stream(Input.values())
        .flatMap(input -> {
          List<Rows> trials = new ArrayList<>();
          for (int size : new int[] {0, 1, 2, 10, 100, 1000, 3000, 10_000, 60_000}) {
            for (int trial = 0; trial < TRIALS_OF_EACH_SIZE; trial++) {
              trials.add(input.rows(size, trials.size()));
            }
          }
          return Families.all().stream()
              .map(family -> arguments(family, named(input.name(), trials)));
        });
  }

  static Stream<Family> weighted() {
    return Families.all().stream().filter(family -> family.weighting() != Weighting.NONE);
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("trials")
  void inOnePass(Family family, List<Rows> trials) {
    score(Recipe.of(family), trials, Recipe::build).assertCalibrated();
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("trials")
  void mergedOneByOne(Family family, List<Rows> trials) {
    score(Recipe.of(family), trials, (recipe, rows) -> Merges.chain(recipe.buildParts(rows, 25)))
        .assertCalibrated();
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("trials")
  void mergedInAnyTreeAtMixedPrecisions(Family family, List<Rows> trials) {
    score(
            Recipe.of(family),
            trials,
            (recipe, rows) -> {
              List<Sketch> parts = new ArrayList<>();
              for (Rows part : rows.split(12)) {
                parts.add((parts.size() % 3 == 0 ? recipe.coarser() : recipe).build(part));
              }
              return Merges.randomTree(parts, rows.exact().distinct());
            })
        .assertCalibrated();
  }

  /**
   * Ten levels of merges, each through the stored form, which is the most that a sketch forgets.
   */
  @EachFamily
  void afterDeepMerges(Family family) {
    List<Rows> trials =
        IntStream.range(0, 12)
            .mapToObj(
                n -> List.of(Input.UNIFORM, Input.ZIPF, Input.SORTED).get(n % 3).rows(80_000, n))
            .toList();
    score(
            Recipe.of(family),
            trials,
            (recipe, rows) -> Merges.balanced(recipe.buildParts(rows, 1000)))
        .assertCovered();
  }

  /** Seven levels, and trials enough to tell 95% from 90%. */
  @EachFamily
  void afterManyDeepMerges(Family family) {
    List<Rows> trials =
        IntStream.range(0, 250)
            .mapToObj(n -> (n % 2 == 0 ? Input.UNIFORM : Input.ZIPF).rows(8000, n))
            .toList();
    // Each part of a sample has a seed of its own, as it has by default.
    Random seeds = new Random(1);
    score(
            Recipe.of(family),
            trials,
            (recipe, rows) ->
                Merges.balanced(
                    rows.split(128).stream()
                        .map(part -> recipe.seeded(seeds.nextLong()).build(part))
                        .toList()))
        .assertCovered();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("weighted")
  void withWeights(Family family) {
    for (Input input : Input.values()) {
      List<Rows> trials =
          IntStream.range(0, 40).mapToObj(n -> input.rows(1 + 10 * n * n, n).weighted(n)).toList();
      score(
              Recipe.of(family),
              trials,
              (recipe, rows) -> Merges.chain(recipe.buildParts(rows, 1 + rows.size() % 3)))
          .assertCalibrated();
    }
  }

  @EachFamily
  void withEveryKindOfItem(Family family) {
    List<Rows> trials =
        List.of(
            Input.UNIFORM.rows(40, 1),
            Input.UNIFORM.rows(9000, 2),
            Input.ZIPF.rows(9000, 3),
            Input.SORTED.rows(3000, 4));
    for (Kind kind : Kind.takenBy(family)) {
      score(
              Recipe.of(family).holding(kind),
              trials,
              (recipe, rows) -> Merges.chain(recipe.buildParts(rows, 2)))
          .assertCovered();
    }
  }

  @ParameterizedTest
  @EnumSource
  void upToTenMillionItems(Input input) {
    List<Rows> trials =
        List.of(input.rows(300_000, 1), input.rows(1_000_000, 2), input.rows(10_000_000, 3));
    for (Family family : Families.all()) {
      score(Recipe.of(family), trials, Recipe::build).assertCovered();
    }
  }

  /** Asks every other sketch after it has been stored. */
  private static Scorecard score(
      Recipe recipe, List<Rows> trials, BiFunction<Recipe, Rows, Sketch> builder) {
    Scorecard card = new Scorecard(recipe);
    for (int trial = 0; trial < trials.size(); trial++) {
      Sketch sketch = builder.apply(recipe.seeded(trial), trials.get(trial));
      card.score(trial % 2 == 0 ? sketch : Sketch.read(sketch.toBytes()), trials.get(trial));
    }
    return card;
  }
}
