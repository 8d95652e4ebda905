#include "support/bytes.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum string_tag { TAG_NULL, TAG_EMPTY, TAG_UTF8 = 3, TAG_UTF16, TAG_LATIN1 };

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    abort();
}

void bytes_free(struct bytes *bytes)
{
    free(bytes->data);
    *bytes = (struct bytes){0};
}

void put_bytes(struct bytes *out, const void *data, size_t size)
{
    if (!out->data || out->size + size >= out->capacity) {
        out->capacity = 2 * (out->size + size) + 16;
        uint8_t *grown = realloc(out->data, out->capacity);
        require(grown, "out of memory");
        out->data = grown;
    }
    if (size)
        memcpy(out->data + out->size, data, size);
    out->size += size;
    out->data[out->size] = 0;
}

void put_big_endian(struct bytes *out, uint64_t value, unsigned width)
{
    while (width--)
        put_bytes(out, &(uint8_t){(uint8_t)(value >> 8 * width)}, 1);
}

void put_varint(struct bytes *out, uint64_t value, unsigned width)
{
    for (unsigned n = 1; n < 9 && (value > 0x7f || n < width); n++, value >>= 7)
        put_big_endian(out, value | 0x80, 1);
    put_big_endian(out, value, 1);
}

static size_t to_utf16(const uint8_t *text, size_t size, uint16_t *units)
{
    size_t count = 0;
    for (size_t i = 0; i < size;) {
        uint32_t point = text[i++];
        size_t more = point >= 0xf0 ? 3 : point >= 0xe0 ? 2 : point >= 0xc0 ? 1 : 0;
        require(more <= size - i, "only STRINGS_UTF8 takes invalid text");
        if (more)
            point &= 0x3fU >> more;
        while (more--)
            point = point << 6 | (text[i++] & 0x3fU);
        if (point > 0xffff) {
            units[count++] = (uint16_t)(0xd800 + ((point - 0x10000) >> 10));
            point = 0xdc00 + (point & 0x3ff);
        }
        units[count++] = (uint16_t)point;
    }
    return count;
}

static void put_modified_utf8(struct bytes *out, uint32_t unit)
{
    if (unit && unit < 0x80)
        put_big_endian(out, unit, 1);
    else if (unit < 0x800)
        put_big_endian(out, 0xc080 | unit >> 6 << 8 | (unit & 0x3f), 2);
    else
        put_big_endian(out, 0xe08080 | unit >> 12 << 16 | (unit & 0xfc0) << 2 | (unit & 0x3f), 3);
}

static void put_recoded(struct bytes *out, const char *text, size_t size,
                        enum string_encoding encoding, unsigned varint_width)
{
    uint16_t *units = calloc(size, sizeof *units);
    require(units, "out of memory");
    size_t count = to_utf16((const uint8_t *)text, size, units);
    bool latin1 = encoding == STRINGS_LATIN1, modified = encoding == STRINGS_MODIFIED_UTF8;
    for (size_t i = 0; i < count; i++)
        latin1 = latin1 && units[i] <= 0xff;

    struct bytes body = {0};
    for (size_t i = 0; i < count; i++) {
        if (modified)
            put_modified_utf8(&body, units[i]);
        else if (latin1)
            put_big_endian(&body, units[i], 1);
        else
            put_varint(&body, units[i], varint_width);
    }
    put_big_endian(out, modified ? TAG_UTF8 : latin1 ? TAG_LATIN1 : TAG_UTF16, 1);
    put_varint(out, modified ? body.size : count, varint_width);
    put_bytes(out, body.data, body.size);
    bytes_free(&body);
    free(units);
}

void put_string(struct bytes *out, const char *text, size_t size, enum string_encoding encoding,
                unsigned varint_width)
{
    if (!text || !size) {
        put_big_endian(out, text ? TAG_EMPTY : TAG_NULL, 1);
    } else if (encoding == STRINGS_UTF8) {
        put_big_endian(out, TAG_UTF8, 1);
        put_varint(out, size, varint_width);
        put_bytes(out, text, size);
    } else {
        put_recoded(out, text, size, encoding, varint_width);
    }
}

uint64_t random_below(uint64_t *state, uint64_t bound)
{
    uint64_t mixed = *state += 0x9e3779b97f4a7c15; /* SplitMix64 */
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return (mixed ^ mixed >> 31) % bound;
}

void put_format(struct bytes *out, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    require(size >= 0, "out of memory");
    put_bytes(out, text, (size_t)size);
    free(text);
}
