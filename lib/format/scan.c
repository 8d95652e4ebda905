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

/* The event types that the scan has met, by the low bits of their ids. */
struct recent_type {
    uint64_t id;
    struct jfrf_contents *contents;
};

enum { RECENT_TYPES = 256 };

/* A short way. It lists the events from `at` on while they have under 128 bytes, a recent type and
 * room in its list, and returns where it stopped. No branch follows the types, which alternate. */
static const uint8_t *list_short_events(const struct jfrf_chunk *chunk,
                                        const struct recent_type *recent, const uint8_t *at,
                                        const uint8_t *limit)
{
    enum { SHORTEST = 3, LONGEST = 0x7F };
    const uint8_t *bytes = chunk->bytes;
    for (size_t size; limit - at > LONGEST && (size = *at) >= SHORTEST && size <= LONGEST;
         at += size) {
        __builtin_prefetch(at + JFRF_READ_AHEAD);
        const uint64_t has_two_bytes = at[1] >> 7,
                       id = (at[1] & 0x7FU) | ((uint64_t)at[2] << 7 & -has_two_bytes);
        struct jfrf_contents *contents = recent[id % RECENT_TYPES].contents;
        if (recent[id % RECENT_TYPES].id != id || id >> 14 || !contents ||
            contents->events.count == contents->events.capacity)
            break;
        contents->events.items[contents->events.count++] = (uint32_t)(at - bytes);
        contents->event_bytes += size;
    }
    return at;
}

static void scan_stretch(struct jfrf_chunk *chunk, struct recent_type *recent, const uint8_t *at,
                         const uint8_t *limit)
{
    uint64_t type_id = 0;
    struct jfrf_cursor payload;
    for (; at < limit && read_event(at, limit, &type_id, &payload); at = payload.end) {
        __builtin_prefetch(at + JFRF_READ_AHEAD);
        if (type_id == JFRF_CHECKPOINT_EVENT)
            jfrf_pools_add_checkpoint(chunk, payload);
        if (type_id <= JFRF_CHECKPOINT_EVENT)
            continue;
        struct recent_type *type = &recent[type_id % RECENT_TYPES];
        if (type->id != type_id)
            *type = (struct recent_type){type_id, contents_of_event(chunk, type_id)};
        struct jfrf_contents *contents = type->contents;
        if (!contents)
            continue;
        if (!JFRF_PUSH(chunk->context, contents->events, (uint32_t)(at - chunk->bytes)))
            return;
        contents->event_bytes += (uint64_t)(payload.end - at);
        if (jfrf_takes_short_ways(chunk->context))
            payload.end = list_short_events(chunk, recent, payload.end, limit);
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
    struct recent_type recent[RECENT_TYPES] = {0};
    jfrf_ids anchors = {0};
    follow_checkpoints(chunk, &anchors);
    const uint8_t *from = chunk->bytes + JFRF_HEADER_SIZE;
    for (size_t i = anchors.count; i--; from = chunk->bytes + anchors.items[i])
        scan_stretch(chunk, recent, from, chunk->bytes + anchors.items[i]);
    scan_stretch(chunk, recent, from, chunk->bytes + chunk->size);
    JFRF_RELEASE(chunk->context, anchors);

    uint32_t handle = 0;
    JFRF_EACH(contents, chunk->contents) {
        contents->first_handle = handle;
        handle += (uint32_t)contents->pool.count;
    }
}
