package dev.weir.jobs.input;

import dev.weir.jobs.core.Mistake;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Detects two spellings of one fraction, such as 1.1 and 1.10, in the sample of a column. */
final class FractionSpellings {
  private static final Pattern FRACTION = Pattern.compile("(.*[.,]\\d*[1-9])0*");

  /** The first spelling of each fraction, by its text without trailing zeros. */
  private final Map<String, String> spellings = new HashMap<>();

  private String collision;

  void add(TextColumn column, String text, Supplier<String> location) {
    Matcher fraction = FRACTION.matcher(text);
    if (collision == null && fraction.matches()) {
      String other = spellings.computeIfAbsent(fraction.group(1), unused -> text);
      if (!other.equals(text)) {
        collision =
            "%s: %s and also %s, which is the same number"
                .formatted(location.get(), column.holds(text), Mistake.quoted(other));
      }
    }
  }

  /** The location and the values of the first collision, or null if there is none. */
  String getCollision() {
    return collision;
  }
}
