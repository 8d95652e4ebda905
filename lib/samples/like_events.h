/* Where millions of events come from few places, those that agree in their keys and their bucket
 * are added up as they are decoded, and only the first of them is read as a sample. */
#ifndef JFRF_SAMPLES_LIKE_EVENTS_H
#define JFRF_SAMPLES_LIKE_EVENTS_H

#include "aggregate/counts.h"

/* The events that are like a first one. None is earlier than it. */
struct jfrf_repeats {
    jfrf_amount amount;
    uint64_t largest_weight;
    uint64_t last_ticks;
    uint32_t offset; /* of the first */
};

/* Working memory, used again from chunk to chunk. */
struct jfrf_like_events {
    jfrf_ids firsts;                         /* offsets, in file order */
    JFRF_ARRAY(struct jfrf_repeats) repeats; /* of each */
};

struct jfrf_sample_source;

/* False if the samples need more than their keys tell, or too few are alike. */
bool jfrf_join_like_events(struct jfrf_like_events *like, const struct jfrf_sample_source *source);

static inline void jfrf_like_events_release(struct jfrf_context *context,
                                            struct jfrf_like_events *like)
{
    JFRF_RELEASE(context, like->firsts);
    JFRF_RELEASE(context, like->repeats);
}

#endif
