/* The time that chunks and their samplers cover. */
#ifndef JFRF_PROFILE_COVERAGE_H
#define JFRF_PROFILE_COVERAGE_H

#include "profile/chunk_job.h"

/* A chunk can end a little after the next begins. */
#define JFRF_OVERLAP_SLACK_NS (100 * JFRF_MILLISECOND)

/* A time in which one writer recorded one JVM. */
struct jfrf_stretch {
    int64_t jvm, pid, start_ns, end_ns;
    bool is_profiler;
};

/* Those of an input so far. Zeroed, it is empty. */
typedef JFRF_ARRAY(struct jfrf_stretch) jfrf_stretches;

/* Of a chunk or an input, by its stats, and within the time filter. */
struct jfrf_stretch jfrf_stretch_of(const jfrf_stats *stats);

/* Adds a stretch, and returns how much of it was there already. */
int64_t jfrf_stretches_add(struct jfrf_context *context, jfrf_stretches *stretches,
                           struct jfrf_stretch next);

/* Under a time filter, adds the stat of what each sampler would cover without it. */
void jfrf_add_whole_coverage(struct jfrf_open_chunk *open, struct jfrf_chunk_result *result);

#endif
