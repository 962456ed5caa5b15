package dev.weir.jobs.rollup;

import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Mistake;
import dev.weir.sketch.family.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that say what to ask of the merged sketches. */
final class Questions {
  @Option(
      names = "--ranks",
      paramLabel = "RANK",
      split = ",",
      description = "The quantiles to give, from 0 to 1. Default: 0,0.5,0.9,0.99,1.")
  private List<Double> ranks;

  @Option(
      names = "--top",
      paramLabel = "N",
      description = "How many of the most frequent values to give. Default: 5.")
  int top = 5;

  @Option(
      names = "--frequency",
      paramLabel = "COL=VALUE",
      description = "A value to look up in COL_frequency. May be repeated.")
  private List<String> lookups = new ArrayList<>();

  @Option(
      names = "--contains",
      paramLabel = "COL=VALUE",
      description = "A value to look for in a Bloom filter. May be repeated.")
  private List<String> members = new ArrayList<>();

  @Option(
      names = "--max-fpp",
      paramLabel = "P",
      description =
          "The highest false positive rate that --contains accepts. Default: ten times the"
              + " filter's fpp.")
  Double maxFpp;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Count the events from this time on, in each sliding window.")
  String since;

  @Option(
      names = "--confidence",
      paramLabel = "P",
      description = "How sure the bounds are, above 0 and below 1. Default: 0.95.")
  double confidence = 0.95;

  /** A value to look up, and its column as the user typed it. */
  record Lookup(String column, String value) {
    boolean concerns(String storedName) {
      return storedName.equalsIgnoreCase(column)
          || storedName.equalsIgnoreCase(column + Request.Kind.FREQUENCY.suffix());
    }
  }

  void check() {
    checkRanks(ranks());
    if (top < 1) {
      throw new Mistake("--top is at least 1, not " + top + ".");
    }
    if (maxFpp != null && !(maxFpp > 0 && maxFpp <= 1)) {
      throw new Mistake("--max-fpp must be above 0 and at most 1, but is " + maxFpp + ".");
    }
    if (!(confidence > 0 && confidence < 1)) {
      throw new Mistake("--confidence is above 0 and below 1, not " + confidence + ".");
    }
  }

  static void checkRanks(List<Double> ranks) {
    for (double rank : ranks) {
      if (!(rank >= 0 && rank <= 1)) {
        throw new Mistake("--ranks are from 0 to 1, such as 0.99 for p99, not " + rank + ".");
      }
    }
  }

  List<Double> ranks() {
    return ranks == null ? List.of(0.0, 0.5, 0.9, 0.99, 1.0) : ranks.stream().distinct().toList();
  }

  List<Lookup> lookups() {
    return lookups.stream().map(text -> lookup("--frequency", text)).toList();
  }

  List<Lookup> members() {
    return members.stream().map(text -> lookup("--contains", text)).toList();
  }

  /** Refuses a question that none of these columns answers, and hints at those that go unasked. */
  void checkAgainst(Map<String, StoredColumn> sketches, Console console) {
    for (Lookup lookup : lookups()) {
      if (answering(Answer.FREQUENCY, sketches).noneMatch(lookup::concerns)) {
        throw new Mistake(
            "The table keeps no frequencies of %1$s. Roll it up with --frequency %1$s."
                .formatted(lookup.column));
      }
    }
    for (Lookup lookup : members()) {
      if (answering(Answer.MEMBERSHIP, sketches).noneMatch(lookup::concerns)) {
        throw new Mistake(
            "The table has no Bloom filter %1$s. Roll it up with --agg '%1$s=bloom_sketch(COL)'."
                .formatted(lookup.column));
      }
    }
    if (since != null && answering(Answer.WINDOW_COUNT, sketches).findAny().isEmpty()) {
      throw new Mistake(
          "The table has no sliding window. Roll it up with --agg 'NAME=dgim_sketch(COL, INTERVAL 1 DAY)'.");
    }
    answering(Answer.FREQUENCY, sketches)
        .filter(name -> lookups.isEmpty() && !sketches.get(name).answers(Answer.TOP_K))
        .findFirst()
        .ifPresent(
            name -> console.note("To look a value up, give --frequency '" + name + "=VALUE'."));
    answering(Answer.MEMBERSHIP, sketches)
        .filter(name -> members.isEmpty())
        .findFirst()
        .ifPresent(
            name -> console.note("To look for a value, give --contains '" + name + "=VALUE'."));
    if (since == null && answering(Answer.WINDOW_COUNT, sketches).findAny().isPresent()) {
      console.note("To count recent events, give --since TIME.");
    }
  }

  private static Stream<String> answering(Answer answer, Map<String, StoredColumn> sketches) {
    return sketches.keySet().stream().filter(name -> sketches.get(name).answers(answer));
  }

  private static Lookup lookup(String option, String text) {
    String[] parts = text.split("=", 2);
    if (parts.length < 2) {
      throw new Mistake(option + " takes COL=VALUE, such as dest=ORD, not '" + text + "'.");
    }
    return new Lookup(parts[0].strip(), parts[1]);
  }
}
