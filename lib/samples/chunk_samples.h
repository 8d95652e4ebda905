/* Counts a chunk's samples, of every kind of profile. */
#ifndef JFRF_SAMPLES_CHUNK_SAMPLES_H
#define JFRF_SAMPLES_CHUNK_SAMPLES_H

#include "samples/counter.h"
#include "samples/sample_reader.h"
#include "samples/thinning.h"

/* One sampler's part in a chunk, before the settings of earlier chunks are applied to it. */
struct jfrf_chunk_sampler {
    const struct jfrf_sampler_type *type;
    enum jfrf_sample_states states;
    bool is_profiler;
    bool is_by_event; /* it is the option `event` */
    bool may_be_main;
    bool is_counted; /* otherwise, only `events` is known */
    uint64_t events;
    uint64_t weight;    /* within the time filter, whatever the other filters are */
    int64_t covered_ns; /* the time in which it took samples */
    struct jfrf_counted counted;
};

typedef JFRF_ARRAY(struct jfrf_chunk_sampler) jfrf_chunk_samplers;

void jfrf_chunk_samplers_release(struct jfrf_context *context, jfrf_chunk_samplers *samplers);

/* Working memory, used again from chunk to chunk. */
struct jfrf_chunk_counter {
    struct jfrf_open_chunk *open;
    struct jfrf_counter counter;
    jfrf_group_list groups[2]; /* a sampler that awaits settings has two */
    jfrf_ids recent_groups;    /* by hash */
    struct jfrf_thinning thinning;
};

/* `stats` are the chunk's own. */
void jfrf_count_chunk_samples(struct jfrf_chunk_counter *counter, struct jfrf_open_chunk *open,
                              const jfrf_stats *stats, jfrf_chunk_samplers *samplers);
void jfrf_chunk_counter_release(struct jfrf_context *context, struct jfrf_chunk_counter *counter);

/* The type of its events in the chunk, or NULL if there are none. */
const struct jfrf_type *jfrf_events_of_sampler(const struct jfrf_open_chunk *open,
                                               const struct jfrf_sampler_type *sampler);

/* Whether a sample belongs with those of JFRF_DEFAULT_STATE. */
bool jfrf_has_default_state(const struct jfrf_symbols *symbols,
                            const struct jfrf_sampler_type *sampler, uint32_t fields);

static inline const char *jfrf_repeated_from(const struct jfrf_chunk_sampler *sampler)
{
    return sampler->is_by_event ? NULL : sampler->type->repeated_from;
}

#endif
