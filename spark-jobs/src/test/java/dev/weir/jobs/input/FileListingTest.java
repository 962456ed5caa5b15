package dev.weir.jobs.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.jobs.Run;
import dev.weir.jobs.core.FileFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileListingTest {
  private static final Configuration CONF = new Configuration();

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "_delta_log/00000000000000000000.json, a Delta table",
    ".hoodie/hoodie.properties, a Hudi table",
    "metadata/v3.metadata.json, an Iceberg table",
    "metadata/00001-3f0c9a52-7e0e-4c57-9c43-0f6f1e3d8a11.gz.metadata.json, an Iceberg table"
  })
  void tableFilesAreRejectedUnderEveryPath(String logFile, String expected) throws IOException {
    createFiles("lake/t/" + logFile, "lake/t/data/p=1/a.parquet", "lake/t/landing/a.csv");
    Files.createSymbolicLink(directory.resolve("link"), directory.resolve("lake/t/data"));
    for (String location :
        List.of(
            "lake",
            "lake/t",
            "lake/t/data",
            "lake/t/data/p=1/a.parquet",
            "lake/*/*/*/*.parquet",
            "link")) {
      assertThatThrownBy(() -> listFiles(location))
          .as(location)
          .hasMessageContainingAll(directory.resolve("lake/t").toString(), expected)
          .hasMessageNotContaining("glob");
    }
    assertThat(listNames("lake/t/landing")).containsExactly("a.csv");
  }

  @Test
  void directoryNamedMetadataIsNotATable() throws IOException {
    createFiles("metadata/sales.metadata.json", "data/a.parquet");
    assertThat(listNames("data")).containsExactly("a.parquet");
  }

  @Test
  void uncommittedStreamFilesAreSkippedUnderEveryPath() throws IOException {
    createFiles("s/_spark_metadata/0", "s/p=1/part-a.csv", "s/p=1/part-b.csv", "s/x/part-c.csv");
    Files.writeString(
        directory.resolve("s/_spark_metadata/0"), "v1\n{\"path\":\"file:/s/p=1/part-a.csv\"}");
    for (String location : List.of("s", "s/p=1", "s/p=*/*.csv")) {
      assertThat(listNames(location)).as(location).containsExactly("part-a.csv");
      assertThat(listFiles(location).skipped().describe().getFirst())
          .contains("part-b.csv", "not committed");
    }
    assertThat(listNames("s/x")).containsExactly("part-c.csv");
  }

  @ParameterizedTest
  @CsvSource({"_b.csv, in", "_b.csv, in/*", ".b.csv.gz, in", "_2025/q1/b.csv, in", "_b.dat, in"})
  void hiddenDataFileIsNamed(String hiddenFile, String location) throws IOException {
    createFiles("in/a.dat", "in/" + hiddenFile);
    assertThat(listNames(location)).containsExactly("a.dat");
    assertThat(listFiles(location).skipped().describe())
        .singleElement()
        .asString()
        .contains("Skipped " + directory.resolve("in/" + hiddenFile));
  }

  @Test
  void metadataFilesAreSkippedSilently() throws IOException {
    for (String name :
        """
        part a.csv _SUCCESS .a.csv.crc ._a.csv .DS_Store .~lock.a.csv# .gitignore README.txt
        _metadata _common_metadata _committed_17 _compacted_batches.json _temporary/0/b.csv
        .ipynb_checkpoints/a.csv __MACOSX/._a.csv\
        """
            .split("\\s", -1)) {
      createFiles("in/" + name);
    }
    assertThat(listNames("in")).containsExactly("a.csv", "part");
    assertThat(listFiles("in").skipped().describe()).isEmpty();
  }

  @Test
  void errorForOnlyHiddenFilesNamesThem() throws IOException {
    createFiles("in/_b.csv");
    assertThatThrownBy(() -> listFiles("in")).hasMessageContainingAll("no data files", "_b.csv");
    assertThat(listNames("in/_b.csv")).containsExactly("_b.csv");
  }

  @Test
  void wildcardDoesNotEnterInternalDirectories() throws IOException {
    createFiles("in/x/a.csv", "in/_temporary/b.csv", "in/.first-batch/c.csv");
    assertThat(listNames("in/*/*.csv")).containsExactly("a.csv");
    assertThat(listNames("in/_temporary/*.csv")).containsExactly("b.csv");
  }

  private void createFiles(String... names) throws IOException {
    for (String name : names) {
      Files.createDirectories(directory.resolve(name).getParent());
      Files.writeString(directory.resolve(name), "n\n1\n");
    }
  }

  private InputFiles listFiles(String... locations) throws IOException {
    List<Path> paths = List.of(locations).stream().map(directory::resolve).toList();
    return InputFiles.list(List.of(Run.words(paths)), FileFormat.CSV, CONF);
  }

  private List<String> listNames(String... locations) throws IOException {
    return listFiles(locations).files().stream().map(file -> file.getPath().getName()).toList();
  }
}
