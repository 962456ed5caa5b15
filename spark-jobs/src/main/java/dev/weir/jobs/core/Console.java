package dev.weir.jobs.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;

/** Results on one stream, messages and progress on the other, never mixed within a line. */
public final class Console {
  private static final String ERASE_LINE = "\r\u001b[K";

  private final PrintWriter results;
  private final PrintWriter messages;
  private final boolean terminal;
  private boolean statusShown;
  private volatile String activity = "";

  /** {@code terminal} says that a person watches the messages, so a line may be redrawn. */
  public Console(PrintWriter results, PrintWriter messages, boolean terminal) {
    this.results = results;
    this.messages = messages;
    this.terminal = terminal;
  }

  /** Runs code whose libraries print to {@code System.err} what is of no use to the user. */
  public static synchronized void quietly(Runnable action) {
    PrintStream err = System.err;
    System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    try {
      action.run();
    } finally {
      System.setErr(err);
    }
  }

  /** Prints a line of the result. */
  public synchronized void print(String line) {
    eraseStatus();
    results.append(line).append('\n');
  }

  /** Tells the user something that is not part of the result. */
  public synchronized void note(String message) {
    flush();
    messages.append(message).append('\n').flush();
  }

  /** Sends on what was printed. Returns false if it went nowhere, as after {@code | head}. */
  public synchronized boolean flush() {
    eraseStatus();
    return !results.checkError();
  }

  /** Says where the job is, for the next line of progress. Empty if there is nothing to say. */
  public void setActivity(String words) {
    activity = words;
  }

  String activity() {
    return activity;
  }

  boolean isTerminal() {
    return terminal;
  }

  /** Shows progress: on a terminal until the next line replaces it, elsewhere as a message. */
  synchronized void status(String line) {
    if (terminal) {
      flush();
      messages.append(line).flush();
      statusShown = true;
    } else {
      note(line);
    }
  }

  private void eraseStatus() {
    if (statusShown) {
      messages.append(ERASE_LINE).flush();
      statusShown = false;
    }
  }
}
