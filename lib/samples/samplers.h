/* Which events make which profile, and what each weighs. */
#ifndef JFRF_SAMPLES_SAMPLERS_H
#define JFRF_SAMPLES_SAMPLERS_H

#include "jvm/stats.h"
#include "request/request.h"

#include <jfrframes/profile.h>

#define JFRF_OUTSIDE_TLAB "OUTSIDE_TLAB"

struct jfrf_sampler_type {
    const char *event;
    jfrf_profile_kind kind;
    jfrf_unit unit;
    /* Within a kind, sources of one rank add up, and a lower rank is better. Those of different
     * ranks or writers measure the same time or bytes again. */
    unsigned rank;

    const char *count_field;  /* how many samples an event stands for; by default one */
    const char *weight_field; /* by default the weight is the count */
    const char *factor_field; /* multiplies the weight */
    const char *class_field;
    const char *state; /* for events that record none */

    /* With a default, the weight is also multiplied by a period, known only when chunks merge. */
    enum jfrf_fact period;
    int64_t default_period;

    const char *repeated_from; /* an event that is thrown from this class repeats another */
    enum { JFRF_ANY_WRITER, JFRF_JVM_ONLY, JFRF_PROFILER_ONLY, JFRF_BY_SETTINGS } written_by;
};

/* The last row is for events that no other row names, and has no `event` of its own. */
extern const struct jfrf_sampler_type jfrf_sampler_types[];
extern const size_t jfrf_sampler_type_count;

/* The row for a caller's own samples. */
const struct jfrf_sampler_type *jfrf_callers_source(jfrf_profile_kind kind);

/* The row that a saved profile names, or NULL. */
const struct jfrf_sampler_type *jfrf_sampler_type_named(const char *event, const char *kind,
                                                        const char *unit, bool is_profiler);

/* The first row that a request could be answered from. */
const struct jfrf_sampler_type *jfrf_first_source(const struct jfrf_request *request);

/* What async-profiler's jdk.ExecutionSample measures depends on settings that only its first chunk
 * has, and on the sample's state. So those samples wait in separate lanes until they are merged. */
enum jfrf_sampler_counts_states { JFRF_DEFAULT_STATE, JFRF_RUNNING_STATES, JFRF_SOME_WAITING };

bool jfrf_sampler_type_depends_on_settings(const struct jfrf_sampler_type *source);
const struct jfrf_sampler_type *
jfrf_sampler_type_by_settings(const struct jfrf_sampler_type *source,
                              enum jfrf_sampler_counts_states states,
                              const struct jfrf_facts *facts);

/* What each weight is multiplied by: 1, or the period in force. */
int64_t jfrf_sampler_type_period(const struct jfrf_sampler_type *source,
                                 const struct jfrf_facts *facts);

/* Whether that period was recorded, and not assumed. */
bool jfrf_sampler_type_knows_period(const struct jfrf_sampler_type *source,
                                    const struct jfrf_facts *facts);

/* How to make a recording that has this profile. */
const char *jfrf_recording_advice(jfrf_profile_kind kind);

#endif
