package dev.weir.jobs;

import static dev.weir.jobs.Processes.HOME;
import static dev.weir.jobs.Processes.JAR;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;

/** A JVM with Spark and the packaged jar on its class path, which runs {@link StatementRunner}. */
record SparkProcess(Path javaHome, String sparkClasspath, Path directory) {
  /**
   * The result of one statement.
   *
   * @param rows as a list's {@code toString}
   * @param nodeNames the nodes of Weir and Comet that ran
   */
  record Result(String rows, List<String> nodeNames) {}

  /** Spark settings go among {@code jvmOptions}, as system properties. */
  List<Result> runStatements(List<String> jvmOptions, List<String> statements)
      throws IOException, InterruptedException {
    Path source = HOME.resolve("spark-jobs/src/test/java/dev/weir/jobs/StatementRunner.java");
    String[] javacArguments =
        Run.words("--release=17", "-proc:none", "-cp", sparkClasspath, "-d", directory, source);
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, javacArguments)).isZero();

    Run run =
        new Processes(directory, directory)
            .run(
                Map.of("SPARK_LOCAL_IP", "127.0.0.1"),
                javaHome.resolve("bin/java"),
                "@" + HOME.resolve("spark-jobs/jvm.options"),
                "-XX:TieredStopAtLevel=1",
                "-Dlog4j2.configurationFile=classpath:dev/weir/jobs/log4j2.properties",
                "-Dspark.master=local[2]",
                "-Dspark.ui.enabled=false",
                "-Dspark.local.dir=" + directory,
                "-Dspark.plugins=dev.weir.WeirPlugin",
                jvmOptions,
                "-cp",
                String.join(File.pathSeparator, Run.words(directory, JAR, sparkClasspath)),
                StatementRunner.class.getName(),
                statements);
    return run.lines().stream()
        .map(line -> line.split("\t", -1))
        .map(fields -> new Result(fields[0], List.of(fields[1].split(" ", -1))))
        .toList();
  }
}
