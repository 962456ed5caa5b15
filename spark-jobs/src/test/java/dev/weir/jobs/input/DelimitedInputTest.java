package dev.weir.jobs.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.weir.jobs.input.ColumnUses.Use;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedInputTest extends InputFixture {
  private static final String CLEAN = "city,user_id,ms\nZürich,007,1.5\nBern,7,\n";
  private static final List<String> ROWS = List.of("Zürich|007|1.5", "Bern|7|null");
  private static final String MANY_CODES = "code\n" + "1\n".repeat(Reading.SAMPLE_ROWS + 1);

  private final ColumnUses uses =
      new ColumnUses()
          .column("city", Use.KEY)
          .column("user_id", Use.ITEM)
          .column("ms", Use.ORDERED);
  private final ColumnUses code = new ColumnUses().column("code", Use.KEY);
  private final ColumnUses sortKey = new ColumnUses().column("x", Use.SORTED);

  static Stream<Named<String>> savedOtherwise() {
    return Stream.of(
        named("byte-order mark", "\uFEFF" + CLEAN),
        named("CRLF", CLEAN.replace("\n", "\r\n")),
        named("CR", CLEAN.replace("\n", "\r")),
        named("no last line end", CLEAN.strip()),
        named("semicolons", CLEAN.replace(',', ';')),
        named("tabs", CLEAN.replace(',', '\t')),
        named("spaces around fields", CLEAN.replace(",", " , ")),
        named("all in quotes", CLEAN.replace(",", "\",\"").replaceAll("(?m)^.+$", "\"$0\"")),
        named("blank rows", "\n" + CLEAN.replace("\nBern", "\n  \n,,\nBern") + ",,\n\n"),
        named("a last empty column", CLEAN.replace("\n", ",\n")),
        named("a title", "Visits, March\n\n" + CLEAN),
        named("Excel's separator line", "sep=;\n" + CLEAN.replace(',', ';')),
        named("names as words", CLEAN.replace("city,user_id", "City,User ID")),
        named("a name on two lines", CLEAN.replace("user_id", "\"User\r\nID\"")),
        named("decimal commas", CLEAN.replace(',', ';').replace('.', ',')),
        named("decimal commas in quotes", CLEAN.replace("1.5", "\"1,5\"")),
        named("accents apart", CLEAN.replace("ü", "u\u0308")),
        named("two files joined", CLEAN.replace("Bern", "\uFEFFcity,user_id,ms\nBern")),
        named("other columns", "ms,x,user_id,city\n1.5,\"a\n\"\"b\",007,Zürich\n,5\" nail,7,Bern"));
  }

  @ParameterizedTest
  @MethodSource("savedOtherwise")
  void aFileAsPeopleSaveItGivesTheCleanRows(String content) throws IOException {
    assertThat(read(write("in.csv", content), uses)).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          Chur,1,2,3     | line 4: The row has 4 fields, but the header has 3
          Chur,1         | line 4: The row has 2 fields
          Chur,1,"2      | line 4: A quote is never closed
          "Chur" GR,1,2  | line 4: Text follows a closing quote
          Chur,1,n/a     | line 4: Column ms holds 'n/a', which is not a number. If it means a missing
          Chur,1,"2,5"   | --decimal-mark
          Total,,1.5     | line 4: The row looks like a row of totals
          """)
  void aBadRowIsNamed(String row, String message) throws IOException {
    Path file = write("in.csv", CLEAN + row + "\n");
    assertRefused(() -> read(file, uses), "in.csv, ", message);
  }

  @Test
  void optionsSettleWhatAFileLeavesOpen() throws IOException {
    Path german = write("a.csv", "city;user_id;ms\nZürich;007;1,5\nBern;7;NA\nTotal;;1,5\n;;\n");
    assertThat(read(german, uses, "--decimal-mark=,", "--null=NA", "--totals-row=skip"))
        .isEqualTo(ROWS);
    Path bare = write("b.dat", "made today\nZürich:007:1.5\nBern:7:\n");
    String[] layout = {
      "--input-format=CSV",
      "--delimiter=:",
      "--skip-lines=1",
      "--no-header",
      "--schema=city STRING, user_id STRING, ms DOUBLE"
    };
    assertThat(read(bare, uses, layout)).isEqualTo(ROWS);
    assertThat(read(write("c.tsv", "code\n\"a\" b\n"), code, "--no-quotes"))
        .containsExactly("\"a\" b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1,234 / 12,5                           | 1.234 / 12.5
          1.234 / 1.234,5                        | 1234.0 / 1234.5
          1,234 / 12.5                           | 1234.0 / 12.5
          1.234 / 0.5                            | 1.234 / 0.5
          01/02/2026 / 13/02/2026                | 2026-02-01 / 2026-02-13
          1/2/2026 / 2/13/2026                   | 2026-01-02 / 2026-02-13
          01.02.2026 09:30 / 13.02.2026 10:00    | 2026-02-01T09:30:00Z / 2026-02-13T10:00:00Z
          """)
  void oneValueThatProvesTheNotationSettlesTheOthers(String texts, String values)
      throws IOException {
    Path file = write("in.csv", "x;y\n" + texts.replace(" / ", ";\n") + ";\n");
    assertThat(String.join(" / ", read(file, sortKey))).isEqualTo(values);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          7 / 1,234               | line 3 | --decimal-mark
          1.5 / 2,5               | line 3 | --decimal-mark
          01/02/2026              | line 2 | --date-format
          13/02/2026 / 02/13/2026 | line 2 | --date-format
          """)
  void anAmbiguousSortKeyIsNotSortedAsText(String texts, String line, String option)
      throws IOException {
    Path file = write("in.csv", "x;y\n" + texts.replace(" / ", ";\n") + ";\n");
    assertRefused(() -> read(file, sortKey), "in.csv, " + line, option, "--schema");
    assertThat(String.join(" / ", read(file, sortKey, "--schema=x STRING"))).isEqualTo(texts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x;y / 31/01/2026; | x,y / 02/01/2026, | --date-format
          x;y / 12,5;       | x,y / 1.250,      | --decimal-mark
          x;y / 980;        | x;y / 1.500;      | --decimal-mark
          """)
  void aFileMustProveItsOwnNotation(String first, String second, String option) throws IOException {
    List<Path> files =
        List.of(
            write("a.csv", first.replace(" / ", "\n")),
            write("b.csv", second.replace(" / ", "\n")));
    assertRefused(() -> read(files, sortKey), "b.csv, line 2", "two ways", option);
  }

  @Test
  void filesThatProveOrNeedNoNotationAreReadTogether() throws IOException {
    List<Path> files =
        List.of(
            write("a.csv", "x;y\n12,5;"),
            write("b.csv", "x;y\n1.250;\n0,5;"),
            write("c.csv", "x;y\n7;"));
    assertThat(read(files, sortKey)).containsExactly("12.5", "1250.0", "0.5", "7.0");
  }

  @Test
  void aColumnThatMayHoldListsStillContradicts() throws IOException {
    Path file = write("in.csv", "x,latitude\n\"12,5\",52.52\n");
    assertRefused(() -> read(file, sortKey.all()), "--decimal-mark");
  }

  @Test
  void aBatchWithQuotedDecimalCommasNeedsTheOption() throws IOException {
    Path file = write("in.csv", "x,y\n\"12,5\",\n");
    assertRefused(() -> read(file, sortKey.asBatch()), "every batch --decimal-mark");
  }

  @Test
  void millionsAmongDecimalCommasAreNoAddresses() throws IOException {
    assertThat(read(write("in.csv", "x;y\n1.234.567;a\n12,5;b\n"), everything()))
        .containsExactly("1234567.0|a", "12.5|b");
  }

  @Test
  void anExpressionThatTakesTextApartGetsItAsWritten() throws IOException {
    ColumnUses apart = new ColumnUses().expression("replace(a, ',', '.') > b AND c LIKE '%Mar%'");
    assertThat(read(write("in.csv", "a;b;c\n12,5;0,5;2 Mar 2026\n"), apart))
        .containsExactly("12,5|0.5|2 Mar 2026");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "to_timestamp(concat(x, ' 10:00'), 'dd/MM/yyyy HH:mm'); 31/01/2026",
        "try_to_timestamp(x || ' 10:00', 'dd/MM/yyyy HH:mm'); 31/01/2026",
        "substring_index(CAST(x AS STRING), '/', -1); 31/01/2026",
        "locate('/01/', x); 31/01/2026",
        "x NOT LIKE '31/%'; 31/01/2026",
        "to_timestamp(concat(x, ' 10:00')); 2026-01-31",
        "concat(x, 'T'); 31/01/2026",
        "left(date_format(x, 'MMMM'), 3); 2026-01-31"
      })
  void theNearestCallThatLooksAtAColumnDecidesItsSpelling(String sql, String seen)
      throws IOException {
    assertThat(read(write("in.csv", "x\n31/01/2026\n"), new ColumnUses().expression(sql)))
        .containsExactly(seen);
  }

  @Test
  void numbersAreNotSortedAsTextUnlessDeclared() throws IOException {
    Path file = write("in.csv", "x\nn/a\n10\n9\n");
    assertRefused(() -> read(file, sortKey), "in.csv, line 2: Column x holds 'n/a'", "--null");
    assertThat(read(file, sortKey, "--schema=x STRING")).containsExactly("n/a", "10", "9");
  }

  @Test
  void aProvenNotationLeavesCodesAndListsAlone() throws IOException {
    Path german = write("a.csv", "city;user_id;ms\n1.100;1,5;2,5\n1100;1.5;3\n");
    assertThat(read(german, uses)).containsExactly("1.100|1,5|2.5", "1100|1.5|3.0");
    assertThat(read(write("c.csv", "x;ms\n192.168.100.200;2,5\n"), everything()))
        .containsExactly("192.168.100.200|2.5");
    assertThat(read(write("d.csv", "x\n192.168.100.200\n"), sortKey))
        .containsExactly("192.168.100.200");
    assertThat(read(write("e.tsv", "n\tlist\n1\t1,2\n"), everything())).containsExactly("1|1,2");
    assertThat(read(write("b.csv", "n,list\n1,\"1,2\"\n"), everything())).containsExactly("1|1,2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Visits\n\n", "Visits;\n", "Visits;\nMarch;\n;\n", "sep=;\n"})
  void aTitleIsFoundAlsoWhereNoColumnIsNamed(String title) throws IOException {
    assertThat(read(write("in.csv", title + "a;b\n1;x\n"), everything())).containsExactly("1|x");
  }

  @Test
  void aSingleColumnIsNoTitle() throws IOException {
    assertThat(read(write("in.csv", "tags\na;b\nc;d\n"), everything()))
        .containsExactly("a;b", "c;d");
    assertThat(read(write("gap.csv", "tags\n\nok\na;b\n"), everything()))
        .containsExactly("ok", "a;b");
  }

  @Test
  void aJobThatCarriesAllColumnsLosesNone() throws IOException {
    assertThat(read(write("pandas.csv", ",a,\n0,x,\n"), everything(), rows -> rows.select("_c0")))
        .containsExactly("0");
    Path nameless = write("nameless.csv", "a,b,\n1,2,\n1,2,3\n");
    assertRefused(() -> read(nameless, everything()), "line 3: Column 3 has a value but no name");
    List<Path> grown = List.of(write("1.csv", "a\n1\n"), write("2.csv", "a,b\n1,2\n"));
    assertRefused(() -> read(grown, everything()), "2.csv, line 1", "the first file lacks");
  }

  @Test
  void theFirstRowMayHaveLineBreaksButNoOpenQuote() throws IOException {
    Path bare = write("a.csv", "\"x\ny\";1\nz;2\n");
    assertThat(read(bare, everything(), "--no-header", "--schema=a STRING, b INT"))
        .containsExactly("x\ny|1", "z|2");
    Path open = write("b.csv", "a,\"b\n1,2\n3,4\n");
    assertRefused(() -> read(open, everything()), "b.csv, line 1", "do not pair up");
  }

  @ParameterizedTest
  @ValueSource(strings = {",Total,1.5", "Gesamt,,1.5", "Total (2 rows),,1.5", ",SUM:,1.5"})
  void totalsAreFoundByTheirFirstValue(String totals) throws IOException {
    Path file = write("in.csv", CLEAN + totals + "\n");
    assertRefused(() -> read(file, uses), "line 4", "--totals-row");
    assertThat(read(file, uses, "--totals-row=skip")).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-02T00:30:00+02:00, STRING",
    "2026/03/02, STRING",
    "3.10, STRING",
    "TRUE, STRING",
    "3.1, DOUBLE",
    "2026-03-02, DATE",
    "2026-03-02 10:00:00.5, TIMESTAMP"
  })
  void aColumnThatIsTakenApartHasATypeOnlyIfThatKeepsItsSpelling(String value, String type)
      throws IOException {
    Path file = write("in.csv", "x\n" + value + "\n");
    ColumnUses apart = new ColumnUses().expression("x LIKE '%'");
    assertThat(read(file, apart, rows -> rows.selectExpr("STRING(x)", "upper(typeof(x))")))
        .containsExactly(value + "|" + type);
  }

  @Test
  void aDeclaredWholeNumberMayEndInPointZero() throws IOException {
    Path file = write("in.csv", "code\n7\n7.0\n");
    assertThat(read(file, code, "--schema=code BIGINT")).containsExactly("7", "7");
    Path grouped = write("grouped.csv", "code\n7.000\n");
    assertRefused(() -> read(grouped, code, "--schema=code BIGINT"), "'7.000'");
  }

  @Test
  void numbersAfterTextAreNotedInAnyColumn() throws IOException {
    assertThat(read(write("in.csv", "ms\nNA\n9\n"), everything())).containsExactly("NA", "9");
    assertThat(notes.toString()).contains("line 2: Column ms holds 'NA'");
  }

  @Test
  void manyColumnsThatWidenLateCostTwoMoreStarts() throws IOException {
    String empty = "0,,,,\n".repeat(Reading.SAMPLE_ROWS + 1);
    Path file = write("in.csv", "n,a,b,c,d\n" + empty + "0,1,,,\n0,,x,,\n0,,,2.5,\n0,,,,true\n");
    assertThat(read(file, everything())).endsWith("0|null|null|2.5|null", "0|null|null|null|true");
    assertThat(attempts).isEqualTo(3);
  }

  @Test
  void unconfirmedTotalAboveDataIsAValue() throws IOException {
    assertThat(read(write("in.csv", "code\nTotal\nShell\n"), code))
        .containsExactly("Total", "Shell");
  }

  @Test
  void aRowOfDataIsNeverTakenForTheHeader() throws IOException {
    Path file = write("in.csv", "a,b\ncode,1\nx,2\n");
    assertRefused(() -> read(file, code), "no column 'code'", "The columns are: a, b.");
  }

  @Test
  void otherEncodingsAreRefusedUntilNamed() throws IOException {
    Path latin = Files.writeString(folder.resolve("latin.csv"), CLEAN, ISO_8859_1);
    assertRefused(() -> read(latin, uses), "latin.csv, line 2", "not UTF-8", "--encoding");
    assertThat(read(latin, uses, "--encoding=windows-1252")).isEqualTo(ROWS);
    Path wide = Files.writeString(folder.resolve("wide.csv"), CLEAN, UTF_16);
    assertThat(read(wide, uses, "--encoding=UTF-16")).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @CsvSource({"CSV.GZ, gz", "csv.bz2, bzip2", "csv.xz, xz", "csv.zst, zstd"})
  void aCompressedFileIsReadWholeOrRefused(String extension, String codec) throws Exception {
    Path file = folder.resolve("in." + extension);
    try (OutputStream out =
        new CompressorStreamFactory()
            .createCompressorOutputStream(codec, Files.newOutputStream(file))) {
      out.write(CLEAN.getBytes(UTF_8));
    }
    assertThat(read(file, uses)).isEqualTo(ROWS);
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(bytes, bytes.length - 15));
    assertRefused(() -> read(file, uses), "Cannot read", "in." + extension);
  }

  @Test
  void eachFileHasItsOwnHeader() throws IOException {
    write("1.csv", "city,user_id,ms\nZürich,007,1.5\n");
    write("2.csv", "ms;CITY;user_id\n;Bern;7\n");
    write("3.csv", "");
    assertThat(read(folder, uses)).isEqualTo(ROWS);
    assertThat(notes.toString()).contains("3.csv is empty");
    write("4.csv", "city,ms\nChur,2\n");
    assertRefused(() -> read(folder, uses), "4.csv", "no column 'user_id'");
  }

  @Test
  void theUsualInputIsReadOnce() throws IOException {
    assertThat(read(write("in.csv", MANY_CODES), code)).hasSize(Reading.SAMPLE_ROWS + 1);
    assertThat(attempts).isOne();
  }

  @Test
  void aLateValueWidensItsColumn() throws IOException {
    assertThat(read(write("in.csv", MANY_CODES + "01\n"), code)).endsWith("1", "01");
    assertThat(notes.toString()).contains("Column code holds '01', so it is read as text");
  }

  @Test
  void anAmbiguousDateIsNotedOnce() throws IOException {
    read(write("in.csv", "code\n01/02/2026\n01/03/2026\n"), code);
    assertThat(notes.toString()).containsOnlyOnce("so it is read as text");
  }

  @Test
  void aConditionOnALateValueHolds() throws IOException {
    Path file = write("in.csv", MANY_CODES + "A1\n");
    assertThat(read(file, code, rows -> rows.where("code = 'A1'"))).containsExactly("A1");
  }

  @Test
  void aDatabasesTextTypesAreText() throws IOException {
    Path file = write("in.csv", "a,b\n1,2\n");
    assertThat(read(file, everything(), "--schema=a VARCHAR(9), b CHAR(2)")).containsExactly("1|2");
  }

  @Test
  void aDeclaredTypeIsNeverWidened() throws IOException {
    Path file = write("in.csv", MANY_CODES + "A1\n");
    String line = "line " + (Reading.SAMPLE_ROWS + 3);
    assertRefused(() -> read(file, code, "--schema=code INT"), line, "'A1'", "INT");
  }

  @Test
  void ambiguousDatesStayTextWithAHint() throws IOException {
    Path file = write("in.csv", "code\n01/02/2026\n");
    assertThat(read(file, code)).containsExactly("01/02/2026");
    assertThat(notes.toString()).contains("--date-format");
    assertThat(read(file, code, "--date-format=d/M/yyyy")).containsExactly("2026-02-01");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void aLargeFileIsSharedAmongTasksWithNoRowLostOrDoubled(String end) throws IOException {
    spark.conf().set("spark.sql.files.maxPartitionBytes", "64");
    List<String> codes = IntStream.range(0, 200).mapToObj(i -> "é".repeat(i % 40) + i).toList();
    Path file = write("in.csv", "code" + end + String.join(end, codes));
    assertThat(read(file, code)).isEqualTo(codes);
    assertThat(attempts).isOne();
  }

  @Test
  void aCutInsideQuotesDoesNoHarm() throws IOException {
    spark.conf().set("spark.sql.files.maxPartitionBytes", "64");
    String rows =
        IntStream.range(0, 20)
            .mapToObj(i -> i + ",\"" + "looks,like rows\n".repeat(9) + "\"\n")
            .collect(joining());
    Path file = write("in.csv", "code,note\n" + rows);
    assertThat(read(file, code, found -> found.selectExpr("sum(code)", "typeof(max(code))")))
        .containsExactly("190|bigint");
  }
}
