/* What the builder's files share. Tests include builder.h alone. */
#ifndef TESTS_BUILDER_INTERNAL_H
#define TESTS_BUILDER_INTERNAL_H

#include "support/builder.h"

enum { MAX_FIELDS = 32 };

struct declared_field {
    const char *name;
    struct declared_type *type;
    bool pooled, array;
    struct declared_type *annotation;
    const char *annotation_value;
};

struct declared_type {
    struct declared_type *next;
    char *name;
    char *declaration; /* holds the fields' strings; NULL while the type is only referred to */
    const char *super_type;
    uint64_t id, keys_given;
    size_t field_count;
    struct declared_field fields[MAX_FIELDS];
};

struct constant {
    struct constant *next;
    const struct declared_type *type;
    uint64_t key;
    struct bytes value;
};

struct chunk {
    struct layout layout;
    struct declared_type *types;
    struct constant *constants, **constants_end;
    size_t constant_count;
    struct bytes events;
    const char *running_state;
};

/* Declares the type if it is a standard one. Any other stays out of the metadata until declared. */
struct declared_type *type_named(struct chunk *c, const char *name);
const struct declared_field *field_named(const struct declared_type *type, const char *name);
void put_event(const struct chunk *c, struct bytes *out, uint64_t id, const void *payload,
               size_t size);
/* Writes text in the layout's encoding, but never as a key. */
void put_inline_text(const struct chunk *c, struct bytes *out, struct value text);
void put_metadata(const struct chunk *c, struct bytes *out);

static inline void put_number(const struct chunk *c, struct bytes *out, uint64_t number)
{
    put_varint(out, number, c->layout.varint_width);
}

#endif
