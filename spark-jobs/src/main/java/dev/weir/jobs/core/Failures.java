package dev.weir.jobs.core;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.parser.ParseException;

/** Finds the cause that matters under Spark's layers of exceptions, and words it briefly. */
public final class Failures {
  private static final int MAX_MESSAGE_LINES = 12;
  private static final int MAX_LINE_CHARS = 600;
  private static final String TOO_DEEP =
      "An expression or a type is too long or nests too deeply. Write it in several steps.";
  private static final Pattern FULL_DISK =
      Pattern.compile("No space left on device|Disk quota exceeded|File too large");

  private Failures() {}

  /** The outermost exception of a type in a chain of causes. */
  public static <T> Optional<T> find(Throwable failure, Class<T> type) {
    return causes(failure).stream().filter(type::isInstance).map(type::cast).findFirst();
  }

  /** The outermost Spark error in a chain of causes whose condition starts with a prefix. */
  public static Optional<SparkThrowable> findCondition(Throwable failure, String prefix) {
    return causes(failure).stream()
        .filter(SparkThrowable.class::isInstance)
        .map(SparkThrowable.class::cast)
        .filter(error -> error.getCondition() != null && error.getCondition().startsWith(prefix))
        .findFirst();
  }

  /** A message for the user, without stack trace or query plan. */
  public static String describe(Throwable failure) {
    return find(failure, Mistake.class)
        .map(Throwable::getMessage)
        .or(() -> describeLackOfMemory(failure))
        .or(() -> describeFullDisk(failure))
        .or(() -> find(failure, StackOverflowError.class).map(error -> TOO_DEEP))
        .or(() -> findCondition(failure, "FAILED_TO_PARSE_TOO_COMPLEX").map(error -> TOO_DEEP))
        .or(() -> describeUnreadableFile(failure))
        .or(() -> find(failure, AnalysisException.class).map(Failures::describeBadQuery))
        .orElseGet(() -> describeRootCause(failure));
  }

  /** Why an operation on a local file failed, as a sentence without the file's name. */
  public static String reason(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "Permission denied.";
    }
    return failure instanceof FileSystemException refusal
        ? Objects.requireNonNullElse(refusal.getReason(), "No folder can be made there") + "."
        : failure.getMessage() + ".";
  }

  static String stackTrace(Throwable failure) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return trace.toString();
  }

  private static Optional<String> describeLackOfMemory(Throwable failure) {
    return find(failure, OutOfMemoryError.class)
        .map(error -> "Out of memory. Give more with --memory, or to spark-submit on a cluster.");
  }

  /** Java tells a full disk only by the system's words, and does not say which disk it is. */
  private static Optional<String> describeFullDisk(Throwable failure) {
    return causes(failure).stream()
        .filter(IOException.class::isInstance)
        .flatMap(cause -> FULL_DISK.matcher(String.valueOf(cause.getMessage())).results())
        .findFirst()
        .map(words ->
            words.group()
                + ". Make room for the output, and for scratch files in TMPDIR or Spark's"
                + " local folders.");
  }

  private static Optional<String> describeUnreadableFile(Throwable failure) {
    return findCondition(failure, "FAILED_READ_FILE")
        .map(error -> error.getMessageParameters().get("path"))
        .map(path -> "Cannot read " + path + ": " + brief(rootCause(failure).getMessage()));
  }

  private static String describeBadQuery(AnalysisException error) {
    // Only the full message of a syntax error points at the place. Others would add the plan.
    return brief(error instanceof ParseException ? error.getMessage() : error.getSimpleMessage());
  }

  /** Errors in the data or the surroundings speak for themselves. Any other may be a bug. */
  private static String describeRootCause(Throwable failure) {
    Throwable root = rootCause(failure);
    boolean expected =
        root instanceof IOException
            || root instanceof IllegalArgumentException
            || findCondition(failure, "").isPresent();
    return expected
        ? brief(root.getMessage())
        : brief(root.toString()) + "\nRun again with --verbose for the stack trace.";
  }

  private static String brief(String message) {
    List<String> lines =
        String.valueOf(message)
            .replaceAll(" SQLSTATE: \\w{5}", "")
            .replaceAll("(?s)\n== DataFrame ==.*", "")
            .strip()
            .lines()
            .takeWhile(line -> !line.startsWith("\tat "))
            .limit(MAX_MESSAGE_LINES)
            .map(line -> StringUtils.abbreviateMiddle(line, " ... ", MAX_LINE_CHARS))
            .toList();
    return String.join("\n", lines);
  }

  private static Throwable rootCause(Throwable failure) {
    return ExceptionUtils.getRootCause(failure);
  }

  private static List<Throwable> causes(Throwable failure) {
    return ExceptionUtils.getThrowableList(failure);
  }
}
