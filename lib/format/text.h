/* JFR's strings: a byte that names an encoding, then what that encoding needs. */
#ifndef JFRF_FORMAT_TEXT_H
#define JFRF_FORMAT_TEXT_H

#include "base/buffer.h"
#include "base/cursor.h"

enum jfrf_string_encoding {
    JFRF_STRING_NULL,
    JFRF_STRING_EMPTY,
    JFRF_STRING_POOLED,
    JFRF_STRING_UTF8,
    JFRF_STRING_UTF16,
    JFRF_STRING_LATIN1,
};

struct jfrf_string {
    enum jfrf_string_encoding encoding;
    uint64_t length; /* in bytes or UTF-16 units; for a pooled string, its key */
};

/* Reads a string up to where its characters begin. */
JFRF_INLINE struct jfrf_string jfrf_string_begin(struct jfrf_cursor *c)
{
    const uint8_t *start = c->pos;
    uint8_t encoding = jfrf_cursor_byte(c);
    if (encoding > JFRF_STRING_LATIN1)
        encoding = jfrf_cursor_fail(c, start);
    uint64_t length = encoding == JFRF_STRING_POOLED  ? jfrf_cursor_varint(c)
                      : encoding > JFRF_STRING_POOLED ? jfrf_cursor_count(c)
                                                      : 0;
    return (struct jfrf_string){(enum jfrf_string_encoding)encoding, length};
}

/* Appends the characters as valid UTF-8, in which NUL can occur. A pooled string has none. */
void jfrf_string_decode(struct jfrf_cursor *c, struct jfrf_string string, struct jfrf_buffer *out);

#endif
