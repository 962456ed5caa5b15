package dev.weir.jobs.core;

import org.apache.commons.lang3.StringUtils;

/** A fault that the user can mend. Its message says what was found and what to do. */
public final class Mistake extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_EXCERPT_CHARS = 60;

  public Mistake(String message) {
    super(message);
  }

  public Mistake(String message, Throwable cause) {
    super(message, cause);
  }

  /** Text from a file, short enough for a message and with nothing that a terminal would obey. */
  public static String excerpt(String text) {
    return StringUtils.abbreviate(text, MAX_EXCERPT_CHARS).replaceAll("\\p{Cc}", "?");
  }

  /** An {@link #excerpt} in quotes. */
  public static String quoted(String text) {
    return "'" + excerpt(text) + "'";
  }
}
