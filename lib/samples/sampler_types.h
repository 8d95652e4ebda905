/* Which events make which kind of profile, and what each weighs. */
#ifndef JFRF_SAMPLES_SAMPLER_TYPES_H
#define JFRF_SAMPLES_SAMPLER_TYPES_H

#include "events/open_chunk.h"
#include "jvm/stats.h"

#define JFRF_OUTSIDE_TLAB "OUTSIDE_TLAB"

struct jfrf_sampler_type {
    const char *event; /* "" for one that takes any */
    jfrf_profile_kind kind;
    jfrf_unit unit;
    /* Within a kind, samplers of one rank add up, and a lower rank is better. Those of different
     * ranks or writers measure the same time or bytes again. */
    unsigned rank;

    const char *count_field;  /* how many samples an event stands for; by default one */
    const char *weight_field; /* by default the weight is the count */
    const char *factor_field; /* multiplies the weight */
    const char *class_path;
    const char *state; /* for events that record none */

    /* The stat that also multiplies the weight. It is known only when chunks merge. */
    const char *period;
    int64_t default_period;

    /* A kind of profile estimates the truth by these, and the option `event` ignores them. */
    const char *length_field;    /* the time that an event is spread over */
    const char *least_weight;    /* the stat that an event weighs at least, since it was sampled */
    const char *repeated_from;   /* an event that is thrown from this class repeats another */
    const char *freed_by;        /* the event that cancels one at its address; see unfreed.h */
    bool starts_in_constructors; /* its stack ends in those of its class */
    bool may_wait_for_work;
    bool carries_past;   /* a thread's first event weighs all that it did before the recording */
    bool is_snapshot;    /* each dump writes the whole set again */
    bool ranks_by_count; /* an event's own weight says little of what it stands for */

    bool sees_only_java; /* it misses native code, the collector and the compiler */
    bool is_last_resort; /* even the JVM's own sampler of its kind is better */

    /* What async-profiler's jdk.ExecutionSample measures depends on settings that only its first
     * chunk has. A chunk counts it under the row that `awaits_settings`, and merging moves it to
     * the right one. No chunk uses a row that is written JFRF_BY_SETTINGS. */
    bool awaits_settings;
    enum { JFRF_ANY_WRITER, JFRF_JVM_ONLY, JFRF_PROFILER_ONLY, JFRF_BY_SETTINGS } written_by;
};

extern const struct jfrf_sampler_type jfrf_sampler_types[];
extern const size_t jfrf_sampler_type_count;

/* How a chunk's events of this type are read. Any event can be. */
const struct jfrf_sampler_type *jfrf_sampler_for(const struct jfrf_open_chunk *open,
                                                 const struct jfrf_type *event);

/* Whether the option `event` names a type, in full or by the part after its last dot. */
bool jfrf_names_event(const char *option, const char *event);

/* For a caller's own samples. */
const struct jfrf_sampler_type *jfrf_callers_sampler(jfrf_profile_kind kind);

/* The one that a saved profile names, or NULL. */
const struct jfrf_sampler_type *jfrf_sampler_named(const char *event, jfrf_profile_kind kind,
                                                   const char *unit, bool is_profiler);

/* The one that gives a profile without samples its kind and unit. `event` may be NULL. */
const struct jfrf_sampler_type *jfrf_likeliest_sampler(const char *event, jfrf_profile_kind kind);

/* Whether the option `event` stands in for this kind of profile, which then has no measure. */
bool jfrf_event_replaces(const char *event, jfrf_profile_kind kind);

/* Which states the samples of a sampler that awaits settings have. They are counted apart. */
enum jfrf_sample_states { JFRF_DEFAULT_STATE, JFRF_RUNNING_STATES, JFRF_SOME_WAITING };

const struct jfrf_sampler_type *jfrf_sampler_by_settings(const struct jfrf_sampler_type *type,
                                                         enum jfrf_sample_states states,
                                                         const jfrf_stats *stats);

/* What each weight is multiplied by: 1, or the period in force. */
int64_t jfrf_sampler_period(const struct jfrf_sampler_type *type, const jfrf_stats *stats);

/* The least that an event weighs, or 0. */
static inline uint64_t jfrf_least_weight(const struct jfrf_sampler_type *type,
                                         const jfrf_stats *stats)
{
    int64_t least = type->least_weight ? jfrf_stat_or(stats, type->least_weight, 0) : 0;
    return (uint64_t)JFRF_MAX(least, 0);
}

/* Whether the period was recorded, and not assumed. */
static inline bool jfrf_sampler_knows_period(const struct jfrf_sampler_type *type,
                                             const jfrf_stats *stats)
{
    return !type->period || jfrf_stat(stats, type->period);
}

#endif
