package dev.weir.jobs.output;

import dev.weir.jobs.core.Exit;
import dev.weir.jobs.core.Failures;
import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.core.Scratch;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A hidden folder in which output is made. Closing it deletes whatever is still there. */
public final class Staging implements Closeable {
  /** Moves files out of the folder. Returns false if another job came first. */
  public interface Move {
    boolean run() throws IOException;
  }

  private final Path path;
  private final Closeable deletion;
  private boolean deleted;

  private Staging(Path path, Closeable deletion) {
    this.path = path;
    this.deletion = deletion;
    // For Ctrl-C, and for the tasks of a failed job, which may write on after it has been closed.
    Exit.closing(this);
  }

  public static Staging in(FileSystem fs, Path parent) throws IOException {
    return in(fs, parent, Scratch.newName());
  }

  /** Creates the directory {@code name}, from {@link Scratch#newName}, in {@code parent}. */
  static Staging in(FileSystem fs, Path parent, String name) throws IOException {
    String refusal = "Cannot write to " + Locations.show(parent);
    if (Locations.isLocal(parent)) {
      try {
        Scratch scratch = Scratch.in(Locations.onDisk(parent), name);
        return new Staging(new Path("file", null, scratch.files().toString()), scratch);
      } catch (IOException e) {
        throw new Mistake(refusal + ": " + Failures.reason(e), e);
      }
    }
    Path path = new Path(parent, name);
    if (!fs.mkdirs(path)) {
      throw new Mistake(refusal + ".");
    }
    return new Staging(path, () -> fs.delete(path, true));
  }

  public Path path() {
    return path;
  }

  /** Runs a move that Ctrl-C can neither interrupt nor leave with half of the files. */
  public synchronized boolean publish(Move move) throws IOException {
    if (deleted) {
      throw new IOException("The job is ending.");
    }
    return move.run();
  }

  @Override
  public synchronized void close() throws IOException {
    deleted = true;
    deletion.close();
  }
}
