package dev.weir.jobs.input;

import dev.weir.jobs.core.Mistake;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.regex.Pattern;
import scala.Tuple2;

/**
 * What the first lines of every edge list say about the graph. Reading them rejects the graphs and
 * formats that an edge list reader would misread.
 */
final class EdgeMetadata {
  private static final int MAX_LINES = 1000;
  private static final int MAX_DATA_LINES = 30;

  /** KONECT's first line, or a comment such as SNAP's "# Undirected graph: ...". */
  private static final String DECLARATION =
      "(?i)%%\\s*%s\\b|[#%%]+\\s*(type\\W+)?%s(\\W*$|[\\s,]+(\\w+,? )?(graph|network)\\b)";

  private static final Pattern DIRECTED =
      Pattern.compile(DECLARATION.formatted("asym", "directed"));
  private static final Pattern UNDIRECTED =
      Pattern.compile(DECLARATION.formatted("sym", "undirected"));
  private static final Pattern UNDIRECTED_HINT =
      Pattern.compile(
          "(?i)\\b(un|non)-?directed\\b|^\\*edges|^[#%].*\\b(symmetric|directed\\W+(false|no))\\b");
  private static final Pattern BIPARTITE = Pattern.compile("%\\s*bip\\b");

  /** Formats by their first line that is not a comment. */
  private static final Map<String, Pattern> FORMAT_SIGNATURES =
      Map.of(
          "Pajek", Pattern.compile("(?i)\\*(network|vertices|arcs|edges)\\b"),
          "GML", Pattern.compile("Creator \".*\"$|graph\\s*\\[?$|graph\\s*\\[\\s"),
          "DOT", Pattern.compile("(strict )?(digraph\\b[^,;|\\t]*|graph\\b[^,;|\\t]*)\\{(?!['}])"),
          "XML", Pattern.compile("<(\\?xml|graphml|gexf)\\b"),
          "GDF", Pattern.compile("(node|edge)def>"));

  private static final String COMPRESSION_SUFFIX = "(\\.(gz|bz2|zst|xz|lz4))?$";

  /** Adjacency lists whose rows have equal lengths look like edges with weights. */
  private static final Pattern ADJACENCY_LIST_NAME =
      Pattern.compile("(?i)\\.(adj|adjlist|metis)" + COMPRESSION_SUFFIX);

  private static final Pattern SIF_NAME = Pattern.compile("(?i)\\.sif" + COMPRESSION_SUFFIX);

  private enum Orientation {
    DIRECTED,
    UNDIRECTED,
    AMBIGUOUS
  }

  /** For each orientation that some file has, the first such file and its evidence. */
  private final Map<Orientation, String> evidence = new EnumMap<>(Orientation.class);

  EdgeMetadata(TextFiles files, int skipLines) {
    for (Tuple2<String, String> file : scanFiles(files, skipLines)) {
      evidence.putIfAbsent(Orientation.valueOf(file._1()), file._2());
    }
  }

  /** Whether every file declares an undirected graph. */
  boolean isUndirected() {
    return evidence.size() == 1 && evidence.containsKey(Orientation.UNDIRECTED);
  }

  /** Throws if the files disagree, or one hints at an undirected graph without declaring it. */
  void checkUnambiguous() {
    String problem = null;
    if (evidence.containsKey(Orientation.AMBIGUOUS)) {
      problem = evidence.get(Orientation.AMBIGUOUS) + " suggests an undirected graph.";
    } else if (evidence.size() > 1) {
      problem =
          "%s declares an undirected graph, but %s does not."
              .formatted(evidence.get(Orientation.UNDIRECTED), evidence.get(Orientation.DIRECTED));
    }
    if (problem != null) {
      throw new Mistake(problem + " Give --undirected or --directed.");
    }
  }

  /** Several files are scanned by tasks. Their results are tuples, which Kryo can serialize. */
  private static List<Tuple2<String, String>> scanFiles(TextFiles files, int skipLines) {
    if (files.files().size() == 1) {
      try (Lines lines = files.open(files.files().get(0))) {
        return List.of(scanFile(lines, skipLines));
      }
    }
    TextFiles.Parser<Tuple2<String, String>> parser =
        split -> {
          Queue<Tuple2<String, String>> results = new ArrayDeque<>();
          try (split) {
            if (split.piece().start() == 0) {
              results.add(scanFileAmongOthers(split, skipLines));
            }
          }
          return results::poll;
        };
    while (true) {
      try {
        return files.read(parser).collect();
      } catch (Exception failure) {
        if (!files.revise(failure)) {
          throw failure;
        }
      }
    }
  }

  private static Tuple2<String, String> scanFileAmongOthers(Lines split, int skipLines) {
    try (Lines lines = split.openWholeFile()) {
      if (Declaration.read(lines).isPresent()) {
        throw new Mistake(
            lines.piece().name() + " numbers its own vertices, so it must be read alone.");
      }
    }
    try (Lines lines = split.openWholeFile()) {
      return scanFile(lines, skipLines);
    }
  }

  /** Returns the name of the file's orientation, and the evidence for it. */
  private static Tuple2<String, String> scanFile(Lines lines, int skipLines) {
    String file = lines.piece().name();
    if (ADJACENCY_LIST_NAME.matcher(file).find()) {
      throw new Mistake(file + " is named like an adjacency list. " + EdgeValidator.CONVERT_ADVICE);
    }
    if (SIF_NAME.matcher(file).find()) {
      throw new Mistake(
          file + " is named like a Cytoscape SIF file. " + EdgeValidator.CONVERT_ADVICE);
    }
    Map<Orientation, String> found = new EnumMap<>(Orientation.class);
    int dataLines = 0;
    while (dataLines < MAX_DATA_LINES && lines.number() < MAX_LINES) {
      String text = lines.next();
      if (text == null) {
        break;
      }
      String line = text.strip();
      if (BIPARTITE.matcher(line).lookingAt()) {
        throw lines.mistake(
            lines.number(),
            Mistake.quoted(line)
                + " declares a bipartite graph, whose two sides number their vertices separately."
                + " Give each side distinct ids, such as u1 and v1, and replace bip with sym.");
      }
      boolean isData = !line.isEmpty() && "#%".indexOf(line.charAt(0)) < 0;
      if (isData && lines.number() > skipLines && dataLines++ == 0) {
        rejectOtherFormats(line, lines);
      }
      Orientation orientation = parseOrientation(line);
      if (orientation != null) {
        found.putIfAbsent(
            orientation, file + ", line " + lines.number() + ": " + Mistake.quoted(line));
      }
    }
    String declared = found.get(Orientation.UNDIRECTED);
    if (found.containsKey(Orientation.DIRECTED) && declared != null) {
      return new Tuple2<>(Orientation.AMBIGUOUS.name(), declared);
    }
    // A declaration takes precedence over a hint.
    Orientation first = found.keySet().stream().findFirst().orElse(Orientation.DIRECTED);
    return new Tuple2<>(first.name(), found.getOrDefault(first, file));
  }

  /** Null if the line says nothing about it. */
  private static Orientation parseOrientation(String line) {
    if (DIRECTED.matcher(line).lookingAt()) {
      return Orientation.DIRECTED;
    }
    if (UNDIRECTED.matcher(line).lookingAt()) {
      return Orientation.UNDIRECTED;
    }
    return UNDIRECTED_HINT.matcher(line).find() ? Orientation.AMBIGUOUS : null;
  }

  private static void rejectOtherFormats(String line, Lines lines) {
    FORMAT_SIGNATURES.forEach((format, signature) -> {
      if (signature.matcher(line).lookingAt()) {
        throw lines.mistake(
            lines.number(),
            "%s starts a file in %s format. %s"
                .formatted(Mistake.quoted(line), format, EdgeValidator.CONVERT_ADVICE));
      }
    });
  }
}
