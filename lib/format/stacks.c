#include "format/stacks.h"

enum {
    FRAME_VARINTS = 4, /* as every JVM and profiler writes them, in whatever order */
    CACHED_BYTES = 12,
    BLOCK = 64,
    KEY_LOAD = 16, /* bytes that are loaded to make a key */
    PROBES = 8,
    BATCH = 64,
    LARGEST_CACHE = 1 << 16,
};

static void size_cache(struct jfrf_stack_decoder *d)
{
    d->cache.count = 0;
    if (!d->frames || d->frames->is_constant || jfrf_type_varints(d->frames->type) != FRAME_VARINTS)
        return;
    size_t size = 64;
    while (size < LARGEST_CACHE && size < 8 * jfrf_stack_count(d))
        size *= 2;
    if (!JFRF_RESERVE(d->chunk->context, d->cache, size + PROBES))
        return;
    d->cache.count = size;
    memset(d->cache.items, 0xFF,
           (size + PROBES) * sizeof *d->cache.items); /* the bytes of no frame */
}

void jfrf_stack_decoder_start(struct jfrf_stack_decoder *d, struct jfrf_chunk *chunk,
                              jfrf_frame_namer *name_frame, void *user)
{
    d->chunk = chunk;
    d->name_frame = name_frame;
    d->user = user;
    d->type = jfrf_type_named(&chunk->types, "jdk.types.StackTrace");
    d->frames = jfrf_field_named(d->type, "frames");
    d->truncated = jfrf_field_named(d->type, "truncated");
    if (d->frames && (!d->frames->is_array || d->frames->type->primitive != JFRF_STRUCT ||
                      !JFRF_RESERVE(chunk->context, d->bits, chunk->types.most_fields)))
        d->frames = NULL;
    const struct jfrf_type *frame = d->frames ? d->frames->type : NULL;
    d->method = jfrf_field_named(frame, "method");
    d->frame_type = jfrf_field_named(frame, "type");
    d->line = jfrf_field_named(frame, "lineNumber");
    d->bci = jfrf_field_named(frame, "bytecodeIndex");
    size_cache(d);
}

void jfrf_stack_decoder_release(struct jfrf_context *context, struct jfrf_stack_decoder *d)
{
    JFRF_RELEASE(context, d->bits);
    JFRF_RELEASE(context, d->cache);
}

/* Reads the frame whose fields are at the cursor. */
static uint32_t decode_fields(struct jfrf_stack_decoder *d, struct jfrf_cursor *c)
{
    const struct jfrf_type *type = d->frames->type;
    uint32_t end = (uint32_t)(c->end - d->chunk->bytes);
    const uint8_t *start = c->pos;
    struct jfrf_recorded_frame frame = {.bci = -1};
    if (d->chunk->reference_budget)
        jfrf_read_fields(d->chunk, c, type, type->field_count, d->bits.items);
    if (jfrf_chunk_spend(d->chunk, start, (uint64_t)(c->pos - start) + type->field_count) &&
        !c->failed_at) {
        frame.method = jfrf_field_value(type, d->method, d->bits.items, end);
        frame.type = jfrf_field_value(type, d->frame_type, d->bits.items, end);
        frame.line = (int32_t)jfrf_value_integer(
            d->chunk, jfrf_field_value(type, d->line, d->bits.items, end));
        if (d->bci)
            frame.bci = (int32_t)jfrf_value_integer(
                d->chunk, jfrf_field_value(type, d->bci, d->bits.items, end));
    }
    return d->name_frame(d->user, &frame);
}

static uint32_t decode_frame(struct jfrf_stack_decoder *d, struct jfrf_cursor *c)
{
    if (!d->frames->is_constant)
        return decode_fields(d, c);
    struct jfrf_value frame = jfrf_resolve(d->chunk, jfrf_read_element(d->chunk, c, d->frames));
    if (!frame.field)
        return d->name_frame(d->user, &(struct jfrf_recorded_frame){.bci = -1});
    struct jfrf_cursor fields = jfrf_value_cursor(d->chunk, frame);
    return decode_fields(d, &fields);
}

/* Keeps every second set bit, counting on from block to block in `*parity`. */
JFRF_INLINE uint64_t every_second(uint64_t bits, uint64_t *parity)
{
    uint64_t odd = bits ^ bits << 1; /* becomes, at each bit, the parity of those up to it */
    odd ^= odd << 2;
    odd ^= odd << 4;
    odd ^= odd << 8;
    odd ^= odd << 16;
    odd ^= odd << 32;
    odd ^= *parity;
    *parity = -(odd >> 63);
    return bits & ~odd;
}

/* For a frame that is not in its first place in the cache. */
__attribute__((noinline)) static uint32_t find_or_decode(struct jfrf_stack_decoder *d,
                                                         struct jfrf_cached_frame *first,
                                                         struct jfrf_cached_frame wanted,
                                                         const uint8_t *frame)
{
    struct jfrf_cached_frame *slot = first;
    for (; slot->id != JFRF_NONE && slot < first + PROBES; slot++)
        if (slot->head == wanted.head && slot->tail == wanted.tail)
            return slot->id;
    if (slot->head != wanted.head || slot->tail != wanted.tail) {
        struct jfrf_cursor c = jfrf_cursor_over(frame, CACHED_BYTES);
        wanted.id = decode_fields(d, &c);
        *slot = wanted;
    }
    return slot->id;
}

/* Finds where up to `count` frames end, as offsets from `start`, short of the chunk's last bytes.
 * Taking a whole block's frames at once keeps each from waiting on the one before. */
JFRF_INLINE size_t find_frames(const struct jfrf_chunk *chunk, const uint8_t *start, uint32_t *ends,
                               size_t count)
{
    size_t room = (size_t)(chunk->bytes + chunk->size - start), found = 0;
    uint64_t parities[2] = {0};
    for (uint32_t at = 0;
         found < count && at + BLOCK + KEY_LOAD <= room && at <= (found + 1) * CACHED_BYTES;
         at += BLOCK) {
        __builtin_prefetch(start + at + (size_t)16 * BLOCK, 0, 0); /* read once: spare the tables */
        uint64_t bits =
            every_second(every_second(jfrf_varint_ends(start + at), &parities[0]), &parities[1]);
        for (; bits; bits &= bits - 1)
            ends[found++] = at + 1 + (uint32_t)__builtin_ctzll(bits);
    }
    return JFRF_MIN(found, count);
}

/* Fills in some of `ids` through the cache, up to a frame that is too long for it, and returns how
 * many. A ninth byte can hide an end, but only in such a frame. */
static size_t decode_cached(struct jfrf_stack_decoder *d, const uint8_t **position,
                            uint32_t *restrict ids, size_t count)
{
    static const uint8_t masks[2 * KEY_LOAD] = {0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF,
                                                0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF};
    const uint8_t *start = *position;
    struct jfrf_cached_frame *cache = d->cache.items;
    const size_t last_place = d->cache.count - 1;
    uint32_t ends[BATCH + BLOCK / FRAME_VARINTS];
    count = find_frames(d->chunk, start, ends, JFRF_MIN(count, (size_t)BATCH));
    size_t i = 0, at = 0;
    for (; i < count && ends[i] - at <= CACHED_BYTES; at = ends[i++]) {
        const uint8_t *mask = masks + KEY_LOAD - (ends[i] - at);
        uint64_t head = jfrf_load_word(start + at) & jfrf_load_word(mask);
        uint32_t tail = (uint32_t)(jfrf_load_word(start + at + 8) & jfrf_load_word(mask + 8));
        struct jfrf_cached_frame *slot =
            &cache[(head + tail) * 0x9E3779B97F4A7C15 >> 48 & last_place];
        ids[i] =
            JFRF_LIKELY(slot->head == head && slot->tail == tail)
                ? slot->id
                : find_or_decode(d, slot, (struct jfrf_cached_frame){head, tail, 0}, start + at);
    }
    *position = start + at;
    return i;
}

bool jfrf_stack_decode(struct jfrf_stack_decoder *d, uint32_t handle, jfrf_ids *ids)
{
    struct jfrf_chunk *chunk = d->chunk;
    ids->count = 0;
    if (!d->frames || handle == JFRF_NONE)
        return false;
    struct jfrf_value stack = jfrf_constant_value(chunk, &d->type->itself, handle);
    struct jfrf_value frames = jfrf_member_at(chunk, stack, d->frames);
    if (!frames.field)
        return false;
    bool is_truncated = jfrf_value_integer(chunk, jfrf_member_at(chunk, stack, d->truncated));

    /* The pools were walked when the chunk was opened, so these frames are known to be whole. */
    struct jfrf_cursor c = jfrf_value_cursor(chunk, frames);
    size_t depth = jfrf_cursor_count(&c);
    if (depth > chunk->context->limits[JFRF_LIMIT_STACK_DEPTH]) {
        jfrf_chunk_exceeds(chunk, c.pos, JFRF_LIMIT_STACK_DEPTH);
        return false;
    }
    if (!JFRF_RESERVE(chunk->context, *ids, depth))
        return false;
    for (size_t i = 0; i < depth;) {
        size_t cached = d->cache.count ? decode_cached(d, &c.pos, ids->items + i, depth - i) : 0;
        i += cached;
        if (cached < BATCH && i < depth)
            ids->items[i++] = decode_frame(d, &c);
    }
    ids->count = depth;
    return is_truncated;
}
