package dev.weir.jobs.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.jobs.input.Times.Stated;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class IsoTimesTest {
  private static final String STRAY = "0123456789-+:., TZ/x\u0663";

  @Property(seed = "1", tries = 2_000)
  void whatJavaWritesIsReadBack(@ForAll long seed) {
    Random random = new Random(seed);
    Stated stated = anyTime(random);
    assertThat(IsoTimes.parse(written(stated, random))).isEqualTo(stated);
  }

  @Property(seed = "1", tries = 20_000)
  void damagedTextIsLeftOrReadAsThePatternsReadIt(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder(written(anyTime(random), random));
    int at = random.nextInt(text.length());
    int stray = random.nextInt(STRAY.length());
    text.replace(at, at + random.nextInt(3), STRAY.substring(stray, stray + random.nextInt(2)));
    Times times = new Times(List.of(), null, ZoneOffset.UTC);
    assertThat(IsoTimes.parse(text.toString()))
        .as("%s", text)
        .isIn(null, times.parseSpelled(text.toString(), false));
  }

  private static Stated anyTime(Random random) {
    LocalDateTime time =
        LocalDate.of(random.nextInt(9_999), 1, 1)
            .atStartOfDay()
            .plusSeconds(random.nextInt(366 * 86_400))
            .withNano(
                random.nextInt(1_000) * (int) Math.pow(10, random.nextInt(7)) * random.nextInt(2));
    ZoneOffset offset =
        ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 57) * random.nextInt(2));
    int parts = random.nextInt(3);
    return new Stated(
        time.toLocalDate(), parts > 0 ? time.toLocalTime() : null, parts > 1 ? offset : null);
  }

  private static String written(Stated stated, Random random) {
    return stated.date()
        + (stated.time() == null
            ? ""
            : (random.nextBoolean() ? "T" : " ")
                + DateTimeFormatter.ISO_LOCAL_TIME.format(stated.time()))
        + (stated.zone() == null ? "" : stated.zone().getId());
  }
}
