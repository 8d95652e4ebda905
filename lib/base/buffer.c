#include "base/buffer.h"

#include "base/unicode.h"

#include <stdio.h>

bool jfrf_buffer_fit(struct jfrf_buffer *buffer, size_t capacity)
{
    char *items = buffer->capacity < capacity
                      ? jfrf_resize(buffer->context, buffer->items, capacity, 1)
                      : NULL;
    if (items) {
        buffer->items = items;
        buffer->capacity = capacity;
    }
    return buffer->capacity >= capacity;
}

void jfrf_vputf(struct jfrf_buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *space = size > 0 ? jfrf_buffer_space(buffer, (size_t)size) : NULL;
    if (space)
        buffer->count += (size_t)vsnprintf(space, (size_t)size + 1, format, arguments);
}

void jfrf_putf(struct jfrf_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    jfrf_vputf(buffer, format, arguments);
    va_end(arguments);
}

void jfrf_put_decimal(struct jfrf_buffer *buffer, uint64_t value)
{
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    jfrf_put(buffer, first, (size_t)(digits + sizeof digits - first));
}

void jfrf_put_varint(struct jfrf_buffer *buffer, uint64_t value)
{
    uint8_t *out = (uint8_t *)jfrf_buffer_space(buffer, 9);
    if (!out)
        return;
    size_t size = 0;
    for (; value >= 0x80 && size < 8; value >>= 7)
        out[size++] = (uint8_t)(value | 0x80);
    out[size++] = (uint8_t)value;
    buffer->count += size;
}

static bool is_ascii(const uint8_t *bytes, size_t size)
{
    uint64_t seen = 0;
    size_t i = 0;
    for (uint64_t word; i + sizeof word <= size; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        seen |= word;
    }
    for (; i < size; i++)
        seen |= bytes[i];
    return !(seen & 0x8080808080808080);
}

void jfrf_put_utf8(struct jfrf_buffer *buffer, const void *bytes, size_t size)
{
    if (is_ascii(bytes, size)) {
        jfrf_put(buffer, bytes, size);
        return;
    }
    for (const uint8_t *pos = bytes, *end = pos + size; pos < end;) {
        char encoded[4];
        jfrf_put(buffer, encoded, jfrf_utf8_put(encoded, jfrf_utf8_next(&pos, end)));
    }
}

void jfrf_put_printable(struct jfrf_buffer *buffer, const char *text)
{
    for (const uint8_t *pos = (const uint8_t *)text, *end = pos + strlen(text); pos < end;) {
        const uint8_t *plain = pos;
        while (*pos >= ' ' && *pos <= '~')
            pos++;
        jfrf_put(buffer, plain, (size_t)(pos - plain));
        if (pos == end)
            break;
        uint32_t point = jfrf_utf8_next(&pos, end);
        char encoded[4];
        if (jfrf_is_control(point))
            jfrf_putf(buffer, "\\u%04x", point);
        else
            jfrf_put(buffer, encoded, jfrf_utf8_put(encoded, point));
    }
}

struct jfrf_bytes jfrf_buffer_bytes(struct jfrf_buffer *buffer)
{
    if (!buffer->items)
        return (struct jfrf_bytes){"", 0};
    buffer->items[buffer->count] = '\0';
    return (struct jfrf_bytes){buffer->items, buffer->count};
}
