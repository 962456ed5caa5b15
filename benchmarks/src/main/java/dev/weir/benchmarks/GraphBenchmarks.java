package dev.weir.benchmarks;

import dev.weir.graph.Algorithm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;

/**
 * Searches and components beside GraphFrames and a {@link InMemoryBfs thread with all in memory}.
 * Every time is from the first read to the last row, in a fresh JVM, and all answers must agree.
 */
public final class GraphBenchmarks {
  private static final String OWN_CLASS_PATH = System.getProperty("java.class.path");
  private static final String PEER_CLASS_PATH = System.getenv("GRAPHFRAMES_CLASSPATH");
  private static final double HOUR = 3600;
  private static final double PEER_LIMIT =
      Double.parseDouble(System.getenv().getOrDefault("LIMIT", String.valueOf(HOUR)));

  private interface Workload {
    void run() throws Exception;
  }

  private GraphBenchmarks() {}

  /** Takes the data folder, a pattern for the workloads, and the file of New York's roads. */
  public static void main(String[] args) throws Exception {
    Path data = Path.of(args[0]);
    System.setProperty("weir.store", data.resolve("store").toString());
    Callable<GraphInput> kronecker = () -> GraphInput.kronecker(data, 21, false);
    GraphInput roads = new GraphInput(Path.of(args[2]), "1");

    Map<String, Workload> workloads = new LinkedHashMap<>();
    workloads.put("bfs kronecker-21", () -> race(kronecker.call(), true));
    workloads.put("components kronecker-21", () -> components(kronecker.call()));
    if (Files.exists(roads.path())) {
      workloads.put("bfs NY, as published", () -> race(roads, true));
      workloads.put(
          "bfs NY, shuffled ids",
          () -> race(roads.renamed(data, "roads_shuffled_csv", "xxhash64(%s)"), true));
      workloads.put(
          "bfs NY, string ids",
          () ->
              race(roads.renamed(data, "roads_named_csv", "concat('n', hex(xxhash64(%s)))"), true));
      workloads.put("stored NY", () -> stored(roads));
    } else {
      System.err.println("Leaving out the roads, which are not at " + roads.path());
    }
    workloads.put("stored kronecker-21", () -> stored(kronecker.call()));
    workloads.put("other grid-2000", () -> race(GraphInput.grid(data, 2000), false));
    workloads.put(
        "other kronecker-20, string ids", () -> race(GraphInput.kronecker(data, 20, true), false));
    workloads.put(
        "other kronecker-21, as CSV",
        () ->
            race(
                kronecker.call().renamed(data, "kronecker_21_csv", "pmod(%s, 1000000000)"), false));
    workloads.put("scale kronecker-21", () -> direct(kronecker.call()));
    workloads.put(
        "algorithms kronecker-24", () -> algorithms(GraphInput.kronecker(data, 24, false)));
    workloads.put("scale kronecker-24", () -> direct(GraphInput.kronecker(data, 24, false)));
    workloads.put("sparse tree-100M", () -> sparse(GraphInput.sparseTree(data, 100_000_000)));

    for (Map.Entry<String, Workload> workload : workloads.entrySet()) {
      if (Pattern.compile(args[1]).matcher(workload.getKey()).find()) {
        Lab.printHeader(
            workload.getKey(),
            "heap",
            "seconds",
            "times Weir's",
            "build",
            "search",
            "GB read",
            "GB written");
        workload.getValue().run();
      }
    }
    FileUtils.deleteDirectory(data.resolve("store").toFile());
  }

  private static void race(GraphInput input, boolean withPeer) throws Exception {
    Trial weir = best("512m", WeirTrial.class, input, "bfs", Algorithm.AUTO.name());
    print("Weir", "512m", weir, weir);
    List<String> search = arguments(input, "bfs", Algorithm.AUTO.name());
    print(
        "Weir, as under spark-submit",
        "512m",
        Trial.run(OWN_CLASS_PATH, asSubmitted("512m"), WeirTrial.class, search, HOUR).orElseThrow(),
        weir);
    print(
        "Weir, third time in one JVM",
        "512m",
        once("512m", WeirTrial.class, input, "warm", Algorithm.AUTO.name()),
        null);
    compare("one thread, in memory", best("8g", InMemoryBfs.class, input), weir);
    if (withPeer) {
      // On the roads its other engine would run several jobs for each of 619 levels.
      List<String> engines = input.isText() ? List.of("graphx") : List.of("graphx", "graphframes");
      graphFrames(input, "bfs", engines, weir);
    }
    commandLine(input);
  }

  private static void components(GraphInput input) throws Exception {
    Trial weir = best("512m", WeirTrial.class, input, "components");
    print("Weir", "512m", weir, weir);
    graphFrames(
        input, "components", List.of("randomized_contraction", "two_phase", "graphx"), weir);
  }

  /** Each algorithm runs once, and is stopped when it is slower than one before it. */
  private static void graphFrames(
      GraphInput input, String task, List<String> algorithms, Trial weir) throws Exception {
    double fastest = PEER_LIMIT;
    for (String algorithm : PEER_CLASS_PATH == null ? List.<String>of() : algorithms) {
      Optional<Trial> peer =
          Trial.run(
              PEER_CLASS_PATH,
              asSubmitted("8g"),
              GraphFramesTrial.class,
              arguments(input, task, algorithm),
              fastest);
      if (peer.isPresent()) {
        compare("GraphFrames, " + algorithm, peer.get(), weir);
        fastest = Math.min(fastest, peer.get().number("total"));
      } else {
        Lab.printRow(
            "GraphFrames, " + algorithm, "8g", "over " + (int) fastest, "", "", "", "", "");
      }
    }
  }

  /** The whole command: starting Java and Spark, and writing Parquet. */
  private static void commandLine(GraphInput input) throws Exception {
    String output = Trial.store().toString();
    List<String> command =
        new ArrayList<>(
            List.of("./weir", "bfs", input.path().toString(), "--source", input.source()));
    command.addAll(List.of("--memory", "512m", "--output", output, "--overwrite"));
    command.addAll(input.isText() ? List.of("--undirected") : List.of());
    double best = HOUR;
    for (int round = 0; round < Math.max(2, Lab.ROUNDS); round++) {
      Trial.Meter meter = new Trial.Meter();
      Process weir =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      if (weir.waitFor() != 0) {
        throw new IllegalStateException(String.join(" ", command) + " failed.");
      }
      best = Math.min(best, meter.seconds());
    }
    Lab.printRow("`./weir bfs`, start to exit", "512m", best, "", "", "", "", "");
  }

  private static void stored(GraphInput input) throws Exception {
    Trial build = once("512m", WeirTrial.class, input, "build");
    Trial weir = once("512m", WeirTrial.class, input, "repeated");
    Trial thread = once("8g", InMemoryBfs.class, input);
    thread.requireAnswerOf(weir);
    print("Weir, building the store", "512m", build, null);
    print("Weir, a search of it", "512m", weir, weir);
    double seconds = thread.number("search");
    Lab.printRow(
        "one thread, the search alone",
        "8g",
        seconds,
        seconds / weir.number("total"),
        "",
        "",
        "",
        "");
  }

  private static void direct(GraphInput input) throws Exception {
    Trial direct = once("1g", WeirTrial.class, input, "bfs", Algorithm.SEMI_EXTERNAL.name());
    print("semi-external, from Parquet", "1g", direct, null);
  }

  private static void algorithms(GraphInput input) throws Exception {
    List<Trial> trials = new ArrayList<>();
    print("building the store", "1g", once("1g", WeirTrial.class, input, "build"), null);
    for (Algorithm algorithm :
        List.of(Algorithm.SEMI_EXTERNAL, Algorithm.EDGE_CENTRIC, Algorithm.MUNAGALA_RANADE)) {
      Trial trial = once("1g", WeirTrial.class, input, "stored", algorithm.name());
      trials.add(trial);
      trial.requireAnswerOf(trials.get(0));
      print(algorithm + ", from the store", "1g", trial, null);
    }
  }

  private static void sparse(GraphInput input) throws Exception {
    Trial trial = once("1g", WeirTrial.class, input, "bfs", Algorithm.AUTO.name());
    print("auto, which chose " + trial.values().get("algorithm"), "1g", trial, null);
    if (!trial.values().get("answer").startsWith("100000000 ")) {
      throw new IllegalStateException("Not every vertex was reached: " + trial);
    }
  }

  private static Trial best(String heap, Class<?> main, GraphInput input, String... task)
      throws IOException, InterruptedException {
    List<Trial> trials = new ArrayList<>();
    for (int round = 0; round < Lab.ROUNDS; round++) {
      trials.add(once(heap, main, input, task));
    }
    return trials.stream()
        .min(Comparator.comparingDouble(trial -> trial.number("total")))
        .orElseThrow();
  }

  private static Trial once(String heap, Class<?> main, GraphInput input, String... task)
      throws IOException, InterruptedException {
    return Trial.run(OWN_CLASS_PATH, asLaunched(heap), main, arguments(input, task), HOUR)
        .orElseThrow();
  }

  private static List<String> asLaunched(String heap) {
    return List.of("-Xmx" + heap, "@spark-jobs/tuning.options");
  }

  private static List<String> asSubmitted(String heap) {
    return List.of("-Xmx" + heap, "-XX:+UseG1GC");
  }

  private static List<String> arguments(GraphInput input, String... task) {
    List<String> arguments = new ArrayList<>(List.of(input.path().toString(), input.source()));
    arguments.addAll(List.of(task));
    return arguments;
  }

  private static void compare(String contender, Trial peer, Trial weir) {
    peer.requireAnswerOf(weir);
    print(contender, "8g", peer, weir);
  }

  /** {@code weir} is what to compare with, or null. */
  private static void print(String contender, String heap, Trial trial, Trial weir) {
    boolean inParts = trial.values().containsKey("build");
    Lab.printRow(
        contender,
        heap,
        trial.number("total"),
        weir == null ? "" : (Object) (trial.number("total") / weir.number("total")),
        inParts ? (Object) trial.number("build") : "",
        inParts ? (Object) trial.number("search") : "",
        trial.number("read"),
        trial.number("written"));
  }
}
