#include "format/splitter.h"

#include "format/header.h"
#include "format/near_miss.h"

enum {
    LOOKAHEAD = JFRF_HEADER_SIZE, /* a good header after a chunk shows that its size is true */
    LOOKBEHIND = 3,
    SEARCH_STEP = 64 << 10,
    LONGEST_PREAMBLE = 64 << 20,
    FIRST_ALLOCATION = 1 << 20,
    MOST_ON_TRUST = 32 << 20,     /* for a chunk that follows others */
    SMALLEST_SKIPPED = 256 << 10, /* for less, looking ahead costs more than it saves */
    LARGEST_READ = 4 << 20,
};

void jfrf_splitter_init(struct jfrf_splitter *s, struct jfrf_context *context,
                        const struct jfrf_chunk_sink *sink)
{
    *s = (struct jfrf_splitter){.sink = sink, .buffer.context = context, .wanted = LOOKAHEAD};
}

void jfrf_splitter_release(struct jfrf_splitter *s)
{
    jfrf_buffer_release(&s->buffer);
}

static const uint8_t *held(const struct jfrf_splitter *s)
{
    return (const uint8_t *)s->buffer.items + s->start;
}

static size_t held_size(const struct jfrf_splitter *s)
{
    return s->buffer.count - s->start;
}

static void drop(struct jfrf_splitter *s, size_t size)
{
    s->start += size;
    s->offset += size;
}

/* Stricter than reading a header, for this looks for one among other bytes. */
static bool starts_chunk(const uint8_t *bytes, size_t at, size_t size)
{
    /* HotSpot keeps copies of a chunk's header among its constants: one entry, key 1, 68 bytes. */
    static const uint8_t before_copy[LOOKBEHIND] = {1, 1, JFRF_HEADER_SIZE};
    struct jfrf_header h;
    if (jfrf_header_read(bytes + at, size - at, &h, NULL) ||
        (at >= LOOKBEHIND && memcmp(bytes + at - LOOKBEHIND, before_copy, LOOKBEHIND) == 0))
        return false;
    if (jfrf_header_is_legacy(&h))
        return h.metadata_offset <= UINT32_MAX;
    if (h.is_saved)
        return true;
    return h.ticks_per_second > 0 &&
           (h.is_unsealed || (h.metadata_offset < h.size && h.checkpoint_offset < h.size));
}

/* The first place in [from, to) of the held bytes where a chunk starts, or `to`. */
static size_t find_chunk(const struct jfrf_splitter *s, size_t from, size_t to)
{
    const uint8_t *bytes = held(s);
    size_t size = held_size(s), end = JFRF_MIN(size, to + JFRF_MAGIC_SIZE - 1);
    for (; from < to; from++) {
        const uint8_t *magic = memmem(bytes + from, end - from, JFRF_MAGIC, JFRF_MAGIC_SIZE);
        if (!magic)
            break;
        from = (size_t)(magic - bytes);
        if (starts_chunk(bytes, from, size))
            return from;
    }
    return to;
}

static void open_gap(struct jfrf_splitter *s, const jfrf_error *cause, bool is_expected)
{
    s->gap =
        (struct jfrf_gap){s->offset, 0, *cause, cause->status != JFRF_WRONG_FORMAT, is_expected};
    s->state = JFRF_IN_GAP;
    s->searched = 1;
}

static void close_gap(struct jfrf_splitter *s, bool has_found_chunk)
{
    s->gap.size = s->offset - s->gap.offset;
    if (s->gap.cause.status == JFRF_WRONG_FORMAT && (has_found_chunk || s->gap.offset))
        jfrf_fail(&s->gap.cause, JFRF_CORRUPT, "no chunk starts here");
    s->sink->skip(s->sink->user, &s->gap);
    s->state = has_found_chunk ? JFRF_AT_CHUNK : JFRF_REFUSED;
}

static bool search_gap(struct jfrf_splitter *s, bool is_at_end)
{
    size_t size = held_size(s);
    size_t to = is_at_end ? size : size - JFRF_MIN(size, (size_t)LOOKAHEAD - 1);
    size_t found = find_chunk(s, s->searched, to);
    bool is_hopeless =
        s->gap.cause.status == JFRF_WRONG_FORMAT && !s->gap.offset && s->offset > LONGEST_PREAMBLE;
    if (found < to || is_at_end || is_hopeless) {
        drop(s, found);
        close_gap(s, found < to);
        return true;
    }
    to = JFRF_MAX(to, s->searched);
    s->searched = JFRF_MIN(to, (size_t)LOOKBEHIND);
    drop(s, to - s->searched);
    s->wanted = held_size(s) + SEARCH_STEP;
    return false;
}

static void start_with_something_else(struct jfrf_splitter *s)
{
    const char *advice =
        jfrf_near_miss(held(s), JFRF_MIN(held_size(s), (size_t)JFRF_NEAR_MISS_BYTES));
    jfrf_error cause;
    jfrf_fail(&cause, JFRF_WRONG_FORMAT, "not a JFR recording: %s%s",
              advice ? "it seems to be " : "it does not start with \"FLR\"", advice ? advice : "");
    open_gap(s, &cause, false);
    if (advice || !s->is_presumed)
        close_gap(s, false);
}

static void deliver(struct jfrf_splitter *s, size_t size)
{
    struct jfrf_buffer chunk = s->buffer;
    size_t after = held_size(s) - size;
    if (s->start || after > LOOKAHEAD) { /* only after damage */
        chunk = s->sink->obtain(s->sink->user, size);
        jfrf_put(&chunk, held(s), size);
        s->sink->deliver(s->sink->user, chunk, s->offset);
        drop(s, size);
        return;
    }
    uint8_t next[LOOKAHEAD];
    memcpy(next, held(s) + size, after);
    chunk.count = size;
    s->sink->deliver(s->sink->user, chunk, s->offset);
    s->offset += size;

    struct jfrf_header header;
    bool is_known = jfrf_header_read(next, after, &header, NULL) == JFRF_OK && !header.is_unsealed;
    s->buffer =
        s->sink->obtain(s->sink->user, is_known ? jfrf_header_chunk_size(&header, next, after) : 0);
    jfrf_put(&s->buffer, next, after);
}

/* Tells whether the bytes that are held were enough to take a step. */
static bool split_chunk(struct jfrf_splitter *s, bool is_at_end)
{
    const uint64_t *limits = s->buffer.context->limits;
    size_t size = held_size(s);
    struct jfrf_header header;
    jfrf_error cause;
    jfrf_status status = jfrf_header_read(held(s), size, &header, &cause);
    uint64_t stated = status ? 0 : jfrf_header_chunk_size(&header, held(s), size);
    bool is_something_else = !s->offset && (status == JFRF_WRONG_FORMAT || size < JFRF_MAGIC_SIZE);
    if (!status && header.is_unsealed)
        status = jfrf_fail(&cause, JFRF_TRUNCATED,
                           "the chunk was never finished, so it has no stacks: its writer is still "
                           "running, or was killed");
    else if (!status && stated > limits[JFRF_LIMIT_CHUNK_SIZE])
        status = jfrf_fail_limit(&cause, limits, JFRF_LIMIT_CHUNK_SIZE);

    s->wanted = is_something_else ? JFRF_NEAR_MISS_BYTES : status ? LOOKAHEAD : stated + LOOKAHEAD;
    if (size < s->wanted && !is_at_end)
        return false;

    if (is_something_else) {
        start_with_something_else(s);
    } else if (s->may_lack_header && !s->offset && (status || stated != size)) {
        jfrf_fail(&cause, JFRF_TRUNCATED, JFRF_HEADER_IS_UNWRITTEN);
        open_gap(s, &cause, true);
    } else if (status) {
        open_gap(s, &cause,
                 status == JFRF_WRONG_FORMAT ? s->follows_open_chunk
                                             : header.is_unsealed && header.is_open);
    } else {
        size_t end = (size_t)JFRF_MIN(stated, size);
        bool is_confirmed = stated == size || (stated < size && starts_chunk(held(s), end, size));
        s->follows_open_chunk = header.is_open;
        /* A cut chunk that was joined to another claims that one's first bytes as its own. */
        deliver(s, is_confirmed ? end : find_chunk(s, JFRF_MAGIC_SIZE, end));
    }
    return true;
}

static void advance(struct jfrf_splitter *s, bool is_at_end)
{
    while (s->state != JFRF_REFUSED && !jfrf_stopped(s->buffer.context)) {
        if (s->state == JFRF_AT_CHUNK && !held_size(s)) {
            s->wanted = LOOKAHEAD;
            return;
        }
        if (!(s->state == JFRF_IN_GAP ? search_gap(s, is_at_end) : split_chunk(s, is_at_end)))
            return;
    }
}

uint8_t *jfrf_splitter_space(struct jfrf_splitter *s, size_t *size)
{
    struct jfrf_buffer *buffer = &s->buffer;
    if (s->state == JFRF_REFUSED || jfrf_stopped(buffer->context))
        return NULL;
    size_t have = held_size(s);
    if (s->start && s->start >= have) {
        memmove(buffer->items, held(s), have);
        buffer->count = have;
        s->start = 0;
    }
    size_t missing = (size_t)JFRF_MIN(s->wanted - have, SIZE_MAX / 4);
    if (buffer->count == buffer->capacity) {
        /* A header's claim alone gets no large allocation: room follows the bytes that came. */
        uint64_t earned = JFRF_MAX(3 * have, JFRF_MIN(2 * s->offset, (uint64_t)MOST_ON_TRUST));
        size_t growth = (size_t)JFRF_MIN(missing, JFRF_MAX(earned, (uint64_t)FIRST_ALLOCATION));
        if (!jfrf_buffer_fit(buffer, buffer->count + JFRF_MAX(growth, s->start)))
            return NULL;
    }
    size_t room = JFRF_MIN(buffer->capacity - buffer->count, (size_t)LARGEST_READ);
    *size = JFRF_MIN(missing, room);
    return (uint8_t *)buffer->items + buffer->count;
}

void jfrf_splitter_commit(struct jfrf_splitter *s, size_t size)
{
    s->buffer.count += size;
    if (held_size(s) >= s->wanted)
        advance(s, false);
}

/* Reads a header, and the bytes before it, as starts_chunk() wants them. */
static bool starts_chunk_in(const struct jfrf_seekable *source, uint64_t offset,
                            struct jfrf_header *header)
{
    uint8_t bytes[LOOKBEHIND + JFRF_HEADER_SIZE];
    size_t at = offset ? LOOKBEHIND : 0;
    size_t size = jfrf_seekable_read(source, offset - at, bytes, sizeof bytes);
    return size > at && starts_chunk(bytes, at, size) &&
           !jfrf_header_read(bytes + at, size - at, header, NULL);
}

uint64_t jfrf_splitter_skip_chunk(struct jfrf_splitter *s, const struct jfrf_seekable *source)
{
    struct jfrf_header header, next;
    if (source->size < SMALLEST_SKIPPED || !starts_chunk_in(source, s->offset, &header) ||
        header.is_saved || header.is_unsealed || jfrf_header_is_legacy(&header) ||
        header.size < SMALLEST_SKIPPED || header.size > source->size - s->offset ||
        header.size > s->buffer.context->limits[JFRF_LIMIT_CHUNK_SIZE])
        return 0;
    const uint64_t end = s->offset + header.size;
    if (end == source->size ? header.is_open : !starts_chunk_in(source, end, &next))
        return 0;
    jfrf_buffer_release(&s->buffer); /* idle, it would lie outside the bound on chunks in flight */
    s->follows_open_chunk = header.is_open;
    s->offset = end;
    return header.size;
}

bool jfrf_splitter_is_in_chunk(const struct jfrf_splitter *s)
{
    if (s->state == JFRF_IN_GAP)
        return s->gap.is_chunk;
    return held_size(s) >= JFRF_MAGIC_SIZE && memcmp(held(s), JFRF_MAGIC, JFRF_MAGIC_SIZE) == 0;
}

void jfrf_splitter_finish(struct jfrf_splitter *s)
{
    advance(s, true);
    *s = (struct jfrf_splitter){
        .sink = s->sink, .buffer = *jfrf_buffer_reset(&s->buffer), .wanted = LOOKAHEAD};
}
