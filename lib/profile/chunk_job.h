/* The job on one chunk, which yields a result. Jobs share nothing but their request, so any number
 * can run at once. Both structs are used again for later chunks, and must not move. */
#ifndef JFRF_PROFILE_CHUNK_JOB_H
#define JFRF_PROFILE_CHUNK_JOB_H

#include "samples/chunk_samples.h"

/* All that merging needs, so that the job and the chunk's bytes need not wait for it. */
struct jfrf_chunk_result {
    struct jfrf_symbols symbols;
    jfrf_stats stats;
    jfrf_chunk_samplers samplers;
    bool is_readable, is_profiler;
    struct jfrf_header header;
    int64_t zone_ms;
    jfrf_amount early_spans; /* those that began before the chunk, and by how much */
    jfrf_error problem;      /* the first; JFRF_OK for none */
    uint64_t problem_offset, lost_bytes;
};

struct jfrf_chunk_job {
    struct jfrf_open_chunk open;
    struct jfrf_chunk_counter counter;
};

void jfrf_chunk_job_init(struct jfrf_chunk_job *job, struct jfrf_context *context,
                         const struct jfrf_request *request);
void jfrf_chunk_job_release(struct jfrf_chunk_job *job);

/* Borrows `bytes` and `result`, which is zeroed or used, until the next run. */
void jfrf_chunk_job_run(struct jfrf_chunk_job *job, const uint8_t *bytes, size_t size,
                        struct jfrf_window window, struct jfrf_chunk_result *result);

/* Brings the result's problem up to date, after more of the chunk was read. */
void jfrf_chunk_job_note_problem(const struct jfrf_chunk_job *job,
                                 struct jfrf_chunk_result *result);

void jfrf_chunk_result_release(struct jfrf_context *context, struct jfrf_chunk_result *result);

#endif
