#include "format/scan.h"

#include "format/pools.h"

/* Reads an event's size and type, and tells whether it is whole before `limit`. Otherwise the
 * payload runs to `limit`, or has failed. */
JFRF_INLINE bool read_event(const uint8_t *at, const uint8_t *limit, uint64_t *type_id,
                            struct jfrf_cursor *payload)
{
    *payload = (struct jfrf_cursor){at, limit, NULL};
    uint64_t size = jfrf_cursor_varint(payload);
    *type_id = jfrf_cursor_varint(payload);
    if (payload->failed_at || size < (uint64_t)(payload->pos - at))
        return jfrf_cursor_fail(payload, at);
    if (size > (uint64_t)(limit - at))
        return false;
    payload->end = at + size;
    return true;
}

bool jfrf_scan_event_at(const struct jfrf_chunk *chunk, uint64_t offset, uint64_t type_id,
                        struct jfrf_cursor *payload)
{
    uint64_t found;
    return offset >= JFRF_HEADER_SIZE && offset < chunk->size &&
           read_event(chunk->bytes + offset, chunk->bytes + chunk->size, &found, payload) &&
           found == type_id;
}

uint64_t jfrf_scan_for_metadata(const struct jfrf_chunk *chunk, uint64_t except)
{
    uint64_t last = 0, type_id;
    struct jfrf_cursor payload;
    for (const uint8_t *at = chunk->bytes + JFRF_HEADER_SIZE;
         read_event(at, chunk->bytes + chunk->size, &type_id, &payload); at = payload.end) {
        uint64_t offset = (uint64_t)(at - chunk->bytes);
        if (type_id == JFRF_METADATA_EVENT && offset != except)
            last = offset;
    }
    return last;
}

/* The offsets of the checkpoints that the header's chain reaches, last first. Events certainly
 * start there, so a wrong size cannot carry the scan past one. */
static void follow_checkpoints(struct jfrf_chunk *chunk, jfrf_ids *anchors)
{
    struct jfrf_cursor c;
    for (uint64_t offset = chunk->header.checkpoint_offset;
         jfrf_scan_event_at(chunk, offset, JFRF_CHECKPOINT_EVENT, &c) &&
         JFRF_PUSH(chunk->context, *anchors, (uint32_t)offset);) {
        jfrf_cursor_varint(&c); /* time */
        jfrf_cursor_varint(&c); /* duration */
        uint64_t delta = jfrf_cursor_varint(&c);
        if ((int64_t)delta >= 0)
            break;
        offset += delta;
    }
}

static struct jfrf_contents *contents_of_event(struct jfrf_chunk *chunk, uint64_t type_id)
{
    uint32_t index = JFRF_FIND(chunk->context, chunk->types.table, &type_id);
    bool is_event = index != JFRF_NONE && chunk->types.table.items[index].is_event;
    return is_event ? &chunk->contents.items[index] : NULL;
}

/* Events come in runs of one type. This lists, as far as there is room, those from `at` on that are
 * as short as the event `like` and of its type, and returns where it stopped. */
static const uint8_t *list_run(const struct jfrf_chunk *chunk, struct jfrf_contents *contents,
                               const uint8_t *like, const uint8_t *at, const uint8_t *limit)
{
    enum { SHORTEST = 3, LONGEST = 0x7F };
    if (limit - at < LONGEST || (like[1] & like[2]) >= 0x80)
        return at;
    const uint64_t mask = like[1] < 0x80 ? 0xFF80 : 0xFFFF80, wanted = jfrf_load_word(like) & mask;
    const uint8_t *bytes = chunk->bytes, *first = at, *last = limit - LONGEST;
    uint32_t *offset = contents->events.items + contents->events.count;
    const uint32_t *end = contents->events.items + contents->events.capacity;
    for (; at <= last && offset < end && (jfrf_load_word(at) & mask) == wanted && *at >= SHORTEST;
         at += *at) {
        __builtin_prefetch(at + JFRF_READ_AHEAD);
        *offset++ = (uint32_t)(at - bytes);
    }
    contents->events.count = (size_t)(offset - contents->events.items);
    contents->event_bytes += (uint64_t)(at - first);
    return at;
}

static void scan_stretch(struct jfrf_chunk *chunk, const uint8_t *at, const uint8_t *limit)
{
    uint64_t type_id = 0, last_id = JFRF_METADATA_EVENT;
    struct jfrf_contents *contents = NULL;
    struct jfrf_cursor payload;
    for (; at < limit && read_event(at, limit, &type_id, &payload); at = payload.end) {
        __builtin_prefetch(at + JFRF_READ_AHEAD);
        if (type_id == JFRF_CHECKPOINT_EVENT)
            jfrf_pools_add_checkpoint(chunk, payload);
        if (type_id <= JFRF_CHECKPOINT_EVENT)
            continue;
        if (type_id != last_id)
            contents = contents_of_event(chunk, last_id = type_id);
        if (!contents)
            continue;
        if (!JFRF_PUSH(chunk->context, contents->events, (uint32_t)(at - chunk->bytes)))
            return;
        contents->event_bytes += (uint64_t)(payload.end - at);
        if (*at < 0x80 && jfrf_takes_short_ways(chunk->context))
            payload.end = list_run(chunk, contents, at, payload.end, limit);
    }
    if (at == limit)
        return;
    jfrf_chunk_damaged(chunk, at, "an event has an impossible size");
    if (type_id == JFRF_CHECKPOINT_EVENT && !payload.failed_at)
        jfrf_pools_add_checkpoint(chunk, payload); /* its first entries are still good */
    else
        chunk->lost_bytes += (uint64_t)(limit - at);
}

void jfrf_scan_events(struct jfrf_chunk *chunk)
{
    JFRF_EACH(contents, chunk->contents) {
        contents->events.count = contents->event_bytes = contents->lost_bytes =
            contents->pool.count = 0;
        contents->is_indexed = false;
    }
    chunk->handle_count = 0;
    jfrf_ids anchors = {0};
    follow_checkpoints(chunk, &anchors);
    const uint8_t *from = chunk->bytes + JFRF_HEADER_SIZE;
    for (size_t i = anchors.count; i--; from = chunk->bytes + anchors.items[i])
        scan_stretch(chunk, from, chunk->bytes + anchors.items[i]);
    scan_stretch(chunk, from, chunk->bytes + chunk->size);
    JFRF_RELEASE(chunk->context, anchors);

    uint32_t handle = 0;
    JFRF_EACH(contents, chunk->contents) {
        contents->first_handle = handle;
        handle += (uint32_t)contents->pool.count;
    }
}
