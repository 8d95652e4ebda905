#include "format/stacks/decoder.h"

#ifdef JFRF_AVX2
#include <immintrin.h>
#endif

enum {
    AHEAD = 4,  /* stacks, for prefetching */
    BLOCK = 32, /* bytes that are compared at once */
};

_Static_assert(
    (int)BLOCK <= (int)JFRF_HEADER_SIZE,
    "comparing reads up to a block before a stack, where at least the chunk's header lies");

static bool has_standard_shape(const struct jfrf_stack_decoder *d)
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
    d->is_standard =
        jfrf_takes_short_ways(chunk->context) && has_standard_shape(d) &&
        jfrf_standard_frames_start(&d->standard, chunk, d->method->type, d->frame_type->type);
    jfrf_stack_forget(d);
}

void jfrf_stack_decoder_release(struct jfrf_context *context, struct jfrf_stack_decoder *d)
{
    JFRF_RELEASE(context, d->bits);
    JFRF_RELEASE(context, d->last_starts);
    jfrf_standard_frames_release(context, &d->standard);
}

void jfrf_stack_decoder_copy(struct jfrf_stack_decoder *copy, const struct jfrf_stack_decoder *from)
{
    *copy = (struct jfrf_stack_decoder){from->chunk, from->type, .standard = from->standard};
    copy->standard.unnamed = (jfrf_ids){0};
}

void jfrf_stack_decoder_release_copy(struct jfrf_context *context, struct jfrf_stack_decoder *copy)
{
    copy->standard.methods.items = NULL;
    jfrf_stack_decoder_release(context, copy);
}

/* A bit for each byte of a block. */
struct comparison {
    uint32_t differs, ends_varint;
};

typedef struct comparison block_comparer(const uint8_t *block, const uint8_t *other);

JFRF_INLINE struct comparison compare_portably(const uint8_t *block, const uint8_t *other)
{
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7F;
    struct comparison found = {0};
    for (unsigned at = 0; at < BLOCK; at += 8) {
        uint64_t word = jfrf_load_word(block + at), difference = word ^ jfrf_load_word(other + at);
        found.differs |= jfrf_top_bits(((difference & low_bits) + low_bits) | difference) << at;
        found.ends_varint |= jfrf_top_bits(~word) << at;
    }
    return found;
}

/* How many of the last stack's frames are at the end of these, which a varint precedes. */
JFRF_INLINE size_t count_shared(const struct jfrf_stack_decoder *d, struct jfrf_cursor frames,
                                block_comparer *compare)
{
    const ptrdiff_t *starts = d->last_starts.items;
    if (!d->last_starts.count)
        return 0;
    const ptrdiff_t farthest = JFRF_MAX(starts[d->last_starts.count - 1], frames.pos - frames.end);
    ptrdiff_t equal_from = -BLOCK;
    size_t varints = 0;
    struct comparison block;
    while (block = compare(frames.end + equal_from, d->last_end + equal_from),
           !block.differs && equal_from > farthest) {
        varints += (unsigned)__builtin_popcount(block.ends_varint);
        equal_from -= BLOCK;
    }
    unsigned unequal = 63 - (unsigned)__builtin_clzll((uint64_t)block.differs << 1 | 1);
    unequal = (unsigned)JFRF_MAX((ptrdiff_t)unequal, farthest - equal_from);
    varints += (unsigned)__builtin_popcountll((uint64_t)block.ends_varint >> unequal);
    equal_from += unequal;

    /* The count is a guess, and often one too high. Equal bytes are equal frames only if a varint
     * starts with them here too. */
    size_t shared = JFRF_MIN(varints / 4, d->last_starts.count);
    if (!shared)
        return 0;
    shared -= (starts[shared - 1] < equal_from) |
              (frames.end[JFRF_MAX(starts[shared - 1], equal_from) - 1] >= 0x80);
    while (shared &&
           (starts[shared - 1] < equal_from || frames.end[starts[shared - 1] - 1] >= 0x80))
        shared--;
    return shared;
}

JFRF_INLINE uint32_t read_depth(struct jfrf_stack_decoder *d, struct jfrf_cursor *frames)
{
    size_t depth = jfrf_cursor_count(frames);
    if (depth <= d->chunk->context->limits[JFRF_LIMIT_STACK_DEPTH])
        return (uint32_t)depth;
    d->too_deep = d->too_deep ? d->too_deep : frames->pos;
    return 0;
}

void jfrf_stack_report_depth(struct jfrf_stack_decoder *d)
{
    if (d->too_deep)
        jfrf_chunk_exceeds(d->chunk, d->too_deep, JFRF_LIMIT_STACK_DEPTH);
    d->too_deep = NULL;
}

/* The pools were walked when the chunk was opened, so the frames are whole. */
JFRF_INLINE struct jfrf_stack_change
decode_stack(struct jfrf_stack_decoder *d, struct jfrf_constant stack, struct jfrf_stack_run *run,
             block_comparer *compare, jfrf_varint_extractor *extract)
{
    struct jfrf_chunk *chunk = d->chunk;
    struct jfrf_cursor c = {chunk->bytes + stack.offset, chunk->bytes + stack.end, NULL};
    bool is_truncated = jfrf_cursor_byte(&c);
    uint32_t depth = read_depth(d, &c);
    if (!depth || !JFRF_RESERVE(chunk->context, d->last_starts, depth) ||
        !JFRF_RESERVE(chunk->context, run->frames, run->frames.count + depth)) {
        jfrf_stack_forget(d);
        return (struct jfrf_stack_change){0};
    }
    uint32_t kept = (uint32_t)count_shared(d, c, compare);
    d->last_starts.count = depth;
    d->last_end = c.end;
    jfrf_decode_frames(extract, &d->standard, c, depth - kept, run, d->last_starts.items + depth);
    return (struct jfrf_stack_change){kept, depth - kept, is_truncated};
}

JFRF_INLINE void decode_stacks(struct jfrf_stack_decoder *d, const uint32_t *handles, size_t count,
                               size_t enough, struct jfrf_stack_run *run, block_comparer *compare,
                               jfrf_varint_extractor *extract)
{
    const struct jfrf_constant *pool = jfrf_stack_pool(d)->pool.items;
    for (size_t i = 0; i < count && run->frames.count + i < enough; i++) {
        if (i + 2 * (size_t)AHEAD < count) {
            __builtin_prefetch(&pool[handles[i + 2 * (size_t)AHEAD]]);
            struct jfrf_constant soon = pool[handles[i + AHEAD]];
            jfrf_prefetch_all(d->chunk->bytes + soon.offset, soon.end - soon.offset);
        }
        if (!JFRF_PUSH(d->chunk->context, run->changes,
                       decode_stack(d, pool[handles[i]], run, compare, extract)))
            return;
    }
}

#ifdef JFRF_AVX2
JFRF_AVX2 JFRF_INLINE struct comparison compare_avx2(const uint8_t *block, const uint8_t *other)
{
    __m256i bytes = _mm256_loadu_si256((const void *)block);
    __m256i equal = _mm256_cmpeq_epi8(bytes, _mm256_loadu_si256((const void *)other));
    return (struct comparison){~(uint32_t)_mm256_movemask_epi8(equal),
                               ~(uint32_t)_mm256_movemask_epi8(bytes)};
}

JFRF_AVX2 static void decode_stacks_avx2(struct jfrf_stack_decoder *d, const uint32_t *handles,
                                         size_t count, size_t enough, struct jfrf_stack_run *run)
{
    decode_stacks(d, handles, count, enough, run, compare_avx2, jfrf_extract_pext);
}
#endif

void jfrf_stacks_decode(struct jfrf_stack_decoder *d, const uint32_t *handles, size_t count,
                        size_t enough, struct jfrf_stack_run *run)
{
    d->standard.unnamed.count = 0;
#ifdef JFRF_AVX2
    if (jfrf_uses_pext(d->chunk->context)) {
        decode_stacks_avx2(d, handles, count, enough, run);
        return;
    }
#endif
    decode_stacks(d, handles, count, enough, run, compare_portably, jfrf_extract_portable);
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
    const uint32_t depth = read_depth(d, frames);
    jfrf_stack_report_depth(d);
    return (struct jfrf_stack_change){0, depth, is_truncated};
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
