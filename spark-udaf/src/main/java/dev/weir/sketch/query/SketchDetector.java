package dev.weir.sketch.query;

import dev.weir.common.Spans;
import dev.weir.sketch.exchange.Exchange;
import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.format.StoredForm;
import dev.weir.sketch.item.ItemBatch;
import dev.weir.sketch.item.ItemKind;
import dev.weir.sketch.item.ItemType;

/**
 * Rejects binary items that are serialized sketches. A builder over them would count the sketches,
 * and not the items in them. Other binary items cost a comparison of their first bytes.
 */
public final class SketchDetector {
  private SketchDetector() {}

  /** Checks a batch of {@code kind} items, before its digest has run. */
  public static void rejectSketches(ItemBatch batch, ItemKind kind) {
    if (kind.type() == ItemType.BINARY) {
      for (int i = 0; i < batch.size; i++) {
        rejectSketch(batch.bytes, Spans.start(batch.items[i]), Spans.length(batch.items[i]));
      }
    }
  }

  static void rejectSketch(byte[] bytes, int start, int length) {
    if (StoredForm.isSketch(bytes, start, length)) {
      throw createException("a sketch", "");
    }
    String family = Exchange.detectFamily(bytes, start, length);
    if (family != null) {
      throw createException(
          "a DataSketches " + family + " image", "Convert it with sketch_import. ");
    }
  }

  private static SketchException createException(String description, String firstStep) {
    return new SketchException(
        ("the item is %s, so the result would describe the sketches and not their items. %sCombine"
                + " sketches with sketch_merge or sketch_union (Sketch.merge in Java). To use the"
                + " bytes as an item, pass hex(x).")
            .formatted(description, firstStep));
  }
}
