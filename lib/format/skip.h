/* Stepping over values by their types' plans. `depth` counts nested structs and starts at 0. */
#ifndef JFRF_FORMAT_SKIP_H
#define JFRF_FORMAT_SKIP_H

#include "format/chunk.h"

void jfrf_skip_value(struct jfrf_chunk *chunk, struct jfrf_cursor *c, const struct jfrf_type *type,
                     uint64_t depth);
void jfrf_skip_field(struct jfrf_chunk *chunk, struct jfrf_cursor *c,
                     const struct jfrf_field *field, uint64_t depth);

JFRF_INLINE void jfrf_skip_varints(struct jfrf_chunk *chunk, struct jfrf_cursor *c, uint64_t count)
{
    const uint8_t *after = chunk->skip_varints(c->pos, c->end, count);
    if (after)
        c->pos = after;
    else
        jfrf_cursor_fail(c, c->pos);
}

#endif
