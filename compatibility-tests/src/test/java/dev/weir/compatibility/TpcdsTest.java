package dev.weir.compatibility;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class TpcdsTest extends TpcSuite {
  /** The default pass would broadcast every join of data this small, and leave Weir little work. */
  TpcdsTest() {
    super(Pass.SORT_AND_SPILL);
  }

  @TestFactory
  Stream<DynamicTest> resultsMatchSpark() throws IOException {
    return createTests(
        "tpcds", TpcdsData.getTables(), /* queryCount= */ 103, /* maxEmptyQueries= */ 25);
  }
}
