package dev.weir.jobs.sort;

import static dev.weir.jobs.Run.sql;
import static dev.weir.jobs.Run.weir;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortJobTest {
  @TempDir Path folder;

  /** The rows of a folder of CSV files, taken in order of name. */
  private static List<String> rowsOf(Path output) throws IOException {
    List<String> rows = new ArrayList<>();
    try (Stream<Path> files = Files.list(output)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".csv")).sorted().toList()) {
        Files.readAllLines(file).stream().skip(1).forEach(rows::add);
      }
    }
    return rows;
  }

  private Path orders() throws IOException {
    return Files.writeString(
        folder.resolve("orders.csv"),
        "Country,Unit Count,code,net-price\nFR,9,007,1.50\nde,10,7,20.00\nFR,10,07,3.25\nFR,,x,0.10\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          country, unit count desc              | 07 007 x 7
          `Unit Count` DESC NULLS FIRST, code   | x 07 7 007
          lower(country), unit_count nulls last | 7 007 07 x
          country collate UTF8_LCASE desc, code | 007 07 x 7
          net-price                             | x 007 07 7
          """)
  void sortsNumbersByValueAndKeepsCodesAsTyped(String order, String codes) throws IOException {
    Path output = folder.resolve("sorted");
    weir("sort", orders(), "--by", order, "-o", output, "--output-format", "csv").succeeds();
    assertThat(rowsOf(output).stream().map(row -> row.split(",", -1)[2]))
        .containsExactly(codes.split(" ", -1));
  }

  @Test
  void aColumnThatEndsInDescIsNotTakenForADirection() throws IOException {
    Path input = Files.writeString(folder.resolve("in.csv"), "Item,Item Desc\n1,b\n2,c\n3,a\n");
    Path output = folder.resolve("sorted");
    weir("sort", input, "--by=Item Desc", "-o", output).failsWith("backticks");
    weir("sort", input, "--by=`Item Desc`", "-o", output, "--output-format=csv").succeeds();
    assertThat(rowsOf(output)).containsExactly("3,a", "1,b", "2,c");
  }

  @Test
  void aSpreadsheetsNumbersSortByValueAndOnlyFormulasAreEscaped() throws IOException {
    Path input = Files.writeString(folder.resolve("in.csv"), "n;x\n10,5;-1e-5\n9,5;-2,5\n11;-a\n");
    Path output = folder.resolve("sorted");
    assertThat(weir("sort", input, "--by=n", "-o", output, "--output-format=csv").succeeds().err())
        .contains("to 1 cell ", "--raw-csv");
    assertThat(rowsOf(output)).containsExactly("\"9,5\",\"-2,5\"", "\"10,5\",-1e-5", "11,'-a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          csv  | csv  | v 3.9 3.10 3.11           | v 3.10 3.11 3.9
          csv  | csv  | v 45E1 12E3               | v 12E3 45E1
          csv  | json | v,n 10.5,1 9.10,2         | {"v":"9.10","n":2} {"v":"10.5","n":1}
          json | json | {"v":"10.5"} {"v":"9.10"} | {"v":"9.10"} {"v":"10.5"}
          json | json | {"v":10,"w":"a"} {"v":"9.10","w":1} | {"v":"9.10","w":1} {"v":10,"w":"a"}
          json | csv  | {"v":10,"w":1.10} {"v":9.10,"w":2} | v,w 9.10,2 10,1.10
          """)
  void textOutputPreservesValues(
      String inputFormat, String outputFormat, String lines, String expected) throws IOException {
    Path input = Files.writeString(folder.resolve("in." + inputFormat), lines.replace(' ', '\n'));
    Path output = folder.resolve("sorted");
    weir("sort", input, "--by=v", "-o", output, "--output-format", outputFormat).succeeds();
    try (Stream<Path> files = Files.list(output)) {
      List<Path> parts =
          files.filter(file -> file.toString().endsWith("." + outputFormat)).toList();
      assertThat(parts).hasSize(1);
      assertThat(Files.readAllLines(parts.getFirst())).containsExactly(expected.split(" ", -1));
    }
  }

  @Test
  void filesAreInOrderByNameAndTheReportAddsUp() throws IOException {
    Path input = folder.resolve("input");
    Path output = folder.resolve("sorted");
    sql(
        "INSERT OVERWRITE DIRECTORY '"
            + input
            + "' USING parquet SELECT id * 7 % 200000 k FROM range(200000)");

    List<String> report =
        weir(
                "sort",
                input,
                "--by",
                "k desc",
                "-o",
                output,
                "--output-format",
                "csv",
                "--conf",
                "spark.sql.adaptive.enabled=false",
                "--conf",
                "spark.shuffle.compress=false")
            .lines();

    assertThat(output.toFile().list((parent, name) -> name.endsWith(".csv"))).hasSizeGreaterThan(1);
    assertThat(rowsOf(output))
        .isEqualTo(Stream.iterate(199_999, k -> k >= 0, k -> k - 1).map(String::valueOf).toList());
    assertThat(report.get(0)).startsWith("Sorted 200,000 rows into");
    // A packed row of one BIGINT takes 11 bytes.
    assertThat(report.get(3)).matches("shuffle +2.2 MB +2.2 MB");
    assertThat(report.get(7)).contains("0 passes");
  }

  @Test
  void theModelNeedsAPassForEachPowerOfTheFanIn() {
    long memory = 1 << 20;
    assertThat(
            Stream.of(memory, memory + 1, 16 * memory, 16 * memory + 1)
                .map(size -> new IoReport(0, 0, size, 0, 0, memory).leastPasses()))
        .containsExactly(0, 1, 1, 2);
  }

  @Test
  void mistakesAreNamed() throws IOException {
    weir("sort", orders(), "--by", "colour", "-o", folder.resolve("a"))
        .failsWith("There is no column 'colour'", "Unit Count");
    weir("sort", orders(), "--by", "code").failsWith("--output");
    weir("sort", orders(), "--by", " ", "-o", folder.resolve("a"))
        .failsWith("Name what to sort by");
  }

  @Test
  void thePlanShowsWeirsNodes() throws IOException {
    assertThat(weir("sort", orders(), "--by", "code", "--explain").succeeds().out())
        .contains("WeirSort", "WeirExchange");
  }
}
