/* Samples that the caller gives one by one. Together they are one input. */
#ifndef JFRF_SAMPLES_OWN_SAMPLES_H
#define JFRF_SAMPLES_OWN_SAMPLES_H

#include "samples/input_samplers.h"

/* Samples wait in batches, so memory does not grow with their number. */
struct jfrf_own_samples {
    struct jfrf_symbols *symbols;
    const struct jfrf_request *request;
    jfrf_stats *stats;
    jfrf_input_samplers *samplers;

    struct jfrf_window window;
    struct jfrf_interned stacks;        /* of the batch: frame ids, then whether it is truncated */
    JFRF_ARRAY(jfrf_group_list) groups; /* by sampler */
    size_t waiting;                     /* frames and groups */
    jfrf_ids frames;
    struct jfrf_buffer text;
    struct jfrf_counter counter;
};

/* The samples are counted into `stats` and `samplers`, which start empty. */
void jfrf_own_samples_init(struct jfrf_own_samples *own, struct jfrf_symbols *symbols,
                           const struct jfrf_request *request, jfrf_stats *stats,
                           jfrf_input_samplers *samplers);

jfrf_status jfrf_own_samples_add(struct jfrf_own_samples *own, const jfrf_sample *sample,
                                 jfrf_error *error);

/* Counts those that still wait, and tells whether there were any at all. */
bool jfrf_own_samples_finish(struct jfrf_own_samples *own);

void jfrf_own_samples_release(struct jfrf_own_samples *own);

#endif
