package dev.weir.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.Map;

/** The totals of a test class, for each {@link Pass}. */
final class RunStatistics {
  private final Map<Pass, Totals> totalsByPass = new EnumMap<>(Pass.class);

  private static final class Totals {
    final Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);
    int statements;
    int statementsWithWeirNodes;
    NodeCounts nodes = NodeCounts.ZERO;
  }

  void add(Pass pass, NodeCounts nodes, Verdict verdict) {
    Totals totals = totalsByPass.computeIfAbsent(pass, _ -> new Totals());
    totals.verdicts.merge(verdict, 1, Integer::sum);
    totals.statements++;
    totals.statementsWithWeirNodes += nodes.hasWeirNode() ? 1 : 0;
    totals.nodes = totals.nodes.plus(nodes);
  }

  void print(String title) {
    totalsByPass.forEach((pass, totals) ->
        System.out.printf(
            "%s, %s: %d statements, %d with Weir nodes, %s, %s%n",
            title,
            pass,
            totals.statements,
            totals.statementsWithWeirNodes,
            totals.verdicts,
            totals.nodes));
  }

  /** Fails unless Weir's nodes ran in every pass, and spilled in the pass that forces spills. */
  void assertWeirRan() {
    totalsByPass.forEach((pass, totals) -> {
      NodeCounts nodes = totals.nodes;
      assertThat(nodes.sorts()).as("WeirSort nodes in %s", pass).isPositive();
      assertThat(nodes.exchanges()).as("WeirExchange nodes in %s", pass).isPositive();
      assertThat(nodes.fallbacks())
          .as("sorts and exchanges left to Spark in %s", pass)
          .isLessThan((nodes.sorts() + nodes.exchanges()) / 10);
    });
    // A node without input rows has nothing to spill.
    NodeCounts forced = totalsByPass.get(Pass.SORT_AND_SPILL).nodes;
    assertThat(forced.spilledSorts()).as("spilled sorts").isGreaterThan(forced.sorts() * 2 / 3);
    assertThat(forced.spilledExchanges())
        .as("spilled exchanges")
        .isGreaterThan(forced.exchanges() * 2 / 3);
    assertThat(forced.sortMergeJoins()).as("sort-merge joins").isPositive();
  }
}
