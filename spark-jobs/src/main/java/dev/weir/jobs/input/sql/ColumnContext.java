package dev.weir.jobs.input.sql;

/** How a query consumes the values of a text column. It restricts the types that are correct. */
public enum ColumnContext {
  /** Cast to STRING or parsed by a pattern, so the spelling must be preserved. */
  TEXT,
  /** Grouped, deduplicated or tested for equality. */
  KEY,
  /** Sorted, or compared by an inequality. */
  ORDER,
  /** Trimmed and then ordered, so compared as text whatever its type. */
  TEXT_ORDER,
  /** Only printed, so fractions that are not formatted alike keep their spelling. */
  PRINTED,
  /** Only written to a typed format, where two spellings of a fraction must stay distinct. */
  STORED,
  /** The argument of min, max, a quantile or a sum. Implies {@link #ORDER}. */
  MEASURE,
  /** Cast from STRING to a number. */
  NUMBER,
  /** Parsed as a date or timestamp without a pattern. */
  DATE,
  /** Cast from a number to a timestamp, as seconds since 1970. */
  EPOCH
}
