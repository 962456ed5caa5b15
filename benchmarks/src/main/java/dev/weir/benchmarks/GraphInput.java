package dev.weir.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A graph to search, and where to start. Text is undirected, and Parquet is directed. */
record GraphInput(Path path, String source) {
  /** Graph500's generator: 16 edges for each of 2^scale vertices, with ids that show no order. */
  static GraphInput kronecker(Path data, int scale, boolean textIds) {
    String draws = joined(scale, ", ", bit -> "rand(%d) u%d".formatted(1000 * bit, bit));
    String source =
        joined(scale, " + ", bit -> "if(u%d >= 0.76, %dL, 0L)".formatted(bit, 1 << bit));
    String target =
        joined(
            scale,
            " + ",
            bit ->
                "if(u%1$d BETWEEN 0.57 AND 0.76 OR u%1$d >= 0.95, %2$dL, 0L)"
                    .formatted(bit, 1 << bit));
    String id = textIds ? "concat('user-', hex(xxhash64(%s)))" : "xxhash64(%s)";
    return generated(
        data,
        "kronecker-" + scale + (textIds ? "-text" : ""),
        "SELECT %s src, %s dst FROM (SELECT %s FROM range(0, %d, 1, %d))"
            .formatted(
                id.formatted(source),
                id.formatted(target),
                draws,
                16L << scale,
                Math.max(4, 1 << (scale - 19))));
  }

  /**
   * A tree in which each vertex hangs from a random earlier one. Its ids are spread over 64 bits.
   */
  static GraphInput sparseTree(Path data, long vertices) {
    return generated(
        data,
        "tree-" + vertices,
        "SELECT xxhash64(pmod(xxhash64(id, 1), id)) src, xxhash64(id) dst FROM range(1, %d, 1, 16)"
            .formatted(vertices));
  }

  /** Edges lead right and down, so it is twice its side deep. Its ids show no order. */
  static GraphInput grid(Path data, int side) {
    return generated(
        data,
        "grid-" + side,
        """
        SELECT xxhash64(id) src, xxhash64(id + step) dst
        FROM range(0, %1$d * %1$d, 1, 4) LATERAL VIEW explode(array(1, %1$d)) AS step
        WHERE id + step < %1$d * %1$d AND (step > 1 OR (id + 1) %% %1$d > 0)\
        """
            .formatted(side));
  }

  private static String joined(int count, String separator, Function<Integer, String> term) {
    return IntStream.range(0, count).boxed().map(term).collect(Collectors.joining(separator));
  }

  /** The search starts where the first edge does. */
  private static GraphInput generated(Path data, String name, String query) {
    try (Lab lab = new Lab(data)) {
      lab.useTable(name.replace('-', '_'), query, false);
      return new GraphInput(
          lab.folderOf(name.replace('-', '_')), lab.sql(query).head().get(0).toString());
    }
  }

  /** These edges as CSV, with each id replaced by what an expression makes of it. */
  GraphInput renamed(Path data, String name, String id) {
    Path folder = data.resolve(name);
    try (Lab lab = new Lab(data)) {
      if (!Files.exists(folder.resolve("_SUCCESS"))) {
        edges(SparkSession.active())
            .selectExpr(id.formatted("src") + " src", id.formatted("dst") + " dst")
            .write()
            .mode("overwrite")
            .option("header", true)
            .csv(folder.toString());
      }
      Object renamed = lab.sql("SELECT " + id.formatted(source + "L")).head().get(0);
      return new GraphInput(folder, renamed.toString());
    }
  }

  boolean isText() {
    return path.getFileName().toString().matches(".*(_csv|\\.gr|\\.gr\\.gz)");
  }

  boolean hasIntegers() {
    return source.matches("-?\\d+");
  }

  /** The edges as Spark reads them, each once. */
  Dataset<Row> edges(SparkSession spark) {
    if (!isText()) {
      return spark.read().parquet(path.toString());
    }
    return spark
        .read()
        .schema(hasIntegers() ? "src BIGINT, dst BIGINT" : "src STRING, dst STRING")
        .option("header", true)
        .option("sep", Files.isDirectory(path) ? "," : " ")
        .csv(path.toString());
  }
}
