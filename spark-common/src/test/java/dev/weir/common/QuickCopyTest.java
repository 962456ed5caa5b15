package dev.weir.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class QuickCopyTest {
  @Property(seed = "1", tries = 5_000)
  void onlyTheBlockAfterACopyDiffersFromAnExactOne(@ForAll long seed) {
    Random random = new Random(seed);
    int length = random.nextInt(100);
    int from = random.nextInt(40);
    int to = random.nextInt(40);
    byte[] source = new byte[from + length + random.nextInt(80)];
    byte[] target = new byte[to + length + random.nextInt(80)];
    random.nextBytes(source);
    byte[] expected = target.clone();
    System.arraycopy(source, from, expected, to, length);

    QuickCopy.copy(source, from, target, to, length);

    Arrays.fill(
        target, to + length, Math.min(target.length, to + length + QuickCopy.BLOCK), (byte) 0);
    assertThat(target).isEqualTo(expected);
  }
}
