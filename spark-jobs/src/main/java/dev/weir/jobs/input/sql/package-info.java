/** Derives from analyzed plans how a query uses the columns of a text input. */
package dev.weir.jobs.input.sql;
