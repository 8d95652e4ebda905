#include "format/stacks/standard_frames.h"

/* Returns the frame's size, or 0 unless it is simple: it fits a word, its type takes one byte, and
 * no number is long enough to be negative. */
static uint8_t lay_out(struct jfrf_frame_layout *layout, unsigned pattern)
{
    enum { LONGEST = 4 };
    uint64_t *masks[] = {&layout->method, &layout->line, &layout->bci};
    unsigned byte = 0;
    layout->method = 1; /* no mask may be empty */
    for (size_t i = 0; i < JFRF_COUNT(masks); i++) {
        unsigned size = (unsigned)__builtin_ctz(~pattern >> byte) + 1;
        if (size > LONGEST || byte + size >= 8)
            return 0;
        *masks[i] = UINT64_C(0x7F7F7F7F) >> 8 * (LONGEST - size) << 8 * byte;
        byte += size;
    }
    return pattern >> byte & 1 ? 0 : (uint8_t)(byte + 1);
}

bool jfrf_standard_frames_start(struct jfrf_standard_frames *d, struct jfrf_chunk *chunk,
                                const struct jfrf_type *method, const struct jfrf_type *frame_type)
{
    d->method_pool = jfrf_pool_of(chunk, method);
    d->type_pool = jfrf_pool_of(chunk, frame_type);
    for (unsigned pattern = 0; pattern < JFRF_COUNT(d->layouts); pattern++) {
        if (!d->chunk)
            d->sizes[pattern] = lay_out(&d->layouts[pattern], pattern);
        d->layouts[pattern].least_key =
            d->sizes[pattern] ? d->method_pool.least_key : UINT64_MAX / 2;
    }
    d->chunk = chunk;
    memset(d->types, 0xFF, sizeof d->types);
    if (!d->method_pool.key_count)
        memset(d->recent, 0xFF, sizeof d->recent);
    size_t slots = JFRF_MAX((size_t)d->method_pool.key_count, d->method_pool.contents->pool.count);
    if (!JFRF_RESERVE(chunk->context, d->methods, slots + 1))
        return false;
    memset(d->methods.items, 0xFF, slots * sizeof *d->methods.items);
    return true;
}

void jfrf_standard_frames_release(struct jfrf_context *context, struct jfrf_standard_frames *d)
{
    JFRF_RELEASE(context, d->methods);
    JFRF_RELEASE(context, d->unnamed);
}

static struct jfrf_cached_method *method_at(struct jfrf_standard_frames *d, uint64_t key,
                                            uint32_t position)
{
    return &d->methods.items[d->method_pool.key_count ? key - d->method_pool.least_key : position];
}

void jfrf_cache_method(struct jfrf_standard_frames *d, uint32_t position, uint32_t id,
                       bool has_lines)
{
    if (position != JFRF_NONE)
        *method_at(d, d->method_pool.contents->pool.items[position].key, position) =
            (struct jfrf_cached_method){(int32_t)id, has_lines ? 0 : -1};
}

void jfrf_cache_type(struct jfrf_standard_frames *d, uint32_t position, uint32_t id)
{
    const struct jfrf_constant *types = d->type_pool.contents->pool.items;
    if (position != JFRF_NONE && types[position].key < JFRF_COUNT(d->types))
        d->types[types[position].key] = (int32_t)id;
}

ptrdiff_t jfrf_decode_frame(struct jfrf_standard_frames *d, const uint8_t *start,
                            const uint8_t *end, const struct jfrf_stack_run *run,
                            struct jfrf_frame_key *frame)
{
    const uint8_t *readable = d->chunk->bytes + d->chunk->size;
    struct jfrf_cursor c = {start, end, NULL};
    uint64_t method_key = jfrf_varint_within(&c, readable);
    int32_t line = (int32_t)jfrf_varint_within(&c, readable);
    int32_t bci = (int32_t)jfrf_varint_within(&c, readable);
    uint64_t type_key = jfrf_cursor_varint(&c);

    uint32_t position = jfrf_pool_position(&d->method_pool, method_key);
    const struct jfrf_cached_method *method =
        position == JFRF_NONE ? NULL : method_at(d, method_key, position);
    int32_t type = type_key < JFRF_COUNT(d->types) ? d->types[type_key] : -1;
    if (method && method->id >= 0 && type >= 0) {
        *jfrf_recent_method(d, method_key) = (struct jfrf_recent_method){method_key, *method};
        *frame =
            jfrf_frame_of((uint32_t)method->id, (uint32_t)type, !method->lacks_lines, line, bci);
    } else {
        bool is_listed =
            JFRF_PUSH(d->chunk->context, d->unnamed, (uint32_t)(frame - run->frames.items));
        *frame = is_listed ? (struct jfrf_frame_key){position,
                                                     jfrf_pool_position(&d->type_pool, type_key),
                                                     line, bci}
                           : (struct jfrf_frame_key){0};
    }
    return c.pos - start;
}
