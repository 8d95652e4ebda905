/* How much of the heap is live, and whether that grows. */
#ifndef JFRF_ANALYSIS_LIVE_HEAP_H
#define JFRF_ANALYSIS_LIVE_HEAP_H

#include "profile/input_summary.h"

enum jfrf_heap_trend { JFRF_TREND_UNKNOWN, JFRF_STEADY, JFRF_GROWING };

struct jfrf_live_heap {
    int64_t bytes;      /* the latest, or -1 if it is unknown */
    int64_t most_bytes; /* -Xmx, or -1 if it is unknown */
    /* Only young collections were seen of late, so `bytes` and any growth may be old garbage. */
    bool is_upper_bound;
    bool is_full;       /* at some time, full collections freed next to nothing */
    bool ran_short;     /* that, or the live heap came close to the limit */
    bool was_emptied;   /* it ran short, and was under half full at some later time */
    bool has_recovered; /* it was full, and is now under half full */
    enum jfrf_heap_trend trend;

    /* Of the stretch in which it grew. All are 0 unless it is JFRF_GROWING. */
    double bytes_per_second, seconds;
    int64_t from_bytes, to_bytes;
};

struct jfrf_live_heap jfrf_live_heap_of(const struct jfrf_input_summary *input);

static inline bool jfrf_heap_leaks(const struct jfrf_live_heap *heap)
{
    return heap->trend == JFRF_GROWING && !heap->is_upper_bound;
}

#endif
