package dev.weir.jobs.output;

import static dev.weir.jobs.Run.weir;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.jobs.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputTest {
  private static final String DATA = "n\n1\n0\n";

  @TempDir Path folder;
  private Path input;
  private Path output;

  @BeforeEach
  void writeInput() throws IOException {
    input = Files.writeString(Files.createDirectory(folder.resolve("in")).resolve("a.csv"), DATA);
    output = folder.resolve("out [1]");
  }

  @Test
  void anOutputIsReplacedOnlyOnRequest() {
    rollUp(output).succeeds();
    rollUp(output, "--where", "n = 1").failsWith("exists", "--overwrite");
    assertThat(rowCount()).isEqualTo("2");
    rollUp(output, "--where", "n = 1", "--overwrite").succeeds();
    assertThat(rowCount()).isEqualTo("1");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in", "out [1]");
  }

  @Test
  void aFailedJobLeavesTheEarlierOutputAndNothingElse() {
    rollUp(output).succeeds();
    rollUp(output, "--sum", "x=1 / n", "--overwrite").failsWith("Division by zero");
    assertThat(rowCount()).isEqualTo("2");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in", "out [1]");
  }

  @Test
  void anOutputThatAKilledJobMovedAsideComesBack() throws IOException {
    rollUp(output).succeeds();
    Files.move(output, folder.resolve(".out [1].weir-earlier"));
    weir("query", output).failsWith("was stopped", ".out [1].weir-earlier");
    weir("query", folder.resolve("out*")).failsWith("was stopped");
    weir("query", folder).failsWith("was stopped");
    // As a script does that starts with mkdir -p.
    Files.createDirectory(output);
    rollUp(output).failsWith("exists");
    assertThat(rowCount()).isEqualTo("2");
  }

  @Test
  void whatLiesAsideIsNotDeletedForWhatHasTakenItsPlace() throws IOException {
    Path kept = Files.createDirectory(folder.resolve(".out [1].weir-earlier")).resolve("rows");
    Files.writeString(kept, DATA);
    Files.createFile(Files.createDirectory(output).resolve(".keep"));
    rollUp(output, "--overwrite").failsWith("was stopped", ".out [1].weir-earlier");
    assertThat(kept).hasContent(DATA);
  }

  @Test
  void theInputIsNeverAtRisk() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), input.getParent());
    for (Path target :
        List.of(input, input.getParent(), folder, link, folder.resolve("in/../in"))) {
      rollUp(target, "--overwrite").failsWith("would replace the input");
    }
    rollUp(link.resolve("sub")).failsWith("inside the input");
    assertThat(input).hasContent(DATA);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"rollup --batch=1", "sort --by=a", "graph", "bfs --source=1", "components"})
  void noJobWritesOverItsInputOrIntoIt(String job) throws IOException {
    String edges = "a,b\n1,2\n";
    Files.writeString(input, edges);
    List<String> words = List.of(job.split(" ", -1));
    weir(words, input.getParent(), "--overwrite", "-o", folder).failsWith("replace the input");
    weir(words, input.getParent(), "-o", input.resolveSibling("sub")).failsWith("inside the input");
    assertThat(input).hasContent(edges);
  }

  @Test
  void anExistingFileCountsAsAnOutputAndAnEmptyFolderDoesNot() throws IOException {
    rollUp(Files.createFile(folder.resolve("file"))).failsWith("exists");
    rollUp(Files.createDirectory(output)).succeeds();
    assertThat(rowCount()).isEqualTo("2");
  }

  private Run rollUp(Path target, String... options) {
    return weir("rollup", input.getParent(), "--output", target, List.of(options));
  }

  private String rowCount() {
    return weir("query", output, "--format=csv").lines().get(1);
  }
}
