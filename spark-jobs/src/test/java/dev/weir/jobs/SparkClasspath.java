package dev.weir.jobs;

import static dev.weir.jobs.Processes.HOME;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;

/** Resolves the class path of a Spark version with Maven, and caches it until the next clean. */
final class SparkClasspath {
  private static final Path TARGET = HOME.resolve("spark-jobs/target");

  private SparkClasspath() {}

  /**
   * Returns the class path of {@code sparkVersion}.
   *
   * @param extensions any of {@code iceberg}, {@code delta} and {@code comet}, for Spark 4.1
   */
  static String resolve(String sparkVersion, String... extensions)
      throws IOException, InterruptedException {
    String profiles = String.join(",", extensions);
    Path cacheFile = TARGET.resolve("spark-" + sparkVersion + profiles + ".classpath");
    if (!Files.exists(cacheFile)) {
      // Test forks run concurrently, so the cache file appears by an atomic move.
      Path tempDirectory = Files.createTempDirectory(TARGET, "classpath");
      Path tempFile = tempDirectory.resolve("classpath");
      new Processes(HOME.resolve("spark-jobs/src/test/resources/spark-classpath"), tempDirectory)
          .run(
              Map.of(),
              List.of("mvn", "--batch-mode", "--quiet", "-Dspark.version=" + sparkVersion),
              "--activate-profiles=" + profiles,
              "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath",
              "-Dmdep.outputFile=" + tempFile)
          .succeeds();
      Files.move(tempFile, cacheFile, StandardCopyOption.ATOMIC_MOVE);
    }
    return Files.readString(cacheFile);
  }
}
