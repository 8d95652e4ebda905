/* The frame-type table from the inside, where a type is a small number. The seven known types are
 * numbered by their jfrf_frame_kind. */
#ifndef JFRF_FRAMES_FRAME_TYPES_H
#define JFRF_FRAMES_FRAME_TYPES_H

#include "base/buffer.h"

#include <jfrframes/frame_type.h>

struct jfrf_frame_type {
    const char *id, *name;
    jfrf_frame_kind kind;
};

struct jfrf_type_table {
    struct jfrf_context *context;
    size_t cap;
    bool has_overflowed;
    struct jfrf_interned ids; /* of the new types */
    JFRF_ARRAY(const struct jfrf_frame_type *) added;
    struct jfrf_buffer scratch;
};

void jfrf_type_table_init(struct jfrf_type_table *table, struct jfrf_context *context, size_t cap);
void jfrf_type_table_release(struct jfrf_type_table *table);

/* `text` is valid UTF-8. */
uint16_t jfrf_type_table_number(struct jfrf_type_table *table, const char *text);

const struct jfrf_frame_type *jfrf_type_table_at(const struct jfrf_type_table *table,
                                                 size_t number);

static inline size_t jfrf_type_table_count(const struct jfrf_type_table *table)
{
    return JFRF_FRAME_KINDS + table->added.count;
}

/* The order of every list of types: the seven, then the others by id. */
int jfrf_frame_type_order(const struct jfrf_frame_type *a, const struct jfrf_frame_type *b);

static inline bool jfrf_is_java_kind(jfrf_frame_kind kind)
{
    return kind == JFRF_JIT_COMPILED || kind == JFRF_INTERPRETED || kind == JFRF_INLINED;
}

#endif
