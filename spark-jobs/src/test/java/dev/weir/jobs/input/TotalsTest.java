package dev.weir.jobs.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.jobs.input.ColumnUses.Use;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In each file, " / " separates lines and the assertions read column n. */
class TotalsTest extends InputFixture {
  private static final String SKIP = "--totals-row=skip";

  private String readColumn(String lines, String... options) throws IOException {
    ColumnUses uses = new ColumnUses().column("n", Use.ITEM);
    List<String> values = read(write("in.csv", lines.replace(" / ", "\n") + "\n"), uses, options);
    return String.join(" ", values);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          7 | 900 700 650 500 300 | rank,brand,n / 1,Shell,900 / 2,BP,700 / 3,Total,650 / 4,Esso,500 / 5,Eni,300 / ,Total,3050
          6 | 1 1 2 1 | product,n,price / Crest Pro,1,3.99 / Sensodyne,1,5.49 / Colgate Total,2,4.29 / Oral-B,1,2.99 / Total,5,16.76
          6 | 3 4 9 2 | brand,product,n / Colgate,Colgate Max,3 / Colgate,Colgate Kids,4 / Colgate,Colgate Total,9 / Crest,Crest Pro,2 / Total,,18
          4 | 4 6 5 | k,n,mean / Oslo,4,2.0 / Bergen,6,3.0 / North Total,10,2.5 / Rome,5,1.0
          4 | 4 6 5 | k,n,weighted / Oslo,4,2.0 / Bergen,6,3.0 / North Total,10,2.6 / Rome,5,1.0
          4 | 4 6 5 | k,n,margin / North,4,20 / North,6,30 / North Total,10,27 / South,5,10
          4 | 4 6 5 | k,n,share / Oslo,4,40% / Bergen,6,60% / North Total,10,100% / Rome,5,1%
          4 | 900 700 | k,n / a,900 / b,700 / Total,2500
          4 | 4 6 | k,order,n / a,701,4 / b,950,6 / Total,2,10
          4 | 1.2 3.4 5 | k,n / Oslo,1.2 / Bergen,3.4 / North Total,4.7 / Rome,5
          4 | 4 6 5 | k,n / North,4 / North,6 / North Total,11 / South,5
          4 | 1 2 5 | k,n / North,1 / North,2 / North Total,3 / South,5
          5 | 9 4 6 | k,n / East,9 / North,4 / North,6 / North Total,10
          4 | 4 6 5 | id,k,n / 1,a,4 / 2,b,6 / 3,Subtotal,10 / 4,c,5 / 5,Subtotal,5
          3 | 4 6 7 9 | r,c,n / N,a,4 / ,a Total,4 / N Total,,4 / S,b,6 / S,b,7 / ,b Total,13 / S,c,9 / ,c Total,9 / S Total,,22 / Total,,26
          """)
  void totalsAreRejectedOrSkippedAndDataIsKept(int line, String expected, String lines)
      throws IOException {
    assertRefused(() -> readColumn(lines), "line " + line, "--totals-row skip");
    assertThat(readColumn(lines, SKIP)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          7 9 4 5 | id,name,n / 1,Ann Lee,7 / 2,Bo Chan,9 / 3,Kit Sum,4 / 4,Di Wu,5
          7 9 8 5 | name,id,n / Ann Lee,1,7 / Bo Chan,2,9 / Kit Sum,3,8 / Di Wu,4,5
          1 2 3   | n,name / 1,Ann Lee / 2,Bo Chan / 3,Kit Sum
          3 4 9   | brand,product,n / Colgate,Colgate Max,3 / Colgate,Colgate Kids,4 / Colgate,Colgate Total,9
          """)
  void dataWithATotalsLabelNeedsNoOption(String expected, String lines) throws IOException {
    assertThat(readColumn(lines)).isEqualTo(expected);
    assertThat(readColumn(lines, SKIP)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          product,n,price / Crest,1,3.99 / Sensodyne,1,5.49 / Colgate Total,2,4.29 / Oral-B,1,2.99
          note,k,n /  / x,Crest,1 / ,Colgate Total,1 / y,Oral-B,3
          k,n / North,4 / North,6 / North Total,17 / South,5 / Total,15
          k,n / Oslo,1 / Bergen,2 / North Total,3 / Rome,9
          """)
  void ambiguousRowIsRejectedEvenUnderSkip(String lines) {
    assertRefused(() -> readColumn(lines), "line 4", "could be data", "--totals-row keep");
    assertRefused(() -> readColumn(lines, SKIP), "line 4", "could be data");
  }
}
