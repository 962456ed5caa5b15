package dev.weir.jobs.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.graph.store.EdgeBatch;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.FileFormat;
import dev.weir.jobs.core.Mistake;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/**
 * Damaged text gives a valid result or a short {@link Mistake}, and nothing else. No Spark job runs
 * here. {@code -Dweir.fuzz=100000} tries more cases.
 */
class TextFuzzTest extends InputFixture {
  private static final int CASES = Integer.getInteger("weir.fuzz", 2_000);

  private static final List<String> PIECES =
      List.of(
          ("\"|\"\"|,|;|\t| |\n|\r|\r\n|\n\n|#|%|c|p|a|e|0|1|7|-|+|.|E|:|/|T|Z|é|\uFEFF|\0|\u00a0"
                  + "|Total|sep=|2147483647|2147483648|9223372036854775808|e2147483647")
              .split("\\|", -1));
  private static final List<String> TABLES =
      List.of(
          "a,b,c\n1,\"x\ny\",2.5\n007,z,\n",
          "Title;;\n\na;b;c\r\n1;13.02.2026;1.234,5\r\nTotal;;2\r\n",
          ",\"a\nb\",a\n0,1,2\n",
          "a\tb\n1\t2\na\tb\n");
  private static final List<String> GRAPHS =
      List.of(
          "src,dst\n1,2\n2,3\n",
          "# undirected\n1 2\n2\t3\n",
          ",who,whom\n0,\"a b\",c\n1,c,d\n",
          "%%MatrixMarket matrix coordinate real symmetric\n% x\n3 3 2\n1 2 .5\n2 3 1\n",
          "c roads\np sp 3 2\na 1 2 70\na 2 3 80\n",
          "(0, 0) (0, 1) {}\n(0, 1) 7 {'weight': 2}\n",
          "Source,Target,Type\n1,2,Undirected\n#2,3,Directed\n",
          "p tw 3 2\n2 1\n3 2\n");
  private static final List<String> VALUES =
      List.of(
          "-1,234.50",
          "1.234,5",
          "100e-2",
          "2026-03-02T10:00:01.5+05:30",
          "13/02/2026 1:05 pm",
          "Mar 2, 2026");
  private static final List<String> TYPES =
      List.of("TINYINT", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL(9,2)", "DATE", "TIMESTAMP");

  private final Random random = new Random(1);
  private final Console console =
      new Console(new PrintWriter(notes), new PrintWriter(notes), false);

  /** Reads files, and tells how many rows it found. */
  private interface Reader {
    int read(TextFiles files, EdgeOptions options);
  }

  @Test
  void delimitedRecords() throws IOException {
    fuzzFiles(
        TABLES,
        List.of("", "", "", "--no-quotes", "--skip-lines=1", "--totals-row=SKIP", "--delimiter=;"),
        (files, options) -> {
          ColumnUses uses =
              random.nextBoolean()
                  ? everything()
                  : new ColumnUses().column("a", ColumnUses.Use.SORTED);
          List<String> columns = new DelimitedSource(files, options.input, uses, console).columns();
          assertThat(columns).isNotEmpty().doesNotContain("");
          return columns.size();
        });
  }

  @Test
  void graphFormats() throws IOException {
    fuzzFiles(
        GRAPHS,
        List.of("", "", "", "--header", "--no-header", "--columns=2,1", "--delimiter=,"),
        (files, options) -> {
          EdgeLayout layout = EdgeLayout.find(files, options);
          int vertices = layout.declaration().map(Declaration::vertices).orElse(-1);
          try {
            return edges(files, options, layout, !layout.integers(), vertices);
          } catch (EdgeParser.NotAnInteger e) {
            return edges(files, options, layout, true, vertices);
          }
        });
  }

  private static int edges(
      TextFiles files, EdgeOptions options, EdgeLayout layout, boolean asText, int vertices) {
    Piece file = files.files().get(0);
    try (Lines lines = files.open(file)) {
      NetworkxFormat networkx = layout.networkx().orElse(null);
      Supplier<EdgeBatch> batches =
          new EdgeParser(files.format(), options.input, layout.ends(), networkx, asText, vertices)
              .apply(lines);
      EdgeBatch batch = batches.get();
      int count = batch == null ? 0 : batch.size();
      assertThat((long) count).isLessThan(file.length());
      assertThat(batches.get()).isNull();
      return count;
    }
  }

  private void fuzzFiles(List<String> seeds, List<String> choices, Reader reader)
      throws IOException {
    Path file = folder.resolve("in.txt");
    int read = 0;
    for (int i = 0; i < CASES; i++) {
      byte[] bytes = damaged(oneOf(seeds)).getBytes(UTF_8);
      if (bytes.length > 0 && random.nextInt(20) == 0) {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      }
      Files.write(file, bytes);
      String choice = oneOf(choices);
      EdgeOptions options =
          choice.isEmpty()
              ? new EdgeOptions()
              : CommandLine.populateCommand(new EdgeOptions(), choice);
      InputFiles input =
          InputFiles.list(
              List.of(file.toString()), FileFormat.CSV, spark.sparkContext().hadoopConfiguration());
      try {
        read +=
            reader.read(new TextFiles(spark, input, options.input, console), options) > 0 ? 1 : 0;
      } catch (Mistake refusal) {
        assertThat(refusal.getMessage()).hasSizeBetween(10, 500);
      } catch (Comments.AmbiguousLineException ambiguous) {
        // EdgeInput reports it with the number of the line that has this text.
        assertThat(new String(bytes, UTF_8)).contains(ambiguous.getMessage());
      } catch (RuntimeException failure) {
        throw new AssertionError(choice + " on " + new String(bytes, UTF_8), failure);
      }
    }
    assertThat(read).isBetween(CASES / 10, CASES - CASES / 10);
  }

  @Test
  void numbersAndTimes() {
    List<TextValues> notations = new ArrayList<>();
    for (Notation notation :
        List.of(
            Notation.UNKNOWN,
            new Notation(',', Times.Order.DAY_FIRST),
            new Notation('.', Times.Order.MONTH_FIRST))) {
      notations.add(new TextValues(new InputOptions(), notation, ZoneOffset.UTC));
    }
    List<DataType> types = TYPES.stream().map(DataType::fromDDL).toList();
    int read = 0;
    for (int i = 0; i < 10 * CASES; i++) {
      String text = damaged(oneOf(VALUES));
      TextValues values = oneOf(notations);
      for (DataType type : types) {
        Object value = values.parser(TextType.any(type)).apply(text);
        if (value == null) {
          continue;
        }
        read++;
        // What was read is written plainly, and that reads as the same.
        Object again = notations.get(0).parser(TextType.any(type)).apply(value.toString());
        assertThat(again).as(text).isEqualTo(value);
        if (type instanceof DecimalType decimal) {
          assertThat(((BigDecimal) value).setScale(decimal.scale()).precision())
              .as(text)
              .isLessThanOrEqualTo(decimal.precision());
        }
      }
    }
    assertThat(read).isGreaterThan(CASES);
  }

  private String damaged(String seed) {
    StringBuilder text = new StringBuilder(seed);
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int from = random.nextInt(text.length() + 1);
      int to = Math.min(text.length(), from + random.nextInt(random.nextInt(8) == 0 ? 40 : 3));
      text.replace(from, to, random.nextInt(4) == 0 ? "" : oneOf(PIECES));
    }
    return text.toString();
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
