package dev.weir.compatibility;

/** How a result with Weir compares. The baseline is the same pass with Weir's switches off. */
enum Verdict {
  /** The result is the expected one. */
  EXPECTED,

  /** The rows are not the expected ones, but equal the baseline's. */
  BASELINE_ROWS,

  /** The error is not the expected result, but equals the baseline's. */
  BASELINE_ERROR,

  /** The result differs from the baseline only in the order of rows with equal sort keys. */
  TIE_ORDER,

  /** Weir changes the result. */
  DIFFERENT
}
