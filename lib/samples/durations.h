/* How long the events of each row took. A row has a count for each range of durations, whose weight
 * is the longest in that range. */
#ifndef JFRF_SAMPLES_DURATIONS_H
#define JFRF_SAMPLES_DURATIONS_H

#include "aggregate/counts.h"
#include "aggregate/ranges.h"

struct jfrf_event_duration {
    int64_t ns;
    uint32_t stack, thread, fields;
};

typedef JFRF_ARRAY(struct jfrf_event_duration) jfrf_duration_list;

static inline int64_t jfrf_duration_range(int64_t ns)
{
    return jfrf_range_of(ns, 64);
}

static inline void jfrf_add_durations(struct jfrf_context *context, jfrf_counts *counts,
                                      struct jfrf_count_key key, jfrf_amount range)
{
    const uint32_t id = JFRF_FIND_OR_ADD(context, *counts, &key);
    if (id == JFRF_NONE)
        return;
    jfrf_amount *sum = &counts->items[id].amount;
    *sum = (jfrf_amount){sum->count + range.count, JFRF_MAX(sum->weight, range.weight)};
}

#endif
