package dev.weir.jobs;

import static dev.weir.jobs.Processes.HOME;
import static dev.weir.jobs.Processes.JAR;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar with real Iceberg and Delta tables. Their runtimes need Spark 4.1, and so Java 17. */
class LakehouseIT {
  @TempDir Path directory;

  @Test
  void scenarioPassesOnSpark41() throws Exception {
    String javaHome = System.getenv("JAVA17_HOME");
    assumeTrue(javaHome != null, "JAVA17_HOME is not set");
    String classPath =
        String.join(
            File.pathSeparator,
            SparkClasspath.resolve("4.1.4", "iceberg", "delta"),
            JAR.toString(),
            findJar(Assertions.class),
            findJar(Test.class),
            directory.toString());
    List<Path> sources =
        Stream.of(LakehouseScenario.class, JobSession.class, MountedFileSystem.class, Run.class)
            .map(type -> type.getName().replace('.', '/') + ".java")
            .map(HOME.resolve("spark-jobs/src/test/java")::resolve)
            .toList();
    Processes processes = new Processes(directory, directory);
    processes
        .run(Map.of(), javaHome + "/bin/javac", "-proc:none", "-cp", classPath, "-d", ".", sources)
        .succeeds();

    processes
        .run(
            Map.of("SPARK_LOCAL_IP", "127.0.0.1"),
            javaHome + "/bin/java",
            "@" + HOME.resolve("spark-jobs/jvm.options"),
            "-XX:TieredStopAtLevel=1",
            List.of("-cp", classPath, LakehouseScenario.class.getName()))
        .succeeds();
  }

  private static String findJar(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
  }
}
