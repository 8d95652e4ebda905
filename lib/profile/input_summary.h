/* What is kept of an input once it has ended. */
#ifndef JFRF_PROFILE_INPUT_SUMMARY_H
#define JFRF_PROFILE_INPUT_SUMMARY_H

#include "profile/cpu_summary.h"
#include "profile/input_counts.h"
#include "profile/top_sites.h"

/* One sampler's samples, as a saved profile holds them. */
struct jfrf_saved_samples {
    struct jfrf_time_axis axis;
    jfrf_group_list groups;
    jfrf_amount filtered_out, idle;
    bool is_as_recorded;       /* under the option `event`, so its stacks have had no edits */
    jfrf_count_list durations; /* its JFRF_FIELD_DURATIONS */
};

static inline void jfrf_saved_samples_release(struct jfrf_context *context,
                                              struct jfrf_saved_samples *samples)
{
    JFRF_RELEASE(context, samples->groups);
    JFRF_RELEASE(context, samples->durations);
}

struct jfrf_sampler_summary {
    struct jfrf_sampler_info info;
    bool is_chosen;                  /* for its measure */
    struct jfrf_saved_samples saved; /* empty unless the request keeps inputs */
};

struct jfrf_input_summary {
    jfrf_recording recording;
    jfrf_stats stats; /* with only the top of each count by key */
    JFRF_ARRAY(struct jfrf_sampler_summary) samplers;
    JFRF_ARRAY(struct jfrf_measure_summary) measures; /* those that may be the main one */
    jfrf_profile_kind main_key;                       /* see jfrf_input_main_key() */
    struct jfrf_cpu_summary cpu;
    JFRF_ARRAY(struct jfrf_top_sites) top_sites; /* of each kind that has samples */

    /* For saving, if the request keeps inputs. */
    jfrf_stats whole_stats;
    struct jfrf_saved_choice choice;

    /* These are set when the profile is finished. */
    struct jfrf_measure_summary shown; /* the profile's main measure, or else the input's own */
    bool is_in_profile;                /* it has samples of the main measure, in its unit */
};

/* NULL if it has none. */
const struct jfrf_measure_summary *jfrf_input_measure(const struct jfrf_input_summary *input,
                                                      jfrf_profile_kind key);

/* Whether it has samples of a kind, but they were not counted. */
bool jfrf_input_lacks(const struct jfrf_input_summary *input, jfrf_profile_kind kind);

/* Fills in `recording`, apart from its name, from `stats` and `shown`. */
void jfrf_input_describe(struct jfrf_input_summary *input, struct jfrf_symbols *symbols);

/* The description of all the inputs together. */
jfrf_recording jfrf_inputs_describe(const struct jfrf_input_summary *inputs, size_t count);

void jfrf_input_summary_release(struct jfrf_context *context, struct jfrf_input_summary *input);

static inline bool jfrf_records(const jfrf_recording *recording, jfrf_frame_kind kind)
{
    return !(recording->unrecorded_kinds >> kind & 1);
}

/* OpenJ9 has no such limit, and a flag lifts HotSpot's. */
static inline bool jfrf_skips_huge_methods(const struct jfrf_input_summary *input)
{
    return jfrf_stat_or(&input->stats, "flags.DontCompileHugeMethods", true) &&
           !strstr(input->recording.jvm, "J9");
}

#endif
