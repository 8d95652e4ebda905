/* A class file's constant pool. */
#ifndef JFRF_BYTECODE_CONSTANTS_H
#define JFRF_BYTECODE_CONSTANTS_H

#include "base/buffer.h"
#include "base/cursor.h"

struct jfrf_class_constant {
    uint8_t tag;            /* 0 for an index that is not usable */
    uint64_t value;         /* the bytes after the tag: a number, or one or two indexes */
    struct jfrf_bytes text; /* of a Utf8, in standard UTF-8 */
};

struct jfrf_constants {
    struct jfrf_class_constant *items;
    size_t count;
};

/* Fails for an unknown tag. The caller checks the cursor and the context, and frees `items`. */
jfrf_status jfrf_constants_read(struct jfrf_constants *constants, struct jfrf_context *context,
                                struct jfrf_arena *arena, struct jfrf_cursor *c, jfrf_error *error);

/* A Utf8's text and a Class's name, with slashes. NULL if the index leads to anything else. */
const char *jfrf_constant_text(const struct jfrf_constants *constants, size_t index);
const char *jfrf_constant_class_name(const struct jfrf_constants *constants, size_t index);

/* Appends printable text, such as `java/lang/Math.abs:(I)I`. */
void jfrf_put_constant(struct jfrf_buffer *out, const struct jfrf_constants *constants,
                       size_t index);

static inline uint16_t jfrf_cursor_u2(struct jfrf_cursor *c)
{
    return (uint16_t)jfrf_cursor_big_endian(c, 2);
}

#endif
