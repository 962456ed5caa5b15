package dev.weir.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TieOrderTest {
  /** Each letter is a row. Rows b, c and d have equal sort keys, and so have both e and f. */
  @ParameterizedTest
  @CsvSource({
    "abcdeef, true",
    "acbdefe, true",
    "bacdeef, false",
    "abcedef, false",
    "abcdeff, false",
    "abcdee, false"
  })
  void onlyRowsWithEqualKeysMayBeReordered(String actual, boolean expected) {
    assertThat(TieOrder.isValidOrder(toRows(actual), toRows("abcdeef"), toRows("adcbfee")))
        .isEqualTo(expected);
  }

  private static List<String> toRows(String letters) {
    return List.of(letters.split(""));
  }
}
