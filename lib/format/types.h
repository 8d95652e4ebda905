/* The types that a chunk declares, each with a plan for stepping over its values. */
#ifndef JFRF_FORMAT_TYPES_H
#define JFRF_FORMAT_TYPES_H

#include "base/intern.h"

enum jfrf_primitive {
    JFRF_STRUCT,
    JFRF_BOOLEAN,
    JFRF_BYTE,
    JFRF_CHAR,
    JFRF_SHORT,
    JFRF_INT,
    JFRF_LONG,
    JFRF_FLOAT,
    JFRF_DOUBLE,
    JFRF_STRING,
    JFRF_UNDECLARED, /* a field names it, but the metadata lacks it */
};

enum jfrf_time_unit {
    JFRF_NOT_TIME,
    JFRF_AT_TICKS,
    JFRF_AT_EPOCH_MS,
    JFRF_FOR_TICKS,
    JFRF_FOR_NS,
    JFRF_FOR_US,
    JFRF_FOR_MS,
    JFRF_FOR_S,
};

struct jfrf_field {
    const char *name;
    const struct jfrf_type *type;
    bool is_array, is_constant, is_unsigned, is_in_bits, is_contextual;
    enum jfrf_time_unit time_unit;
};

/* One step of a plan. Neighbouring varints, or bytes, are one step. */
struct jfrf_step {
    enum {
        JFRF_SKIP_VARINTS,
        JFRF_SKIP_BYTES,
        JFRF_SKIP_STRING,
        JFRF_SKIP_FIELD,
        JFRF_SKIP_FAIL
    } op;
    uint32_t count;
    const struct jfrf_field *field; /* for JFRF_SKIP_FIELD: an array or a nested struct */
};

struct jfrf_type {
    uint64_t key;     /* the type id */
    const char *name; /* as format 2 spells it */
    enum jfrf_primitive primitive;
    bool is_event;
    bool is_simple; /* a wrapper around one field */
    uint32_t index; /* among the chunk's types */
    uint32_t field_count, step_count;
    uint32_t leading_varints; /* how many fields come before the first that is no varint */
    struct jfrf_field *fields;
    struct jfrf_step *steps;
    struct jfrf_field itself; /* describes a whole event or pool entry */
};

struct jfrf_types {
    JFRF_TABLE(struct jfrf_type) table;
    jfrf_ids name_hashes; /* by index */
    struct jfrf_arena arena;
    size_t most_fields;
    int64_t zone_ms; /* the writer's offset from UTC */
};

extern const struct jfrf_type jfrf_undeclared_type;

/* Compiles the plans, once every field knows its type. */
void jfrf_types_plan(struct jfrf_context *context, struct jfrf_types *types);

void jfrf_types_release(struct jfrf_context *context, struct jfrf_types *types);

/* NULL if there is none. */
const struct jfrf_type *jfrf_type_named(const struct jfrf_types *types, const char *name);
const struct jfrf_field *jfrf_field_named(const struct jfrf_type *type, const char *name);

JFRF_INLINE bool jfrf_is_varint(enum jfrf_primitive primitive)
{
    return primitive >= JFRF_CHAR && primitive <= JFRF_LONG;
}

JFRF_INLINE size_t jfrf_fixed_width(enum jfrf_primitive primitive)
{
    return primitive == JFRF_DOUBLE  ? 8
           : primitive == JFRF_FLOAT ? 4
                                     : primitive == JFRF_BOOLEAN || primitive == JFRF_BYTE;
}

JFRF_INLINE bool jfrf_field_is_varint(const struct jfrf_field *field)
{
    return !field->is_array && (field->is_constant || jfrf_is_varint(field->type->primitive));
}

/* In these two, `field` may be NULL. */
JFRF_INLINE bool jfrf_field_is_key(const struct jfrf_field *field)
{
    return field && field->is_constant && !field->is_array;
}

JFRF_INLINE bool jfrf_field_is_plain(const struct jfrf_field *field, enum jfrf_primitive primitive)
{
    return field && !field->is_constant && !field->is_array && field->type->primitive == primitive;
}

/* How many varints make up a value of this type, or 0 if it holds anything else. */
JFRF_INLINE uint32_t jfrf_type_varints(const struct jfrf_type *type)
{
    return type->step_count == 1 && type->steps->op == JFRF_SKIP_VARINTS ? type->steps->count : 0;
}

#endif
