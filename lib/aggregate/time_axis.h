/* Time in buckets, which are numbered from the epoch. Their width doubles whenever there are too
 * many, so the result does not depend on the order in which things were added. */
#ifndef JFRF_AGGREGATE_TIME_AXIS_H
#define JFRF_AGGREGATE_TIME_AXIS_H

#include "base/quantity.h"
#include "base/table.h"

struct jfrf_time_axis {
    int64_t interval_ms;
    unsigned doublings; /* of the interval, to give a bucket's width */
};

static inline int64_t jfrf_bucket_start_ms(struct jfrf_time_axis axis, int64_t bucket)
{
    return (int64_t)(((uint64_t)bucket << axis.doublings) * (uint64_t)axis.interval_ms);
}

static inline int64_t jfrf_bucket_width_ms(struct jfrf_time_axis axis)
{
    return jfrf_bucket_start_ms(axis, 1);
}

/* The bucket of the wider axis `to` in which one of `from` starts. */
JFRF_INLINE int64_t jfrf_rebucket(int64_t bucket, struct jfrf_time_axis from,
                                  struct jfrf_time_axis to)
{
    if (JFRF_LIKELY(from.interval_ms == to.interval_ms))
        return bucket >> (to.doublings - from.doublings);
    return jfrf_floor_divide(jfrf_bucket_start_ms(from, bucket), jfrf_bucket_width_ms(to));
}

typedef JFRF_ARRAY(int64_t) jfrf_buckets;

/* Sorts the buckets, and returns how many doublings leave at most `most` distinct ones. */
unsigned jfrf_doublings_needed(jfrf_buckets *buckets, size_t most);

#endif
