package dev.weir.jobs.input;

import dev.weir.jobs.core.Locations;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;

/**
 * An input location with wildcards.
 *
 * @param directory the longest prefix of the location that exists, taken literally
 * @param pattern the remainder, relative to {@code directory}
 */
public record Glob(Path directory, String pattern) {
  static Glob of(Path directory, Path location) {
    return new Glob(
        directory, String.join(Path.SEPARATOR, Locations.listNames(location, directory.depth())));
  }

  /** Returns the whole glob, for {@code FileSystem.globStatus}. */
  Path toPath() {
    return new Path(Locations.escapeGlob(directory) + (directory.isRoot() ? "" : "/") + pattern);
  }

  /** Whether a file with these path components below {@link #directory} would be input. */
  public boolean includesFile(List<String> names) throws IOException {
    for (String alternative : GlobExpander.expand(pattern)) {
      String[] components = alternative.split(Path.SEPARATOR, -1);
      if (components.length <= names.size()
          && IntStream.range(0, components.length)
              .allMatch(index -> new GlobPattern(components[index]).matches(names.get(index)))
          && names.stream()
              .skip(components.length - 1L)
              .allMatch(name -> InputFiles.isData(new Path(null, null, name)))) {
        return true;
      }
    }
    return false;
  }
}
