package dev.weir.jobs.input;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.jobs.core.Limits;
import dev.weir.jobs.input.ColumnUses.Use;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Input at each limit is read, and past it refused with its place. */
class LimitsTest extends InputFixture {
  private final ColumnUses first = new ColumnUses().column("c1", Use.KEY);

  @Test
  void theLengthOfALine() throws IOException {
    String longest = "1," + "x".repeat(Limits.ROW_CHARS - 2);
    assertThat(read(write("a.csv", "c1,c2\n" + longest + "\n"), first)).containsExactly("1");
    for (String excess : new String[] {"x", "x".repeat(1 << 20)}) {
      Path file = write("b.csv", "c1,c2\n" + longest + excess);
      assertRefused(() -> read(file, first), "b.csv, line 2", "16,000,000 characters");
    }
  }

  @Test
  void theLengthOfARowWhoseFieldsHaveLineBreaks() throws IOException {
    String field = '"' + ("x".repeat(999) + "\n").repeat(Limits.ROW_CHARS / 1500) + '"';
    Path file = write("a.csv", "c1,c2,c3\n1," + field + "," + field + "\n");
    assertRefused(() -> read(file, first), "a.csv, line 2", "16,000,000 characters");
  }

  @Test
  void theNumberOfColumns() throws IOException {
    String header = String.join(",", Header.numbered(Limits.COLUMNS));
    String row = "1,".repeat(Limits.COLUMNS - 1) + "1";
    assertThat(read(write("a.csv", header + "\n" + row), first)).containsExactly("1");
    Path wideRow = write("b.csv", header + "\n" + row + ",1");
    assertRefused(() -> read(wideRow, first), "b.csv, line 2", "20,000 columns");
    Path wideHeader = write("c.csv", header + ",more\n");
    assertRefused(() -> read(wideHeader, first), "c.csv, line 1", "20,000 columns");
    Path keys =
        write(
            "d.json",
            IntStream.range(0, Limits.COLUMNS)
                .mapToObj(i -> "\"k" + i + "\":1")
                .collect(joining(",", "{\"m\":{", "}}")));
    assertRefused(() -> read(keys, first), "d.json, line 1", "20,000 different fields");
  }

  @Test
  void theLengthOfANumber() throws IOException {
    ColumnUses summed = new ColumnUses().column("c1", Use.SUMMED);
    String longest = "1." + "0".repeat(Limits.NUMBER_CHARS - 2);
    assertThat(read(write("a.csv", "c1\n" + longest), summed)).containsExactly("1.00");
    Path file = write("b.csv", "c1\n" + longest + "0");
    assertRefused(() -> read(file, summed), "b.csv, line 2", "1,000 characters");
  }

  @Test
  void nesting() throws IOException {
    Path deepest = write("a.json", nested(Limits.NESTING));
    assertThat(read(deepest, first, rows -> rows.select("c1"))).containsExactly("1");
    Path deeper = write("b.json", nested(Limits.NESTING + 1));
    assertRefused(() -> read(deeper, first), "b.json, line 1", "100 levels");
    String type = "array<".repeat(5_000) + "int" + ">".repeat(5_000);
    assertRefused(() -> read(deepest, first, "--schema=x " + type), "--schema", "100 levels");
    String sql = "(".repeat(Limits.NESTING + 1) + "c1" + ")".repeat(Limits.NESTING + 1);
    assertRefused(() -> new ColumnUses().expression(sql), "An expression", "100 levels");
  }

  private static String nested(int levels) {
    return "{\"c1\":1,\"x\":" + "{\"x\":".repeat(levels - 1) + "0" + "}".repeat(levels);
  }
}
