package dev.weir.sketch.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.sketch.Sketch;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Properties;

/** The entries of {@code golden-sketches.properties}. */
public final class GoldenSketches {
  private static final Properties ENTRIES = new Properties();

  static {
    try (InputStream in = GoldenSketches.class.getResourceAsStream("/golden-sketches.properties")) {
      ENTRIES.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private GoldenSketches() {}

  /** The entry's value, or null. */
  public static String getEntry(String key) {
    return ENTRIES.getProperty(key);
  }

  public static Sketch readSketch(String key) {
    assertThat(ENTRIES).containsKey(key);
    return Sketch.read(Base64.getDecoder().decode(getEntry(key)));
  }
}
