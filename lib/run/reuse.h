/* The memory that counting a chunk takes. It is used again, for new pages are slow. The caller
 * keeps threads from using this at once. */
#ifndef JFRF_RUN_REUSE_H
#define JFRF_RUN_REUSE_H

#include "profile/chunk_job.h"

struct jfrf_reusable {
    struct jfrf_context *context;
    const struct jfrf_request *request;
    JFRF_ARRAY(struct jfrf_buffer) buffers;
    JFRF_ARRAY(struct jfrf_chunk_job *) jobs;
    JFRF_ARRAY(struct jfrf_chunk_result *) results;
};

/* An empty buffer, which will grow to `size`. Idle ones are freed if they pass the bound together
 * with that and with the `busy` bytes of others. */
struct jfrf_buffer jfrf_take_buffer(struct jfrf_reusable *reusable, uint64_t size, uint64_t busy);

/* NULL if memory has run out. */
struct jfrf_chunk_job *jfrf_take_job(struct jfrf_reusable *reusable);
struct jfrf_chunk_result *jfrf_take_result(struct jfrf_reusable *reusable);

/* These leave the caller with nothing, and accept that too. */
void jfrf_return_buffer(struct jfrf_reusable *reusable, struct jfrf_buffer *buffer);
void jfrf_return_job(struct jfrf_reusable *reusable, struct jfrf_chunk_job **job);
void jfrf_return_result(struct jfrf_reusable *reusable, struct jfrf_chunk_result **result);

void jfrf_reusable_release(struct jfrf_reusable *reusable);

#endif
