/* The digest of one input's samples that outlives the input, so that each can be judged alone
 * however many there are. It has a fixed size. */
#ifndef JFRF_PROFILE_CPU_SUMMARY_H
#define JFRF_PROFILE_CPU_SUMMARY_H

#include "profile/input_counts.h"

enum { JFRF_SLICES = 32, JFRF_SUSPECTS = 6 };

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

/* The commonest of some kind of event. */
struct jfrf_commonest {
    uint32_t symbol, detail;
    uint64_t count;
};

struct jfrf_cpu_summary {
    jfrf_amount samples; /* with a stack or not */
    jfrf_amount leaves[JFRF_FRAME_KINDS];
    uint64_t frames[JFRF_FRAME_KINDS];

    int64_t depth_limit;
    uint64_t at_depth_limit, failed_walks;

    struct jfrf_slice slices[JFRF_SLICES];
    size_t slice_count;
    struct jfrf_hot_method suspects[JFRF_SUSPECTS]; /* most interpreted first; the rest are zero */
    /* The same, for a writer that passes interpreted leaves off as compiled: the hottest of those.
     */
    struct jfrf_hot_method tierless[JFRF_SUSPECTS];

    uint64_t collections, code_cache_collections;
    struct jfrf_commonest gc_cause; /* by pauses; with the collector's name */
    uint64_t invalidated_compilations, starved_compilations;
    struct jfrf_commonest failure;     /* of the invalidated: method, message */
    struct jfrf_commonest deoptimized; /* method, reason */
};

/* `samples` is the tally of the part's chosen lanes. */
void jfrf_cpu_summary_gather(struct jfrf_cpu_summary *evidence,
                             const struct jfrf_input_counts *part,
                             const struct jfrf_sample_counts *samples, bool is_profiler,
                             int64_t interval_ns);

#endif
