/* Decodes some fields of many events of one type, a few dozen rows at a time. The rows are then
 * converted a column at a time, so that what a field's type calls for is decided once for all. */
#ifndef JFRF_EVENTS_EVENT_ROWS_H
#define JFRF_EVENTS_EVENT_ROWS_H

#include "format/value.h"

enum { JFRF_ROWS_AT_ONCE = 64 }; /* enough for their cache misses to overlap */

struct jfrf_event_rows {
    struct jfrf_chunk *chunk;
    const struct jfrf_type *type;
    const uint32_t *next, *end; /* the events' offsets */
    size_t width;               /* fields, up to the last that is needed */
    uint32_t needed;            /* a bit for each of the first 32 */
    uint64_t lost_bytes;
    struct jfrf_row_layout *layouts;

    size_t count;
    uint64_t *bits; /* `width` to a row; only those of needed fields are sure to be set */
    uint32_t offsets[JFRF_ROWS_AT_ONCE], ends[JFRF_ROWS_AT_ONCE];
};

/* Before starting, name each field that is needed. This returns it, and it may be NULL. */
const struct jfrf_field *jfrf_event_rows_need(struct jfrf_event_rows *rows,
                                              const struct jfrf_field *field);
void jfrf_event_rows_start(struct jfrf_event_rows *rows, const jfrf_ids *offsets);
void jfrf_event_rows_release(struct jfrf_event_rows *rows);

/* False at the end. Events that are damaged are left out, and noted in the chunk. */
bool jfrf_event_rows_next(struct jfrf_event_rows *rows);

/* A field's bits in the first row. Those of the others follow at a distance of `width`. */
static inline const uint64_t *jfrf_column_of(const struct jfrf_event_rows *rows,
                                             const struct jfrf_field *field)
{
    return rows->bits + (field - rows->type->fields);
}

JFRF_INLINE struct jfrf_value jfrf_row_value(const struct jfrf_event_rows *rows, size_t row,
                                             const struct jfrf_field *field)
{
    return jfrf_field_value(rows->type, field, rows->bits + row * rows->width, rows->ends[row]);
}

#endif
