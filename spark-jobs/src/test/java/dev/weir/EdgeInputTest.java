package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.graph.Algorithm;
import dev.weir.graph.ComponentsResult;
import dev.weir.graph.Direction;
import dev.weir.graph.EdgeGraph;
import dev.weir.graph.Graph;
import dev.weir.graph.SearchResult;
import dev.weir.graph.StoredGraph;
import dev.weir.jobs.core.Console;
import dev.weir.jobs.core.Failures;
import dev.weir.jobs.input.EdgeInput;
import dev.weir.jobs.input.EdgeOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Edges as people have them. */
class EdgeInputTest extends SparkTest {
  private StringWriter notes;

  /** So that a modest file is read in pieces. */
  @Override
  Map<String, String> settings() {
    return Map.of("spark.sql.files.maxPartitionBytes", "100k");
  }

  private Path file(String name, String content) throws IOException {
    return Files.writeString(Files.createTempDirectory(scratch, "in").resolve(name), content);
  }

  private void read(Path file, EdgeInput.Work<EdgeGraph> work, String... options)
      throws IOException {
    notes = new StringWriter();
    PrintWriter out = new PrintWriter(notes);
    EdgeOptions parsed = CommandLine.populateCommand(new EdgeOptions(), options);
    new EdgeInput(spark, List.of(file.toString()), parsed, new Console(out, out, false))
        .readEdges(work);
  }

  /** The ids that a search reaches, nearest first, and then the count of all vertices. */
  private String reached(Path file, String source, String... options) throws IOException {
    List<Object> words = new ArrayList<>();
    read(
        file,
        graph -> {
          try (SearchResult result = graph.bfs(source).execute()) {
            result.rows().collectAsList().forEach(row -> words.add(row.get(0)));
            words.add("of " + result.vertexCount());
          }
        },
        options);
    return words.stream().map(String::valueOf).collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"#N/A", "#DIV/0!", "#BEZUG!", "#spark"})
  void aCellThatStartsLikeACommentIsAnId(String id) throws IOException {
    for (int rowsAbove : new int[] {1, 2_000}) {
      String edges = "src,dst\n" + "1,2\n".repeat(rowsAbove) + id + ",1\n";
      assertThat(reached(file("edges.csv", edges), id)).isEqualTo(id + " 1 2 of 3");
      assertThat(notes.toString()).contains("'" + id + "'");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"#2,3", "#-2,3", "#from,to", "#Nodes:\t2", "#made in May,2026"})
  void amongIntegersACommentNeedsNoSpace(String comment) throws IOException {
    assertThat(reached(file("edges.csv", comment + "\n1,2\n" + comment), "1"))
        .isEqualTo("1 2 of 2");
  }

  private String refusal(Path file, String... options) {
    Throwable thrown = catchThrowable(() -> read(file, Graph::components, options));
    assertThat(thrown).isNotNull();
    return Failures.describe(thrown);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,2\n2,3",
        "who,whom\r\n1,2\r\n\r\n2,3\r\n",
        "\uFEFFdst;weight;src\n2;0,5;1\n3;1,5;2\n",
        "\"who\nfollows\",whom,why\n1,2,\"old\nfriends\"\n2,3,work\n",
        "My graph\n\nwho,whom\n1,2\n2,3\n",
        ",who,whom\n0,1,2\n1,2,3\n",
        "#,who,whom\n0,1,2\n1,2,3\n",
        "\"who\" \"whom\"\n\"1\" \"2\"\n\"2\" \"3\"\n",
        "# Nodes: 3, Edges: 2\n#From\tTo\n1\t2\n# more\n2\t3\n",
        "% asym\n  1   2 \n2\t3\n",
        "1 2 {'a': 1, 'b': 2}\n2 3 {'a': 1, 'b': 2}\n",
        "%%MatrixMarket matrix coordinate real general\n% about\n3 3 2\n1 2 .5\n2 3 1e3\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n",
        "c roads\nc\np sp 3 2\nc arcs\na 1 2 70\na 2 3 80\n",
        "p edge 3 2\ne 2 1\ne 3 2\n",
        "p tw 3 2\n2 1\n3 2\n",
        "%%MatrixMarket matrix coordinate complex hermitian\n3 3 2\n2 1 1 1\n3 2 1 1\n",
        "%%MatrixMarket matrix coordinate integer skew-symmetric\n3 3 2\n2 1 1\n3 2 1\n",
        "% sym unweighted\n% 2 3 3\n2 1\n2 3\n",
        "# Undirected graph: com-dblp.ungraph.txt\n# FromNodeId\tToNodeId\n2\t1\n3\t2\n",
        "# Directed graph (made from an undirected one)\n1 2\n2 3\n#3 4\n",
        "1 2\n  # indented\n2 3\n",
        "Source,Target,Type\n1,2,Undirected\n3,2,Undirected\n",
        "src;dst;directed\n2;1;FALSE\n2;3;TRUE\n",
        "src,dst,type\n1,2,friend\n2,3,colleague\n",
        "1 2 {}\n2 3 {'weight': 3, 'label': 'a) b'}\n",
        "1,2,{'a': 1, 'b': 2}\n2,3,{}\n"
      })
  void everySpellingOfAChainGivesTheChain(String content) throws IOException {
    assertThat(reached(file("edges.txt", content), "1")).isEqualTo("1 2 3 of 3");
  }

  @Test
  void aCompressedFileNeedsNoOtherExtension() throws IOException {
    Path file = scratch.resolve("edges.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write("1 2\n".getBytes(UTF_8));
    }
    assertThat(reached(file, "1")).isEqualTo("1 2 of 2");
  }

  @Test
  void namesMayHoldSpacesMarksAndTheNamesOfColumns() throws IOException {
    assertThat(reached(file("e.txt", "New York\tSan Jose\nSan Jose\tReno\n"), "New York"))
        .isEqualTo("New York San Jose Reno of 3");
    assertThat(reached(file("e.csv", "# tags\n#a,#b\n#b,%c\n"), "#a")).isEqualTo("#a #b %c of 3");
    assertThat(reached(file("e.csv", "c1,c2\nc2,c3\n"), "c1")).isEqualTo("c1 c2 c3 of 3");
    assertThat(reached(file("e.csv", "0,1\n0,1\n"), "0", "--header")).isEqualTo("0 1 of 2");
    assertThat(reached(file("e.txt", "c d\nd e\n"), "c")).isEqualTo("c d e of 3");
    assertThat(reached(file("e.csv", "from,to\nZu\u0308rich,Bern\n"), "Zu\u0308rich"))
        .isEqualTo("Zürich Bern of 2");
  }

  @Test
  void aFirstRowThatCouldBeEitherMustBeExplained() throws IOException {
    Path file = file("e.csv", "ann,bob\ncat,dan\n");
    assertThat(refusal(file)).contains("'ann' and 'bob'", "--header or --no-header");
    assertThat(reached(file, "cat", "--header")).isEqualTo("cat dan of 2");
    assertThat(reached(file, "cat", "--no-header")).isEqualTo("cat dan of 4");
    assertThat(reached(file, "dan", "--columns", "bob,ann")).isEqualTo("dan cat of 2");
  }

  @Test
  void oneCodeFarDownMakesAllIdsText() throws IOException {
    String filler =
        IntStream.range(100, 20_000)
            .mapToObj(i -> i + "," + i + "\n")
            .collect(Collectors.joining());
    Path file = file("e.csv", "1,7\n" + filler + "1,007\n007,8\n");
    assertThat(reached(file, "7")).isEqualTo("7 of 19904");
    assertThat(notes.toString()).contains("'007'", "read as text");
    assertThat(reached(file, "1", "--where", "c1 <> '007'")).isEqualTo("1 007 7 of 19903");
  }

  @Test
  void numbersThatAreNotPlainIntegersAreTextAndTheUserIsTold() throws IOException {
    assertThat(reached(file("e.csv", "1.0,2.0\n4,3\n"), "1.0")).isEqualTo("1.0 2.0 of 4");
    assertThat(notes.toString()).contains("'1.0'", "read as text");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1e+05", "1.0E5", "1e5", "100000.0", "+100000", "100,000"})
  void twoSpellingsOfOneIntegerAreRejected(String spelling) throws IOException {
    assertThat(refusal(file("e.csv", "99999,\"" + spelling + "\"\n100000,100001\n")))
        .contains("e.csv, line 1", "'" + spelling + "'", "'100000'", "--schema");
  }

  @Test
  void schemaResolvesTwoSpellings() throws IOException {
    Path file = file("e.csv", "src,dst\n99999,1e+05\n100000,7.0\n7,8\n");
    assertThat(refusal(file, "--where", "src <> 7")).contains("line 2", "'1e+05'", "DECIMAL(18)");
    assertThat(reached(file, "99999", "--schema", "src DECIMAL(18), dst DECIMAL(18)"))
        .isEqualTo("99999 100000 7 8 of 4");
    assertThat(reached(file, "99999", "--schema", "src STRING, dst STRING"))
        .isEqualTo("99999 1e+05 of 6");
    assertThat(refusal(file("e.jsonl", "{\"src\":\"7\",\"dst\":\"7.0\"}\n"))).contains("'7.0'");
    assertThat(refusal(file("e.csv", "1,1.23457E+11\n2,1.23457E+11\n"))).contains("rounded");
  }

  @ParameterizedTest
  @ValueSource(strings = {"NA", "NULL", "\\N", "NaN", "None"})
  void nullMarkerAmongIntegerIdsIsRejected(String marker) throws IOException {
    assertThat(refusal(file("e.csv", "src,dst\n1,2\n3," + marker + "\n4," + marker + "\n")))
        .contains("e.csv, line 3", "--null '" + marker + "'", "`dst` IS NOT NULL", "--schema");
  }

  @Test
  void nullMarkerIsSkippedOrKeptByOptionAndIsDataAmongTextIds() throws IOException {
    Path file = file("e.csv", "src,dst\n1,2\n3,NA\n4,NA\n");
    assertThat(reached(file, "1", "--null", "NA", "--where", "`dst` IS NOT NULL"))
        .isEqualTo("1 2 of 2");
    assertThat(reached(file, "3", "--schema", "src STRING, dst STRING")).isEqualTo("3 NA of 5");
    assertThat(reached(file("e.csv", "src,dst\nNA,1\n1,ZA\n"), "NA")).isEqualTo("NA 1 ZA of 3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"both", "Bidirectional", "two-way"})
  void directionColumnAcceptsSynonymsOfUndirected(String value) throws IOException {
    Path file = file("e.csv", "from,to,direction\nA,B,one-way\nC,B," + value + "\n");
    assertThat(reached(file, "B")).isEqualTo("B C of 3");
  }

  @Test
  void unknownDirectionBesideBothIsRejected() throws IOException {
    assertThat(refusal(file("e.csv", "from,to,direction\nA,B,both\nC,B,reverse\n")))
        .contains("'reverse'", "--directed");
  }

  @Test
  void sifFileIsRejected() throws IOException {
    assertThat(refusal(file("g.sif", "a pp b\nb pp c\n"))).contains("g.sif", "SIF");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,node1,node2\n1,a,b\n", "who,whom,score1,score2\na,b,1,2\n"})
  void numberedPairIsPreferredUnlessItIsAnAttribute(String content) throws IOException {
    assertThat(reached(file("e.csv", content), "a")).isEqualTo("a b of 2");
  }

  @Test
  void codesVersionsAndHexadecimalIdsStayDistinct() throws IOException {
    Path file = file("e.csv", "src,dst\n1.1,1.10\n7,007\n1e5,100000\nffa,2.0\n");
    assertThat(reached(file, "1.1")).isEqualTo("1.1 1.10 of 8");
  }

  @Test
  void typeColumnSetsTheDirectionOfEachEdge() throws IOException {
    Path mixed = file("e.csv", "Source,Target,Type\na,b,Directed\nc,b,undirected\nd,c,\n");
    assertThat(reached(mixed, "b")).isEqualTo("b c of 4");
    assertThat(reached(mixed, "b", "--directed")).isEqualTo("b of 4");
    saveAs(
        "typed", "SELECT * FROM VALUES (2, 1, 'Undirected'), (3, 2, 'Directed') t(src, dst, type)");
    assertThat(reached(scratch.resolve("typed"), "1")).isEqualTo("1 2 of 3");

    assertThat(refusal(file("e.csv", "src,dst,Type\n1,2,Undirected\n3,2,Undirect\n")))
        .contains("Column Type", "'undirect'", "--directed");

    String lateRow = "src,dst,type\n" + "1,2,Directed\n".repeat(2_000) + "3,2,Undirected\n";
    assertThat(reached(file("e.csv", lateRow), "2")).isEqualTo("2 3 of 3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Source,Target,Type\na,b,Undirected\nc,b,Undirected\n", "% sym\n1 2\n3 2\n"})
  void declaredUndirectedGraphIsStoredUndirected(String content) throws IOException {
    Path file = file("e.csv", content);
    List<StoredGraph> stores = new ArrayList<>();
    read(file, graph -> stores.add(graph.save(file.resolveSibling("store").toString())));
    assertThat(stores.getFirst().isUndirected()).isTrue();
    assertThat(stores.getFirst().edgeCount()).isEqualTo(2);
  }

  @Test
  void ambiguousDirectionRequiresAnOption() throws IOException {
    Path file = file("e.txt", "# Roads\n# Treat as undirected if needed\n2 1\n");
    assertThat(refusal(file)).contains("line 2", "--undirected or --directed");
    assertThat(reached(file, "1", "--directed")).isEqualTo("1 of 2");
    assertThat(reached(file, "1", "--undirected")).isEqualTo("1 2 of 2");
  }

  @Test
  void everyFileIsCheckedForDeclarations() throws IOException {
    Path directory = file("a.txt", "% sym\n2 1\n").getParent();
    Path second = Files.writeString(directory.resolve("b.txt"), "% sym\n3 2\n");
    assertThat(reached(directory, "1")).isEqualTo("1 2 3 of 3");
    Files.writeString(second, "3 2\n");
    assertThat(refusal(directory)).contains("a.txt, line 1", "b.txt does not");
    Files.writeString(second, "% bip\n3 2\n");
    assertThat(refusal(directory)).contains("b.txt, line 1", "bipartite");
    Files.writeString(second, "p tw 3 1\n3 2\n");
    assertThat(refusal(directory)).contains("b.txt", "read alone");
  }

  @Test
  void lineThatCouldBeACommentOrAnEdgeRequiresAnOption() throws IOException {
    Path file = file("e.txt", "#spark 1\n#spark 2\n2 3\n4 1\n");
    assertThat(refusal(file)).contains("e.txt, line 1", "'#spark 1'", "--comments");
    assertThat(reached(file, "#spark", "--comments", "")).isEqualTo("#spark 1 2 3 of 5");
    assertThat(reached(file, "2", "--comments", "#")).isEqualTo("2 3 of 4");

    String integers = "1 2\n".repeat(40_000);
    assertThat(refusal(file("e.txt", integers + "%20a 1\n"))).contains("line 40001", "'%20a 1'");
    assertThat(refusal(file("e.txt", integers + "#a b\nb c\n"), "--where", "true"))
        .contains("line 40001", "'#a b'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(0, 0) (0, 1) {}\n(0, 1) ((1, 2), 'a') {'weight': 2, 'color': 'red'}\n",
        "(0, 0) (0, 1)\n(0, 1) ((1, 2), 'a')\n",
        "(0, 0),(0, 1),2.5\n(0, 1),((1, 2), 'a'),1\n",
        "(0, 0)\t(0, 1)\t{}\n(0, 1)\t((1, 2), 'a')\t{}\n"
      })
  void networkxTuplesAreWholeIds(String content) throws IOException {
    assertThat(reached(file("e.edgelist", content), "(0, 0)"))
        .isEqualTo("(0, 0) (0, 1) ((1, 2), 'a') of 3");
  }

  static List<Arguments> listUnreadableInputs() {
    return List.of(
        arguments("% bip unweighted\n1 2\n2 1\n", "number their vertices separately"),
        arguments("New York Boston {}\nSan Jose Boston {}\n", "not a NetworkX edge"),
        arguments("[0, 0] [0, 1]\n[0, 1] [1, 1]\n", "inside brackets"),
        arguments("Source,Target,Type\na,,Undirected\n", "Target has no id"),
        arguments("%%MatrixMarket matrix coordinate real symetric\n2 2 1\n2 1 1\n", "'symetric'"),
        arguments("(1, 2)\n(2, 3)\n", "inside brackets"),
        arguments("*Vertices 2\n1 a\n2 b\n*Edges\n1 2\n", "Pajek"),
        arguments("graph [\n node [\n id 1\n", "GML"),
        arguments("digraph g {\na -> b\n}\n", "DOT"),
        arguments("<?xml version='1.0'?>\n<graphml>\n", "XML"),
        arguments("4 4\n2 4\n1 3\n2 4\n1 3\n", "METIS"),
        arguments("4 6 0\n2 3 4\n1 3 4\n1 2 4\n1 2 3\n", "METIS"),
        arguments("5 3\n1 2\n2 3\n4 5\n", "--skip-lines 1"),
        arguments("1: 2 3\n2: 1 3\n", "adjacency"),
        arguments("1\t2 3 4\n2\t1\n", "adjacency"),
        arguments("1\t2,3,4\n2\t1,3,4\n", "adjacency"),
        arguments("0,1,0\n1,0,1\n0,1,0\n", "adjacency"),
        arguments(",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", "adjacency"),
        arguments("a -> b\nb -> c\n", "--columns 1,3"),
        arguments("# time source target\n100 1 2\n101 2 3\n", "--columns 2,3"),
        arguments("%%MatrixMarket matrix array real general\n2 2\n0\n1\n1\n0\n", "coordinate"),
        arguments("x".repeat(200_000) + " 1\n1 2\n", "200,000 bytes, and Weir's limit is 8,192"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("listUnreadableInputs")
  void inputThatWouldBeMisreadIsRejected(String content, String expected) throws IOException {
    assertThat(refusal(file("e.txt", content))).contains("e.txt, line ", expected);
  }

  @Test
  void adjacencyListIsRejectedByItsFileName() throws IOException {
    assertThat(refusal(file("g.adjlist", "1 2 3\n2 3 4\n"))).contains("adjacency list");
  }

  @Test
  void aFilterIsAppliedBeforeRepeatsAreDropped() throws IOException {
    Path file =
        file("routes.csv", "airline,a,b,stops\nX,JFK,LHR,0\nY,JFK,LHR,0\nX,LHR,NAN,0\nY,LHR,,12\n");
    assertThat(reached(file, "JFK", "--columns", "2,3", "--where", "airline <> 'X' AND stops < 2"))
        .isEqualTo("JFK LHR of 2");
    assertThat(reached(file("e.gr", "p sp 4 2\na 1 2 5\na 2 3 50\n"), "1", "--where", "c4 < 9"))
        .isEqualTo("1 2 of 4");
  }

  @Test
  void parquetAndJsonFindTheirColumns() throws IOException {
    saveAs("links", "SELECT id + 1 target, id source, id % 3 kind FROM range(5)");
    assertThat(reached(scratch.resolve("links"), "1", "--where", "kind > 0"))
        .isEqualTo("1 2 3 of 5");
    assertThat(reached(file("e.jsonl", "{\"src\":1,\"dst\":2}\n"), "1")).isEqualTo("1 2 of 2");
  }

  @Test
  void aBadLineIsNamed() throws IOException {
    assertThat(refusal(file("e.txt", "1 2\n3\n4 5\n"))).contains("e.txt, line 2", "1 field");
    assertThat(refusal(file("e.txt", "1 2\n3 4 5\n6 7\n"))).contains("line 2", "3 fields");
    assertThat(refusal(file("e.csv", "src,dst\n1,2\n3,\n"))).contains("line 3", "dst has no id");
    assertThat(refusal(file("e.gr", "p tw 2 1\n1 3\n"))).contains("line 2", "'3'", "1 to 2");
    assertThat(refusal(file("e.gr", "c\np tw 3 2\n1 3\n")))
        .contains("line 2", "declares 2 edges", "has 1");
    assertThat(refusal(file("e.mtx", "%%MatrixMarket matrix coordinate real general\n2 3 0\n")))
        .contains("not square");
    assertThat(refusal(file("e.csv", "1,2\n"), "--columns", "1,3")).contains("position 3");
    assertThat(refusal(file("e.csv", "1\n2\n"))).contains("one column");
  }

  private static Path published(String name) {
    Path file = Path.of(System.getProperty("weir.home"), "../shared/data/graphs", name);
    assumeTrue(Files.exists(file), "The graph is not at " + file);
    return file;
  }

  private static String[] optionsOf(String name) {
    return name.contains("routes") ? new String[] {"--columns", "3,5"} : new String[0];
  }

  @ParameterizedTest
  @CsvSource({
    "wiki-Vote.txt, 30, OUT, 2316 5 6920",
    "wiki-Vote.txt, 30, IN, 5158 8 17618",
    "wiki-Vote.txt, 30, BOTH, 7066 5 20028",
    "netscience.mtx, 34, OUT, 379 10 1772",
    "rome99.gr, 1, OUT, 3353 47 92781",
    "openflights-routes.dat, JFK, OUT, 3378 8 8790",
    "NY.gr.gz, 1, OUT, 264346 619 90771609"
  })
  void publishedGraphsGiveTheirKnownDepths(
      String name, String source, Direction direction, String expected) throws IOException {
    List<Row> found = new ArrayList<>();
    read(
        published(name),
        graph -> {
          Graph stored = graph.save(scratch.resolve(name + direction).toString());
          for (Algorithm algorithm : Algorithm.values()) {
            found.add(
                (algorithm == Algorithm.AUTO ? graph : stored)
                    .bfs(source)
                    .direction(direction)
                    .algorithm(algorithm)
                    .run()
                    .selectExpr("count(*)", "max(depth)", "sum(depth)")
                    .head());
          }
        },
        optionsOf(name));
    assertThat(found).hasSize(4).map(row -> row.mkString(" ")).containsOnly(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "wiki-Vote.txt, 24 7066",
    "netscience.mtx, 396 379",
    "rome99.gr, 1 3353",
    "openflights-routes.dat, 8 3397",
    "NY.gr.gz, 1 264346"
  })
  void publishedGraphsGiveTheirKnownComponents(String name, String expected) throws IOException {
    List<ComponentsResult> found = new ArrayList<>();
    read(published(name), graph -> found.add(graph.components()), optionsOf(name));
    Row sizes =
        found
            .get(0)
            .rows()
            .groupBy("component")
            .count()
            .selectExpr("count(*)", "max(count)")
            .head();
    assertThat(sizes.mkString(" ")).isEqualTo(expected);
  }
}
