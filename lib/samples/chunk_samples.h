/* Counts a chunk's samples, of every kind of profile. */
#ifndef JFRF_SAMPLES_CHUNK_SAMPLES_H
#define JFRF_SAMPLES_CHUNK_SAMPLES_H

#include "frames/stack_loader.h"
#include "samples/counter.h"
#include "samples/intake.h"
#include "samples/unfreed.h"

/* One sampler's part in a chunk, before the settings of earlier chunks are applied to it. */
struct jfrf_chunk_sampler {
    const struct jfrf_sampler_type *type;
    uint32_t event; /* its name */
    enum jfrf_sample_states states;
    bool is_profiler;
    bool is_by_event; /* it is the option `event` */
    bool may_be_main;
    bool is_counted;  /* otherwise, only `events` is known */
    bool has_periods; /* its weights include them, for they changed within the chunk */
    bool is_adjusted; /* its samples differ from the events as they were recorded */
    uint64_t events;
    jfrf_amount in_window; /* whatever the other filters are */
    int64_t covered_ns;    /* the time in which it took samples */
    struct jfrf_counted counted;
    struct jfrf_blocks blocks; /* in place of counts, if its type has `freed_by` */
};

typedef JFRF_ARRAY(struct jfrf_chunk_sampler) jfrf_chunk_samplers;

void jfrf_chunk_samplers_release(struct jfrf_context *context, jfrf_chunk_samplers *samplers);

/* Working memory, used again from chunk to chunk. */
struct jfrf_chunk_counter {
    struct jfrf_open_chunk *open;
    struct jfrf_counter counter;
    struct jfrf_intake intake;
    struct jfrf_stack_loader loader;
    struct jfrf_like_events like_events;
};

/* `stats` are the chunk's own. */
void jfrf_count_chunk_samples(struct jfrf_chunk_counter *counter, struct jfrf_open_chunk *open,
                              const jfrf_stats *stats, jfrf_chunk_samplers *samplers);
void jfrf_chunk_counter_release(struct jfrf_context *context, struct jfrf_chunk_counter *counter);

/* Its `event` is NULL if the chunk has none for this sampler. */
struct jfrf_sample_source jfrf_source_of(struct jfrf_open_chunk *open,
                                         const struct jfrf_sampler_type *sampler);

#endif
