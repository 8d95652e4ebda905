/* Skipping runs of varints, which is what most of a recording's bytes are. A varint ends at a byte
 * below 0x80, so vector instructions can count the ends of 64 bytes at once. */
#ifndef JFRF_BASE_VARINTS_H
#define JFRF_BASE_VARINTS_H

#include "base/cursor.h"

#include <string.h>

#ifdef __x86_64__
#include <emmintrin.h> /* immintrin.h takes longer to compile than most of our files */
#define JFRF_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#endif

/* The position after `count` varints, or NULL if they run past `end`. */
typedef const uint8_t *jfrf_varint_skipper(const uint8_t *pos, const uint8_t *end, uint64_t count);

jfrf_varint_skipper jfrf_skip_varints_portable;

/* The fastest skipper that this processor can run. */
jfrf_varint_skipper *jfrf_best_varint_skipper(void);

static inline jfrf_varint_skipper *jfrf_varint_skipper_for(const struct jfrf_context *context)
{
    return context->ways == JFRF_FASTEST_WAYS ? jfrf_best_varint_skipper()
                                              : jfrf_skip_varints_portable;
}

/* Eight bytes, the first in the lowest bits. */
JFRF_INLINE uint64_t jfrf_load_word(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

/* The top bit of each of a word's bytes. */
JFRF_INLINE unsigned jfrf_top_bits(uint64_t word)
{
    return (unsigned)((word & 0x8080808080808080) * 0x0002040810204081 >> 56);
}

/* The same for 16 bytes. */
JFRF_INLINE unsigned jfrf_top_bits_at(const uint8_t *bytes)
{
#ifdef JFRF_AVX2
    return (unsigned)_mm_movemask_epi8(_mm_loadu_si128((const void *)bytes));
#else
    return jfrf_top_bits(jfrf_load_word(bytes)) | jfrf_top_bits(jfrf_load_word(bytes + 8)) << 8;
#endif
}

/* The bits of a word that `mask` selects: the low seven of some neighbouring bytes. */
typedef uint64_t jfrf_varint_extractor(uint64_t word, uint64_t mask);

JFRF_INLINE uint64_t jfrf_extract_portable(uint64_t word, uint64_t mask)
{
    word = (word & mask) >> __builtin_ctzll(mask);
    word = (word & 0x007F007F007F007F) | (word & 0x7F007F007F007F00) >> 1;
    word = (word & 0x00003FFF00003FFF) | (word & 0x3FFF00003FFF0000) >> 2;
    return (word & 0x0FFFFFFF) | word >> 32 << 28;
}

#ifdef JFRF_AVX2
JFRF_AVX2 JFRF_INLINE uint64_t jfrf_extract_pext(uint64_t word, uint64_t mask)
{
    return __builtin_ia32_pext_di(word, mask);
}

/* Whether to call JFRF_AVX2 functions that use the above. AMD's first Zens only emulate it. */
static inline bool jfrf_has_fast_pext(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
           !__builtin_cpu_is("amdfam17h");
}

static inline bool jfrf_uses_pext(const struct jfrf_context *context)
{
    return context->ways == JFRF_FASTEST_WAYS && jfrf_has_fast_pext();
}
#endif

/* `ends` has the top bit of each byte that ends a varint. The 1 spares the portable shift. */
JFRF_INLINE uint64_t jfrf_first_varint_mask(uint64_t ends)
{
    return ((ends ^ (ends - 1)) & 0x7F7F7F7F7F7F7F7F) | 1;
}

/* As jfrf_cursor_varint(), for a cursor whose bytes can be read up to `readable`. The lengths of an
 * event's varints vary too much for a loop's branches, so this takes none on them. */
JFRF_INLINE uint64_t jfrf_varint_within(struct jfrf_cursor *c, const uint8_t *readable)
{
    if (JFRF_LIKELY(readable - c->pos >= 8)) {
        uint64_t word = jfrf_load_word(c->pos), ends = ~word & 0x8080808080808080;
        if (JFRF_LIKELY(ends && c->pos + (unsigned)__builtin_ctzll(ends) / 8 < c->end)) {
            c->pos += (unsigned)__builtin_ctzll(ends) / 8 + 1;
            return jfrf_extract_portable(word, jfrf_first_varint_mask(ends));
        }
    }
    return jfrf_cursor_varint(c);
}

/* Reads `count` varints from where that many words can be read, and returns their end. It gives
 * NULL if one does not fit a word. */
JFRF_INLINE const uint8_t *jfrf_read_short_varints(jfrf_varint_extractor *extract,
                                                   const uint8_t *pos, uint64_t *values,
                                                   size_t count)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint64_t word = jfrf_load_word(pos), ends = ~word & 0x8080808080808080;
        if (!JFRF_LIKELY(ends))
            return NULL;
        pos += (unsigned)__builtin_ctzll(ends) / 8 + 1;
        values[i] = extract(word, jfrf_first_varint_mask(ends));
    }
    return pos;
}

/* Reads `count` varints. If it is safe to overshoot, the cursor's end is checked only once. */
JFRF_INLINE void jfrf_read_varints(struct jfrf_cursor *c, const uint8_t *readable, uint64_t *values,
                                   size_t count)
{
    const uint8_t *end = (size_t)(readable - c->pos) / 8 > count
                             ? jfrf_read_short_varints(jfrf_extract_portable, c->pos, values, count)
                             : NULL;
    if (JFRF_LIKELY(end && end <= c->end))
        c->pos = end;
    else
        for (size_t i = 0; i < count; i++)
            values[i] = jfrf_varint_within(c, readable);
}

#endif
