/* An input's samplers. They are counted apart, for which is the best of its kind is known only when
 * the input ends. */
#ifndef JFRF_SAMPLES_INPUT_SAMPLERS_H
#define JFRF_SAMPLES_INPUT_SAMPLERS_H

#include "samples/chunk_samples.h"

struct jfrf_sampler_info {
    const struct jfrf_sampler_type *type;
    uint32_t event; /* its name */
    bool is_profiler;
    bool is_by_event; /* it was counted under the option `event` */
    bool is_counted;  /* otherwise, only `events` is known */
    bool is_mixed;    /* from a saved profile of version 1, which added its samples to another's */
    bool is_adjusted; /* its samples differ from the events as they were recorded */
    uint64_t events;
    int64_t period_ns;     /* the mean, or 0 */
    uint64_t periods;      /* how many that is the mean of */
    int64_t covered_ns;    /* the time in which it took samples */
    uint64_t snapshot_jvm; /* see jfrf_jvm_id() */
};

struct jfrf_sampler_counts {
    struct jfrf_sampler_info info;
    struct jfrf_sample_counts samples;
    /* Of snapshots, `samples` has only the current JVM's last, until the input has ended. */
    struct jfrf_sample_counts earlier_jvms;
    struct jfrf_blocks blocks; /* if its type has `freed_by`, until the input has ended */
};

typedef JFRF_ARRAY(struct jfrf_sampler_counts) jfrf_input_samplers;

/* Adds `info` to the sampler of the same type and writer, which is added if need be; or gives NULL.
 */
struct jfrf_sampler_counts *jfrf_samplers_add(struct jfrf_context *context,
                                              jfrf_input_samplers *samplers,
                                              const struct jfrf_sampler_info *info);

/* `stats` are the input's, with the chunk's own merged into them. */
void jfrf_samplers_add_chunk(jfrf_input_samplers *samplers, const struct jfrf_chunk_sampler *chunk,
                             const jfrf_stats *stats, struct jfrf_translation *translation);

/* Call this when the input has ended. */
void jfrf_samplers_finish(jfrf_input_samplers *samplers, struct jfrf_symbols *symbols,
                          const struct jfrf_request *request);

/* Tells JVMs apart, or is 0 if their starts were not recorded. */
static inline uint64_t jfrf_jvm_id(const jfrf_stats *stats)
{
    return (uint64_t)jfrf_stat_or(stats, "process.start_ms", 0) ^
           (uint64_t)jfrf_stat_or(stats, "process.pid", 0) << 42;
}

void jfrf_samplers_release(struct jfrf_context *context, jfrf_input_samplers *samplers);

/* The measure that a sampler belongs to: its kind, or JFRF_PROFILE_EVENT for the option `event`. */
static inline jfrf_profile_kind jfrf_measure_key(const struct jfrf_sampler_info *sampler,
                                                 const struct jfrf_request *request)
{
    return request->event && sampler->is_by_event ? JFRF_PROFILE_EVENT : sampler->type->kind;
}

/* In choose_sampler.c: the best that was counted for a measure, or NULL. */
struct jfrf_sampler_counts *jfrf_choose_sampler(const jfrf_input_samplers *samplers,
                                                const struct jfrf_request *request,
                                                jfrf_profile_kind key);

bool jfrf_sampler_is_better(const struct jfrf_sampler_info *a, const struct jfrf_sampler_info *b);

/* Whether a sampler's samples add to those of the chosen one. */
bool jfrf_sampler_joins(const struct jfrf_sampler_info *sampler,
                        const struct jfrf_sampler_info *chosen, const struct jfrf_request *request);

#endif
