package dev.weir.jobs.input.sql;

import java.util.List;

/** The contexts of one input's columns, which {@link ContextAnalyzer} adds to. */
public interface ColumnContexts {
  /** A SQL expression over the input, and the contexts of its result. */
  record SqlExpression(String sql, List<ColumnContext> contexts) {}

  /** The expressions that mention any of {@code columns}. */
  List<SqlExpression> getExpressions(String[] columns);

  /** Returns whether the context is new. A nested field's {@code path} is {@code column.field}. */
  boolean addContext(String path, ColumnContext context);
}
