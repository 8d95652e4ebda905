/* A chunk of a running JVM, held open so that it can still be read when the JVM has deleted it.
 *
 * Before JDK 14 a chunk is written as a .part file, which is never flushed. When it is whole, it
 * takes the place of an empty .jfr file. So a held chunk is known by its inode, not its name. */
#ifndef JFRF_RUN_HELD_CHUNK_H
#define JFRF_RUN_HELD_CHUNK_H

#include "run/reader.h"

#include <sys/types.h>

struct jfrf_held_chunk {
    struct jfrf_buffer path;
    int fd; /* or -1 */
    ino_t inode;
    bool is_part;
    bool has_header;
    struct jfrf_header header;
    uint8_t header_bytes[JFRF_HEADER_SIZE];
    uint64_t given_size; /* `on_sample` has had the samples in these bytes */
    jfrf_counts counted; /* see jfrf_counters_add() */
};

/* Sets and returns `has_header`, which is false until the JVM has flushed something. */
bool jfrf_held_read_header(struct jfrf_held_chunk *chunk);

static inline int64_t jfrf_held_end_ns(const struct jfrf_held_chunk *chunk)
{
    return chunk->header.start_ns + chunk->header.duration_ns;
}

/* What takes the tasks of a chunk, in place of jfrf_reader_merge(). */
struct jfrf_task_sink {
    void (*merge)(void *user, struct jfrf_task *task);
    void *user;
};

/* Counts what the header describes, however the file has grown since. Under the option `window`,
 * only what follows `from_ns` counts. */
void jfrf_held_count(struct jfrf_reader *reader, struct jfrf_held_chunk *chunk, int64_t from_ns,
                     struct jfrf_task_sink sink);

/* The result of a chunk that could be read, or NULL for any other task. */
static inline struct jfrf_chunk_result *jfrf_readable_result(const struct jfrf_task *task)
{
    return task->kind == JFRF_CHUNK_TASK && task->result->is_readable ? task->result : NULL;
}

void jfrf_held_release(struct jfrf_held_chunk *chunk);

#endif
