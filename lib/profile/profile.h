/* A profile from the inside: inputs are added to it as they end, and then it is finished. */
#ifndef JFRF_PROFILE_PROFILE_H
#define JFRF_PROFILE_PROFILE_H

#include "profile/input_counts.h"
#include "profile/input_summary.h"
#include "profile/measure.h"
#include "profile/placeholders.h"
#include "profile/warnings.h"
#include "samples/callback.h"

struct jfrf_profile {
    struct jfrf_context context;
    struct jfrf_request request;
    struct jfrf_symbols symbols;
    struct jfrf_warnings warnings;
    struct jfrf_placeholders placeholders;

    JFRF_ARRAY(struct jfrf_measure_counts) measures; /* once finished, those with samples first */
    jfrf_stats stats;                                /* of all the inputs together */
    JFRF_ARRAY(struct jfrf_input_summary) inputs;
    JFRF_ARRAY(jfrf_chunk_info) chunks;
    uint64_t events_tried, events_given; /* before and after the filters, by callbacks */

    /* Of the saved profiles among the inputs. */
    bool was_selected;      /* see jfrf_request_selects() */
    uint32_t saved_filters; /* a name */

    /* Once it is finished. */
    const struct jfrf_measure_counts *main;
    jfrf_summary summary;
    jfrf_recording recording;
    JFRF_ARRAY(jfrf_sampler) samplers;
    JFRF_ARRAY(jfrf_event_count) events;
};

jfrf_status jfrf_profile_new(const jfrf_options *options, struct jfrf_profile **profile,
                             jfrf_error *error);

/* The measure with a key, which is added if need be. NULL if memory has run out. */
struct jfrf_measure_counts *jfrf_profile_open_measure(struct jfrf_profile *profile,
                                                      jfrf_profile_kind key);

/* Chooses the input's sampler for each measure, and adds its samples. Leaves `counts` empty. */
void jfrf_profile_add_input(struct jfrf_profile *profile, const char *name,
                            struct jfrf_input_counts *counts);

/* Chooses the main measure, and builds all that the accessors hand out. */
jfrf_status jfrf_profile_finish(struct jfrf_profile *profile, jfrf_error *error);

/* A step of finishing: the warnings that only the whole of the input can give. */
void jfrf_add_final_warnings(struct jfrf_profile *profile);

/* Before that: warns where `on_sample` got less or more than was asked for. */
void jfrf_note_delivery(struct jfrf_profile *profile, const struct jfrf_delivery *delivery);

/* Whether samples were left out by anything but time, now or before they were saved. */
static inline bool jfrf_profile_is_selected(const struct jfrf_profile *profile)
{
    return jfrf_request_selects(&profile->request) || profile->was_selected;
}

#endif
