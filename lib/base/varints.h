/* Skipping runs of varints, which is what most of a recording's bytes are. A varint ends at a byte
 * below 0x80, so vector instructions can count the ends of 64 bytes at once. */
#ifndef JFRF_BASE_VARINTS_H
#define JFRF_BASE_VARINTS_H

#include "base/cursor.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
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

/* A bit for each of 8 bytes that is below 0x80. */
JFRF_INLINE uint32_t jfrf_varint_ends8(const uint8_t *bytes)
{
    return (uint32_t)((~jfrf_load_word(bytes) & 0x8080808080808080) * 0x0002040810204081 >> 56);
}

/* The same for 16 bytes. */
JFRF_INLINE uint32_t jfrf_varint_ends16(const uint8_t *bytes)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8(_mm_loadu_si128((const void *)bytes)) ^ 0xFFFF;
#else
    return jfrf_varint_ends8(bytes) | jfrf_varint_ends8(bytes + 8) << 8;
#endif
}

#endif
