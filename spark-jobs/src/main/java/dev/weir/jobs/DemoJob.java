package dev.weir.jobs;

import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Job;
import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;

/** {@code weir demo}: a tour whose every step is a command line that the user can repeat. */
@Command(
    name = "demo",
    customSynopsis = "weir demo",
    description = {
      "Roll up the sample events, ask them questions and search a graph, showing each command.",
      "The table is left in target/demo/daily, for questions of your own."
    },
    footer = "  weir demo")
final class DemoJob extends Job {
  private static final int MAX_LINE = 90;

  private static final String COMPARISON =
      """
      SELECT * FROM
            (SELECT sum(sketch_distinct(user_id_distinct)) AS daily_users_added_up,
                    sketch_distinct(sketch_merge(user_id_distinct)) AS sketches_merged FROM daily),
            (SELECT count(DISTINCT user_id) AS exact FROM events)\
      """;

  @Override
  public void run(SparkSession spark, Console console) throws IOException {
    Path home = Path.of(System.getProperty("weir.home", ""));
    Path sampleEvents = home.resolve("sample-data/events");
    if (!Files.isDirectory(sampleEvents)) {
      throw new Mistake("sample-data is not here. Run the demo from the root of Weir's source.");
    }
    String events = show(sampleEvents);
    String follows = show(home.resolve("sample-data/follows.csv"));
    String daily = show(home.resolve("target/demo/daily"));

    step(
        spark,
        console,
        "1. Read two weeks of a web shop's events once. Keep sketches for each day and country.",
        List.of("rollup", events),
        List.of("--by", "day=to_date(time),country"),
        List.of("--distinct", "user_id", "--quantiles", "latency_ms"),
        List.of("--top", "page", "--sum", "revenue"),
        List.of("--output", daily, "--overwrite"));
    step(
        spark,
        console,
        "2. Merge them into weeks, without the events. In brackets are 95% bounds.",
        List.of("query", daily),
        List.of("--by", "week=weekofyear(day)"));
    step(
        spark,
        console,
        "3. The second week has a slow tail. Which day was it? The median hardly shows.",
        List.of("query", daily),
        List.of("--by", "day", "--where", "day BETWEEN '2026-03-10' AND '2026-03-12'"),
        List.of("--columns", "latency_ms_quantiles", "--ranks", "0.5,0.99"));
    step(
        spark,
        console,
        "4. Users come back, so daily counts do not add up. Sketches do, and SQL reads them.",
        List.of("sql", "--table", "daily=" + daily, "--table", "events=" + events),
        List.of("-e", COMPARISON));
    step(
        spark,
        console,
        "5. Something else: who follows whom. How does person 1500 lead to person 7?",
        List.of("bfs", follows),
        List.of("--source", "1500", "--target", "7", "--direction", "both"));
    step(
        spark,
        console,
        "6. And how many groups are there with no link between them?",
        List.of("components", follows),
        List.of("--output", show(home.resolve("target/demo/components")), "--overwrite"));
    console.print("Now find the country that was slow:");
    console.print(commandLine(List.of(List.of("query", daily, "--by", "country"))));
  }

  /** Runs a command whose words come in groups that stay on one line. */
  @SafeVarargs
  private static void step(SparkSession spark, Console console, String title, List<String>... words)
      throws IOException {
    List<List<String>> groups = new ArrayList<>();
    for (List<String> group : words) {
      groups.add(group);
    }
    console.print(title + "\n\n" + commandLine(groups) + "\n");
    console.flush();
    String[] args = groups.stream().flatMap(List::stream).toArray(String[]::new);
    Main.job(Main.parser().parseArgs(args)).run(spark, console);
    console.print("");
  }

  private static String commandLine(List<List<String>> groups) {
    StringBuilder line = new StringBuilder("$ ./weir");
    for (List<String> group : groups) {
      String words = String.join(" ", group.stream().map(DemoJob::quote).toList());
      boolean fits = line.length() - line.lastIndexOf("\n") + words.length() <= MAX_LINE;
      line.append(fits || group.equals(groups.get(0)) ? " " : " \\\n    ").append(words);
    }
    return line.toString();
  }

  private static String quote(String word) {
    if (word.matches("[\\w./,=-]+")) {
      return word;
    }
    return word.matches("[^\"$`\\\\!]*'[^\"$`\\\\!]*")
        ? '"' + word + '"'
        : "'" + word.replace("'", "'\\''") + "'";
  }

  private static String show(Path path) {
    return Locations.show(
        new org.apache.hadoop.fs.Path("file", null, path.toAbsolutePath().toString()));
  }
}
