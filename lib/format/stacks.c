#include "format/stacks.h"

enum {
    AHEAD = 4,            /* stacks, for prefetching */
    BLOCK = 32,           /* bytes that are compared at once */
    FRAMES_AT_ONCE = 256, /* enough for their cache misses to overlap */
};

static bool has_usual_shape(const struct jfrf_stack_decoder *d)
{
    if (!d->frames || d->frames->is_constant || d->type->field_count != 2 ||
        d->truncated != d->type->fields || d->frames->type->field_count != 4)
        return false;
    const struct jfrf_field *fields = d->frames->type->fields;
    return jfrf_field_is_plain(d->truncated, JFRF_BOOLEAN) && d->method == fields &&
           jfrf_field_is_key(d->method) && d->line == fields + 1 &&
           jfrf_field_is_plain(d->line, JFRF_INT) && d->bci == fields + 2 &&
           jfrf_field_is_plain(d->bci, JFRF_INT) && jfrf_field_is_key(d->frame_type);
}

void jfrf_stack_decoder_start(struct jfrf_stack_decoder *d, struct jfrf_chunk *chunk)
{
    if (!d->chunk)
        jfrf_quartets_init(&d->quartets);
    d->chunk = chunk;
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
    d->is_usual = has_usual_shape(d);
    jfrf_stack_forget(d);
}

void jfrf_stack_decoder_release(struct jfrf_context *context, struct jfrf_stack_decoder *d)
{
    JFRF_RELEASE(context, d->bits);
    JFRF_RELEASE(context, d->last_starts);
    JFRF_RELEASE(context, d->fresh);
    JFRF_RELEASE(context, d->method_keys);
}

JFRF_INLINE bool blocks_are_equal(const uint8_t *a, const uint8_t *b)
{
    typedef uint64_t words __attribute__((vector_size(BLOCK / 2), aligned(1), may_alias));
    const words *x = (const void *)a, *y = (const void *)b;
    words difference = (x[0] ^ y[0]) | (x[1] ^ y[1]);
    return !(difference[0] | difference[1]);
}

/* How many of the last stack's frames are at the end of these, which a varint precedes. */
JFRF_INLINE size_t count_shared(const struct jfrf_stack_decoder *d, struct jfrf_cursor frames)
{
    const uint32_t *starts = d->last_starts.items;
    size_t shared = d->last_starts.count;
    if (!shared)
        return 0;
    size_t most = JFRF_MIN(starts[shared - 1], jfrf_cursor_left(&frames));
    const uint8_t *block = frames.end - BLOCK, *last_block = d->last_end - BLOCK;
    for (size_t left = most / BLOCK; left && blocks_are_equal(block, last_block); left--)
        block -= BLOCK, last_block -= BLOCK;
    size_t equal = (size_t)(frames.end - BLOCK - block);
    for (; equal < most; equal += 8) { /* the chunk's header makes it safe to read before a stack */
        uint64_t difference =
            jfrf_load_word(frames.end - equal - 8) ^ jfrf_load_word(d->last_end - equal - 8);
        if (difference) {
            equal += (unsigned)__builtin_clzll(difference) / 8;
            break;
        }
    }
    equal = JFRF_MIN(equal, most);
    if (starts[0] > equal)
        return 0;
    const uint32_t *last = starts; /* a search without branches, for the last that is equal */
    for (size_t span = shared; span > 1; span -= span / 2)
        last += last[span / 2] <= equal ? span / 2 : 0;
    /* Equal bytes are equal frames only if a varint starts with them here too. */
    for (shared = (size_t)(last - starts) + 1; shared; shared--)
        if (*(frames.end - starts[shared - 1] - 1) < 0x80)
            break;
    return shared;
}

JFRF_INLINE uint32_t read_depth(struct jfrf_chunk *chunk, struct jfrf_cursor *frames)
{
    size_t depth = jfrf_cursor_count(frames);
    if (depth <= chunk->context->limits[JFRF_LIMIT_STACK_DEPTH])
        return (uint32_t)depth;
    jfrf_chunk_exceeds(chunk, frames->pos, JFRF_LIMIT_STACK_DEPTH);
    return 0;
}

/* The hot loop. The pools were walked when the chunk was opened, so the frames are whole. */
JFRF_INLINE void decode_frames(struct jfrf_stack_decoder *d, struct jfrf_cursor c, size_t count,
                               const struct jfrf_pool *types, jfrf_varint_extractor *extract)
{
    const uint8_t *readable = d->chunk->bytes + d->chunk->size;
    uint32_t *start = d->last_starts.items + d->last_starts.count;
    for (size_t i = d->fresh.count, end = i + count; i < end; i++) {
        uint64_t bits[4];
        *--start = (uint32_t)jfrf_cursor_left(&c);
        jfrf_four_varints(extract, &d->quartets, &c, readable, bits);
        d->method_keys.items[i] = bits[0];
        d->fresh.items[i].line = (int32_t)bits[1];
        d->fresh.items[i].bci = (int32_t)bits[2];
        d->fresh.items[i].type = jfrf_pool_position(types, bits[3]);
    }
    d->fresh.count += count;
}

JFRF_INLINE struct jfrf_stack_change decode_stack(struct jfrf_stack_decoder *d,
                                                  struct jfrf_constant stack,
                                                  const struct jfrf_pool *types,
                                                  jfrf_varint_extractor *extract)
{
    struct jfrf_chunk *chunk = d->chunk;
    struct jfrf_cursor c = {chunk->bytes + stack.offset, chunk->bytes + stack.end, NULL};
    bool is_truncated = jfrf_cursor_byte(&c);
    uint32_t depth = read_depth(chunk, &c);
    if (!depth || !JFRF_RESERVE(chunk->context, d->last_starts, depth) ||
        !JFRF_RESERVE(chunk->context, d->fresh, d->fresh.count + depth) ||
        !JFRF_RESERVE(chunk->context, d->method_keys, d->fresh.count + depth)) {
        jfrf_stack_forget(d);
        return (struct jfrf_stack_change){0};
    }
    uint32_t kept = (uint32_t)count_shared(d, c);
    d->last_starts.count = depth;
    d->last_end = c.end;
    decode_frames(d, c, depth - kept, types, extract);
    return (struct jfrf_stack_change){kept, depth - kept, is_truncated};
}

JFRF_INLINE void prefetch_stack(const uint8_t *bytes, struct jfrf_constant stack)
{
    for (size_t at = stack.offset & -(size_t)JFRF_CACHE_LINE; at < stack.end; at += JFRF_CACHE_LINE)
        __builtin_prefetch(bytes + at);
}

JFRF_INLINE void decode_stacks(struct jfrf_stack_decoder *d, const uint32_t *handles, size_t count,
                               jfrf_stack_changes *changes, jfrf_varint_extractor *extract)
{
    const struct jfrf_constant *pool = jfrf_stack_pool(d)->pool.items;
    const struct jfrf_pool types = jfrf_pool_of(d->chunk, d->frame_type->type);
    for (size_t i = 0; i < count && d->fresh.count + i < FRAMES_AT_ONCE; i++) {
        if (i + 2 * (size_t)AHEAD < count) {
            __builtin_prefetch(&pool[handles[i + 2 * (size_t)AHEAD]]);
            prefetch_stack(d->chunk->bytes, pool[handles[i + AHEAD]]);
        }
        if (!JFRF_PUSH(d->chunk->context, *changes,
                       decode_stack(d, pool[handles[i]], &types, extract)))
            return;
    }
}

#ifdef JFRF_AVX2
JFRF_AVX2 static void decode_stacks_by_pext(struct jfrf_stack_decoder *d, const uint32_t *handles,
                                            size_t count, jfrf_stack_changes *changes)
{
    decode_stacks(d, handles, count, changes, jfrf_extract_pext);
}
#endif

void jfrf_stacks_decode(struct jfrf_stack_decoder *d, const uint32_t *handles, size_t count,
                        jfrf_stack_changes *changes)
{
    d->fresh.count = 0;
#ifdef JFRF_AVX2
    if (jfrf_has_fast_pext())
        decode_stacks_by_pext(d, handles, count, changes);
    else
#endif
        decode_stacks(d, handles, count, changes, jfrf_extract_portable);

    const struct jfrf_pool methods = jfrf_pool_of(d->chunk, d->method->type);
    for (size_t i = 0; i < d->fresh.count; i++)
        d->fresh.items[i].method = jfrf_pool_position(&methods, d->method_keys.items[i]);
}

struct jfrf_stack_change jfrf_stack_open(struct jfrf_stack_decoder *d, uint32_t handle,
                                         struct jfrf_cursor *frames)
{
    struct jfrf_chunk *chunk = d->chunk;
    jfrf_stack_forget(d);
    if (!d->frames)
        return (struct jfrf_stack_change){0};
    struct jfrf_value stack = jfrf_constant_value(chunk, &d->type->itself, handle);
    struct jfrf_value array = jfrf_member_at(chunk, stack, d->frames);
    if (!array.field)
        return (struct jfrf_stack_change){0};
    bool is_truncated = jfrf_value_integer(chunk, jfrf_member_at(chunk, stack, d->truncated));
    *frames = jfrf_value_cursor(chunk, array);
    return (struct jfrf_stack_change){0, read_depth(chunk, frames), is_truncated};
}

static struct jfrf_recorded_frame read_fields(struct jfrf_stack_decoder *d, struct jfrf_cursor *c)
{
    const struct jfrf_type *type = d->frames->type;
    uint32_t end = (uint32_t)(c->end - d->chunk->bytes);
    const uint8_t *start = c->pos;
    struct jfrf_recorded_frame frame = {.bci = -1};
    if (d->chunk->reference_budget)
        jfrf_read_fields(d->chunk, c, type, type->field_count, d->bits.items);
    if (!jfrf_chunk_spend(d->chunk, start, (uint64_t)(c->pos - start) + type->field_count) ||
        c->failed_at)
        return frame;
    frame.method = jfrf_field_value(type, d->method, d->bits.items, end);
    frame.type = jfrf_field_value(type, d->frame_type, d->bits.items, end);
    frame.line =
        (int32_t)jfrf_value_integer(d->chunk, jfrf_field_value(type, d->line, d->bits.items, end));
    if (d->bci)
        frame.bci = (int32_t)jfrf_value_integer(d->chunk,
                                                jfrf_field_value(type, d->bci, d->bits.items, end));
    return frame;
}

struct jfrf_recorded_frame jfrf_stack_read_frame(struct jfrf_stack_decoder *d,
                                                 struct jfrf_cursor *frames)
{
    if (!d->frames->is_constant)
        return read_fields(d, frames);
    struct jfrf_value frame =
        jfrf_resolve(d->chunk, jfrf_read_element(d->chunk, frames, d->frames));
    if (!frame.field)
        return (struct jfrf_recorded_frame){.bci = -1};
    struct jfrf_cursor fields = jfrf_value_cursor(d->chunk, frame);
    return read_fields(d, &fields);
}
