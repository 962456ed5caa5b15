package dev.weir.compatibility;

/** The selected files at even indexes. Surefire distributes only whole classes over its JVMs. */
class EvenSqlFilesTest extends SqlFileSuite {
  EvenSqlFilesTest() {
    super(0);
  }
}
