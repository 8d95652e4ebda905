#include "base/unicode.h"

static uint32_t next_sequence(const uint8_t **pos, const uint8_t *end)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *at = *pos;
    uint32_t point = *(*pos)++;
    if (point < 0x80)
        return point;
    size_t tail = point >= 0xF0 ? 3 : point >= 0xE0 ? 2 : 1;
    if (point < 0xC0 || point > 0xF4 || tail >= (size_t)(end - at))
        return JFRF_REPLACEMENT;
    point &= 0x3FU >> tail;
    for (size_t i = 1; i <= tail; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return JFRF_REPLACEMENT;
        point = point << 6 | (at[i] & 0x3FU);
    }
    bool is_modified_nul = tail == 1 && point == 0;
    if ((point < smallest[tail] && !is_modified_nul) || point > 0x10FFFF)
        return JFRF_REPLACEMENT;
    *pos += tail;
    return point;
}

static bool is_surrogate(uint32_t point)
{
    return point >= 0xD800 && point <= 0xDFFF;
}

uint32_t jfrf_utf8_next(const uint8_t **pos, const uint8_t *end)
{
    uint32_t point = next_sequence(pos, end);
    if (!is_surrogate(point))
        return point;
    const uint8_t *after = *pos;
    uint32_t joined = after < end ? jfrf_join_surrogates(point, next_sequence(&after, end)) : 0;
    if (!joined)
        return JFRF_REPLACEMENT;
    *pos = after;
    return joined;
}

size_t jfrf_utf8_put(char *out, uint32_t point)
{
    static const uint8_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    if (is_surrogate(point))
        point = JFRF_REPLACEMENT;
    size_t tail = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    for (size_t i = tail; i > 0; i--, point >>= 6)
        out[i] = (char)(0x80 | (point & 0x3F));
    out[0] = (char)(lead[tail] | point);
    return tail + 1;
}
