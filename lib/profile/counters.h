/* Totals over a JVM's life that never go down, and whose number is bounded.
 *
 * Each chunk adds what its own best samplers took, so a change of sampler takes nothing back. An
 * open chunk is added again as it grows, and then only what is more than before counts. */
#ifndef JFRF_PROFILE_COUNTERS_H
#define JFRF_PROFILE_COUNTERS_H

#include "profile/chunk_job.h"

/* Each comment gives a count's key: symbol, number, type. */
enum jfrf_counter_table {
    JFRF_SAMPLE_COUNTER,   /* -, kind of profile */
    JFRF_WEIGHT_COUNTER,   /* -, kind of profile, unit */
    JFRF_LEAF_COUNTER,     /* -, kind of profile, kind of frame */
    JFRF_EVENT_COUNTER,    /* type's name */
    JFRF_RECORDED_COUNTER, /* these two are in nanoseconds */
    JFRF_GC_PAUSE_COUNTER,
};

/* Zeroed, it is empty. */
struct jfrf_counters {
    jfrf_counts counts; /* each value is an amount's `count` */
    struct jfrf_interned names;
};

/* `counted` is what the same chunk has added so far, and starts empty. */
void jfrf_counters_add(struct jfrf_context *context, struct jfrf_counters *counters,
                       jfrf_counts *counted, const struct jfrf_request *request,
                       const struct jfrf_chunk_result *chunk);

void jfrf_counters_release(struct jfrf_context *context, struct jfrf_counters *counters);

#endif
