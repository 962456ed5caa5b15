package dev.weir.jobs.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON Lines, Parquet and ORC, and the ways to name files. */
class OtherInputsTest extends InputFixture {
  @Test
  void jsonKeepsLongIdsLateFieldsAndNesting() throws IOException {
    Path file =
        write(
            "in.JSONL",
            """
            \uFEFF{"id": 12345678901234567890123, "code": "007"}

            {"id": 1, "code": 7, "user": {"name": "Åsa"}}
            """);
    assertThat(read(file, everything(), rows -> rows.select("id", "code", "user.name")))
        .containsExactly("12345678901234567890123|007|null", "1|7|Åsa");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"a\": 1}{\"a\": 2}", "{\"a\": 1, \"a\": 2}", "{\"a\":", "[1]", "a"})
  void aBadLineOfJsonIsNamed(String line) throws IOException {
    spark.conf().set("spark.sql.files.maxPartitionBytes", "20");
    Path file = write("in.json", "{\"a\": 0}\n".repeat(9) + line + "\n");
    assertRefused(() -> read(file, everything()), "in.json, line 10: ", "one whole object");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3_990, 40_000})
  void anEmptyStringIsNullWhereItCannotBeText(int padding) throws IOException {
    String lines =
        """
        {"n": 1, "q": "2", "s": "a", "t": "2026-03-02", "u": {"v": [0.5, ""]}}
        {%s"n":"", "q": "", "s": "", "t": "", "u": "", "w": ""}
        """
            .formatted(" ".repeat(padding));
    assertThat(
            read(
                write("in.json", lines),
                everything(),
                rows -> rows.selectExpr("n", "q", "s", "t", "to_json(u)"),
                "--schema=q INT, t DATE"))
        .containsExactly("1|2|a|2026-03-02|{\"v\":[0.5,null]}", "null|null||null|null");
  }

  @Test
  void jsonTakesTheDeclaredTypesOrIsRefused() throws IOException {
    Path file = write("in.json", "{\"t\": \"2026-03-02\", \"n\": 1.5, \"q\": \"02\"}");
    assertThat(read(file, everything(), "--schema=t TIMESTAMP, q INT"))
        .containsExactly("1.5|2|2026-03-02T00:00:00Z");
    assertRefused(() -> read(file, everything(), "--schema=n INT"), "1.5", "INT");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "csv", "json"})
  void folderNamesAreColumnsAndKeepTheirZeros(String format) throws IOException {
    Path table = folder.resolve("table [old]");
    spark
        .sql("VALUES (1, '007'), (2, '7'), (3, NULL), (4, '1/2') AS t(n, code)")
        .write()
        .format(format)
        .option("header", true)
        .partitionBy("code")
        .save(table.toString());
    assertThat(read(table, everything(), rows -> rows.select("n", "code")))
        .containsExactlyInAnyOrder("1|007", "2|7", "3|null", "4|1/2");
    assertThat(read(table.resolve("code=*7"), everything(), rows -> rows.select("n", "code")))
        .containsExactlyInAnyOrder("1|007", "2|7");
    assertThat(read(table.resolve("code=007"), everything(), rows -> rows.select("n", "code")))
        .containsExactly("1|007");
  }

  @Test
  void anObjectsOwnFieldStandsBeforeItsFolders() throws IOException {
    write("day=mon/a.jsonl", "{\"day\": \"tue\"}\n{\"at\": {\"day\": 1}}\n");
    assertThat(read(folder, everything(), rows -> rows.select("day")))
        .containsExactly("tue", "mon");
  }

  @Test
  void aFileWithALinkToItIsReadOnce() throws IOException {
    Files.createSymbolicLink(folder.resolve("current.csv"), write("day=mon/a.csv", "n\n1\n"));
    assertThat(read(folder, everything())).containsExactly("1|mon");
  }

  @Test
  void aStreamsOutputIsWhatItsLogLists() throws Exception {
    Path rows = write("in/a.json", "{\"n\": 1}").getParent();
    Path output = folder.resolve("out");
    spark
        .readStream()
        .schema("n INT")
        .json(rows.toString())
        .writeStream()
        .option("checkpointLocation", folder.resolve("checkpoint").toString())
        .trigger(Trigger.AvailableNow())
        .start(output.toString())
        .awaitTermination();
    String part = output.toFile().list((parent, name) -> name.startsWith("part-"))[0];
    Files.copy(output.resolve(part), output.resolve("part-left-by-a-crash.parquet"));
    assertThat(read(Files.move(output, folder.resolve("moved [1]")), everything()))
        .containsExactly("1");
  }

  @Test
  void parquetHasTheColumnsOfAllFilesInAllFolders() throws IOException {
    spark.sql("SELECT 1 AS a").write().parquet(folder.resolve("2025").toString());
    spark.sql("SELECT 2 AS a, 'x' AS b").write().parquet(folder.resolve("2026/03").toString());
    assertThat(read(folder, everything(), "--schema=A DOUBLE"))
        .containsExactlyInAnyOrder("1.0|null", "2.0|x");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void aNumberMayHaveGrownWider(String format) throws IOException {
    save(format, "day=1", "1S a, 0.5F x, named_struct('p', 1) s");
    save(format, "day=2", "2 a, 1.5F x");
    save(format, "day=3", "5000000000 A, 0.1D x, named_struct('q', 'z') s");
    save(format, "day=4", "4 a");
    assertThat(read(folder, everything(), rows -> rows.select("day", "a", "x", "s.p", "s.q")))
        .containsExactlyInAnyOrder(
            "1|1|0.5|1|null", "2|2|1.5|null|null", "3|5000000000|0.1|null|z", "4|4|null|null|null");
    assertThat(read(folder, everything(), rows -> rows.where("a < 4294967297").select("a")))
        .containsExactlyInAnyOrder("1", "2", "4");
  }

  @Test
  void filesThatDisagreeOnATypeAreNamed() {
    save("parquet", "1", "1 b");
    save("parquet", "2", "1 a");
    save("parquet", "3", "'x' a");
    save("parquet", "4", "1 b");
    assertRefused(
        () -> read(folder, everything()),
        "Column a is INT in " + folder.resolve("2/part-"),
        "but STRING in " + folder.resolve("3/part-"));
  }

  private void save(String format, String name, String values) {
    spark.sql("SELECT " + values).write().format(format).save(folder.resolve(name).toString());
  }

  @Test
  void aPathToParquetWithBothAColonAndBracketsIsRefused() {
    Path table = folder.resolve("at 10:30/table [1]");
    spark.sql("SELECT 1 AS a").write().parquet(table.toString());
    assertRefused(() -> read(table, everything()), "table [1]", "a colon", "Rename");
  }

  @Test
  void aDamagedParquetFileIsNamed() throws IOException {
    Path file = write("in.parquet", "this is only text");
    assertRefused(() -> read(file, everything()), "in.parquet", "not a Parquet file");
  }

  @Test
  void aFolderIsReadWholeOrRefused() throws IOException {
    write("a.csv", "n\n1\n");
    write("README.md", "About");
    write("_SUCCESS", "");
    assertThat(read(folder, everything())).containsExactly("1");
    Path odd = write("b.xlsx", "");
    assertRefused(() -> read(folder, everything()), "b.xlsx", "--input-format");
    Files.move(odd, folder.resolve("b.json"));
    assertRefused(() -> read(folder, everything()), "b.json", "differ in format");
    assertThat(read(folder.resolve("*.csv"), everything())).containsExactly("1");
  }

  @Test
  void aFileThatIsNamedTwiceIsReadOnce() throws IOException {
    Path first = write("hour=10/10:00 #1%20.csv", "n\n1\n");
    Path second = write("hour=11/a.csv", "n\n2\n");
    assertThat(read(List.of(first, second, second.getParent()), everything()))
        .containsExactly("1|10", "2|11");
  }

  @Test
  void nothingToReadIsAMistake() throws IOException {
    assertRefused(() -> read(folder, everything()), "holds no data files");
    assertRefused(() -> read(folder.resolve("a.csv"), everything()), "a.csv does not exist");
    assertRefused(() -> read(folder.resolve("*.csv"), everything()), "Nothing matches");
    Path empty = write("a.csv", "");
    assertRefused(() -> read(empty, everything()), "a.csv is empty");
  }
}
