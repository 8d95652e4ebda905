/* Reads the fields that a request keeps or filters by, from events of one type. A field is the
 * event's own, or else that of the innermost span around it that has one, or else its root's. */
#ifndef JFRF_EVENTS_FIELD_READER_H
#define JFRF_EVENTS_FIELD_READER_H

#include "events/field_path.h"
#include "events/field_text.h"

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

/* A name may have dots itself, as Datadog's do. Otherwise it is a path, which must lead to text.
 * The result is empty if the type has no such field. */
struct jfrf_field_path jfrf_path_to_text(struct jfrf_chunk *chunk, const struct jfrf_type *type,
                                         const char *name);

/* Profilers add the context to a sample's fields: its ids, and then any attributes. This is the
 * first of those, or else the end of the fields. */
const struct jfrf_field *jfrf_first_context_id(const struct jfrf_type *event);

static inline bool jfrf_is_own_context(const struct jfrf_field *first_id,
                                       const struct jfrf_field *field)
{
    return (field >= first_id || field->is_contextual) && jfrf_field_has_text(field);
}

#define JFRF_OPERATION "operation"

static inline bool jfrf_is_root_context(const char *field)
{
    return jfrf_equal(field, JFRF_OPERATION) || jfrf_equal(field, JFRF_ROOT_ID_FIELD);
}

#endif
