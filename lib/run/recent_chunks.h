/* The finished chunks that reach into a follower's `window`. Each keeps its own result and symbols,
 * so all that it took is freed when it leaves. Only one that the window cuts is read again. */
#ifndef JFRF_RUN_RECENT_CHUNKS_H
#define JFRF_RUN_RECENT_CHUNKS_H

#include "run/held_chunk.h"

struct jfrf_recent_chunk {
    struct jfrf_held_chunk held;
    struct jfrf_chunk_result *result; /* of all of it; NULL if it can't be read */
    struct jfrf_warnings warnings;
    int64_t first_ns;
};

/* Zeroed, it is empty. */
typedef JFRF_ARRAY(struct jfrf_recent_chunk) jfrf_recent_chunks;

/* When a chunk's first event began, or a little earlier. A wait may be older than its chunk. */
int64_t jfrf_first_time_of(const struct jfrf_chunk_result *result);

/* Takes over a chunk that `reader` has just merged, its result and its warnings. It leaves the
 * reader as if it were new, and drops the chunks that are too old now. */
void jfrf_recent_add(jfrf_recent_chunks *recent, struct jfrf_reader *reader,
                     struct jfrf_held_chunk *chunk, struct jfrf_chunk_result *result);

/* Adds what follows `from_ns` to a reader's current input. */
void jfrf_recent_merge(const jfrf_recent_chunks *recent, struct jfrf_reader *reader,
                       int64_t from_ns);

void jfrf_recent_release(struct jfrf_context *context, jfrf_recent_chunks *recent);

#endif
