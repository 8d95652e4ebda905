#include "base/varints.h"

#ifdef JFRF_AVX2
#include <immintrin.h>
#endif

#if defined(__aarch64__) && !defined(__AARCH64EB__)
#define JFRF_HAS_NEON
#include <arm_neon.h>
#endif

/* Blocks overlap, so that the longest varint that starts within a stride lies in one block. */
enum { BLOCK = 64, LONGEST_VARINT = 9, STRIDE = BLOCK - LONGEST_VARINT + 1 };

static const uint8_t *skip_bytewise(const uint8_t *pos, const uint8_t *end, uint64_t count)
{
    struct jfrf_cursor c = {pos, end, NULL};
    for (; count && !c.failed_at; count--)
        jfrf_cursor_varint(&c);
    return c.failed_at ? NULL : c.pos;
}

/* Whether nine bytes in a row have their top bit set. The ninth then ends a varint although it does
 * not look like an end. */
JFRF_INLINE bool hides_an_end(uint64_t top_bits)
{
    uint64_t run = top_bits & top_bits >> 1;
    run &= run >> 2;
    run &= run >> 4;
    return run & top_bits >> 8;
}

/* Goes back to where a varint starts, given one place where one did and no hidden end since. */
static const uint8_t *start_of_varint(const uint8_t *pos, const uint8_t *known)
{
    while (pos > known && pos[-1] >= 0x80)
        pos--;
    return pos;
}

/* `top_bits_of` gives a bit for each byte of a block. `nth_bit` counts from 1. */
JFRF_INLINE const uint8_t *skip_blocks(const uint8_t *pos, const uint8_t *end, uint64_t count,
                                       uint64_t (*top_bits_of)(const uint8_t *),
                                       unsigned (*nth_bit)(uint64_t, unsigned))
{
    while (pos && count) {
        const uint8_t *known = pos;
        for (; JFRF_LIKELY(end - pos >= BLOCK); pos += STRIDE) {
            __builtin_prefetch(pos + JFRF_READ_AHEAD);
            uint64_t top_bits = top_bits_of(pos);
            if (!JFRF_LIKELY(!hides_an_end(top_bits)))
                break;
            unsigned found = (unsigned)__builtin_popcountll(~top_bits << (BLOCK - STRIDE));
            if (found >= count)
                return pos + nth_bit(~top_bits, (unsigned)count) + 1;
            count -= found;
        }
        uint64_t few = JFRF_MIN(count, 8);
        pos = skip_bytewise(start_of_varint(pos, known), end, few);
        count -= few;
    }
    return pos;
}

JFRF_INLINE uint64_t top_bits_portable(const uint8_t *block)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < BLOCK; i += 8)
        bits |= (uint64_t)jfrf_top_bits(jfrf_load_word(block + i)) << i;
    return bits;
}

JFRF_INLINE unsigned nth_bit_portable(uint64_t bits, unsigned n)
{
    while (--n)
        bits &= bits - 1;
    return (unsigned)__builtin_ctzll(bits);
}

const uint8_t *jfrf_skip_varints_portable(const uint8_t *pos, const uint8_t *end, uint64_t count)
{
    return skip_blocks(pos, end, count, top_bits_portable, nth_bit_portable);
}

#if defined(JFRF_AVX2)

JFRF_AVX2 JFRF_INLINE uint64_t top_bits_avx2(const uint8_t *block)
{
    uint32_t low = (uint32_t)_mm256_movemask_epi8(_mm256_loadu_si256((const void *)block));
    uint32_t high = (uint32_t)_mm256_movemask_epi8(_mm256_loadu_si256((const void *)(block + 32)));
    return (uint64_t)high << 32 | low;
}

JFRF_AVX2 JFRF_INLINE unsigned nth_bit_bmi2(uint64_t bits, unsigned n)
{
    return (unsigned)_tzcnt_u64(_pdep_u64(UINT64_C(1) << (n - 1), bits));
}

JFRF_AVX2 static const uint8_t *skip_avx2(const uint8_t *pos, const uint8_t *end, uint64_t count)
{
    return skip_blocks(pos, end, count, top_bits_avx2, nth_bit_bmi2);
}

#elif defined(JFRF_HAS_NEON)

JFRF_INLINE uint64_t top_bits_neon(const uint8_t *block)
{
    const uint8x16_t bit = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t part[4];
    for (size_t i = 0; i < 4; i++)
        part[i] = vandq_u8(vcgeq_u8(vld1q_u8(block + 16 * i), vdupq_n_u8(0x80)), bit);
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(part[0], part[1]), vpaddq_u8(part[2], part[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

static const uint8_t *skip_neon(const uint8_t *pos, const uint8_t *end, uint64_t count)
{
    return skip_blocks(pos, end, count, top_bits_neon, nth_bit_portable);
}
#endif

jfrf_varint_skipper *jfrf_best_varint_skipper(void)
{
#if defined(JFRF_AVX2)
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    return has_avx2 ? skip_avx2 : jfrf_skip_varints_portable;
#elif defined(JFRF_HAS_NEON)
    return skip_neon;
#else
    return jfrf_skip_varints_portable;
#endif
}
