package dev.weir.benchmarks;

import static org.apache.spark.sql.functions.expr;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** What one contender measured in a JVM of its own, where it printed lines of "=NAME VALUE". */
record Trial(Map<String, String> values) {
  /** Starting Spark and checking the answer are not timed, but a limit must allow for them. */
  private static final int UNTIMED_SECONDS = 15;

  private static final Path IO_COUNTERS = Path.of("/proc/self/io");

  /** Empty if it was stopped for taking longer than the limit. */
  static Optional<Trial> run(
      String classPath, List<String> options, Class<?> main, List<String> args, double limitSeconds)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.add("-Dweir.store=" + store());
    command.addAll(options);
    command.addAll(List.of("-cp", classPath, main.getName()));
    command.addAll(args);
    Path log = Files.createTempFile("weir-trial", ".log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    boolean ended = process.waitFor((long) limitSeconds + UNTIMED_SECONDS, TimeUnit.SECONDS);
    process.destroy();
    if (process.waitFor() != 0 && ended) {
      throw new IllegalStateException(main.getSimpleName() + " " + args + " failed. See " + log);
    }
    Map<String, String> values = new HashMap<>();
    for (String line : Files.readAllLines(log)) {
      if (line.matches("=\\w+ .*")) {
        values.put(line.substring(1, line.indexOf(' ')), line.substring(line.indexOf(' ') + 1));
      }
    }
    Files.delete(log);
    return values.containsKey("total") ? Optional.of(new Trial(values)) : Optional.empty();
  }

  double number(String name) {
    return Double.parseDouble(values.get(name));
  }

  /** Fails unless both found the same, so that no figure comes from a wrong answer. */
  void requireAnswerOf(Trial other) {
    if (!values.get("answer").equals(other.values.get("answer"))) {
      throw new IllegalStateException("The answers differ: " + values + " and " + other.values);
    }
  }

  interface Work {
    void run(SparkSession spark) throws IOException;
  }

  /** Starts Spark, but none of its SQL machinery, whose start is part of what is measured. */
  static void inSpark(Map<String, String> settings, Work work) throws IOException {
    Lab lab = new Lab(store().getParent(), settings);
    try (lab) {
      work.run(SparkSession.active());
    }
  }

  /** Where a trial may keep a store. */
  static Path store() {
    return Path.of(System.getProperty("weir.store"));
  }

  static void report(String name, Object value) {
    System.out.println("=" + name + " " + value);
  }

  /** A digest of the rows of id and depth, as {@link InMemoryBfs} also computes it. */
  static void reportDepths(Dataset<Row> rows) {
    Row digest =
        rows.selectExpr("count(*)", "max(depth)", "bit_xor(crc32(concat(id, ':', depth)))").head();
    report("answer", digest.mkString(" "));
  }

  /** A digest of the rows of id and component that does not depend on the labels. */
  static void reportComponents(Dataset<Row> rows) {
    Row digest =
        rows.groupBy("component")
            .agg(expr("bit_xor(xxhash64(id)) members"))
            .selectExpr("count(*)", "bit_xor(xxhash64(members))")
            .head();
    report("answer", digest.mkString(" "));
  }

  static void drain(Dataset<Row> rows) {
    rows.write().format("noop").mode("overwrite").save();
  }

  /** Measures from its making: the time, and on Linux the bytes through all files and sockets. */
  static final class Meter {
    private final long read = counter("rchar");
    private final long written = counter("wchar");
    private final long start = System.nanoTime();

    double seconds() {
      return (System.nanoTime() - start) / 1e9;
    }

    void reportTotal() {
      report("total", seconds());
      report("read", (counter("rchar") - read) / 1e9);
      report("written", (counter("wchar") - written) / 1e9);
    }

    private static long counter(String name) {
      try {
        return Files.readAllLines(IO_COUNTERS).stream()
            .filter(line -> line.startsWith(name))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
            .sum();
      } catch (IOException notLinux) {
        return 0;
      }
    }
  }
}
