/* What the rules need of an input's CPU samples. It has a fixed size, so that each input can be
 * judged alone however many there are. */
#ifndef JFRF_PROFILE_CPU_SUMMARY_H
#define JFRF_PROFILE_CPU_SUMMARY_H

#include "profile/measure_summary.h"

enum { JFRF_SLICES = 32, JFRF_HOT_METHODS = 6 };

/* A run of the timeline's buckets. */
struct jfrf_slice {
    int64_t start_ms;
    uint32_t samples, interpreted;
};

/* A method that is often an interpreted leaf. */
struct jfrf_hot_method {
    uint32_t method;
    uint32_t slices;      /* a bit for each in which it was */
    int64_t farthest_bci; /* 0 unless past JFRF_HUGE_METHOD */
    uint64_t interpreted, self;
    uint32_t code_size; /* 0 without a class that fits */
};

struct jfrf_cpu_summary {
    struct jfrf_measure_summary measure;

    int64_t depth_limit;
    uint64_t at_depth_limit, failed_walks;

    struct jfrf_slice slices[JFRF_SLICES];
    size_t slice_count;

    /* The most interpreted first, and then zeros. Where the writer passes interpreted leaves off as
     * compiled, they are the hottest of those, and have only `method` and `interpreted`. */
    struct jfrf_hot_method hot_methods[JFRF_HOT_METHODS];
};

/* Fills in a zeroed summary. */
void jfrf_summarize_cpu(struct jfrf_cpu_summary *cpu, const struct jfrf_measure_summary *measure,
                        const struct jfrf_sample_counts *samples, const jfrf_stats *stats,
                        const struct jfrf_symbols *symbols);

static inline bool jfrf_cpu_has_tiers(const struct jfrf_cpu_summary *cpu)
{
    return !(cpu->measure.unrecorded_kinds >> JFRF_INTERPRETED & 1);
}

#endif
