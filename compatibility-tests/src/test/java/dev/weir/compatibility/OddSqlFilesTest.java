package dev.weir.compatibility;

/** The selected files at odd indexes. Surefire distributes only whole classes over its JVMs. */
class OddSqlFilesTest extends SqlFileSuite {
  OddSqlFilesTest() {
    super(1);
  }
}
