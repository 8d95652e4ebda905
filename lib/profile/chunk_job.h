/* The job over one chunk, which yields a result. Passes share nothing but their request, so any
 * number can run at once. Both structs are used again for later chunks, and must not move. */
#ifndef JFRF_PROFILE_CHUNK_JOB_H
#define JFRF_PROFILE_CHUNK_JOB_H

#include "frames/resolve_stacks.h"
#include "profile/input_counts.h"
#include "samples/counter.h"

/* All that merging needs, so that the job and the chunk's bytes need not wait for it. */
struct jfrf_chunk_result {
    struct jfrf_symbols symbols;
    struct jfrf_input_counts part;
    bool is_readable, is_profiler;
    struct jfrf_header header;
    int64_t zone_ms;
    jfrf_error problem; /* the first; JFRF_OK for none */
    uint64_t problem_offset, lost_bytes;
};

struct jfrf_chunk_job {
    const struct jfrf_request *request;
    struct jfrf_window window;
    struct jfrf_chunk chunk;
    bool is_profiler;               /* the chunk is a profiler's, not the JVM's own */
    struct jfrf_symbols *symbols;   /* the result's */
    struct jfrf_input_counts *part; /* likewise */
    struct jfrf_resolver resolver;
    struct jfrf_counter counter;
    jfrf_ids recent_cells;    /* by hash */
    jfrf_group_list cells[2]; /* async-profiler's samples go in two lanes */
    JFRF_ARRAY(uint64_t) bits;
    JFRF_TABLE(struct {
        int64_t key;
        uint32_t method;
    })
    compilations; /* by compile id */
    struct jfrf_buffer text;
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

/* The chunk's event type for a source, if the source applies and has events; otherwise NULL. */
const struct jfrf_type *jfrf_chunk_job_type_of(const struct jfrf_chunk_job *job,
                                               const struct jfrf_sampler_type *source);

static inline const char *jfrf_thread_field(const struct jfrf_type *event)
{
    return jfrf_field_named(event, "sampledThread") ? "sampledThread" : "eventThread";
}

/* The steps of a run. */
void jfrf_read_facts(struct jfrf_chunk_job *job);
void jfrf_read_settings(struct jfrf_chunk_job *job);

#endif
