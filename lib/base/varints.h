/* Skipping runs of varints, which is what most of a recording's bytes are. A varint ends at a byte
 * below 0x80, so vector instructions can count the ends of 64 bytes at once. */
#ifndef JFRF_BASE_VARINTS_H
#define JFRF_BASE_VARINTS_H

#include "base/cursor.h"

#include <string.h>

#if defined(__x86_64__) && !defined(JFRF_PORTABLE)
#define JFRF_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#endif

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
#define JFRF_HAS_NEON
#include <arm_neon.h>
#endif

/* The position after `count` varints, or NULL if they run past `end`. */
typedef const uint8_t *jfrf_varint_skipper(const uint8_t *pos, const uint8_t *end, uint64_t count);

jfrf_varint_skipper jfrf_skip_varints_portable;

/* The fastest skipper that this processor can run. */
jfrf_varint_skipper *jfrf_best_varint_skipper(void);

/* Eight bytes, the first in the lowest bits. */
JFRF_INLINE uint64_t jfrf_load_word(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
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
#endif

/* As jfrf_cursor_varint(), for a cursor whose bytes can be read up to `readable`. The lengths of an
 * event's varints vary too much for a loop's branches, so this takes none on them. */
JFRF_INLINE uint64_t jfrf_varint_by(jfrf_varint_extractor *extract, struct jfrf_cursor *c,
                                    const uint8_t *readable)
{
    if (JFRF_LIKELY(readable - c->pos >= 8)) {
        uint64_t word = jfrf_load_word(c->pos), ends = ~word & 0x8080808080808080;
        if (JFRF_LIKELY(ends && c->pos + (unsigned)__builtin_ctzll(ends) / 8 < c->end)) {
            c->pos += (unsigned)__builtin_ctzll(ends) / 8 + 1;
            /* The 1 spares the portable shift. */
            return extract(word, ((ends ^ (ends - 1)) & 0x7F7F7F7F7F7F7F7F) | 1);
        }
    }
    return jfrf_cursor_varint(c);
}

JFRF_INLINE uint64_t jfrf_varint_within(struct jfrf_cursor *c, const uint8_t *readable)
{
    return jfrf_varint_by(jfrf_extract_portable, c, readable);
}

/* Reads `count` varints. If it is safe to overshoot, the cursor's end is checked only once. */
JFRF_INLINE void jfrf_read_varints(jfrf_varint_extractor *extract, struct jfrf_cursor *c,
                                   const uint8_t *readable, uint64_t *values, size_t count)
{
    if (JFRF_LIKELY((size_t)(readable - c->pos) / 8 > count)) {
        const uint8_t *pos = c->pos;
        uint64_t *value = values;
        for (; value < values + count; value++) {
            uint64_t word = jfrf_load_word(pos), ends = ~word & 0x8080808080808080;
            if (!JFRF_LIKELY(ends))
                break;
            pos += (unsigned)__builtin_ctzll(ends) / 8 + 1;
            *value = extract(word, ((ends ^ (ends - 1)) & 0x7F7F7F7F7F7F7F7F) | 1);
        }
        if (JFRF_LIKELY(value == values + count && pos <= c->end)) {
            c->pos = pos;
            return;
        }
    }
    for (size_t i = 0; i < count; i++)
        values[i] = jfrf_cursor_varint(c);
}

/* Where a word's first four varints lie, for each pattern of its bytes' top bits. */
struct jfrf_quartets {
    uint64_t masks[4][256];
    uint8_t sizes[256]; /* 0 if they do not fit the word */
};

void jfrf_quartets_init(struct jfrf_quartets *quartets);

/* Reads four varints, at one stroke if they fit a word. */
JFRF_INLINE void jfrf_four_varints(jfrf_varint_extractor *extract,
                                   const struct jfrf_quartets *quartets, struct jfrf_cursor *c,
                                   const uint8_t *readable, uint64_t *values)
{
    if (JFRF_LIKELY(readable - c->pos >= 8)) {
        uint64_t word = jfrf_load_word(c->pos);
        size_t pattern = (word & 0x8080808080808080) * 0x0002040810204081 >> 56;
        if (JFRF_LIKELY(quartets->sizes[pattern] - (size_t)1 < jfrf_cursor_left(c))) {
            c->pos += quartets->sizes[pattern];
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; i++)
                values[i] = extract(word, quartets->masks[i][pattern]);
            return;
        }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        values[i] = jfrf_varint_by(extract, c, readable);
}

/* A bit for each of 64 bytes that is below 0x80. */
JFRF_INLINE uint64_t jfrf_varint_ends_portable(const uint8_t *block)
{
    uint64_t ends = 0;
    for (unsigned i = 0; i < 64; i += 8)
        ends |= (~jfrf_load_word(block + i) & 0x8080808080808080) * 0x0002040810204081 >> 56 << i;
    return ends;
}

/* The same, with the vector instructions that every processor of this kind has. */
JFRF_INLINE uint64_t jfrf_varint_ends(const uint8_t *block)
{
#if defined(__SSE2__)
    const __m128i *part = (const void *)block;
    return ~((uint64_t)(uint32_t)_mm_movemask_epi8(_mm_loadu_si128(part)) |
             (uint64_t)(uint32_t)_mm_movemask_epi8(_mm_loadu_si128(part + 1)) << 16 |
             (uint64_t)(uint32_t)_mm_movemask_epi8(_mm_loadu_si128(part + 2)) << 32 |
             (uint64_t)(uint32_t)_mm_movemask_epi8(_mm_loadu_si128(part + 3)) << 48);
#elif defined(JFRF_HAS_NEON)
    const uint8x16_t bit = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t part[4];
    for (size_t i = 0; i < 4; i++)
        part[i] = vandq_u8(vcltq_u8(vld1q_u8(block + 16 * i), vdupq_n_u8(0x80)), bit);
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(part[0], part[1]), vpaddq_u8(part[2], part[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
#else
    return jfrf_varint_ends_portable(block);
#endif
}

#endif
