package dev.weir.jobs.rollup;

import dev.weir.jobs.rollup.Request.Kind;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that ask for a rollup's columns. These are the ones that {@code check} can judge. */
class Requests {
  @Option(
      names = "--distinct",
      paramLabel = "COLS",
      description = "Count distinct values, in COL_distinct.")
  private List<String> distinct = new ArrayList<>();

  @Option(
      names = "--quantiles",
      paramLabel = "COLS",
      description = "Keep the median and other quantiles, in COL_quantiles.")
  private List<String> quantiles = new ArrayList<>();

  @Option(
      names = "--top",
      paramLabel = "COLS",
      description = "Keep the most frequent values, in COL_top.")
  private List<String> top = new ArrayList<>();

  @Option(
      names = "--agg",
      paramLabel = "NAME=SQL",
      description =
          "A sketch builder with its parameters. A rollup also takes sum, count, min, max.")
  private List<String> custom = new ArrayList<>();

  /** All of them. */
  static final class All extends Requests {
    @Option(
        names = "--frequency",
        paramLabel = "COLS",
        description = "Keep how often any value occurs, in COL_frequency.")
    private List<String> frequency = new ArrayList<>();

    @Option(
        names = "--sample",
        paramLabel = "COLS",
        description = "Keep 100 random values, in COL_sample.")
    private List<String> sample = new ArrayList<>();

    @Option(names = "--sum", paramLabel = "COLS", description = "Add up, in COL_sum.")
    private List<String> sums = new ArrayList<>();

    @Override
    List<String> terms(Kind kind) {
      return switch (kind) {
        case FREQUENCY -> frequency;
        case SAMPLE -> sample;
        case SUM -> sums;
        default -> super.terms(kind);
      };
    }
  }

  List<String> terms(Kind kind) {
    return switch (kind) {
      case DISTINCT -> distinct;
      case QUANTILES -> quantiles;
      case TOP -> top;
      default -> List.of();
    };
  }

  final List<Measure> measures() {
    List<Measure> measures = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      Term.parseAll(terms(kind)).forEach(term -> measures.add(new Request(kind, term)));
    }
    Term.parseAll(custom).forEach(term -> measures.add(CustomMeasure.parse(term)));
    return measures;
  }
}
