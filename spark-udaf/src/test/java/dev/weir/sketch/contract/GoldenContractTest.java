package dev.weir.sketch.contract;

import static dev.weir.sketch.testing.GoldenSketches.getEntry;
import static dev.weir.sketch.testing.GoldenSketches.readSketch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.sketch.Sketch;
import dev.weir.sketch.distinct.Theta;
import dev.weir.sketch.family.Answer;
import dev.weir.sketch.family.Family;
import dev.weir.sketch.item.ItemKind;
import dev.weir.sketch.testing.Input;
import dev.weir.sketch.testing.Kind;
import dev.weir.sketch.testing.Rows;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * Sketches stored by the first release that had each family give the same results, and merge with
 * new sketches so that equal items coincide.
 */
class GoldenContractTest {
  private record Entry(String key, Recipe recipe, Rows rows) {}

  private static List<Entry> listTinyEntries(Family family) {
    List<Entry> entries = new ArrayList<>();
    for (Kind kind : List.of(Kind.BIGINT, Recipe.of(family).preferring(Kind.STRUCT).kind())) {
      for (int size : new int[] {3, 200}) {
        String key = family.name() + "." + kind + "." + size;
        entries.add(
            new Entry(key, Recipe.of(family).tiny().holding(kind), Input.ZIPF.rows(size, 1)));
      }
    }
    return entries;
  }

  /** The sparse format of each hashing family, and the encoding of every kind of item. */
  private static List<Entry> listDefaultEntries(Family family) {
    if (!family.laws().contains(Family.Law.ORDER_FREE)
        || !family.itemUse().accepts(ItemKind.STRING)) {
      return List.of();
    }
    List<Kind> kinds =
        family.equals(Theta.FAMILY) ? Kind.takenBy(family) : List.of(Kind.DOUBLE, Kind.STRING);
    return kinds.stream()
        .map(kind ->
            new Entry(
                family.name() + "." + kind + ".defaults",
                Recipe.of(family).holding(kind),
                Input.ZIPF.rows(3, 1)))
        .toList();
  }

  @EachFamily
  void storedSketchesStayReadable(Family family) {
    for (Entry entry : listTinyEntries(family)) {
      String bytes = Base64.getEncoder().encodeToString(entry.recipe.build(entry.rows).toBytes());
      assertThat(getEntry(entry.key))
          .as("add %s=%s, and its answers", entry.key, bytes)
          .isNotNull();
      String results = Questions.askAll(readSketch(entry.key), entry.recipe).toString();
      assertThat(results.replace("é", "")).isEqualTo(getEntry(entry.key + ".answers"));
    }
  }

  @EachFamily
  void storedSketchesMergeWithFreshSketchesOfTheSameRows(Family family) {
    List<Entry> entries = new ArrayList<>(listTinyEntries(family));
    entries.addAll(listDefaultEntries(family));
    for (Entry entry : entries) {
      Sketch fresh = entry.recipe.build(entry.rows);
      Sketch merged = readSketch(entry.key).merge(fresh);
      merged
          .totalWeight()
          .ifPresent(total -> assertThat(total).as(entry.key).isEqualTo(2L * entry.rows.size()));
      if (family.laws().contains(Family.Law.ORDER_FREE)) {
        assertThat(merged.toBytes()).as(entry.key).isEqualTo(fresh.merge(fresh).toBytes());
      } else if (family.answers().contains(Answer.FREQUENCY)) {
        assertFrequenciesDoubled(merged, entry);
      }
    }
  }

  /** The upper bound is certain, unless the two sides map an item to different counters. */
  private static void assertFrequenciesDoubled(Sketch merged, Entry entry) {
    for (int row = 0; row < entry.rows.size(); row++) {
      long value = entry.rows.value(row);
      Object item = entry.recipe.kind().item(value);
      assertThat(merged.frequencyBounds(item, 0.95).upper())
          .as(entry.key)
          .isGreaterThanOrEqualTo(2 * entry.rows.exact().frequency(value));
    }
  }
}
