package dev.weir.compatibility;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One of Spark's SQL test files. Directives come from the input file. Statements come from its
 * result file, in which Spark has already resolved {@code --IMPORT} and the query delimiters.
 *
 * @param name the path relative to the inputs directory
 * @param directives the comment lines of the input file
 */
record SqlFile(String name, List<String> directives, List<Statement> statements) {
  private static final Path INPUTS = SparkSuite.SPARK_TESTS.resolve("sql-tests/inputs");
  private static final Path RESULTS = SparkSuite.SPARK_TESTS.resolve("sql-tests/results");

  private static final Pattern SECTION_HEADER = Pattern.compile("(?m)^-- !query.*\n");
  private static final Pattern EXCEPTION_CLASS = Pattern.compile("[\\w.$]+(Exception|Error)\\b");
  private static final Pattern ERROR_CONDITION = Pattern.compile("\"errorClass\" : \"(.+)\"");
  private static final Pattern SET = Pattern.compile("--SET (.+)");
  private static final Pattern CONFIG_DIM = Pattern.compile("--CONFIG_DIM(\\S*) (.+)");

  record Statement(String sql, QueryResult expected) {}

  static List<String> listNames() throws IOException {
    try (Stream<Path> paths = Files.walk(INPUTS)) {
      return paths
          .map(path -> INPUTS.relativize(path).toString().replace('\\', '/'))
          .filter(name -> name.endsWith(".sql"))
          .sorted()
          .toList();
    }
  }

  static SqlFile read(String name) throws IOException {
    List<String> directives =
        Files.readString(INPUTS.resolve(name)).lines().filter(l -> l.startsWith("--")).toList();
    // Spark has separate results where Java 21 formats numbers or dates differently.
    Path java21Results = RESULTS.resolve(name + ".out.java21");
    Path results = Files.exists(java21Results) ? java21Results : RESULTS.resolve(name + ".out");
    // This file only tests the ignore list of Spark's runner, and has no results.
    return new SqlFile(
        name,
        directives,
        name.equals("ignored.sql") ? List.of() : parseStatements(Files.readString(results)));
  }

  /** Returns the settings of the {@code --SET} directives. */
  Map<String, String> getSettings() {
    return parseSettings(matchDirectives(SET).map(match -> match.group(1)));
  }

  /** Returns the settings of one alternative of each {@code --CONFIG_DIM} dimension. */
  Map<String, String> getDimensionSettings(Function<List<String>, String> chooseAlternative) {
    Map<String, List<String>> dimensions =
        matchDirectives(CONFIG_DIM)
            .collect(
                Collectors.groupingBy(
                    match -> match.group(1),
                    Collectors.mapping(match -> match.group(2), Collectors.toList())));
    return parseSettings(dimensions.values().stream().map(chooseAlternative));
  }

  private Stream<Matcher> matchDirectives(Pattern pattern) {
    return directives.stream().map(pattern::matcher).filter(Matcher::matches);
  }

  private static Map<String, String> parseSettings(Stream<String> assignmentLists) {
    Map<String, String> settings = new HashMap<>();
    assignmentLists
        .flatMap(list -> Stream.of(list.split(",")))
        .map(assignment -> assignment.split("=", 2))
        .forEach(pair -> settings.put(pair[0].strip(), pair[1].strip()));
    return settings;
  }

  /** After the file's header, each statement has three sections: SQL, schema and output. */
  private static List<Statement> parseStatements(String results) {
    String[] sections = SECTION_HEADER.split(results, -1);
    List<Statement> statements = new ArrayList<>();
    for (int i = 1; i < sections.length; i += 3) {
      statements.add(
          new Statement(
              sections[i].strip(), parseResult(sections[i + 1].strip(), sections[i + 2])));
    }
    return statements;
  }

  private static QueryResult parseResult(String schema, String output) {
    Matcher exceptionClass = EXCEPTION_CLASS.matcher(output);
    if (!schema.equals("struct<>") || !exceptionClass.lookingAt()) {
      return QueryResult.ofRows(schema, output);
    }
    Matcher condition = ERROR_CONDITION.matcher(output);
    return QueryResult.ofError(condition.find() ? condition.group(1) : exceptionClass.group());
  }
}
