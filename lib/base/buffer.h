/* Bytes or text being put together. When memory runs out, appending does nothing. */
#ifndef JFRF_BASE_BUFFER_H
#define JFRF_BASE_BUFFER_H

#include "base/intern.h"

struct jfrf_buffer {
    struct jfrf_context *context;
    char *items;
    size_t count, capacity;
};

/* Room for `size` more bytes and a NUL, or NULL. The caller adds what it wrote to `count`. */
static inline char *jfrf_buffer_space(struct jfrf_buffer *buffer, size_t size)
{
    if (!JFRF_RESERVE(buffer->context, *buffer, buffer->count + size + 1))
        return NULL;
    return buffer->items + buffer->count;
}

/* Makes room for `capacity` bytes in all, and no more. */
bool jfrf_buffer_fit(struct jfrf_buffer *buffer, size_t capacity);

static inline void jfrf_put(struct jfrf_buffer *buffer, const void *bytes, size_t size)
{
    char *space = size ? jfrf_buffer_space(buffer, size) : NULL;
    if (space) {
        memcpy(space, bytes, size);
        buffer->count += size;
    }
}

static inline void jfrf_put_char(struct jfrf_buffer *buffer, char c)
{
    jfrf_put(buffer, &c, 1);
}

static inline void jfrf_put_text(struct jfrf_buffer *buffer, const char *text)
{
    jfrf_put(buffer, text, strlen(text));
}

/* Not for floating-point numbers, which would follow the host's locale: see base/quantity.h. */
void jfrf_putf(struct jfrf_buffer *buffer, const char *format, ...) JFRF_PRINTF(2);
void jfrf_vputf(struct jfrf_buffer *buffer, const char *format, va_list arguments);

void jfrf_put_decimal(struct jfrf_buffer *buffer, uint64_t value);

/* A varint as JFR has them. */
void jfrf_put_varint(struct jfrf_buffer *buffer, uint64_t value);

/* Appends UTF-8, standard or modified, as valid standard UTF-8. */
void jfrf_put_utf8(struct jfrf_buffer *buffer, const void *bytes, size_t size);

/* Appends text with each control character spelt out, as in `\u001b`. */
void jfrf_put_printable(struct jfrf_buffer *buffer, const char *text);

/* The contents, with a NUL after them. Valid until the buffer changes. */
struct jfrf_bytes jfrf_buffer_bytes(struct jfrf_buffer *buffer);

static inline const char *jfrf_buffer_text(struct jfrf_buffer *buffer)
{
    return jfrf_buffer_bytes(buffer).bytes;
}

static inline struct jfrf_buffer *jfrf_buffer_reset(struct jfrf_buffer *buffer)
{
    buffer->count = 0;
    return buffer;
}

static inline void jfrf_buffer_release(struct jfrf_buffer *buffer)
{
    JFRF_RELEASE(buffer->context, *buffer);
}

#endif
