package dev.weir.jobs.graph;

import static dev.weir.jobs.Run.weir;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.jobs.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GraphJobsTest {
  private static final Path FOLLOWS =
      Path.of(System.getProperty("weir.home"), "sample-data/follows.csv");

  @TempDir Path scratch;

  private Path chain() throws IOException {
    return Files.writeString(scratch.resolve("chain.csv"), "src,dst\n-1,2\n2,3\n4,4\n");
  }

  private static Path only(Path folder, String prefix) {
    File[] files = folder.toFile().listFiles((parent, name) -> name.startsWith(prefix));
    assertThat(files).hasSize(1);
    return files[0].toPath();
  }

  @Test
  void aStoreIsBuiltOnceAndAskedTwice() throws IOException {
    Path store = scratch.resolve("store");
    Path groups = scratch.resolve("groups");
    assertThat(weir("graph", FOLLOWS, "--output", store).succeeds().out())
        .contains("2,000 vertices", "7,449 directed edges");

    Run search = weir("bfs", store, "--source", 2, "--target", 1, "--algorithm", "munagala-ranade");
    assertThat(search.lines()).containsExactly("2 -> 1");
    assertThat(search.err()).contains("munagala-ranade", "Level 1: frontier");

    assertThat(weir("components", store, "-o", groups, "--output-format", "csv").succeeds().out())
        .contains("11 components");
    assertThat(Files.readAllLines(only(groups, "part-")))
        .hasSize(2001)
        .contains("id,component", "1960,1");
    assertThat(scratch.toFile().list()).containsExactlyInAnyOrder("store", "groups");
  }

  @Test
  void aSearchWritesItsRowsAndSaysWhatItChose() throws IOException {
    Path out = scratch.resolve("out");
    Run run =
        weir(
            List.of("bfs", chain(), "--source", -1, "--source", 4, "--max-depth", 1, "--target", 3),
            List.of("--output", out, "--output-format", "csv"));

    assertThat(run.lines()).isEmpty();
    assertThat(run.err()).contains("semi-external", "No path leads to 3 within --max-depth 1");
    assertThat(Files.readAllLines(only(out, "part-")))
        .containsExactly("id,depth,parent,source", "-1,0,,-1", "4,0,,4", "2,1,-1,-1");
  }

  @Test
  void ambiguousDirectionIsRejectedOnlyWhereItAffectsTheResult() throws IOException {
    Path edges = Files.writeString(scratch.resolve("e.txt"), "# maybe undirected\n2 1\n");
    weir("bfs", edges, "--source", 1, "--target", 2).failsWith("--undirected or --directed");
    assertThat(weir("bfs", edges, "--source", 1, "--target", 2, "--direction", "both").lines())
        .containsExactly("1 -> 2");
    weir("components", edges, "-o", scratch.resolve("out")).succeeds();
  }

  @Test
  void aMistakeIsNamedAndLeavesTheEarlierStoreWhole() throws IOException {
    Path store = scratch.resolve("store");
    Path bad = Files.writeString(scratch.resolve("bad.txt"), "1 2\n3\n4 5\n");
    weir("graph", chain(), "-o", store).succeeds();

    weir("graph", bad, "-o", store).failsWith("--overwrite");
    weir("graph", bad, "-o", store, "--overwrite").failsWith("bad.txt, line 2");
    weir("bfs", store, "--source", 9, "--target", 2).failsWith("source '9'");
    weir("bfs", store, "--source", 2, "--target", 3, "--where", "1 = 1").failsWith("is a store");
    weir("bfs", store, "--source", 2, "-o", store, "--overwrite").failsWith("replace the input");
    weir("bfs", store, "--source", 2).failsWith("--output");

    Path lists = only(store, "out-");
    byte[] bytes = Files.readAllBytes(lists);
    bytes[20] ^= 1;
    Files.write(lists, bytes);
    weir("bfs", store, "--source", 2, "--target", 3).failsWith(lists.toString(), "corrupt");
    Files.delete(store.resolve("manifest.weir"));
    weir("bfs", store, "--source", 2, "--target", 3).failsWith("not a whole graph store");
  }
}
