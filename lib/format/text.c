#include "format/text.h"

#include "base/unicode.h"

void jfrf_string_decode(struct jfrf_cursor *c, struct jfrf_string string, struct jfrf_buffer *out)
{
    size_t length = (size_t)string.length;
    if (string.encoding <= JFRF_STRING_POOLED || !length)
        return;
    if (string.encoding == JFRF_STRING_UTF8) {
        jfrf_put_utf8(out, jfrf_cursor_take(c, length), length);
        return;
    }

    char *pos = jfrf_buffer_space(out, 3 * length);
    if (!pos) {
        jfrf_cursor_fail(c, c->pos);
        return;
    }
    struct jfrf_cursor units = *c;
    bool is_latin1 = string.encoding == JFRF_STRING_LATIN1;
    for (uint32_t previous = 0; length; length--) {
        uint32_t unit = is_latin1 ? jfrf_cursor_byte(&units) : jfrf_cursor_varint(&units) & 0xFFFF;
        if (JFRF_LIKELY(unit < 0x80)) {
            *pos++ = (char)unit;
        } else {
            uint32_t joined = jfrf_join_surrogates(previous, unit);
            pos -= joined ? 3 : 0; /* the first half was written as a replacement character */
            pos += jfrf_utf8_put(pos, joined ? joined : unit);
        }
        previous = unit;
    }
    *c = units;
    out->count = (size_t)(pos - out->items);
}
