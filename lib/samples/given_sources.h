/* Which of a chunk's events a caller's `on_sample` gets, and as samples of what. */
#ifndef JFRF_SAMPLES_GIVEN_SOURCES_H
#define JFRF_SAMPLES_GIVEN_SOURCES_H

#include "samples/input_samplers.h"

struct jfrf_given_source {
    struct jfrf_sample_source source;
    struct jfrf_sampler_info settled; /* what the settings make of its sampler */
    /* The settings can split one event type between two kinds, by state. */
    enum jfrf_given_states { JFRF_ANY_STATE, JFRF_DEFAULT_STATE_ONLY, JFRF_OTHER_STATES } states;
};

/* Sets of kinds, as JFRF_PROFILE_BIT() makes them. */
struct jfrf_given_kinds {
    uint32_t found;
    uint32_t as_main; /* several, if a later chunk had a more useful one */
    uint32_t doubled; /* two samplers were given for the same time */
};

struct jfrf_given_sources {
    JFRF_ARRAY(struct jfrf_given_source) list; /* of the current chunk */
    struct jfrf_given_kinds kinds;
    jfrf_profile_kind main;
    struct jfrf_given_stretch {
        struct jfrf_sampler_info sampler; /* its type is NULL if there has been none */
        int64_t start_ns, end_ns;
    } latest[JFRF_PROFILE_EVENT]; /* by kind, in the current input */
};

/* Fills `list`. `stats` have the settings in force. Unless `is_whole`, the chunk will come again.
 */
void jfrf_choose_sources(struct jfrf_given_sources *sources, struct jfrf_open_chunk *open,
                         const jfrf_stats *stats, bool is_whole);

static inline void jfrf_sources_end_input(struct jfrf_given_sources *sources)
{
    memset(sources->latest, 0, sizeof sources->latest);
}

#endif
