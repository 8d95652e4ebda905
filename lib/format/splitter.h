/* Cuts plain bytes into chunks, and finds the next good one after damage. It is fed like an
 * unpacker, and bytes are read straight into the buffer that the chunk will be handed over in. */
#ifndef JFRF_FORMAT_SPLITTER_H
#define JFRF_FORMAT_SPLITTER_H

#include "base/buffer.h"
#include "input/seekable.h"

#define JFRF_HEADER_IS_UNWRITTEN                                                                   \
    "the chunk is still open, so its JVM is running or was killed; before JDK 14, only finished "  \
    "chunks can be read"

/* Bytes that are part of no readable chunk. */
struct jfrf_gap {
    uint64_t offset, size;
    jfrf_error cause; /* JFRF_WRONG_FORMAT if the whole input is something else */
    bool is_chunk;    /* it began with a chunk's magic */
    bool is_expected; /* a running JVM has not flushed it yet */
};

struct jfrf_chunk_sink {
    void *user;
    /* An empty buffer, for a chunk of about `size` bytes. This may wait for memory. */
    struct jfrf_buffer (*obtain)(void *user, uint64_t size);
    void (*deliver)(void *user, struct jfrf_buffer chunk, uint64_t offset); /* takes the buffer */
    void (*skip)(void *user, const struct jfrf_gap *gap);
};

struct jfrf_splitter {
    const struct jfrf_chunk_sink *sink;
    struct jfrf_buffer buffer;
    size_t start;    /* of the bytes in the buffer that are not yet dealt with */
    uint64_t offset; /* of those bytes in the input */
    uint64_t wanted; /* how many of them the next step needs */
    enum { JFRF_AT_CHUNK, JFRF_IN_GAP, JFRF_REFUSED } state;
    struct jfrf_gap gap;
    size_t searched;      /* in a gap, bytes from `start` where no chunk begins */
    bool is_presumed;     /* to be a recording, and so worth searching even if it starts badly */
    bool may_lack_header; /* before JDK 14, an open chunk has garbage for its size and offsets */
    bool follows_open_chunk;
};

void jfrf_splitter_init(struct jfrf_splitter *splitter, struct jfrf_context *context,
                        const struct jfrf_chunk_sink *sink);
void jfrf_splitter_release(struct jfrf_splitter *splitter);

/* NULL when the rest of the input is of no use. */
uint8_t *jfrf_splitter_space(struct jfrf_splitter *splitter, size_t *size);
void jfrf_splitter_commit(struct jfrf_splitter *splitter, size_t size);

/* Steps over a source's next chunk without reading it, if it plainly ends where it says, and
 * returns its size. After 0, the rest must be fed. The splitter must not have been fed any of the
 * source. */
uint64_t jfrf_splitter_skip_chunk(struct jfrf_splitter *splitter,
                                  const struct jfrf_seekable *source);

/* Whether the bytes that are held begin as a chunk does. */
bool jfrf_splitter_is_in_chunk(const struct jfrf_splitter *splitter);

/* Ends the input, and gets ready for another. */
void jfrf_splitter_finish(struct jfrf_splitter *splitter);

#endif
