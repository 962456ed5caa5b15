package dev.weir.jobs.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.jobs.input.ColumnUses.Use;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextValuesTest {
  private final InputOptions options = new InputOptions();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BIGINT        | -9223372036854775808      | -9223372036854775808
          BIGINT        | 9223372036854775808       |
          BIGINT        | 1.5                       |
          BIGINT        | １２                      |
          INT           | 2147483648                |
          DOUBLE        | 1.5E3                     | 1500.0
          DOUBLE        | -inf                      | -Infinity
          DOUBLE        | 12d                       |
          DOUBLE        | 1e999                     |
          DOUBLE        | 1,234                     |
          DECIMAL(4,2)  | 12.500                    | 12.5
          DECIMAL(4,2)  | 1.005                     |
          DECIMAL(4,2)  | 1e999999999               |
          DECIMAL(4,2)  | 100e2147483647            |
          FLOAT         | 1e39                      |
          DATE          | 2 Mar 2026                | 2026-03-02
          DATE          | 02-SEPT-2026              | 2026-09-02
          DATE          | March 2, 2026             | 2026-03-02
          DATE          | 2 Marks 2026              |
          DATE          | 02-Mar-26                 |
          TIMESTAMP     | Mar 2, 2026, 12:05 AM     | 2026-03-02T00:05:00Z
          TIMESTAMP     | 2026-03-02 1:05:09 pm     | 2026-03-02T13:05:09Z
          TIMESTAMP     | 2026-03-02 13:05 PM       |
          BOOLEAN       | TRUE                      | true
          DATE          | 2026/3/2                  | 2026-03-02
          DATE          | 2026-02-30                |
          DATE          | 02/03/2026                |
          DATE          | 2026-03-02 10:00          |
          TIMESTAMP     | 2026-03-02 10:00:01.5     | 2026-03-02T10:00:01.500Z
          TIMESTAMP     | 2026-03-02T10:00:00+05:30 | 2026-03-02T04:30:00Z
          TIMESTAMP_NTZ | 2026-03-02T10:00:00Z      |
          """)
  void textIsReadExactlyOrNotAtAll(String type, String text, String expected) {
    assertThat(read(type, text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          , | 1.234,5      | 1234.5
          , | 1\u00a0234,5 | 1234.5
          , | 12.5         |
          . | 1,234        | 1234.0
          . | 12,5         |
          """)
  void theDecimalMarkSettlesWhatTheOtherMarkMeans(char mark, String text, String expected) {
    options.decimalMark = mark;
    assertThat(read("DOUBLE", text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          d/M/yyyy        | 02/03/2026       | 2026-03-02T00:00:00Z
          M/d/yyyy h:mm a | 2/3/2026 1:05 pm | 2026-02-03T13:05:00Z
          M/d/yyyy h:mm   | 2/3/2026 1:05    |
          d MMM yyyy      | 31 Feb 2026      |
          """)
  void aDateFormatIsFollowedStrictly(String pattern, String text, String expected) {
    options.dateFormats.add(pattern);
    assertThat(read("TIMESTAMP", text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ITEM    | 1 2                         | STRING
          KEY     | 1 -2                        | BIGINT
          KEY     | 7 007                       | STRING
          KEY     | 49 +49                      | STRING
          KEY     | 1.1 1.10                    | STRING
          KEY     | 1 2026-03-02                | STRING
          KEY     | 2026-03-02 2026-03-02T10:00 | TIMESTAMP
          OPERAND | 1 2.50                      | DOUBLE
          OPERAND | 12345678901234567890123     | STRING
          ORDERED | 007 2                       | BIGINT
          SUMMED  | 1 0.10                      | DECIMAL(21,2)
          SUMMED  | 1 1e-20                     | DOUBLE
          """)
  void aColumnGetsTheFirstTypeThatLosesNothing(Use use, String texts, String expected) {
    TextValues values = new TextValues(options, Notation.UNKNOWN, ZoneOffset.UTC);
    TextColumn column =
        new TextColumn("c", TextType.candidates(Set.of(use)), Set.of(), new ValueProfile());
    for (String text : texts.split(" ", -1)) {
      column = column.admitting(text, values);
    }
    assertThat(column.type().type().sql()).isEqualTo(expected);
  }

  private String read(String type, String text) {
    TextValues values = new TextValues(options, Notation.UNKNOWN, ZoneOffset.UTC);
    return Objects.toString(values.parser(TextType.any(DataType.fromDDL(type))).apply(text), null);
  }
}
