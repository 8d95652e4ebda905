/* What is kept of an input once it has ended. */
#ifndef JFRF_PROFILE_INPUT_SUMMARY_H
#define JFRF_PROFILE_INPUT_SUMMARY_H

#include "profile/cpu_summary.h"

struct jfrf_input_summary {
    jfrf_recording recording;
    struct jfrf_facts facts;
    struct jfrf_cpu_summary evidence;
    const struct jfrf_sampler_type *sampler; /* NULL if it has no samples of the kind asked for */
    bool is_profiler;
    bool is_in_profile; /* its samples are of the profile's kind and unit */
    int64_t period_ns;
    jfrf_amount filtered_out;
    struct jfrf_input_counts whole; /* with JFRF_DETAIL_ALL */
};

/* Fills in `recording`, apart from its name, from the other members. */
void jfrf_input_describe(struct jfrf_input_summary *input, struct jfrf_symbols *symbols);

/* The description of all the inputs together. */
jfrf_recording jfrf_inputs_describe(const struct jfrf_input_summary *inputs, size_t count);

static inline bool jfrf_records(const jfrf_recording *recording, jfrf_frame_kind kind)
{
    return !(recording->unrecorded_kinds >> kind & 1);
}

/* OpenJ9 has no such limit, and a flag lifts HotSpot's. */
static inline bool jfrf_skips_huge_methods(const struct jfrf_input_summary *input)
{
    return jfrf_fact_or(&input->facts, JFRF_FACT_SKIPS_HUGE_METHODS, true) &&
           !strstr(input->recording.jvm, "J9");
}

#endif
