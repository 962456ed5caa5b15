package dev.weir;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * SQL for a table of random types, whose values repeat, are often NULL, and take in the extremes.
 */
final class RandomTable {
  /** Each is a value's expression over a random number {@code #}. */
  private static final List<String> FLAT =
      List.of(
          "# % 2 = 0",
          "TINYINT(# % 128)",
          "SMALLINT(# % 32768)",
          "INT(# % 2147483648)",
          "#",
          "array(-9223372036854775808, -1, 0, 255, 256, 9223372036854775807)[pmod(#, 6)]",
          "array(FLOAT('NaN'), FLOAT('inf'), FLOAT('-inf'), 0.0F, -0.0F, FLOAT(# / 1e9), -1e-45F)[pmod(#, 7)]",
          "array(DOUBLE('NaN'), DOUBLE('inf'), DOUBLE('-inf'), 0.0D, -0.0D, # / 1e9, 4.9e-324D)[pmod(#, 7)]",
          "CAST(# % 99999 / 100 AS DECIMAL(7, 2))",
          "CAST(# % 999999999999 AS DECIMAL(18, 3))",
          "date_from_unix_date(INT(# % 100000))",
          "timestamp_micros(# % 4000000000000000)",
          "TIMESTAMP_NTZ '2026-01-01 00:00:00' + make_dt_interval(0, 0, 0, # % 100000)",
          "make_ym_interval(INT(# % 100))",
          "make_dt_interval(INT(# % 100), 1)",
          "substring(hex(#), 1, pmod(#, 5))",
          "concat('https://example.com/a/long/shared/path/', # % 1000)",
          "concat(repeat('x', pmod(#, 300)), # % 3)",
          "concat(array('', 'é', 'z', '😀', '\\u0000', '\\u0001', '\\uffff')[pmod(#, 7)], repeat('\\u0000', pmod(#, 3)))",
          "unhex(translate(substring(hex(#), 1, 2 * pmod(#, 9)), '23456789ABCD', '0001000100FF'))");

  private static final List<String> OTHER =
      List.of(
          "CAST(# AS DECIMAL(38, 10)) * 1000003",
          "array('a', 'A', 'b', 'B ', 'b', 'ä', 'ß', 'SS', 'İ', '')[pmod(#, 10)] COLLATE UTF8_LCASE",
          "array('a', 'A', 'b', 'B ', 'b', 'ä', 'ß', 'SS', 'İ', '')[pmod(#, 10)] COLLATE UTF8_LCASE_RTRIM",
          "array('a', 'a ', 'a\\t', ' a', '')[pmod(#, 5)] COLLATE UTF8_BINARY_RTRIM",
          "NULL");

  /** Carried along, never ordered by. {@link CollationTest} orders by ICU collations. */
  private static final List<String> PAYLOADS =
      List.of("map(#, 'v')", "parse_json(STRING(#))", "STRING(#) COLLATE sv");

  final List<String> orderable = new ArrayList<>();
  final String query;

  private final Random random;
  private int salt;

  /** A {@code flat} table has only types that a scan gives as plain column vectors. */
  RandomTable(Random random, int rows, boolean flat) {
    this.random = random;
    List<String> columns = new ArrayList<>(List.of("id"));
    for (int i = 1 + random.nextInt(random.nextInt(8) == 0 ? 70 : 6); i > 0; i--) {
      orderable.add("c" + i);
      columns.add((flat ? nullable(pick(FLAT)) : value(2)) + " c" + i);
    }
    if (!flat) {
      // Spark leaves stale bytes under a NULL interval, so such rows cannot be compared as bytes.
      columns.add(nullable(pick(PAYLOADS)) + " payload, make_interval(0, INT(id % 99), 0, 3) span");
    }
    // In a skewed table, the first of 12 tasks has nearly all rows.
    String ids =
        random.nextInt(3) == 0
            ? "range(0, 12 * %1$s, 1, 12) WHERE id < %1$s OR id %% 997 = 0".formatted(rows)
            : "range(0, %s, 1, %s)".formatted(rows, 1 + random.nextInt(4));
    query = "SELECT %s FROM %s".formatted(String.join(", ", columns), ids);
  }

  private String value(int depth) {
    return switch (depth == 0 ? 2 + random.nextInt(4) : random.nextInt(6)) {
      case 0 -> {
        String element = value(depth - 1);
        yield nullable(
            "slice(array(%s, %s, NULL), 1, INT(pmod(#, 4)))"
                .formatted(element, element.replace("id", "(id + 1)")));
      }
      case 1 ->
          nullable("named_struct('a', %s, 'b', %s)".formatted(value(depth - 1), value(depth - 1)));
      case 2, 3 -> nullable(pick(OTHER));
      default -> nullable(pick(FLAT));
    };
  }

  private String nullable(String template) {
    int different = List.of(1, 3, 40, 1_000_000).get(random.nextInt(4));
    String value =
        template.replace(
            "#", "xxhash64(pmod(xxhash64(id, %s), %s), %s)".formatted(++salt, different, salt));
    return random.nextBoolean()
        ? value
        : "IF(xxhash64(id, %s) %% 5 = 0, NULL, %s)".formatted(++salt, value);
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Up to three columns, each with a direction and a place for its NULLs. */
  String order() {
    List<String> terms = new ArrayList<>();
    for (int i = 1 + random.nextInt(3); i > 0; i--) {
      terms.add(pick(orderable) + pick(List.of("", " DESC", " NULLS LAST", " DESC NULLS FIRST")));
    }
    return String.join(", ", terms);
  }
}
