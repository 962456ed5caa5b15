package dev.weir.jobs.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code LauncherIT} has the same with a process that lives and is then killed. */
class ScratchTest {
  @TempDir Path folder;

  @Test
  void onlyAFolderWhoseLockIsFreeIsSwept() throws IOException {
    Path dead = folderWith(Scratch.newName(), "lock");
    Path starting = folderWith(Scratch.newName(), "new-lock");
    Path foreign = folderWith(".weir-foreign", "lock");
    Path link = Files.createSymbolicLink(folder.resolve(Scratch.newName()), foreign);
    try (Scratch first = Scratch.in(folder);
        Scratch second = Scratch.in(folder)) {
      assertThat(first.files()).isEmptyDirectory();
      assertThat(second.files()).isEmptyDirectory();
    }
    assertThat(dead).doesNotExist();
    assertThat(folder.toFile().listFiles())
        .containsExactlyInAnyOrder(starting.toFile(), foreign.toFile(), link.toFile());
    assertThat(foreign.resolve("files/rows")).exists();
  }

  private Path folderWith(String name, String lock) throws IOException {
    Path made = folder.resolve(name);
    Files.createFile(Files.createDirectories(made.resolve("files")).resolve("rows"));
    Files.createFile(made.resolve(lock));
    return made;
  }
}
