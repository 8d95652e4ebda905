#include "format/stacks.h"

enum {
    AHEAD = 4, /* stacks, for prefetching */
    CACHE_LINE = 64,
    BLOCK = 32, /* bytes that give one digit of a sort key */
    DIGIT_BITS = 4,
    KEY_BYTES = 32 / DIGIT_BITS * BLOCK,
    MOST_SORTED_BYTES = 16 * KEY_BYTES,
};

static bool has_usual_shape(const struct jfrf_stack_decoder *d)
{
    if (!d->frames || d->frames->is_constant || d->type->field_count != 2 ||
        d->truncated != d->type->fields || d->frames->type->field_count != 4)
        return false;
    const struct jfrf_field *fields = d->frames->type->fields;
    return jfrf_field_is_plain(d->truncated, JFRF_BOOLEAN) && d->method == fields && jfrf_field_is_key(d->method) &&
           d->line == fields + 1 && jfrf_field_is_plain(d->line, JFRF_INT) && d->bci == fields + 2 &&
           jfrf_field_is_plain(d->bci, JFRF_INT) && jfrf_field_is_key(d->frame_type);
}

void jfrf_stack_decoder_start(struct jfrf_stack_decoder *d, struct jfrf_chunk *chunk)
{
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
    d->methods.hashed = NULL; /* until a stack is opened, which many chunks never need */
    d->order.count = d->last_starts.count = 0;
}

void jfrf_stack_decoder_release(struct jfrf_context *context, struct jfrf_stack_decoder *d)
{
    JFRF_RELEASE(context, d->bits);
    JFRF_RELEASE(context, d->last_starts);
    JFRF_RELEASE(context, d->order);
}

/* A digit for each block of a stack's bytes, from `skipped` before its end backwards. */
static uint32_t sort_key(const uint8_t *bytes, struct jfrf_constant stack, size_t skipped)
{
    size_t size = stack.end - stack.offset;
    size_t blocks = JFRF_MIN(size - JFRF_MIN(skipped, size), (size_t)KEY_BYTES) / BLOCK;
    uint32_t key = 0;
    for (size_t i = 1; i <= blocks; i++) {
        const uint8_t *block = bytes + stack.end - skipped - i * BLOCK;
        uint64_t sum = jfrf_load_word(block) + 3 * jfrf_load_word(block + 8) +
                       5 * jfrf_load_word(block + 16) + 9 * jfrf_load_word(block + 24);
        key |= (uint32_t)(sum * 0x9E3779B97F4A7C15 >> (64 - DIGIT_BITS)) << (32 - DIGIT_BITS * i);
    }
    return key;
}

/* Stacks that end alike come together, or nearly: a digit that collides only costs time. */
static void sort_stacks(struct jfrf_stack_decoder *d, struct jfrf_keyed *items, size_t count,
                        size_t skipped)
{
    const struct jfrf_constant *pool = jfrf_stack_pool(d)->pool.items;
    for (size_t i = 0; i < count; i++) {
        size_t soon = pool[items[JFRF_MIN(i + 2 * (size_t)AHEAD, count - 1)].value].end;
        soon -= JFRF_MIN(soon, skipped + KEY_BYTES);
#pragma GCC unroll 4
        for (size_t at = CACHE_LINE; at <= KEY_BYTES; at += CACHE_LINE)
            __builtin_prefetch(d->chunk->bytes + soon + at);
        items[i].key = sort_key(d->chunk->bytes, pool[items[i].value], skipped);
    }
    jfrf_sort_keyed(items, d->order.items + d->order.count, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && items[end].key == items[first].key)
            end++;
        if (end - first > 2 && items[first].key && skipped + KEY_BYTES < MOST_SORTED_BYTES)
            sort_stacks(d, items + first, end - first, skipped + KEY_BYTES);
    }
}

void jfrf_stacks_arrange(struct jfrf_stack_decoder *d, jfrf_ids *handles)
{
    jfrf_stack_forget(d);
    d->order.count = d->visited = 0;
    if (!d->is_usual || !JFRF_RESERVE(d->chunk->context, d->order, 2 * handles->count))
        return;
    JFRF_EACH(handle, *handles)
        d->order.items[d->order.count++].value = *handle;
    sort_stacks(d, d->order.items, d->order.count, 0);
    for (size_t i = 0; i < handles->count; i++)
        handles->items[i] = d->order.items[i].value;
}

static void prefetch_coming(struct jfrf_stack_decoder *d, const struct jfrf_constant *pool)
{
    if (++d->visited + 2 * (size_t)AHEAD >= d->order.count)
        return;
    const struct jfrf_keyed *coming = &d->order.items[d->visited + AHEAD];
    __builtin_prefetch(&pool[coming[AHEAD].value]);
    for (size_t at = pool[coming->value].offset & -(size_t)CACHE_LINE; at < pool[coming->value].end;
         at += CACHE_LINE)
        __builtin_prefetch(d->chunk->bytes + at);
}

JFRF_INLINE bool blocks_are_equal(const uint8_t *a, const uint8_t *b)
{
    uint64_t difference = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < BLOCK; i += 8)
        difference |= jfrf_load_word(a + i) ^ jfrf_load_word(b + i);
    return !difference;
}

/* How many of the last stack's frames are at the end of these, which a varint precedes. */
static size_t count_shared(const struct jfrf_stack_decoder *d, struct jfrf_cursor frames)
{
    const uint32_t *starts = d->last_starts.items;
    size_t shared = d->last_starts.count, equal = 0;
    size_t most = shared ? JFRF_MIN(starts[shared - 1], jfrf_cursor_left(&frames)) : 0;
    while (equal + BLOCK <= most &&
           blocks_are_equal(frames.end - equal - BLOCK, d->last_end - equal - BLOCK))
        equal += BLOCK;
    for (; equal < most; equal += 8) { /* the chunk's header makes it safe to read before a stack */
        uint64_t difference =
            jfrf_load_word(frames.end - equal - 8) ^ jfrf_load_word(d->last_end - equal - 8);
        if (difference) {
            equal += (unsigned)__builtin_clzll(difference) / 8;
            break;
        }
    }
    equal = JFRF_MIN(equal, most);
    if (!shared || starts[0] > equal)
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

static size_t read_depth(struct jfrf_chunk *chunk, struct jfrf_cursor *frames)
{
    size_t depth = jfrf_cursor_count(frames);
    if (depth <= chunk->context->limits[JFRF_LIMIT_STACK_DEPTH])
        return depth;
    jfrf_chunk_exceeds(chunk, frames->pos, JFRF_LIMIT_STACK_DEPTH);
    return 0;
}

/* The pools were walked when the chunk was opened, so a stack's frames are known to be whole. */
static struct jfrf_recorded_stack open_usual(struct jfrf_stack_decoder *d, uint32_t handle)
{
    struct jfrf_chunk *chunk = d->chunk;
    const struct jfrf_constant *pool = jfrf_stack_pool(d)->pool.items;
    prefetch_coming(d, pool);
    struct jfrf_recorded_stack stack = {
        .frames = {chunk->bytes + pool[handle].offset, chunk->bytes + pool[handle].end, NULL}};
    stack.is_truncated = jfrf_cursor_byte(&stack.frames);
    size_t depth = read_depth(chunk, &stack.frames);
    if (!depth || !JFRF_RESERVE(chunk->context, d->last_starts, depth)) {
        jfrf_stack_forget(d);
        return (struct jfrf_recorded_stack){0};
    }
    if (!d->methods.hashed) {
        d->methods = jfrf_pool_of(chunk, d->method->type);
        d->frame_types = jfrf_pool_of(chunk, d->frame_type->type);
    }
    stack.shared = count_shared(d, stack.frames);
    stack.fresh = depth - stack.shared;
    stack.readable = chunk->bytes + chunk->size;
    stack.start = d->last_starts.items + depth;
    d->last_starts.count = depth;
    d->last_end = stack.frames.end;
    return stack;
}

struct jfrf_recorded_stack jfrf_stack_open(struct jfrf_stack_decoder *d, uint32_t handle)
{
    if (d->is_usual && handle != JFRF_NONE)
        return open_usual(d, handle);
    struct jfrf_chunk *chunk = d->chunk;
    struct jfrf_recorded_stack stack = {0};
    jfrf_stack_forget(d);
    if (!d->frames)
        return stack;
    struct jfrf_value value = jfrf_constant_value(chunk, &d->type->itself, handle);
    struct jfrf_value frames = jfrf_member_at(chunk, value, d->frames);
    if (!frames.field)
        return stack;
    stack.is_truncated = jfrf_value_integer(chunk, jfrf_member_at(chunk, value, d->truncated));
    stack.frames = jfrf_value_cursor(chunk, frames);
    stack.fresh = read_depth(chunk, &stack.frames);
    return stack;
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
    struct jfrf_value frame = jfrf_resolve(d->chunk, jfrf_read_element(d->chunk, frames, d->frames));
    if (!frame.field)
        return (struct jfrf_recorded_frame){.bci = -1};
    struct jfrf_cursor fields = jfrf_value_cursor(d->chunk, frame);
    return read_fields(d, &fields);
}
