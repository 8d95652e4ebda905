/* Counts a chunk's samples of one source. */
#ifndef JFRF_SAMPLES_CHUNK_SAMPLES_H
#define JFRF_SAMPLES_CHUNK_SAMPLES_H

#include "profile/chunk_job.h"

/* Adds the source's lanes to the job's part, with their samples counted. */
void jfrf_count_samples(struct jfrf_chunk_job *job, const struct jfrf_sampler_type *source);

/* The weight of all the source's events within the time filter. */
uint64_t jfrf_sum_weights(struct jfrf_chunk_job *job, const struct jfrf_sampler_type *source);

/* Samples in any other state go in a second lane. JFRF_NONE if there is only one. */
uint32_t jfrf_first_lane_state(struct jfrf_chunk_job *job, const struct jfrf_sampler_type *source);

/* The source's `repeated_from`, where the request lets it apply. */
const char *jfrf_repeated_from(const struct jfrf_chunk_job *job,
                               const struct jfrf_sampler_type *source);

#endif
