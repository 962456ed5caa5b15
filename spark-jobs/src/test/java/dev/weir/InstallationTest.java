package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.SparkSessionExtensions;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** The three ways to get Weir into Spark. */
class InstallationTest {
  private static final String QUERY = "SELECT sketch_distinct(hll_sketch(id)) FROM range(5)";
  private static final AtomicBoolean USERS_EXTENSION_RAN = new AtomicBoolean();

  /** Stands for another library's extension. */
  public static final class UsersExtension
      extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
      USERS_EXTENSION_RAN.set(true);
      return BoxedUnit.UNIT;
    }
  }

  private static void assertInstalled(SparkTest test) {
    assertThat(test.text("SELECT weir_version()")).isEqualTo(Weir.VERSION);
    assertThat(test.text(QUERY)).isEqualTo("5");
    assertThat(SparkTest.finalPlan(test.spark.sql(QUERY))).contains("WeirAggregate");
    String lookup =
        "SELECT id FROM range(9), (SELECT bloom_sketch(id) s FROM range(2)) WHERE sketch_contains(s, id)";
    assertThat(SparkTest.finalPlan(test.spark.sql(lookup))).contains("tagged_s");
    assertThat(test.spark.sql(lookup).count()).isEqualTo(2);
  }

  @Nested
  class Plugin extends SparkTest {
    @Override
    Map<String, String> settings() {
      return Map.of("spark.sql.extensions", UsersExtension.class.getName());
    }

    @Test
    void keepsTheUsersExtensions() {
      assertInstalled(this);
      assertThat(USERS_EXTENSION_RAN).isTrue();
    }
  }

  @Nested
  class Extensions extends SparkTest {
    @Override
    Map<String, String> settings() {
      return Map.of("spark.plugins", "", "spark.sql.extensions", WeirExtensions.class.getName());
    }

    @Test
    void workWithoutThePlugin() {
      assertInstalled(this);
    }
  }

  @Nested
  class RunningSession extends SparkTest {
    @Override
    Map<String, String> settings() {
      return Map.of("spark.plugins", "");
    }

    @Test
    void canBeGivenWeirMoreThanOnce() {
      assertRefusedAtAnalysis(QUERY).contains("UNRESOLVED_ROUTINE");
      Weir.register(spark);
      Weir.register(spark);
      assertInstalled(this);
    }
  }
}
