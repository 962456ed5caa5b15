package dev.weir;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.graph.Algorithm;
import dev.weir.graph.ComponentsResult;
import dev.weir.graph.EdgeGraph;
import dev.weir.graph.Graphs;
import dev.weir.graph.SearchResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Graphs with spark.io.encryption.enabled. ShuffleServiceTest covers separate executors. */
class GraphEncryptionTest extends SparkTest {
  private static final String ID_PREFIX = "confidential-";

  @Override
  Map<String, String> settings() {
    return Map.of(
        "spark.io.encryption.enabled",
        "true",
        "spark.weir.graph.memory",
        "1m",
        "spark.weir.graph.scratch",
        scratch.resolve("temp").toString());
  }

  private EdgeGraph createTree() {
    return Graphs.of(
        spark.sql(
            "SELECT '%1$s' || (id div 16) src, '%1$s' || id dst FROM range(20000)"
                .formatted(ID_PREFIX)));
  }

  private static String readFile(Path file) throws IOException {
    return Files.readString(file, ISO_8859_1);
  }

  /** An unencrypted block header has its length twice, so this also covers files without ids. */
  private void assertTempFilesAreEncrypted() throws IOException {
    List<Path> files = filesNamed(scratch.resolve("temp"), ".weir");
    assertThat(files).anyMatch(file -> file.getFileName().toString().startsWith("ids-"));
    for (Path file : files) {
      String content = readFile(file);
      assertThat(content.contains(ID_PREFIX)).as(file.toString()).isFalse();
      assertThat(content.substring(4, 7))
          .as(file.toString())
          .isNotEqualTo(content.substring(8, 11));
    }
  }

  @Test
  void componentsEncryptTempFiles() throws IOException {
    try (ComponentsResult result = createTree().components()) {
      assertTempFilesAreEncrypted();
      assertThat(result.rows().where("component = 'confidential-0'").count()).isEqualTo(20_000);
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "AUTO")
  void searchEncryptsTempFiles(Algorithm algorithm) throws IOException {
    try (SearchResult result = createTree().bfs(ID_PREFIX + 0).algorithm(algorithm).execute()) {
      assertTempFilesAreEncrypted();
      assertThat(result.rows().where("depth = length(hex(int(substr(id, 14))))").count())
          .isEqualTo(19_999);
    }
  }

  @Test
  void storeIsNotEncrypted() throws IOException {
    Path store = scratch.resolve("store");
    assertThat(createTree().save(store.toString()).bfs(ID_PREFIX + 0).pathTo(ID_PREFIX + 17))
        .containsExactly(ID_PREFIX + 0, ID_PREFIX + 1, ID_PREFIX + 17);
    assertThat(readFile(filesNamed(store, "ids-").getFirst()).contains(ID_PREFIX)).isTrue();
  }
}
