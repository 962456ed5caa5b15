package dev.weir.sketch.sql.group;

import dev.weir.common.sql.Selection;
import dev.weir.sketch.item.ItemBatch;
import java.util.Arrays;

/** Cuts one batch into a run for each group, where those are long enough that no item need wait. */
final class BatchRuns {
  /** With more groups, or more changes of group, a batch's runs are too short. */
  static final int MAX_RUNS = 48;

  private final int[] ends = new int[MAX_RUNS + 1];
  private final ItemBatch sorted = new ItemBatch(0);

  /** If the groups come in clusters, as sorted or partitioned input has them, hands those on. */
  boolean handOnClusters(
      ItemBatch items, Selection selection, int[] groups, WaitingItems.Runs runs) {
    int[] rows = selection.rows;
    int count = 0;
    for (int i = 1; i <= items.size; i++) {
      if (i == items.size || groups[rows[i]] != groups[rows[i - 1]]) {
        if (count > Math.min(MAX_RUNS, items.size / MAX_RUNS)) {
          return false;
        }
        ends[count++] = i;
      }
    }
    for (int run = 0, from = 0; run < count; from = ends[run++]) {
      runs.add(groups[rows[from]], items, from, ends[run]);
    }
    return true;
  }

  /** Sorts the items of up to {@link #MAX_RUNS} groups, and hands on each group's. */
  void handOnSorted(ItemBatch items, Selection selection, int[] groups, WaitingItems.Runs runs) {
    int[] rows = selection.rows;
    Arrays.fill(ends, 0);
    for (int i = 0; i < items.size; i++) {
      ends[groups[rows[i]] + 1]++;
    }
    for (int group = 0; group < MAX_RUNS; group++) {
      ends[group + 1] += ends[group];
    }
    if (items.weights != null && sorted.weights == null) {
      sorted.weights = new long[sorted.items.length];
    }
    sorted.reserve(items.size);
    sorted.bytes = items.bytes;
    for (int i = 0; i < items.size; i++) {
      int to = ends[groups[rows[i]]]++;
      sorted.items[to] = items.items[i];
      sorted.digests[to] = items.digests[i];
      if (items.weights != null) {
        sorted.weights[to] = items.weights[i];
      }
    }
    for (int group = 0, from = 0; group < MAX_RUNS; from = ends[group++]) {
      if (from < ends[group]) {
        runs.add(group, sorted, from, ends[group]);
      }
    }
  }
}
