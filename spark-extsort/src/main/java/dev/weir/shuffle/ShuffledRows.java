package dev.weir.shuffle;

import dev.weir.common.sql.BatchedRows;
import dev.weir.common.sql.InputBatch;
import dev.weir.sort.Slices;
import dev.weir.sort.row.KeyEncoder;
import dev.weir.sort.row.PackedBatch;
import dev.weir.sort.row.PackedRows;
import dev.weir.sort.row.RowLayout;
import dev.weir.sort.row.RowUnpacker;
import dev.weir.sort.sql.RangedInput;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** A reduce task's input. Spark's operators take it as rows, and Weir's as packed batches. */
final class ShuffledRows extends PackedRows implements BatchedRows, RangedInput {
  private final SlotReader reader;
  private final SlotReader.Share share;
  private final List<KeyEncoder.Order> slotOrder;
  private final PackedBatch batch;
  private SlotReader.Fetch whole;

  /** {@code slotOrder} is empty unless the slots are best read one by one. */
  ShuffledRows(
      SlotReader reader,
      SlotReader.Share share,
      RowLayout layout,
      List<KeyEncoder.Order> slotOrder) {
    super(new RowUnpacker(layout));
    this.reader = reader;
    this.share = share;
    this.slotOrder = slotOrder;
    this.batch = new PackedBatch(layout);
  }

  @Override
  protected Slices nextBatch() {
    whole = whole == null ? reader.new Fetch(share) : whole;
    return whole.next();
  }

  @Override
  public Iterator<InputBatch> batches() {
    return new Batches(reader.new Fetch(share));
  }

  @Override
  public Iterator<Iterator<InputBatch>> rangesBy(List<KeyEncoder.Order> order) {
    if (slotOrder.isEmpty()
        || !order.subList(0, Math.min(order.size(), slotOrder.size())).equals(slotOrder)) {
      return List.of(batches()).iterator();
    }
    return new Iterator<>() {
      private int slot = share.firstSlot();

      // The next slot is fetched while this one is sorted.
      private SlotReader.Fetch coming = fetch();

      @Override
      public boolean hasNext() {
        return coming != null;
      }

      @Override
      public Iterator<InputBatch> next() {
        Batches range = new Batches(coming);
        coming = fetch();
        return range;
      }

      private SlotReader.Fetch fetch() {
        if (slot == share.endSlot()) {
          return null;
        }
        var next = new SlotReader.Share(share.firstMap(), share.endMap(), slot, ++slot);
        return reader.new Fetch(next);
      }
    };
  }

  private final class Batches implements Iterator<InputBatch> {
    private final SlotReader.Fetch fetch;
    private Slices rows;
    private boolean ended;

    Batches(SlotReader.Fetch fetch) {
      this.fetch = fetch;
    }

    @Override
    public boolean hasNext() {
      if (rows == null && !ended) {
        rows = fetch.next();
        ended = rows == null;
      }
      return !ended;
    }

    @Override
    public InputBatch next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      batch.show(rows);
      rows = null;
      return batch;
    }
  }
}
