/* The buffers of the chunks in flight, which are used again and held to a budget. The caller keeps
 * threads from using them at once. */
#ifndef JFRF_RUN_CHUNK_BUFFERS_H
#define JFRF_RUN_CHUNK_BUFFERS_H

#include "base/buffer.h"

struct jfrf_chunk_buffers {
    struct jfrf_context *context;
    uint64_t in_flight; /* bytes, which the caller adds and takes away */
    JFRF_ARRAY(struct jfrf_buffer) idle;
};

/* Whether a chunk of `size` bytes fits beside those in flight. One alone always does. */
bool jfrf_chunk_buffers_fit(const struct jfrf_chunk_buffers *buffers, uint64_t size);

/* An empty buffer, which will grow to `size`. Idle ones that no longer fit beside it are freed. */
struct jfrf_buffer jfrf_chunk_buffers_take(struct jfrf_chunk_buffers *buffers, uint64_t size);

/* Leaves `buffer` without memory. */
void jfrf_chunk_buffers_give_back(struct jfrf_chunk_buffers *buffers, struct jfrf_buffer *buffer);

void jfrf_chunk_buffers_release(struct jfrf_chunk_buffers *buffers);

#endif
