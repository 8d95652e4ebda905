/* Gives a chunk's samples to a caller's `on_sample`, one by one. It needs no counting before it. */
#ifndef JFRF_SAMPLES_CALLBACK_H
#define JFRF_SAMPLES_CALLBACK_H

#include "frames/named_fields.h"
#include "samples/given_sources.h"
#include "samples/given_stack.h"

/* How much of a chunk is new, where a follower gives it again at each flush. Zero is all of it. */
struct jfrf_flush {
    uint64_t given_size; /* the samples in these first bytes have been given */
    bool is_open;        /* it is read only for its samples, and will come again */
};

/* Zeroed but for its first three members, it is ready. The rest is used again for each chunk. */
struct jfrf_delivery {
    jfrf_sample_callback *callback;
    void *user;
    struct jfrf_type_table *types; /* that the caller's frames point to */

    struct jfrf_given_sources sources;
    uint64_t tried, given; /* samples, before and after the filters */

    struct jfrf_open_chunk *open;
    struct jfrf_filters filters;
    struct jfrf_stack_editor editor;
    struct jfrf_stack_run run;
    struct jfrf_given_stack stack;
    jfrf_sample sample;
    uint32_t source_number, last_stack_id;
    jfrf_named_value fields[JFRF_MOST_NAMED_FIELDS];
    JFRF_ARRAY(struct jfrf_known_stack) stacks;     /* by position in the pool */
    jfrf_ids classes;                               /* likewise, if the editor needs them */
    JFRF_ARRAY(struct jfrf_waiting_sample) waiting; /* for their stacks to be loaded */
    jfrf_ids unloaded;                              /* those stacks */
};

/* Samples are weighed by the settings in `stats`. A callback that has had enough cancels the
 * context. */
void jfrf_deliver_samples(struct jfrf_delivery *delivery, struct jfrf_open_chunk *open,
                          const jfrf_stats *stats, struct jfrf_flush flush);

void jfrf_delivery_release(struct jfrf_context *context, struct jfrf_delivery *delivery);

#endif
