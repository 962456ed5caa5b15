package dev.weir.sketch.frequency;

import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.item.ItemKind;
import dev.weir.sketch.item.Items;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A sketch that holds the most frequent items, and the questions that follow from them. */
public interface TopItems {
  /**
   * At least the raw items with the {@code limit} largest counts or upper bounds, with ties, in any
   * order.
   */
  List<TopItem> largest(int limit);

  /** The most that an item which is not held can weigh. */
  long mostUnheld();

  /** What else it takes to find all heavy hitters, as the end of a sentence about the capacity. */
  default String furtherNeeds() {
    return "";
  }

  /** The {@code k} largest. One is guaranteed if no item outside the list can outweigh it. */
  default List<TopItem> top(int k, ItemKind kind) {
    List<TopItem> ranked = ranked(k == Integer.MAX_VALUE ? k : k + 1, kind);
    long rival = ranked.stream().skip(k).mapToLong(TopItem::upper).reduce(mostUnheld(), Math::max);
    return ranked.stream().limit(k).map(top -> top.guaranteedIf(top.lower() >= rival)).toList();
  }

  /** Every item that may exceed this share of the total. One is guaranteed if it certainly does. */
  default List<TopItem> heavyHitters(double share, long totalWeight, ItemKind kind) {
    BigDecimal exactShare = BigDecimal.valueOf(share);
    long limit = exactShare.multiply(BigDecimal.valueOf(totalWeight)).longValue();
    if (mostUnheld() > limit) {
      String capacity =
          share == 0
              ? "one for each distinct item"
              : "at least " + BigDecimal.ONE.divide(exactShare, 0, RoundingMode.CEILING);
      throw new SketchException(
          "an item that the sketch no longer holds may have up to %s of the total %s, which is more"
                  .formatted(mostUnheld(), totalWeight)
              + " than the share %s. Ask for a larger share, or build it with a capacity of %s."
                  .formatted(exactShare.toPlainString(), capacity + furtherNeeds()));
    }
    return ranked(Integer.MAX_VALUE, kind).stream()
        .filter(top -> top.upper() > limit)
        .map(top -> top.guaranteedIf(top.lower() > limit))
        .toList();
  }

  private List<TopItem> ranked(int limit, ItemKind kind) {
    List<TopItem> ranked = new ArrayList<>(largest(limit));
    ranked.sort(
        Comparator.comparingLong(TopItem::count)
            .reversed()
            .thenComparing(TopItem::item, Items.order(kind)));
    return ranked;
  }
}
