#include "format/legacy/convert.h"

#include "format/legacy/chunk.h"

enum { SIZE_BYTES = 5 }; /* of the padded varint that opens each converted event */

static bool claim_problem(struct jfrf_legacy_chunk *chunk, const uint8_t *at)
{
    if (chunk->problem->status || jfrf_stopped(chunk->context))
        return false;
    *chunk->problem_offset = (size_t)(at - chunk->bytes);
    return true;
}

void jfrf_legacy_damaged(struct jfrf_legacy_chunk *chunk, const uint8_t *at, const char *what)
{
    if (claim_problem(chunk, at))
        jfrf_fail(chunk->problem, JFRF_CORRUPT, "%s", what);
}

void jfrf_legacy_exceeds(struct jfrf_legacy_chunk *chunk, const uint8_t *at, enum jfrf_limit limit)
{
    if (claim_problem(chunk, at))
        jfrf_fail_limit(chunk->problem, chunk->context->limits, limit);
}

/* Reads an event's size and type, and tells whether it is whole before `limit`. */
static bool read_event(const struct jfrf_legacy_chunk *chunk, size_t offset, size_t limit,
                       uint32_t *type_id, struct jfrf_cursor *payload)
{
    *payload = jfrf_cursor_over(chunk->bytes + offset, limit - offset);
    uint32_t size = jfrf_legacy_read_u32(payload);
    *type_id = jfrf_legacy_read_u32(payload);
    if (payload->failed_at || size < 8 || size > limit - offset)
        return false;
    payload->end = chunk->bytes + offset + size;
    return true;
}

static void scan_stretch(struct jfrf_legacy_chunk *chunk, size_t offset, size_t limit,
                         jfrf_ids *events)
{
    while (offset < limit && !jfrf_stopped(chunk->context)) {
        uint32_t type_id;
        struct jfrf_cursor payload;
        if (!read_event(chunk, offset, limit, &type_id, &payload)) {
            jfrf_legacy_damaged(chunk, chunk->bytes + offset, "an event has an impossible size");
            return;
        }
        if (type_id == JFRF_CHECKPOINT_EVENT)
            jfrf_legacy_add_checkpoint(chunk, payload);
        else
            (void)JFRF_PUSH(chunk->context, *events, (uint32_t)offset);
        offset = (size_t)(payload.end - chunk->bytes);
    }
}

/* Events certainly start where the chain of checkpoints leads, so a wrong size costs no more than
 * the events up to the next one. */
static void scan(struct jfrf_legacy_chunk *chunk, jfrf_ids *events)
{
    jfrf_ids anchors = {0};
    uint32_t type_id;
    struct jfrf_cursor c;
    for (uint64_t limit = chunk->metadata_offset, offset = chunk->last_checkpoint;
         offset >= JFRF_LEGACY_HEADER_SIZE && offset < limit &&
         read_event(chunk, (size_t)offset, (size_t)limit, &type_id, &c) &&
         type_id == JFRF_CHECKPOINT_EVENT &&
         JFRF_PUSH(chunk->context, anchors, (uint32_t)offset);) {
        jfrf_cursor_take(&c, 8); /* time */
        limit = offset;
        offset = jfrf_cursor_big_endian(&c, 8);
    }
    size_t from = JFRF_LEGACY_HEADER_SIZE;
    for (size_t i = anchors.count; i--; from = anchors.items[i])
        scan_stretch(chunk, from, anchors.items[i], events);
    scan_stretch(chunk, from, chunk->metadata_offset, events);
    JFRF_RELEASE(chunk->context, anchors);
}

/* Returns the event's position in `out`, for end_event(). */
static size_t begin_event(struct jfrf_buffer *out, uint64_t type_id)
{
    size_t start = out->count;
    jfrf_put(out, (char[SIZE_BYTES]){0}, SIZE_BYTES);
    jfrf_put_varint(out, type_id);
    return start;
}

static void end_event(struct jfrf_buffer *out, size_t start)
{
    uint64_t size = out->count - start;
    for (size_t i = 0; i < SIZE_BYTES && size >= SIZE_BYTES; i++)
        out->items[start + i] = (char)((size >> 7 * i & 0x7F) | (i + 1 < SIZE_BYTES ? 0x80 : 0));
}

static void write_event(struct jfrf_legacy_chunk *chunk, uint32_t offset, struct jfrf_buffer *out)
{
    uint32_t type_id;
    struct jfrf_legacy_copy copy = {.chunk = chunk, .out = out};
    read_event(chunk, offset, chunk->metadata_offset, &type_id, &copy.c);
    uint32_t index = JFRF_FIND(chunk->context, chunk->event_types, &type_id);
    if (index == JFRF_NONE)
        return;
    const struct jfrf_legacy_event_type *type = &chunk->event_types.items[index];
    size_t start = begin_event(out, jfrf_legacy_event_id(index));
    uint64_t end_ticks = jfrf_cursor_big_endian(&copy.c, 8);
    uint64_t start_ticks = type->has_start ? jfrf_cursor_big_endian(&copy.c, 8) : end_ticks;
    jfrf_put_varint(out, start_ticks);
    if (type->has_start)
        jfrf_put_varint(out, end_ticks - start_ticks);
    copy.time = (int64_t)end_ticks;
    jfrf_legacy_copy_struct(&copy, type->layout);
    end_event(out, start);
    if (copy.c.failed_at) {
        jfrf_legacy_damaged(chunk, chunk->bytes + offset, "an event runs past its size");
        out->count = start;
    }
}

static void write_checkpoint(struct jfrf_legacy_chunk *chunk, struct jfrf_buffer *out)
{
    size_t start = begin_event(out, JFRF_CHECKPOINT_EVENT);
    jfrf_put(out, (char[4]){0}, 4); /* time, duration, link, reason */
    jfrf_put_varint(out, chunk->pools.count);
    chunk->budget = UINT64_MAX; /* each constant was paid for when it was listed */
    for (size_t i = 0; i < chunk->pools.count; i++) {
        const struct jfrf_legacy_pool *pool = &chunk->pools.items[i];
        jfrf_put_varint(out, jfrf_legacy_pool_id(chunk, i));
        jfrf_put_varint(out, pool->constant_count);
        for (uint32_t n = pool->first_constant; n < pool->first_constant + pool->constant_count;
             n++) {
            const struct jfrf_legacy_constant *constant = &chunk->constants.items[n];
            struct jfrf_legacy_copy copy = {
                .chunk = chunk,
                .c = jfrf_cursor_over(chunk->bytes + constant->offset,
                                      chunk->size - constant->offset),
                .out = out,
                .time = constant->time,
                .constant = constant,
            };
            jfrf_put_varint(out, n + 1);
            jfrf_legacy_copy_struct(&copy, pool->layout);
        }
    }
    end_event(out, start);
}

static void write_metadata(struct jfrf_legacy_chunk *chunk, struct jfrf_buffer *out)
{
    size_t start = begin_event(out, JFRF_METADATA_EVENT);
    jfrf_put(out, (char[3]){0}, 3); /* time, duration, id */
    jfrf_legacy_write_types(chunk, out);
    end_event(out, start);
}

static uint64_t to_ns(uint64_t ms)
{
    const uint64_t million = 1000000;
    return JFRF_MIN(ms, INT64_MAX / million) * million;
}

static bool write_chunk(struct jfrf_legacy_chunk *chunk, const jfrf_ids *events,
                        struct jfrf_buffer *out)
{
    static const char header[JFRF_HEADER_SIZE] = {
        'F', 'L', 'R', 0, 0, 2, 0, 0, [JFRF_HEADER_SIZE - 1] = 1 /* compressed integers */};
    size_t start = out->count;
    jfrf_put(out, header, sizeof header);
    for (size_t i = 0; i < events->count && !jfrf_stopped(chunk->context); i++)
        write_event(chunk, events->items[i], out);
    size_t checkpoint = out->count;
    write_checkpoint(chunk, out);
    size_t metadata = out->count;
    write_metadata(chunk, out);
    if (jfrf_stopped(chunk->context))
        return false;
    if (out->count - start > UINT32_MAX) {
        jfrf_fail(chunk->problem, JFRF_UNSUPPORTED, "the chunk is over 4 GiB once converted");
        return false;
    }

    const uint64_t words[] = {
        out->count - start,
        checkpoint - start,
        metadata - start,
        to_ns(chunk->start_ms),
        to_ns(JFRF_MAX(chunk->end_ms, chunk->start_ms) - chunk->start_ms),
        chunk->start_ticks,
        chunk->ticks_per_second,
    };
    for (size_t i = 0; i < sizeof words; i++)
        out->items[start + 8 + i] = (char)(words[i / 8] >> 8 * (7 - i % 8));
    return true;
}

bool jfrf_legacy_convert(const uint8_t *bytes, size_t size, struct jfrf_buffer *out,
                         jfrf_error *problem, size_t *problem_offset)
{
    struct jfrf_context *context = out->context;
    struct jfrf_legacy_chunk chunk = {
        .context = context,
        .bytes = bytes,
        .size = size,
        .problem = problem,
        .problem_offset = problem_offset,
        .budget = context->limits[JFRF_LIMIT_REFERENCES] * size,
    };
    jfrf_ids events = {0};
    bool is_converted = jfrf_legacy_read_metadata(&chunk) && jfrf_legacy_modernise(&chunk);
    if (is_converted) {
        scan(&chunk, &events);
        jfrf_legacy_order_constants(&chunk);
        is_converted = write_chunk(&chunk, &events, out);
    }
    JFRF_RELEASE(context, events);
    jfrf_interned_release(context, &chunk.names);
    JFRF_RELEASE(context, chunk.fields);
    JFRF_RELEASE(context, chunk.structs);
    JFRF_TABLE_RELEASE(context, chunk.event_types);
    JFRF_TABLE_RELEASE(context, chunk.pools);
    JFRF_RELEASE(context, chunk.constants);
    return is_converted;
}
