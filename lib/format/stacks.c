#include "format/stacks.h"

enum {
    FRAME_VARINTS = 4, /* as every JVM and profiler writes them, in whatever order */
    CACHED_BYTES = 12,
    LOOKAHEAD = 16,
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
    if (!JFRF_RESERVE(d->chunk->context, d->cache, size))
        return;
    d->cache.count = size;
    memset(d->cache.items, 0xFF, size * sizeof *d->cache.items); /* the bytes of no frame */
}

void jfrf_stack_decoder_start(struct jfrf_stack_decoder *d, struct jfrf_chunk *chunk,
                              jfrf_frame_namer *name_frame, void *user)
{
    d->chunk = chunk;
    d->name_frame = name_frame;
    d->user = user;
    d->type = jfrf_type_named(&chunk->types, "jdk.types.StackTrace");
    d->frames = jfrf_field_named(d->type, "frames");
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

/* Fills `ids` from the cache, up to the first frame that misses, and returns how many it filled.
 * `*missed` is then that frame's place in the cache, and `*wanted` its key. */
JFRF_INLINE size_t decode_cached(const struct jfrf_stack_decoder *d, const uint8_t **position,
                                 uint32_t *ids, size_t count, struct jfrf_cached_frame **missed,
                                 struct jfrf_cached_frame *wanted)
{
    static const uint8_t masks[2 * LOOKAHEAD] = {0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF,
                                                 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF};
    const uint8_t *pos = *position, *last = d->chunk->bytes + d->chunk->size - LOOKAHEAD;
    struct jfrf_cached_frame *cache = d->cache.items;
    unsigned shift = (unsigned)__builtin_clzll(d->cache.count) + 1;
    size_t i = 0;
    for (; i < count && pos <= last; i++) {
        uint32_t ends = jfrf_varint_ends16(pos);
        for (int skipped = 1; skipped < FRAME_VARINTS; skipped++)
            ends &= ends - 1;
        /* A ninth byte can hide an end, but only in a frame that is too long for the cache. */
        size_t size = (size_t)__builtin_ctz(ends | 1U << LOOKAHEAD) + 1;
        if (size > CACHED_BYTES)
            break;
        const uint8_t *mask = masks + LOOKAHEAD - size;
        uint64_t head = jfrf_load_word(pos) & jfrf_load_word(mask);
        uint32_t tail = (uint32_t)(jfrf_load_word(pos + 8) & jfrf_load_word(mask + 8));
        struct jfrf_cached_frame *slot =
            &cache[(head * 0x9E3779B97F4A7C15 + tail * 0xC2B2AE3D27D4EB4F) >> shift];
        if (!JFRF_LIKELY(slot->head == head && slot->tail == tail)) {
            *missed = slot;
            *wanted = (struct jfrf_cached_frame){head, tail, 0};
            break;
        }
        ids[i] = slot->id;
        pos += size;
    }
    *position = pos;
    return i;
}

bool jfrf_stack_decode(struct jfrf_stack_decoder *d, uint32_t handle, jfrf_ids *ids)
{
    struct jfrf_chunk *chunk = d->chunk;
    ids->count = 0;
    if (!d->frames || handle == JFRF_NONE)
        return false;
    struct jfrf_value stack = jfrf_constant_value(chunk, &d->type->itself, handle);
    struct jfrf_value frames = jfrf_member(chunk, stack, "frames");
    if (!frames.field)
        return false;

    /* The pools were walked when the chunk was opened, so these frames are known to be whole. */
    struct jfrf_cursor c = jfrf_value_cursor(chunk, frames);
    size_t depth = jfrf_cursor_count(&c);
    if (depth > chunk->context->limits[JFRF_LIMIT_STACK_DEPTH]) {
        jfrf_chunk_exceeds(chunk, c.pos, JFRF_LIMIT_STACK_DEPTH);
        return false;
    }
    if (!JFRF_RESERVE(chunk->context, *ids, depth))
        return false;
    for (size_t i = 0; i < depth; i++) {
        struct jfrf_cached_frame *missed = NULL, wanted = {0};
        if (d->cache.count)
            i += decode_cached(d, &c.pos, ids->items + i, depth - i, &missed, &wanted);
        if (i == depth)
            break;
        wanted.id = ids->items[i] = decode_frame(d, &c);
        if (missed)
            *missed = wanted;
    }
    ids->count = depth;
    return jfrf_value_integer(chunk, jfrf_member(chunk, stack, "truncated"));
}
