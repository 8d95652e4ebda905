#include "run/held_chunk.h"

#include <unistd.h>

/* The JVM may be rewriting it at this moment. */
static bool read_steady_header(int fd, uint8_t *bytes)
{
    enum { STATE_AT = 64, BEING_REWRITTEN = 255, TRIES = 1000 };
    uint8_t again[JFRF_HEADER_SIZE];
    for (int i = 0; i < TRIES; i++) {
        if (pread(fd, bytes, sizeof again, 0) != sizeof again ||
            pread(fd, again, sizeof again, 0) != sizeof again)
            return false;
        if (memcmp(bytes, again, sizeof again) == 0 && bytes[STATE_AT] != BEING_REWRITTEN)
            break;
    }
    return true;
}

bool jfrf_held_read_header(struct jfrf_held_chunk *chunk)
{
    chunk->has_header =
        read_steady_header(chunk->fd, chunk->header_bytes) &&
        jfrf_header_read(chunk->header_bytes, JFRF_HEADER_SIZE, &chunk->header, NULL) == JFRF_OK &&
        !chunk->header.is_unsealed;
    return chunk->has_header;
}

static void feed(struct jfrf_feed *to, struct jfrf_held_chunk *chunk)
{
    struct jfrf_seekable source = {.fd = chunk->fd, .size = chunk->header.size};
    jfrf_feed_begin_file(to, jfrf_buffer_text(&chunk->path), JFRF_NAMED_FILE, JFRF_NO_OUTPUT);
    jfrf_unpacker_push(&to->unpacker, chunk->header_bytes, JFRF_HEADER_SIZE);
    size_t room, count = 1;
    uint8_t *space;
    for (uint64_t offset = JFRF_HEADER_SIZE;
         count && (space = jfrf_unpacker_space(&to->unpacker, &room)); offset += count) {
        count = jfrf_seekable_read(&source, offset, space, room);
        jfrf_unpacker_commit(&to->unpacker, count);
    }
    jfrf_feed_end_file(to);
}

void jfrf_held_count(struct jfrf_reader *reader, struct jfrf_held_chunk *chunk, int64_t from_ns,
                     struct jfrf_task_sink sink)
{
    struct jfrf_pipeline *pipeline = &reader->pipeline;
    const struct jfrf_task_sink usual = {pipeline->merge, pipeline->user};
    if (pipeline->request->window_ns) { /* the feed counts it back from the end that it is told */
        reader->feed.has_origin = true;
        reader->feed.origin.end_ns = from_ns + pipeline->request->window_ns;
    }
    pipeline->merge = sink.merge;
    pipeline->user = sink.user;
    feed(&reader->feed, chunk);
    jfrf_pipeline_drain(pipeline);
    pipeline->merge = usual.merge;
    pipeline->user = usual.user;
}

void jfrf_held_release(struct jfrf_held_chunk *chunk)
{
    if (chunk->fd >= 0)
        close(chunk->fd);
    chunk->fd = -1;
    JFRF_TABLE_RELEASE(chunk->path.context, chunk->counted);
    jfrf_buffer_release(&chunk->path);
}
