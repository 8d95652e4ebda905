/* A path such as "object.type", looked up once for a type and then followed in each event. */
#ifndef JFRF_EVENTS_FIELD_PATH_H
#define JFRF_EVENTS_FIELD_PATH_H

#include "format/value.h"

enum { JFRF_LONGEST_PATH = 4 };

struct jfrf_field_path {
    const struct jfrf_field *steps[JFRF_LONGEST_PATH];
    size_t count; /* 0 if the type lacks even the first */
};

/* The path ends at the last step that the types have. `text` may be NULL. */
struct jfrf_field_path jfrf_path_compile(const struct jfrf_type *type, const char *text);

/* From the value of the path's first field to that of its last. */
struct jfrf_value jfrf_path_follow(struct jfrf_chunk *chunk, const struct jfrf_field_path *path,
                                   struct jfrf_value first);

/* The field with a name of `size` bytes, or NULL. */
const struct jfrf_field *jfrf_path_step(const struct jfrf_type *type, const char *name,
                                        size_t size);

#endif
