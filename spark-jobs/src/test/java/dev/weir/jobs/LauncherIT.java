package dev.weir.jobs;

import static dev.weir.jobs.Processes.HOME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.jobs.core.Scratch;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar, through {@code ./weir} and through Spark's own submit class. */
class LauncherIT {

  private static final Path WEIR = HOME.resolve("weir");

  @TempDir Path scratch;
  private Path workingFolder;

  @BeforeEach
  void makeWorkingFolder() throws IOException {
    workingFolder = Files.createDirectory(scratch.resolve("my files"));
  }

  @Test
  void theDemoCanRunTwiceAndLeavesNoLitter() throws Exception {
    String first = run(Map.of(), WEIR, "demo").succeeds().out();
    assertThat(first).contains("./weir rollup", "2026-03-11", "/sale", "sketches_merged");
    assertThat(run(Map.of(), WEIR, "demo").succeeds().out()).isEqualTo(first);
    assertThat(workingFolder).isEmptyDirectory();
  }

  @Test
  void theMachinesLocaleAndZoneChangeNothing() throws Exception {
    Files.writeString(workingFolder.resolve("in.csv"), "city,t\nZürich,2026-03-08 02:30:00\n");
    Map<String, String> abroad = Map.of("LC_ALL", "C", "TZ", "America/New_York");
    Path link = Files.createSymbolicLink(scratch.resolve("link"), WEIR);
    Run run = run(abroad, link, "sql", "--table=t=in.csv", "--format=csv", "-e", "TABLE t");
    assertThat(run.lines()).containsExactly("city,t", "Zürich,2026-03-08 02:30:00");
  }

  @Test
  void memoryMayStandAnywhereAndIsChecked() throws Exception {
    Run run = run(Map.of(), WEIR, "sql", "--memory", "600m", "-e", "SELECT 1 AS n");
    assertThat(run.lines()).containsExactly("n", "-", "1");
    assertThat(run.err()).isEmpty();
    run(Map.of(), WEIR, "--memory", "lots", "demo").failsWith("--memory", "'lots'");
    run(Map.of(), WEIR, "demo", "--memory").failsWith("--memory takes a size");
  }

  @Test
  void outputsFollowTheUmask() throws Exception {
    Files.writeString(workingFolder.resolve("in.csv"), "a\n1\n");
    run(Map.of(), "bash", "-c", "umask 077; \"$0\" sort in.csv --by a -o out", WEIR).succeeds();
    try (Stream<Path> written = Files.walk(workingFolder.resolve("out"))) {
      for (Path each : written.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(each)))
            .endsWith("------");
      }
    }
  }

  @Test
  void aMistakeIsOneLine() throws Exception {
    Run run = run(Map.of(), WEIR, "query", "nowhere");
    assertThat(run).isEqualTo(new Run(1, "", "weir query: nowhere does not exist.\n"));
  }

  @Test
  void aJobsTemporaryFilesAreSweptOnceItIsDeadAndNoSooner() throws Exception {
    Path temporary = Files.createDirectory(scratch.resolve("tmp"));
    ProcessBuilder builder =
        new ProcessBuilder(Run.words(WEIR, "sql", "-f", "-")).redirectError(Redirect.DISCARD);
    builder.environment().put("TMPDIR", temporary.toString());
    Process waitingForInput = builder.start();
    try {
      while (waitingForInput.isAlive() && !holdsSparksFiles(temporary)) {
        Thread.sleep(50);
      }
      Scratch.in(temporary).close();
      assertThat(holdsSparksFiles(temporary)).isTrue();
    } finally {
      waitingForInput.toHandle().destroyForcibly();
      waitingForInput.waitFor();
    }
    Scratch.in(temporary).close();
    assertThat(temporary).isEmptyDirectory();
  }

  private static boolean holdsSparksFiles(Path temporary) {
    return Arrays.stream(temporary.toFile().listFiles())
        .map(job -> new File(job, "files").list((parent, name) -> name.startsWith("blockmgr")))
        .anyMatch(names -> names != null && names.length > 0);
  }

  @Test
  void aWriteThatFailsLeavesTheEarlierOutputAndNothingElse() throws Exception {
    Files.writeString(workingFolder.resolve("in.csv"), "a\n" + "x".repeat(4 << 20) + "\n");
    Path earlier = Files.createDirectory(workingFolder.resolve("out")).resolve("earlier");
    Files.writeString(earlier, "rows");
    String job =
        "ulimit -f 3000; \"$0\" sort in.csv --by 'length(a)' -o out --overwrite --output-format csv";
    // The launcher must have prepared itself before the size of files is limited.
    run(Map.of(), WEIR, "--help").succeeds();
    run(Map.of("TMPDIR", "."), "bash", "-c", job, WEIR).failsWith("File too large. Make room");
    assertThat(earlier).hasContent("rows");
    assertThat(workingFolder.toFile().list()).containsExactlyInAnyOrder("in.csv", "out");
  }

  @Test
  void theJarRunsUnderSparkSubmit() throws Exception {
    Run run =
        new Processes(workingFolder, scratch)
            .submit(
                Path.of(System.getProperty("java.home")),
                Files.readString(HOME.resolve("spark-jobs/target/spark.classpath")),
                "--master=local[1]",
                Processes.JAR,
                List.of(
                    "sql", "--format=csv", "--table", "e=" + HOME.resolve("sample-data/events")),
                List.of(
                    "-e", "SET spark.master; SELECT sketch_distinct(hll_sketch(country)) FROM e"));
    assertThat(run.lines()).contains("spark.master,local[1]").endsWith("6");
  }

  private Run run(Map<String, String> environment, Object... command)
      throws IOException, InterruptedException {
    return new Processes(workingFolder, scratch).run(environment, command);
  }
}
