package dev.weir.graph.store;

/** Some edges of the input, valid until the next batch. A loop only says that its vertex exists. */
public record EdgeBatch(Ids sources, Ids targets) {
  /** Few enough to stay in the cache. */
  public static final int MAX_EDGES = 1024;

  private static final int FULL_TEXT_BYTES = 1 << 18;

  public EdgeBatch(boolean text) {
    this(new Ids(text), new Ids(text));
  }

  public int size() {
    return sources.count;
  }

  public boolean isFull() {
    return size() >= MAX_EDGES || sources.textBytes() + targets.textBytes() >= FULL_TEXT_BYTES;
  }

  public void clear() {
    sources.clear();
    targets.clear();
  }
}
