package dev.weir.jobs.input;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Iterator;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;

class FieldsTest {
  @Property(seed = "1")
  void quotedFieldsComeBackExactly(
      @ForAll @Size(min = 1) List<@Chars({'a', ',', '"', ' ', '\n', '\\'}) String> fields)
      throws Exception {
    String record =
        fields.stream()
            .map(field -> '"' + field.replace("\"", "\"\"") + '"')
            .collect(joining(" , "));
    Iterator<String> lines = record.lines().iterator();
    assertThat(new Fields(',', true).split(lines.next(), lines::next)).isEqualTo(fields);
    assertThat(lines).isExhausted();
  }

  @Property(seed = "2")
  void plainFieldsLoseOnlyTheirOuterSpaces(
      @ForAll @Size(min = 1) List<@Chars({'a', ',', '"', ' '}) String> fields) throws Exception {
    assertThat(new Fields('\t', false).split(String.join("\t", fields), () -> null))
        .isEqualTo(fields.stream().map(String::strip).toList());
  }
}
