#include "events/event_rows.h"

#ifdef JFRF_AVX2
#include <immintrin.h>
#endif

enum { VECTOR = 32 /* bytes */, AHEAD = 48 /* events, for prefetching */ };
enum { MOST_SHORT_FIELDS = 8, LAYOUT_BITS = 6 };

/* Where the needed fields lie in the events whose varints have one pattern of lengths. */
struct jfrf_row_layout {
    uint32_t ends; /* a bit for each byte that ends a varint; 0 until it is laid out */
    uint8_t starts[MOST_SHORT_FIELDS], columns[MOST_SHORT_FIELDS];
    uint64_t masks[MOST_SHORT_FIELDS];
};

const struct jfrf_field *jfrf_event_rows_need(struct jfrf_event_rows *r,
                                              const struct jfrf_field *field)
{
    if (field) {
        size_t index = (size_t)(field - r->type->fields);
        r->width = JFRF_MAX(r->width, index + 1);
        r->needed |= index < VECTOR ? 1U << index : 0;
    }
    return field;
}

void jfrf_event_rows_start(struct jfrf_event_rows *r, const jfrf_ids *offsets)
{
    struct jfrf_chunk *chunk = r->chunk;
    size_t most_rows = JFRF_MIN(offsets->count, (size_t)JFRF_ROWS_AT_ONCE);
    if (offsets->count && jfrf_chunk_spend(chunk, chunk->bytes, offsets->count * r->width) &&
        (r->bits = jfrf_allocate(chunk->context, most_rows * r->width + 1, sizeof *r->bits)) &&
        (r->layouts = jfrf_allocate(chunk->context, 1 << LAYOUT_BITS, sizeof *r->layouts))) {
        r->next = offsets->items;
        r->end = offsets->items + offsets->count;
    }
}

void jfrf_event_rows_release(struct jfrf_event_rows *r)
{
    jfrf_free(r->chunk->context, r->bits);
    jfrf_free(r->chunk->context, r->layouts);
}

/* The same events may be read several times, and are lost only once. */
static void lose_event(struct jfrf_event_rows *r, uint32_t offset, uint32_t end)
{
    struct jfrf_chunk *chunk = r->chunk;
    uint64_t *known = &chunk->contents.items[r->type->index].lost_bytes;
    jfrf_chunk_damaged(chunk, chunk->bytes + offset, "a %s runs past its size", r->type->name);
    r->lost_bytes += end - offset;
    if (r->lost_bytes > *known) {
        chunk->lost_bytes += r->lost_bytes - *known;
        *known = r->lost_bytes;
    }
}

__attribute__((noinline)) static const uint8_t *decode_any(struct jfrf_event_rows *r,
                                                           uint32_t offset, uint64_t *bits)
{
    struct jfrf_cursor c = jfrf_event_payload(r->chunk, offset);
    jfrf_read_fields(r->chunk, &c, r->type, r->width, bits);
    if (c.failed_at)
        lose_event(r, offset, (uint32_t)(c.end - r->chunk->bytes));
    return c.failed_at ? NULL : c.end;
}

/* A short way, for an event of under 128 bytes whose first `width` fields are varints, and whose
 * needed ones each fit a word. It returns the event's end, or NULL for any other. */
typedef const uint8_t *short_decoder(const uint8_t *event, uint64_t *bits, size_t width,
                                     uint32_t needed, struct jfrf_row_layout *layouts);

JFRF_INLINE const uint8_t *decode_in_turn(const uint8_t *event, uint64_t *bits, size_t width,
                                          uint32_t needed, struct jfrf_row_layout *layouts)
{
    (void)needed;
    (void)layouts;
    const uint8_t *end = event + *event, *pos = event + 2 + (event[1] >> 7);
    if ((event[0] | pos[-1]) >= 0x80)
        return NULL;
    pos = jfrf_read_short_varints(jfrf_extract_portable, pos, bits, width);
    return pos && pos <= end ? end : NULL;
}

JFRF_INLINE void decode_rows(struct jfrf_event_rows *r, short_decoder *decode_short)
{
    const uint8_t *bytes = r->chunk->bytes;
    const size_t width = r->width;
    const uint32_t needed = r->needed;
    const uint32_t *next = r->next, *end = next + JFRF_MIN(r->end - next, JFRF_ROWS_AT_ONCE);
    const bool may_be_short = jfrf_takes_short_ways(r->chunk->context) && needed &&
                              __builtin_popcount(needed) <= MOST_SHORT_FIELDS &&
                              width <= r->type->leading_varints && width <= VECTOR / 2 &&
                              (r->chunk->size - end[-1]) / 8 > width + VECTOR / 4;
    const ptrdiff_t ahead = JFRF_MIN(r->end - end, AHEAD);
    struct jfrf_row_layout *layouts = r->layouts;
    uint64_t *bits = r->bits;
    size_t count = 0;
    for (; next < end; next++) {
        __builtin_prefetch(bytes + next[ahead]);
        const uint8_t *event_end =
            may_be_short ? decode_short(bytes + *next, bits, width, needed, layouts) : NULL;
        if (JFRF_LIKELY(event_end) || (event_end = decode_any(r, *next, bits))) {
            r->offsets[count] = *next;
            r->ends[count++] = (uint32_t)(event_end - bytes);
            bits += width;
        }
    }
    r->next = next;
    r->count = count;
}

#ifdef JFRF_AVX2
enum { LEADING = 2 }; /* varints: the size and the type */

/* False if a varint has nine bytes, whose last may not look like an end. */
JFRF_AVX2 __attribute__((noinline)) static bool lay_out(struct jfrf_row_layout *layout,
                                                        uint32_t ends, uint32_t needed)
{
    uint32_t nine_bytes = _bzhi_u32(~ends, 31 - (unsigned)__builtin_clz(ends));
    for (unsigned shift = 1; shift < 8; shift *= 2)
        nine_bytes &= nine_bytes >> shift;
    if (nine_bytes)
        return false;
    layout->ends = ends;
    for (size_t i = 0; needed; needed &= needed - 1, i++) {
        const unsigned column = _tzcnt_u32(needed),
                       before = _tzcnt_u32(_pdep_u32(1U << (LEADING + column - 1), ends)),
                       last = _tzcnt_u32(_pdep_u32(1U << (LEADING + column), ends));
        layout->columns[i] = (uint8_t)column;
        layout->starts[i] = (uint8_t)(before + 1);
        layout->masks[i] = _bzhi_u64(0x7F7F7F7F7F7F7F7F, 8 * (last - before));
    }
    return true;
}

/* The bytes' top bits tell where every varint ends, and few such patterns occur. */
JFRF_AVX2 JFRF_INLINE const uint8_t *decode_at_once(const uint8_t *event, uint64_t *bits,
                                                    size_t width, uint32_t needed,
                                                    struct jfrf_row_layout *layouts)
{
    const unsigned size = *event;
    uint32_t ends =
        _bzhi_u32(~(uint32_t)_mm256_movemask_epi8(_mm256_loadu_si256((const void *)event)), size);
    const uint32_t last = _pdep_u32(1U << (LEADING + width - 1), ends);
    ends &= _blsmsk_u32(last);
    struct jfrf_row_layout *layout = &layouts[ends * 0x9E3779B1 >> (32 - LAYOUT_BITS)];
    if (!JFRF_LIKELY(size < 0x80 && last &&
                     (layout->ends == ends || lay_out(layout, ends, needed))))
        return size < 0x80 && size > VECTOR ? decode_in_turn(event, bits, width, needed, layouts)
                                            : NULL;
    const size_t count = (size_t)__builtin_popcount(needed);
#pragma GCC unroll 8
    for (size_t i = 0; i < MOST_SHORT_FIELDS; i++) {
        if (i == count)
            break;
        bits[layout->columns[i]] =
            _pext_u64(jfrf_load_word(event + layout->starts[i]), layout->masks[i]);
    }
    return event + size;
}

JFRF_AVX2 static void decode_rows_avx2(struct jfrf_event_rows *r)
{
    decode_rows(r, decode_at_once);
}
#endif

bool jfrf_event_rows_next(struct jfrf_event_rows *r)
{
    if (r->next == r->end)
        return false;
#ifdef JFRF_AVX2
    if (jfrf_uses_pext(r->chunk->context)) {
        decode_rows_avx2(r);
        return true;
    }
#endif
    decode_rows(r, decode_in_turn);
    return true;
}
