package dev.weir.sketch.distinct;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class CouponsTest {
  @Property(seed = "1", tries = 500)
  void theTableStaysASortedSetAlsoWhenCouponsCrowdItsEnds(@ForAll long seed) {
    Random random = new Random(seed);
    int addresses = 1 << (1 + random.nextInt(Coupons.ADDRESS_BITS));
    TreeSet<Integer> expected = new TreeSet<>(Integer::compareUnsigned);
    int[] table = {};
    for (int left = random.nextInt(300); left > 0; left--) {
      int address = random.nextInt(addresses);
      int coupon = Coupons.of(random.nextBoolean() ? address : ~address, 1 + random.nextInt(3));
      if (!Coupons.hasRoom(table, expected.size() + 1)) {
        table = Coupons.resized(table, expected.size() + 1);
      }
      assertThat(Coupons.add(table, coupon)).isEqualTo(expected.add(coupon) ? 1 : 0);
    }
    assertThat(Arrays.stream(table).filter(coupon -> coupon != 0).boxed())
        .containsExactlyElementsOf(expected);
  }

  @Property(seed = "1", tries = 500)
  void aUnionIsSortedAndHoldsEachCouponOnce(@ForAll Set<Integer> a, @ForAll Set<Integer> b) {
    Set<Integer> both = new HashSet<>(a);
    both.addAll(b);
    assertThat(Coupons.united(sorted(a), sorted(b))).isEqualTo(sorted(both));
    assertThat(Coupons.united(sorted(both), sorted(b))).isEqualTo(sorted(both));
  }

  private static int[] sorted(Set<Integer> coupons) {
    return coupons.stream().sorted(Integer::compareUnsigned).mapToInt(c -> c).toArray();
  }
}
