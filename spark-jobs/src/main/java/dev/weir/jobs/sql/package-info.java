/** Checks on the analyzed plans of the statements that {@code weir sql} runs. */
package dev.weir.jobs.sql;
