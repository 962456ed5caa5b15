package dev.weir.jobs.input;

import dev.weir.graph.sql.EdgeFeed;
import dev.weir.graph.store.EdgeBatch;
import dev.weir.graph.store.Ids;
import dev.weir.jobs.core.Mistake;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.util.LongAccumulator;
import scala.Tuple2;

/**
 * Rejects text ids that spell one integer in two ways, such as 100000 and 1e+05 or 7 and 7.0, which
 * would split a vertex in two. Codes (007) and fractions (versions 1.1 and 1.10) stay distinct.
 * Also rejects a missing-value marker among numeric ids, which would connect unrelated vertices.
 */
final class EdgeIdSpellings implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MAX_NUMBER_BYTES = 40;
  private static final Pattern GROUPED = Pattern.compile("[-+]?[1-9]\\d{0,2}(,\\d{3})+(\\.0*)?");
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(0|[1-9]\\d*)([.,]\\d*)?([eE][-+]?\\d{1,2})?");

  /** What a spreadsheet displays, and saves, in place of an integer of 12 or more digits. */
  private static final Pattern ROUNDED = Pattern.compile("\\d[.,]\\d{1,5}E\\+(1[1-9]|[2-9]\\d)");

  private static final Pattern NULL_MARKER = Pattern.compile("(?i)NA|N/A|<NA>|NaN|NULL|None|\\\\N");

  /** Its cause is the error for inputs in which the id's line cannot be found. */
  static final class AmbiguousIdException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final String id;

    AmbiguousIdException(String input, String id, String problem) {
      super("The id '%s' %s".formatted(id, problem));
      initCause(new Mistake(input + ": " + getMessage()));
      this.id = id;
    }
  }

  private enum Kind {
    /** Only digits, after an optional minus sign. */
    DIGITS,
    /** Such as 1e5, which may be a hexadecimal id unless every id is numeric. */
    BARE_EXPONENT,
    /** May be a number with a plus sign, a decimal mark, grouping or a signed exponent. */
    FORMATTED,
    TEXT
  }

  private final String input;
  private final String schema;
  private final ArrayList<String> ends;
  private final LongAccumulator bareExponentCount;
  private final LongAccumulator formattedCount;
  private final LongAccumulator textCount;
  private final LongAccumulator digitsCount;
  private final LongAccumulator nullMarkerCount;

  /** {@code input} and {@code ends} name the files and the id columns in error messages. */
  EdgeIdSpellings(String input, List<String> ends, SparkContext context) {
    this.input = input;
    this.ends = new ArrayList<>(ends);
    this.schema = "--schema '`%s` TYPE, `%s` TYPE'".formatted(ends.get(0), ends.get(1));
    this.bareExponentCount = context.longAccumulator();
    this.formattedCount = context.longAccumulator();
    this.textCount = context.longAccumulator();
    this.digitsCount = context.longAccumulator();
    this.nullMarkerCount = context.longAccumulator();
  }

  /** The same edges, checked once they are read. Only formatted numbers cost a second pass. */
  EdgeFeed addCheck(EdgeFeed edges) {
    return new EdgeFeed(
        edges.ids(),
        () -> edges.batches().get().toJavaRDD().map(this::countKinds).rdd(),
        edges
            .check()
            .andThen(edgeCount -> {
              boolean allNumeric = textCount.isZero();
              boolean hasNumbers = !digitsCount.isZero() || !formattedCount.isZero();
              if (allNumeric && hasNumbers && !nullMarkerCount.isZero()) {
                edges.batches().get().toJavaRDD().foreach(this::rejectNullMarkers);
              }
              if (!formattedCount.isZero() || (allNumeric && !bareExponentCount.isZero())) {
                checkSpellings(edges.batches().get().toJavaRDD(), allNumeric);
              }
            }));
  }

  private EdgeBatch countKinds(EdgeBatch batch) {
    for (Ids ids : List.of(batch.sources(), batch.targets())) {
      for (int index = 0; index < ids.count; index++) {
        Kind kind = classifyId(ids, index);
        if (kind == Kind.TEXT) {
          // After a task's first text id, markers are data and need no regex.
          boolean isMarker = textCount.isZero() && isNullMarker(ids, index);
          (isMarker ? nullMarkerCount : textCount).add(1);
        } else if (kind == Kind.BARE_EXPONENT) {
          bareExponentCount.add(1);
        } else if (kind == Kind.FORMATTED) {
          formattedCount.add(1);
        } else {
          digitsCount.add(1);
        }
      }
    }
    return batch;
  }

  private static boolean isNullMarker(Ids ids, int index) {
    return NULL_MARKER.matcher(ids.get(index).toString()).matches();
  }

  private void rejectNullMarkers(EdgeBatch batch) {
    for (int index = 0; index < batch.size(); index++) {
      for (int end = 0; end < 2; end++) {
        Ids ids = end == 0 ? batch.sources() : batch.targets();
        if (isNullMarker(ids, index)) {
          String id = ids.get(index).toString();
          throw new AmbiguousIdException(
              input,
              id,
              ("looks like a missing value among numeric ids. To skip such rows, give --null '%s'"
                      + " --where '`%s` IS NOT NULL'. To keep it as a vertex, give %s with STRING as TYPE.")
                  .formatted(id, ends.get(end), schema));
        }
      }
    }
  }

  /** Runs for every id, so it uses no regex and allocates nothing. */
  private static Kind classifyId(Ids ids, int index) {
    int start = ids.start(index);
    int length = ids.length(index);
    boolean hasExponent = false;
    boolean isFormatted = false;
    boolean hasPoint = false;
    for (int offset = 0; offset < length && length <= MAX_NUMBER_BYTES; offset++) {
      byte next = ids.bytes[start + offset];
      if ((next >= '0' && next <= '9') || (next == '-' && offset == 0)) {
        continue;
      }
      if ((next == 'e' || next == 'E') && offset > 0 && !hasExponent) {
        hasExponent = true;
      } else if (next == '+' || next == ',' || (next == '.' && !hasPoint)) {
        isFormatted = true;
        hasPoint |= next == '.';
      } else {
        return Kind.TEXT;
      }
    }
    if (length > MAX_NUMBER_BYTES) {
      return Kind.TEXT;
    }
    return isFormatted ? Kind.FORMATTED : hasExponent ? Kind.BARE_EXPONENT : Kind.DIGITS;
  }

  private void checkSpellings(JavaRDD<EdgeBatch> batches, boolean allNumeric) {
    batches
        .flatMapToPair(batch -> listSpellings(batch, allNumeric).iterator())
        .reduceByKey((first, second) -> {
          if (!first.equals(second)) {
            boolean firstIsPlain = first.matches("-?\\d+");
            throw new AmbiguousIdException(
                input,
                firstIsPlain ? second : first,
                ("is the same number as the id '%s'. Give %s, where TYPE is DECIMAL(18) to merge"
                        + " them or STRING to keep them distinct.")
                    .formatted(firstIsPlain ? first : second, schema));
          }
          return first;
        })
        .count();
  }

  /** The plain form and the spelling of each id that is an integer. */
  private List<Tuple2<String, String>> listSpellings(EdgeBatch batch, boolean allNumeric) {
    List<Tuple2<String, String>> spellings = new ArrayList<>();
    for (Ids ids : List.of(batch.sources(), batch.targets())) {
      for (int index = 0; index < ids.count; index++) {
        Kind kind = classifyId(ids, index);
        if (kind != Kind.TEXT && (kind != Kind.BARE_EXPONENT || allNumeric)) {
          String id = ids.get(index).toString();
          BigDecimal value = parseNumber(id);
          if (value != null && value.scale() <= 0) {
            spellings.add(new Tuple2<>(value.toPlainString(), id));
          }
        }
      }
    }
    return spellings;
  }

  /** The value without trailing zeros, or null if the id is not a number. */
  private BigDecimal parseNumber(String id) {
    if (ROUNDED.matcher(id).matches()) {
      throw new AmbiguousIdException(
          input,
          id,
          ("may have been rounded by a spreadsheet, merging different vertices. Export the ids as"
                  + " text, or give %s with STRING as TYPE to accept them.")
              .formatted(schema));
    }
    String number = GROUPED.matcher(id).matches() ? id.replace(",", "") : id;
    return NUMBER.matcher(number).matches()
        ? new BigDecimal(number.replace(',', '.')).stripTrailingZeros()
        : null;
  }
}
