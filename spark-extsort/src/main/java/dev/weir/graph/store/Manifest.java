package dev.weir.graph.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.graph.GraphException;
import dev.weir.graph.io.Folder;
import dev.weir.graph.io.SectionFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/**
 * The text file that lists a store's files. It is written last, so a store that has one is whole.
 *
 * <pre>
 * weir-graph VERSION
 * ids integer|text TYPE
 * edges directed|undirected LENGTH_OF_ALL_OUT_LISTS
 * shard VERTICES IDS_FILE OUT_FILE IN_FILE     each file as NAME LENGTH TABLE_OFFSET SECTIONS
 * crc32c CHECKSUM_OF_ALL_ABOVE
 * </pre>
 *
 * @param idType the type that the ids had, as SQL names it
 */
public record Manifest(Store store, String idType) {
  private static final String NAME = "manifest.weir";
  private static final String CLAIM = "building.weir";
  private static final String MAGIC = "weir-graph ";
  private static final int VERSION = 1;
  private static final String CHECKSUM = "crc32c ";
  private static final int FILE_WORDS = 4;

  /** Whether a folder holds a store, or a part of one. */
  public static boolean isStore(Folder folder, Configuration conf) throws IOException {
    FileSystem fs = folder.fileSystem(conf);
    return fs.exists(folder.path())
        && Arrays.stream(fs.listStatus(folder.path()))
            .anyMatch(file -> file.isFile() && file.getPath().getName().endsWith(".weir"));
  }

  /** Takes a new or empty folder for a store. Of two who try at once, one is refused. */
  public static void claim(Folder folder, Configuration conf) throws IOException {
    FileSystem fs = folder.fileSystem(conf);
    if (!fs.exists(folder.path()) || fs.listStatus(folder.path()).length == 0) {
      folder.create(conf);
      if (folder.createEmptyFile(CLAIM, conf)) {
        if (fs.listStatus(folder.path()).length == 1) {
          return;
        }
        fs.delete(folder.resolve(CLAIM), false);
      }
    }
    throw new GraphException(folder + " exists. Delete it, or save somewhere else.");
  }

  /** Deletes the claim and what lost tasks left in the folder, and then makes the store whole. */
  public void commit(Folder folder, Configuration conf) throws IOException {
    Set<String> names = files().map(SectionFile::name).collect(Collectors.toSet());
    FileSystem fs = folder.fileSystem(conf);
    for (FileStatus file : fs.listStatus(folder.path())) {
      String name = file.getPath().getName();
      if (name.endsWith(".weir") && !names.contains(name)) {
        fs.delete(file.getPath(), false);
      }
    }
    try (OutputStream out = folder.createFile(NAME, conf)) {
      String text = text();
      out.write((text + checksumLine(text)).getBytes(UTF_8));
    }
  }

  private String text() {
    Vertices vertices = store.vertices();
    List<String> lines = new ArrayList<>();
    lines.add(MAGIC + VERSION);
    lines.add(line("ids", vertices.text() ? "text" : "integer", idType));
    lines.add(
        line("edges", store.undirected() ? "undirected" : "directed", store.out().edgeCount()));
    for (int shard : vertices.shards().all()) {
      lines.add(
          line(
              "shard",
              vertices.shards().size(shard),
              words(vertices.files().get(shard)),
              words(store.out().files().get(shard)),
              words(store.in().files().get(shard))));
    }
    return String.join("\n", lines) + "\n";
  }

  private static String words(SectionFile file) {
    return line(file.name(), file.length(), file.tableOffset(), file.sections());
  }

  private static String line(Object... words) {
    return Arrays.stream(words).map(String::valueOf).collect(Collectors.joining(" "));
  }

  private static String checksumLine(String text) {
    CRC32C crc = new CRC32C();
    crc.update(text.getBytes(UTF_8));
    return CHECKSUM + HexFormat.of().toHexDigits((int) crc.getValue()) + "\n";
  }

  /** Reads a store's manifest, and checks that every file is there and has its length. */
  public static Manifest read(Folder folder, Configuration conf) throws IOException {
    FileSystem fs = folder.fileSystem(conf);
    if (!isStore(folder, conf)) {
      throw new GraphException(
          folder + (fs.exists(folder.path()) ? " is not a graph store." : " does not exist."));
    }
    Map<String, Long> lengths = new HashMap<>();
    for (FileStatus file : fs.listStatus(folder.path())) {
      lengths.put(file.getPath().getName(), file.getLen());
    }
    if (!lengths.containsKey(NAME) || fs.getFileStatus(folder.path()).isFile()) {
      throw new GraphException(
          folder + " is not a whole graph store: it has no " + NAME + ". Build it again.");
    }
    Manifest manifest;
    try (InputStream in = fs.open(folder.resolve(NAME))) {
      manifest = parse(checked(new String(in.readAllBytes(), UTF_8), folder), folder);
    }
    for (SectionFile file : manifest.files().toList()) {
      Long length = lengths.get(file.name());
      if (length == null || length != file.length()) {
        String found =
            length == null ? "is missing" : "has " + length + " of " + file.length() + " bytes";
        throw new GraphException(file + " " + found + ". Build the store again.");
      }
    }
    return manifest;
  }

  /** Every version has the first and the last line, so damage is never taken for a new format. */
  private static List<String[]> checked(String content, Folder folder) {
    String text = content.substring(0, Math.max(0, content.lastIndexOf(CHECKSUM)));
    if (!text.startsWith(MAGIC) || !content.equals(text + checksumLine(text))) {
      throw new GraphException(
          folder + "/" + NAME + " is damaged or cut short. Build the store again.");
    }
    List<String[]> lines = text.lines().map(line -> line.split(" ", -1)).toList();
    String version = lines.get(0)[1];
    if (!version.equals(String.valueOf(VERSION))) {
      throw new GraphException(
          line(folder, "has format version", version + ", and this Weir reads version", VERSION)
              + ". Upgrade Weir, or build the store again.");
    }
    return lines;
  }

  private static Manifest parse(List<String[]> lines, Folder folder) {
    String[] ids = lines.get(1);
    String[] edges = lines.get(2);
    List<String[]> rows = lines.subList(3, lines.size());
    Shards shards = new Shards(rows.stream().mapToInt(row -> Integer.parseInt(row[1])).toArray());
    long edgeCount = Long.parseLong(edges[2]);
    Store store =
        new Store(
            new Vertices(ids[1].equals("text"), shards, column(rows, 0, folder)),
            new Adjacency(shards, column(rows, 1, folder), edgeCount),
            new Adjacency(shards, column(rows, 2, folder), edgeCount),
            edges[1].equals("undirected"),
            true);
    return new Manifest(store, ids[2]);
  }

  private static List<SectionFile> column(List<String[]> rows, int index, Folder folder) {
    int at = 2 + index * FILE_WORDS;
    return rows.stream()
        .map(row ->
            new SectionFile(
                folder,
                row[at],
                Long.parseLong(row[at + 1]),
                Long.parseLong(row[at + 2]),
                Integer.parseInt(row[at + 3]),
                null))
        .toList();
  }

  private Stream<SectionFile> files() {
    return Stream.of(store.vertices().files(), store.out().files(), store.in().files())
        .flatMap(List::stream);
  }
}
