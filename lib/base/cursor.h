/* The one thing that touches input bytes. Its error sticks: after a read fails, every later one
 * fails too and yields 0, so a caller checks once for each record. */
#ifndef JFRF_BASE_CURSOR_H
#define JFRF_BASE_CURSOR_H

#include "base/context.h"

struct jfrf_cursor {
    const uint8_t *pos, *end;
    const uint8_t *failed_at; /* NULL until a read fails; the first failure is kept */
};

JFRF_INLINE struct jfrf_cursor jfrf_cursor_over(const void *bytes, size_t size)
{
    return (struct jfrf_cursor){bytes, (const uint8_t *)bytes + size, NULL};
}

JFRF_INLINE size_t jfrf_cursor_left(const struct jfrf_cursor *c)
{
    return (size_t)(c->end - c->pos);
}

JFRF_INLINE uint8_t jfrf_cursor_fail(struct jfrf_cursor *c, const uint8_t *at)
{
    if (!c->failed_at)
        c->failed_at = at;
    c->pos = c->end;
    return 0;
}

/* Steps over `size` bytes and returns the first, or NULL if they are not all there. */
JFRF_INLINE const uint8_t *jfrf_cursor_take(struct jfrf_cursor *c, uint64_t size)
{
    if (size > jfrf_cursor_left(c)) {
        jfrf_cursor_fail(c, c->pos);
        return NULL;
    }
    c->pos += size;
    return c->pos - size;
}

JFRF_INLINE uint8_t jfrf_cursor_byte(struct jfrf_cursor *c)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only an empty cursor can be at NULL
    return c->pos < c->end ? *c->pos++ : jfrf_cursor_fail(c, c->pos);
}

JFRF_INLINE uint64_t jfrf_cursor_big_endian(struct jfrf_cursor *c, size_t size)
{
    const uint8_t *bytes = jfrf_cursor_take(c, size);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

JFRF_INLINE uint64_t jfrf_cursor_little_endian(struct jfrf_cursor *c, size_t size)
{
    const uint8_t *bytes = jfrf_cursor_take(c, size);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

JFRF_INLINE uint64_t jfrf_cursor_varint(struct jfrf_cursor *c)
{
    const uint8_t *start = c->pos;
    if (JFRF_LIKELY(start < c->end) && *start < 0x80)
        return *c->pos++;
    uint64_t value = 0;
    for (unsigned shift = 0; c->pos < c->end; shift += 7) {
        uint64_t byte = *c->pos++;
        if (shift == 56) /* unlike LEB128, the ninth byte carries eight bits */
            return value | byte << 56;
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
    return jfrf_cursor_fail(c, start);
}

/* Reads a count that the remaining bytes could hold, which bounds loops and allocations. */
JFRF_INLINE size_t jfrf_cursor_count(struct jfrf_cursor *c)
{
    const uint8_t *start = c->pos;
    uint64_t count = jfrf_cursor_varint(c);
    return count <= jfrf_cursor_left(c) ? (size_t)count : jfrf_cursor_fail(c, start);
}

#endif
