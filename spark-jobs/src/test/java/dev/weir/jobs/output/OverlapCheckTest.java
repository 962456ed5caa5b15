package dev.weir.jobs.output;

import static dev.weir.jobs.MountedFileSystem.mountDirectory;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.jobs.JobSession;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.input.InputFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A location {@code DIR:PATH} is {@code PATH} on a new mount of the directory {@code DIR}. */
class OverlapCheckTest {
  private static final String CSV = "a,b\n1,2\n";

  @RegisterExtension static final JobSession SESSION = new JobSession();

  @TempDir Path directory;
  private List<Path> initialPaths;

  @BeforeEach
  void createFiles() throws IOException {
    for (String name : List.of("data/raw/day/a.csv", "data/copy/day/a.csv")) {
      Files.createDirectories(directory.resolve(name).getParent());
      Files.writeString(directory.resolve(name), CSV);
    }
    Files.createDirectories(directory.resolve("data/raw/empty"));
    Files.createDirectories(directory.resolve("data/raw/_hidden/deep"));
    initialPaths = listPaths();
  }

  @ParameterizedTest
  @CsvSource({
    "data/raw, data:/raw, would replace the input",
    "data:/raw, data:/RAW, would replace the input",
    "data/raw/day/a.csv, data:/raw/day/A.CSV, would replace the input",
    "data/raw/day:/a.csv, data, would replace the input",
    "data/raw:/*/*.csv, .:/data, would replace the input",
    "data/raw, data:/raw/new/out, lies inside the input",
    "data/raw, data/raw/empty:/out, lies inside the input",
    "data/raw, data:/raw/_hidden/deep/out, lies inside the input",
    "data/raw/*, data:/raw/out, lies inside the input",
    "'data/raw/*/*.{csv,parquet}', data:/raw/out, lies inside the input",
    "data/*/day, data:/new/day/out, lies inside the input"
  })
  void overlapIsRejected(String input, String output, String expected) throws IOException {
    assertThatThrownBy(() -> openOutput(input, output)).hasMessageContaining(expected);
    assertThat(listPaths()).isEqualTo(initialPaths);
  }

  @ParameterizedTest
  @CsvSource({
    "data/raw, data:/copy",
    "data/raw:/day, data/copy:/day",
    "data/raw, data:/raw2",
    "data/raw/day/a.csv, data:/raw/day/out",
    "data/raw/*/*.csv, data:/raw/out",
    "data/raw/d*, data:/raw/out"
  })
  void disjointOutputIsAccepted(String input, String output) throws IOException {
    openOutput(input, output);
    assertThat(listPaths()).isEqualTo(initialPaths);
  }

  @Test
  void linksToInputInsideOutputAreAccepted() throws IOException {
    Path output = Files.createDirectory(directory.resolve("out"));
    Files.createLink(output.resolve("a.csv"), directory.resolve("data/raw/day/a.csv"));
    Files.createSymbolicLink(output.resolve("link"), directory.resolve("data/raw"));
    openOutput("data/raw", "out").write(staging -> {});
    assertThat(output).isEmptyDirectory();
    assertThat(directory.resolve("data/raw/day/a.csv")).hasContent(CSV);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rollup",
        "rollup --batch=1",
        "sort --by=a",
        "graph",
        "bfs --source=1",
        "components"
      })
  void jobRejectsMountOfItsInput(String job) throws IOException {
    List<Object> arguments = List.of((Object[]) job.split(" ", -1));
    SESSION
        .runJob(arguments, resolve("data/raw"), "--overwrite", "-o", resolve("data:/RAW"))
        .failsWith("would replace the input");
    assertThat(listPaths()).isEqualTo(initialPaths);
  }

  @Test
  void queryCompactAndSqlRejectMountOfTheirInput() {
    Path table = directory.resolve("table");
    String alias = resolve(".:/TABLE");
    SESSION.runJob("rollup", resolve("data/raw"), "--by=a", "--distinct=b", "-o", table).succeeds();
    for (String job : List.of("query", "compact")) {
      SESSION.runJob(job, table, "--overwrite", "-o", alias).failsWith("would replace the input");
    }
    String script = "INSERT OVERWRITE DIRECTORY '%s' USING parquet TABLE t".formatted(alias);
    SESSION.runJob("sql", "--table=t=" + table, "-e", script).failsWith("would replace the input");
    assertThat(SESSION.runJob("query", table, "--format=csv").lines()).endsWith("1,1,1,1");
  }

  private Output openOutput(String input, String output) throws IOException {
    Configuration conf = SESSION.getSpark().sparkContext().hadoopConfiguration();
    InputFiles files = InputFiles.list(List.of(resolve(input)), null, conf);
    return Output.open(resolve(output), FileFormat.PARQUET, true, files, conf);
  }

  private String resolve(String location) {
    String[] parts = location.split(":", -1);
    Path local = directory.resolve(parts[0]);
    return parts.length == 1 ? local.toString() : mountDirectory("mount", local) + parts[1];
  }

  private List<Path> listPaths() throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths.sorted().toList();
    }
  }
}
