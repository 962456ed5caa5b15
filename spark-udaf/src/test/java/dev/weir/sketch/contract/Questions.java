package dev.weir.sketch.contract;

import dev.weir.sketch.Sketch;
import dev.weir.sketch.family.Answer;
import java.util.Arrays;
import java.util.List;

/** Asks a sketch everything that goes with a kind of answer. */
public final class Questions {
  private Questions() {}

  public static List<Object> ask(Sketch sketch, Answer answer, Object item) {
    return switch (answer) {
      case DISTINCT -> List.of(sketch.distinct(), sketch.distinctBounds(0.95));
      case FREQUENCY -> List.of(sketch.frequencyBounds(item, 0.95));
      case QUANTILE ->
          Arrays.asList(
              sketch.quantileValue(0),
              sketch.quantileValue(1),
              sketch.quantileBounds(0.5, 0.95),
              sketch.rank(item),
              sketch.histogram(3));
      case TOP_K -> List.of(sketch.topK(5), sketch.heavyHitters(0.5));
      case SAMPLE -> List.of(sketch.sample());
      case SET_ALGEBRA ->
          List.of(
              sketch.intersect(sketch).distinct(),
              sketch.difference(sketch).distinct(),
              sketch.jaccard(sketch));
      case MEMBERSHIP -> List.of(sketch.contains(item, 1));
      case WINDOW_COUNT -> List.of(sketch.windowCountBounds(item, 0.95));
    };
  }

  /** The same for all that the recipe's family answers. */
  static List<List<Object>> askAll(Sketch sketch, Recipe recipe) {
    return recipe.family().answers().stream()
        .map(answer -> ask(sketch, answer, recipe.kind().item(1)))
        .toList();
  }
}
