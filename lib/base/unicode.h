/* Code points in and out of UTF-8, including the "modified" form that the JVM writes. */
#ifndef JFRF_BASE_UNICODE_H
#define JFRF_BASE_UNICODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { JFRF_REPLACEMENT = 0xFFFD };

/* Reads one code point, joining surrogate pairs. An invalid byte reads as JFRF_REPLACEMENT. */
uint32_t jfrf_utf8_next(const uint8_t **pos, const uint8_t *end);

/* Writes 1 to 4 bytes and returns how many. A lone surrogate becomes JFRF_REPLACEMENT. */
size_t jfrf_utf8_put(char *out, uint32_t point);

/* The code point of a surrogate pair, or 0 if the two units are not one. */
static inline uint32_t jfrf_join_surrogates(uint32_t high, uint32_t low)
{
    if (high >> 10 != 0xD800 >> 10 || low >> 10 != 0xDC00 >> 10)
        return 0;
    return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

/* Whether a terminal would obey this code point, or break or reorder a line for it. */
static inline bool jfrf_is_control(uint32_t point)
{
    return point < 0x20 || (point >= 0x7F && point < 0xA0) ||
           (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
}

/* Unlike toupper(), this ignores the locale. */
static inline char jfrf_ascii_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

static inline bool jfrf_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

#endif
