"""Weir's SQL functions as columns, for classic PySpark and Spark Connect.

A string names a column where a sketch, a builder's item or a weight goes. Elsewhere it is a
constant. This file is generated from the functions' descriptions, by PythonFunctionsTest.
"""

from __future__ import annotations

from datetime import timedelta

from pyspark.sql import Column
from pyspark.sql.types import DataType

from weir import _calls
from weir._calls import ColumnOrName, Value, Weight


def hll_sketch(
    x: ColumnOrName,
    precision: int = 14,
) -> Column:
    """
    Builds a HyperLogLog sketch, which counts distinct items with a standard error of 1.04 /
    sqrt(2^precision): 0.8% by default.

    :param x: The item: any type that GROUP BY takes. NULLs are skipped.
    :param precision: The sketch has 2^precision registers of half a byte. A constant: a whole
        number from 4 to 21. Default 14.
    """
    return _calls.call(
        "hll_sketch",
        _calls.column(x),
        _calls.value(precision),
    )


def cms_sketch(
    x: ColumnOrName,
    epsilon: float = 0.001,
    delta: float = 0.0001,
    weight: Weight = 1,
    seed: int = 9001,
) -> Column:
    """
    Builds a Count-Min sketch, which estimates any item's frequency: never too low, and too
    high by more than epsilon * total only with probability delta.

    :param x: The item: any type that GROUP BY takes. NULLs are skipped.
    :param epsilon: The error, as a share of the total weight. A constant: a number from
        0.000001 to 0.5. Default 0.001.
    :param delta: The chance of a larger error. A constant: a number from 0.000000001 to 0.5.
        Default 0.0001.
    :param weight: How much the row counts: a column of whole numbers, never negative. 0 and
        NULL skip the row. Default 1.
    :param seed: The hash seed. A constant: any BIGINT. Default 9001.
    """
    return _calls.call(
        "cms_sketch",
        _calls.column(x),
        _calls.value(epsilon),
        _calls.value(delta),
        _calls.column(weight),
        _calls.value(seed),
    )


def kll_quantiles(
    x: ColumnOrName,
    k: int = 200,
    weight: Weight = 1,
) -> Column:
    """
    Builds a KLL quantile sketch. It is exact up to k values; then ranks are off by up to
    about 2 / k, 1% by default.

    :param x: The item: numbers, dates or timestamps. NULLs are skipped.
    :param k: The sketch keeps up to about 3k values. A constant: a whole number from 8 to
        65535. Default 200.
    :param weight: How much the row counts: a column of whole numbers, never negative. 0 and
        NULL skip the row. Default 1.
    """
    return _calls.call(
        "kll_quantiles",
        _calls.column(x),
        _calls.value(k),
        _calls.column(weight),
    )


def space_saving_topk(
    x: ColumnOrName,
    capacity: int = 1000,
    weight: Weight = 1,
) -> Column:
    """
    Builds a Space-Saving sketch of the most frequent items. Counts are exact up to capacity
    distinct items, and then too high by less than total / capacity.

    :param x: The item: any type that GROUP BY takes. NULLs are skipped.
    :param capacity: How many items are stored. A constant: a whole number from 1 to 1000000.
        Default 1000.
    :param weight: How much the row counts: a column of whole numbers, never negative. 0 and
        NULL skip the row. Default 1.
    """
    return _calls.call(
        "space_saving_topk",
        _calls.column(x),
        _calls.value(capacity),
        _calls.column(weight),
    )


def reservoir_sample(
    x: ColumnOrName,
    k: int = 100,
    weight: Weight = 1,
    seed: int | None = None,
) -> Column:
    """
    Draws k rows at random without replacement: uniformly, or each in turn with a chance in
    proportion to its weight.

    :param x: The item: any type that GROUP BY takes. NULLs are skipped.
    :param k: The size of the sample. A constant: a whole number from 1 to 1000000. Default
        100.
    :param weight: How much the row counts: a column of numbers, never negative. 0 and NULL
        skip the row. Default 1.
    :param seed: Makes the sample repeat, given the same rows in the same partitions and
        order. A constant: any BIGINT. By default each query draws a fresh one.
    """
    return _calls.call(
        "reservoir_sample",
        _calls.column(x),
        _calls.value(k),
        _calls.column(weight),
        _calls.value(seed),
    )


def ddsketch_quantiles(
    x: ColumnOrName,
    relative_accuracy: float = 0.01,
    weight: Weight = 1,
) -> Column:
    """
    Builds a DDSketch, whose every quantile is within relative_accuracy of the true value. It
    suits tails, such as the p99.9 of a latency.

    :param x: The item: numbers. NULLs are skipped.
    :param relative_accuracy: The most that a quantile is off, as a share of its true value. A
        constant: a number from 0.00001 to 0.5. Default 0.01.
    :param weight: How much the row counts: a column of whole numbers, never negative. 0 and
        NULL skip the row. Default 1.
    """
    return _calls.call(
        "ddsketch_quantiles",
        _calls.column(x),
        _calls.value(relative_accuracy),
        _calls.column(weight),
    )


def theta_sketch(
    x: ColumnOrName,
    precision: int = 12,
) -> Column:
    """
    Builds a theta sketch, for distinct counts of sets and of their intersections and
    differences. It is exact up to 2^precision items, and then has a standard error of 1 /
    sqrt(2^precision): 1.6% by default.

    :param x: The item: any type that GROUP BY takes. NULLs are skipped.
    :param precision: The sketch keeps up to 2^precision hashes of 8 bytes. A constant: a
        whole number from 4 to 26. Default 12.
    """
    return _calls.call(
        "theta_sketch",
        _calls.column(x),
        _calls.value(precision),
    )


def fm_sketch(
    x: ColumnOrName,
    bitmaps: int = 1024,
) -> Column:
    """
    Builds a Flajolet-Martin sketch, which counts distinct items with a standard error of 0.65
    / sqrt(bitmaps): 2% by default.

    :param x: The item: any type that GROUP BY takes. NULLs are skipped.
    :param bitmaps: How many bitmaps, of about 3 bytes each. A constant: a power of two from
        16 to 65536. Default 1024.
    """
    return _calls.call(
        "fm_sketch",
        _calls.column(x),
        _calls.value(bitmaps),
    )


def count_sketch(
    x: ColumnOrName,
    epsilon: float = 0.01,
    delta: float = 0.01,
    weight: Weight = 1,
    seed: int = 9001,
) -> Column:
    """
    Builds a Count Sketch, which estimates any item's frequency in a stream with deletions:
    negative weights. The estimate is as likely too low as too high.

    :param x: The item: any type that GROUP BY takes. NULLs are skipped.
    :param epsilon: The error, as a share of the root of the sum of all items' squared
        frequencies. A constant: a number from 0.001 to 0.5. Default 0.01.
    :param delta: The chance of a larger error. A constant: a number from 0.000000001 to 0.5.
        Default 0.01.
    :param weight: How much the row counts: a column of whole numbers, negative for a
        deletion. 0 and NULL skip the row. Default 1.
    :param seed: The hash seed. A constant: any BIGINT. Default 9001.
    """
    return _calls.call(
        "count_sketch",
        _calls.column(x),
        _calls.value(epsilon),
        _calls.value(delta),
        _calls.column(weight),
        _calls.value(seed),
    )


def misra_gries_topk(
    x: ColumnOrName,
    capacity: int = 1000,
    weight: Weight = 1,
) -> Column:
    """
    Builds a Misra-Gries sketch of the most frequent items. Counts are exact up to capacity
    distinct items, and then too low by less than total / capacity.

    :param x: The item: any type that GROUP BY takes. NULLs are skipped.
    :param capacity: How many items are stored. A constant: a whole number from 1 to 1000000.
        Default 1000.
    :param weight: How much the row counts: a column of whole numbers, never negative. 0 and
        NULL skip the row. Default 1.
    """
    return _calls.call(
        "misra_gries_topk",
        _calls.column(x),
        _calls.value(capacity),
        _calls.column(weight),
    )


def cms_topk(
    x: ColumnOrName,
    capacity: int = 100,
    epsilon: float = 0.001,
    delta: float = 0.0001,
    weight: Weight = 1,
    seed: int = 9001,
) -> Column:
    """
    Builds a Count-Min sketch that also keeps its most frequent items. It estimates any item's
    frequency as cms_sketch does, whether the item is kept or not.

    :param x: The item: any type that GROUP BY takes. NULLs are skipped.
    :param capacity: How many items are stored. A constant: a whole number from 1 to 1000000.
        Default 100.
    :param epsilon: The error, as a share of the total weight. A constant: a number from
        0.000001 to 0.5. Default 0.001.
    :param delta: The chance of a larger error. A constant: a number from 0.000000001 to 0.5.
        Default 0.0001.
    :param weight: How much the row counts: a column of whole numbers, never negative. 0 and
        NULL skip the row. Default 1.
    :param seed: The hash seed. A constant: any BIGINT. Default 9001.
    """
    return _calls.call(
        "cms_topk",
        _calls.column(x),
        _calls.value(capacity),
        _calls.value(epsilon),
        _calls.value(delta),
        _calls.column(weight),
        _calls.value(seed),
    )


def bloom_sketch(
    x: ColumnOrName,
    expected_items: int = 1000000,
    fpp: float = 0.01,
    seed: int = 9001,
) -> Column:
    """
    Builds a Bloom filter, which finds every item that it holds, and of other items about the
    share fpp: more if it holds more than expected_items.

    :param x: The item: any type that GROUP BY takes. NULLs are skipped.
    :param expected_items: How many distinct items the filter is to hold, after all merges. A
        constant: a whole number from 1 to 400000000. Default 1000000.
    :param fpp: The share of other items that it then claims to hold. A constant: a number
        from 0.000000000001 to 0.75. Default 0.01.
    :param seed: The hash seed. A constant: any BIGINT. Default 9001.
    """
    return _calls.call(
        "bloom_sketch",
        _calls.column(x),
        _calls.value(expected_items),
        _calls.value(fpp),
        _calls.value(seed),
    )


def tdigest_quantiles(
    x: ColumnOrName,
    compression: int = 200,
    weight: Weight = 1,
) -> Column:
    """
    Builds a t-digest, which interpolates quantiles. It is exact up to compression distinct
    values; then it is most accurate in the tails, but promises no error.

    :param x: The item: numbers, dates or timestamps. NULLs are skipped.
    :param compression: The sketch keeps somewhat more than this many clusters of values. A
        constant: a whole number from 10 to 10000. Default 200.
    :param weight: How much the row counts: a column of whole numbers, never negative. 0 and
        NULL skip the row. Default 1.
    """
    return _calls.call(
        "tdigest_quantiles",
        _calls.column(x),
        _calls.value(compression),
        _calls.column(weight),
    )


def gk_quantiles(
    x: ColumnOrName,
    epsilon: float = 0.01,
    weight: Weight = 1,
) -> Column:
    """
    Builds a Greenwald-Khanna sketch, whose every quantile is a value that occurred, and
    certainly within epsilon of its rank.

    :param x: The item: numbers, dates or timestamps. NULLs are skipped.
    :param epsilon: The most that a rank is off. A constant: a number from 0.000001 to 0.5.
        Default 0.01.
    :param weight: How much the row counts: a column of whole numbers, never negative. 0 and
        NULL skip the row. Default 1.
    """
    return _calls.call(
        "gk_quantiles",
        _calls.column(x),
        _calls.value(epsilon),
        _calls.column(weight),
    )


def dgim_sketch(
    event_time: ColumnOrName,
    window_length: int | timedelta,
    epsilon: float = 0.01,
    weight: Weight = 1,
) -> Column:
    """
    Builds a DGIM sketch, which counts the events since any time in a sliding window,
    certainly within epsilon, in whatever order they came.

    :param event_time: The item: timestamps, dates or whole numbers. NULLs are skipped.
    :param window_length: How far back from the latest event the sketch answers: an interval
        if the times are timestamps or dates, and otherwise a number. A constant: an interval or a
        whole number above 0.
    :param epsilon: The most that a count is off, as a share of its true value. A constant: a
        number from 0.0001 to 0.5. Default 0.01.
    :param weight: How much the row counts: a column of whole numbers, never negative. 0 and
        NULL skip the row. Default 1.
    """
    return _calls.call(
        "dgim_sketch",
        _calls.column(event_time),
        _calls.value(window_length),
        _calls.value(epsilon),
        _calls.column(weight),
    )


def sketch_merge(
    s: ColumnOrName,
) -> Column:
    """
    Merges sketches into one that answers for all their rows; NULL if there are none.

    :param s: Sketches of one family. NULLs are skipped.
    """
    return _calls.call(
        "sketch_merge",
        _calls.column(s),
    )


def sketch_intersect_agg(
    s: ColumnOrName,
) -> Column:
    """
    The sketch of the items that are in every row's sketch; NULL if there are none.

    :param s: Theta sketches. NULLs are skipped.
    """
    return _calls.call(
        "sketch_intersect_agg",
        _calls.column(s),
    )


def sketch_union(
    a: ColumnOrName,
    b: ColumnOrName | None = None,
    *more: ColumnOrName,
) -> Column:
    """
    Merges the sketches of one row, skipping NULLs; NULL if there are none.

    :param a: A sketch.
    :param b: A sketch of the same family.
    :param more: More of them.
    """
    return _calls.call(
        "sketch_union",
        _calls.column(a),
        _calls.column(b),
        *map(_calls.column, more),
    )


def sketch_add(
    s: ColumnOrName,
    item: Value,
    weight: Weight | None = None,
) -> Column:
    """
    Returns the sketch with one more item, its parameters kept.

    :param s: A sketch.
    :param item: The item. NULL changes nothing.
    :param weight: How much it counts, as in the builder.
    """
    return _calls.call(
        "sketch_add",
        _calls.column(s),
        _calls.required(_calls.value(item)),
        _calls.column(weight),
    )


def sketch_info(
    s: ColumnOrName,
) -> Column:
    """
    Describes a sketch: STRUCT<family, format_version, item_type, parameters, total_weight,
    size_bytes, is_empty, answers>. total_weight is NULL for the families that ignore repeats,
    and where it is not a whole number.

    :param s: A sketch.
    """
    return _calls.call(
        "sketch_info",
        _calls.column(s),
    )


def sketch_distinct(
    s: ColumnOrName,
) -> Column:
    """
    Estimates the number of distinct items.

    :param s: A sketch.
    """
    return _calls.call(
        "sketch_distinct",
        _calls.column(s),
    )


def sketch_distinct_bounds(
    s: ColumnOrName,
    confidence: Value | None = None,
) -> Column:
    """
    The number of distinct items as STRUCT<estimate, lower, upper>.

    :param s: A sketch.
    :param confidence: The chance that the bounds hold: above 0 and below 1. Default 0.95.
    """
    return _calls.call(
        "sketch_distinct_bounds",
        _calls.column(s),
        _calls.value(confidence),
    )


def sketch_frequency(
    s: ColumnOrName,
    item: Value,
) -> Column:
    """
    Estimates the total weight of an item.

    :param s: A sketch.
    :param item: An item of the sketch's kind, or a number that converts exactly.
    """
    return _calls.call(
        "sketch_frequency",
        _calls.column(s),
        _calls.required(_calls.value(item)),
    )


def sketch_frequency_bounds(
    s: ColumnOrName,
    item: Value,
    confidence: Value | None = None,
) -> Column:
    """
    The total weight of an item as STRUCT<estimate, lower, upper>.

    :param s: A sketch.
    :param item: An item of the sketch's kind, or a number that converts exactly.
    :param confidence: The chance that the bounds hold: above 0 and below 1. Default 0.95.
    """
    return _calls.call(
        "sketch_frequency_bounds",
        _calls.column(s),
        _calls.required(_calls.value(item)),
        _calls.value(confidence),
    )


def sketch_contains(
    s: ColumnOrName,
    item: Value,
    max_fpp: Value | None = None,
) -> Column:
    """
    Whether a Bloom filter may contain an item. False is certain. It is an error if the
    filter's false positive rate exceeds max_fpp.

    :param s: A sketch.
    :param item: An item of the sketch's kind, or a number that converts exactly.
    :param max_fpp: The highest acceptable false positive rate: above 0 and at most 1. By
        default ten times the filter's fpp.
    """
    return _calls.call(
        "sketch_contains",
        _calls.column(s),
        _calls.required(_calls.value(item)),
        _calls.value(max_fpp),
    )


def sketch_window_count(
    s: ColumnOrName,
    since: Value,
) -> Column:
    """
    Estimates the number of events at or after a time.

    :param s: A sketch.
    :param since: A time like the sketch's, at most window_length before its latest event.
    """
    return _calls.call(
        "sketch_window_count",
        _calls.column(s),
        _calls.required(_calls.value(since)),
    )


def sketch_window_count_bounds(
    s: ColumnOrName,
    since: Value,
    confidence: Value | None = None,
) -> Column:
    """
    The count since a time as STRUCT<estimate, lower, upper>. The bounds are certain.

    :param s: A sketch.
    :param since: A time like the sketch's, at most window_length before its latest event.
    :param confidence: The chance that the bounds hold: above 0 and below 1. Default 0.95.
    """
    return _calls.call(
        "sketch_window_count_bounds",
        _calls.column(s),
        _calls.required(_calls.value(since)),
        _calls.value(confidence),
    )


def sketch_topk(
    s: ColumnOrName,
    k: Value,
    type: str | DataType | None = None,
) -> Column:
    """
    The k most frequent items as ARRAY<STRUCT<item, count, lower, upper, guaranteed>>, largest
    first, ties by item. The bounds are certain. guaranteed means that no item outside the
    list can outweigh it.

    :param s: A sketch.
    :param k: How many items, at least 1.
    :param type: The items' type, such as 'bigint'. By default they are strings.
    """
    return _calls.call(
        "sketch_topk",
        _calls.column(s),
        _calls.required(_calls.value(k)),
        _calls.value(type),
    )


def sketch_heavy_hitters(
    s: ColumnOrName,
    share: Value,
    type: str | DataType | None = None,
) -> Column:
    """
    Every item that may exceed a share of the total weight, as in sketch_topk. guaranteed
    means that it certainly does. It is an error if an item that the sketch no longer holds
    could.

    :param s: A sketch.
    :param share: From 0 to 1.
    :param type: The items' type, such as 'bigint'. By default they are strings.
    """
    return _calls.call(
        "sketch_heavy_hitters",
        _calls.column(s),
        _calls.required(_calls.value(share)),
        _calls.value(type),
    )


def sketch_sample(
    s: ColumnOrName,
    type: str | DataType | None = None,
) -> Column:
    """
    The sampled items in the order drawn, so that every prefix is a sample too.

    :param s: A sketch.
    :param type: The items' type, such as 'bigint'. By default they are strings.
    """
    return _calls.call(
        "sketch_sample",
        _calls.column(s),
        _calls.value(type),
    )


def sketch_intersect(
    a: ColumnOrName,
    b: ColumnOrName,
) -> Column:
    """
    The sketch of the items that are in both. A NULL sketch is an empty set; the result is
    NULL only if both are.

    :param a: A theta sketch.
    :param b: Another, of the same kind of item.
    """
    return _calls.call(
        "sketch_intersect",
        _calls.column(a),
        _calls.column(b),
    )


def sketch_difference(
    a: ColumnOrName,
    b: ColumnOrName,
) -> Column:
    """
    The sketch of the items that are in a and not in b. A NULL sketch is an empty set; the
    result is NULL only if both are.

    :param a: A theta sketch.
    :param b: Another, of the same kind of item.
    """
    return _calls.call(
        "sketch_difference",
        _calls.column(a),
        _calls.column(b),
    )


def sketch_jaccard(
    a: ColumnOrName,
    b: ColumnOrName,
) -> Column:
    """
    The share of the items in either sketch that are in both; 1 if both are empty. A NULL
    sketch is an empty set; the result is NULL only if both are.

    :param a: A theta sketch.
    :param b: Another, of the same kind of item.
    """
    return _calls.call(
        "sketch_jaccard",
        _calls.column(a),
        _calls.column(b),
    )


def sketch_quantile(
    s: ColumnOrName,
    rank: Value,
    type: str | DataType | None = None,
) -> Column:
    """
    The smallest value whose rank is at least this one; an array for an array of ranks; NULL
    if the sketch is empty.

    :param s: A sketch.
    :param rank: From 0 to 1, or an array of such.
    :param type: The values' type. Default 'double'; dates and timestamps need their own.
    """
    return _calls.call(
        "sketch_quantile",
        _calls.column(s),
        _calls.required(_calls.value(rank)),
        _calls.value(type),
    )


def sketch_quantile_bounds(
    s: ColumnOrName,
    rank: Value,
    type: str | DataType | None = None,
    confidence: Value | None = None,
) -> Column:
    """
    A quantile as STRUCT<estimate, lower, upper>. The bounds are rounded outwards to the type.
    The confidence may stand in the type's place.

    :param s: A sketch.
    :param rank: From 0 to 1, or an array of such.
    :param type: The values' type. Default 'double'; dates and timestamps need their own.
    :param confidence: The chance that the bounds hold: above 0 and below 1. Default 0.95.
    """
    return _calls.call(
        "sketch_quantile_bounds",
        _calls.column(s),
        _calls.required(_calls.value(rank)),
        _calls.value(type),
        _calls.value(confidence),
    )


def sketch_rank(
    s: ColumnOrName,
    value: Value,
) -> Column:
    """
    The share of values at or below this one; NULL if the sketch is empty.

    :param s: A sketch.
    :param value: A number, or a date or timestamp like the sketch's.
    """
    return _calls.call(
        "sketch_rank",
        _calls.column(s),
        _calls.required(_calls.value(value)),
    )


def sketch_histogram(
    s: ColumnOrName,
    bins: Value,
    type: str | DataType | None = None,
) -> Column:
    """
    ARRAY<STRUCT<low, high, count>>. A bin counts the values above low and up to high, the
    first also those at low. The counts add up to the total weight.

    :param s: A sketch.
    :param bins: A number of equal bins from the least value to the greatest; or an array of
        rising splits, for a bin up to each and one above the last.
    :param type: The values' type. Default 'double'; dates and timestamps need their own.
    """
    return _calls.call(
        "sketch_histogram",
        _calls.column(s),
        _calls.required(_calls.value(bins)),
        _calls.value(type),
    )


def sketch_import(
    bytes: ColumnOrName,
    family: Value,
    item_type: str | DataType,
) -> Column:
    """
    The sketch in an Apache DataSketches image, such as Spark's hll_sketch_agg makes.

    :param bytes: The image.
    :param family: A constant: 'hll', 'kll', 'theta', 'tdigest', 'frequent_items',
        'reservoir', 'bloom'.
    :param item_type: The type of the items that went into it, such as 'bigint'. The image
        does not say.
    """
    return _calls.call(
        "sketch_import",
        _calls.column(bytes),
        _calls.required(_calls.value(family)),
        _calls.required(_calls.value(item_type)),
    )


def sketch_export(
    s: ColumnOrName,
    type: str | DataType | None = None,
) -> Column:
    """
    The sketch as an Apache DataSketches image, which Spark's own functions read.

    :param s: A sketch.
    :param type: For KLL, 'double' or 'float'. By default whole numbers, dates and timestamps
        are written as 'bigint', and other numbers as 'double'.
    """
    return _calls.call(
        "sketch_export",
        _calls.column(s),
        _calls.value(type),
    )


def weir_version() -> Column:
    """
    Weir's version, which shows that it is installed.
    """
    return _calls.call(
        "weir_version",
    )
