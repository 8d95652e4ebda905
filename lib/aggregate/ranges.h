/* Values are counted by ranges that widen as they grow, so percentiles need little room. */
#ifndef JFRF_AGGREGATE_RANGES_H
#define JFRF_AGGREGATE_RANGES_H

#include <stdint.h>

/* The highest value of the range of one that is not negative. Each doubling has `ranges` of them,
 * which is a power of two. */
static inline int64_t jfrf_range_of(int64_t value, unsigned ranges)
{
    const int spare_bits = __builtin_clzll(ranges) - __builtin_clzll((uint64_t)value | 1);
    return spare_bits > 0 ? value | ((INT64_C(1) << spare_bits) - 1) : value;
}

/* The place of a percentile among `count` values in order, from 1. */
static inline uint64_t jfrf_percentile_rank(uint64_t count, unsigned percent)
{
    return count / 100 * percent + (count % 100 * percent + 99) / 100;
}

#endif
