/* What one input gave to one measure. */
#ifndef JFRF_PROFILE_MEASURE_SUMMARY_H
#define JFRF_PROFILE_MEASURE_SUMMARY_H

#include "samples/input_samplers.h"

/* Zeroed, it stands for no samples. */
struct jfrf_measure_summary {
    const struct jfrf_sampler_type *sampler;
    jfrf_profile_kind key; /* see jfrf_measure_key() */
    bool is_profiler;
    jfrf_amount samples, with_stack, idle;
    jfrf_amount leaves[JFRF_FRAME_KINDS];
    unsigned unrecorded_kinds; /* as in jfrf_recording */
};

/* `samples` have more than a digest. They are those of `chosen` and of the samplers that join it.
 */
struct jfrf_measure_summary jfrf_summarize_measure(const struct jfrf_sample_counts *samples,
                                                   const struct jfrf_sampler_info *chosen,
                                                   const jfrf_stats *stats,
                                                   const struct jfrf_symbols *symbols);

#endif
