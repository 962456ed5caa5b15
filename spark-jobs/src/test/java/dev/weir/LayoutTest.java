package dev.weir;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** Which packages may know of Spark, and how much. */
class LayoutTest {
  private static final String INTERNALS_LAYER =
      "dev\\.weir\\.(Weir\\w*|(common|sketch|sort|graph|jobs|jobs\\.input)\\.sql\\..*|sort\\.row\\..*|shuffle\\..*)(\\$.*)?";
  private static final String PUBLIC_API_LAYER =
      "dev\\.weir\\.(jobs\\..*|sketch\\.(Sketches|SketchAggregator.*)|"
          + "graph\\.(Graphs|(Edge|Stored)?Graph|Search|\\w+Result)(\\$.*)?)";

  private final JavaClasses classes =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.weir");

  @Test
  void algorithmsKnowNeitherSparkNorScala() {
    assertThat(classes.containPackage("dev.weir.sort.io"))
        .as("the other modules are seen")
        .isTrue();
    noClasses()
        .that()
        .haveNameNotMatching(INTERNALS_LAYER + "|" + PUBLIC_API_LAYER)
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "org\\.apache\\.spark\\..*|scala\\..*|" + INTERNALS_LAYER + "|" + PUBLIC_API_LAYER)
        .check(classes);
  }

  @Test
  void onlyTheOperatorsAndFunctionsTouchSparksPlansAndShuffle() {
    noClasses()
        .that()
        .haveNameNotMatching(INTERNALS_LAYER)
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "org\\.apache\\.spark\\.(sql\\.(execution|catalyst\\.(expressions|plans))|shuffle|memory)\\..*")
        .check(classes);
  }

  @Test
  void theStubsStayOutOfTheProduct() {
    assertThat(getClass().getResource("/org/apache/spark/sql/execution/UnaryStub.class")).isNull();
  }
}
