/* Reads the fields that a request keeps or filters by, from events of one type. A field is the
 * event's own, or else that of the innermost span around it that has one, or else its root's. */
#ifndef JFRF_EVENTS_FIELD_READER_H
#define JFRF_EVENTS_FIELD_READER_H

#include "events/field_path.h"
#include "events/open_chunk.h"

struct jfrf_field_reader {
    struct jfrf_open_chunk *open;
    const struct jfrf_spans *spans;
    const struct jfrf_type *event;
    const struct jfrf_field *root_id;
    JFRF_ARRAY(struct jfrf_wanted_field) wanted; /* by name */
    bool is_needed;                              /* otherwise, reading would change nothing */
    bool keeps_every_value; /* may be set after the start: no value becomes `[other]` */
};

void jfrf_field_reader_start(struct jfrf_field_reader *reader, struct jfrf_open_chunk *open,
                             const struct jfrf_type *event);
void jfrf_field_reader_release(struct jfrf_field_reader *reader);

/* Sets `named` and `passes` of the event at `offset`, whose state and class `values` has. */
void jfrf_read_named_fields(struct jfrf_field_reader *reader, uint32_t offset, uint32_t thread,
                            int64_t time_ns, struct jfrf_field_values *values);

#endif
