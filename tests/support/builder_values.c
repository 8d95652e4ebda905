/* Encodes values by their declared types, as events and constants. */
#include "support/builder_internal.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static void put_value(struct chunk *c, struct bytes *out, const struct declared_type *type,
                      struct value value);

struct value v_text(const char *text)
{
    return v_sized_text(text, text ? strlen(text) : 0);
}

struct value v_span(const struct chunk *c, int64_t ms)
{
    return v_int(ms * c->layout.ticks_per_second / 1000);
}

struct value v_time(const struct chunk *c, int64_t ms_into_chunk)
{
    return v_int(c->layout.start_ticks + v_span(c, ms_into_chunk).integer);
}

static bool is(const struct declared_type *type, const char *name)
{
    return strcmp(type->name, name) == 0;
}

/* Equal text gets the same encoding, so that equal constants have equal bytes. */
static enum string_encoding encoding_of(const struct chunk *c, struct value text)
{
    if (c->layout.strings != STRINGS_MIXED)
        return c->layout.strings;
    uint64_t random = c->layout.seed + crc32_z(0, text.data, text.size);
    return (enum string_encoding)random_below(&random, STRINGS_MIXED);
}

void put_inline_text(const struct chunk *c, struct bytes *out, struct value text)
{
    enum string_encoding encoding = encoding_of(c, text);
    put_string(out, text.data, text.size, encoding == STRINGS_POOLED ? STRINGS_LATIN1 : encoding,
               c->layout.varint_width);
}

static struct bytes encode_constant(struct chunk *c, const struct declared_type *type,
                                    struct value value)
{
    struct bytes encoded = {0};
    put_bytes(&encoded, "", 0);
    if (is(type, "java.lang.String") && value.kind == IS_TEXT)
        put_inline_text(c, &encoded, value);
    else
        put_value(c, &encoded, type, value);
    return encoded;
}

static void append_constant(struct chunk *c, const struct declared_type *type, uint64_t key,
                            struct bytes value)
{
    struct constant *constant = malloc(sizeof *constant);
    require(constant, "out of memory");
    *constant = (struct constant){.type = type, .key = key, .value = value};
    *c->constants_end = constant;
    c->constants_end = &constant->next;
    c->constant_count++;
}

void define_constant(struct chunk *c, const char *type, uint64_t key, struct value value)
{
    const struct declared_type *declared = type_named(c, type);
    append_constant(c, declared, key, encode_constant(c, declared, value));
}

static bool is_taken(const struct chunk *c, const struct declared_type *type, uint64_t key)
{
    for (const struct constant *known = c->constants; known; known = known->next)
        if (known->type == type && known->key == key)
            return true;
    return key == c->layout.null_key;
}

static uint64_t key_of(struct chunk *c, struct declared_type *type, struct value value)
{
    if (value.kind == IS_KEY)
        return (uint64_t)value.integer;
    if (value.kind == IS_NULL || (value.kind == IS_TEXT && !value.data))
        return c->layout.null_key;

    struct bytes encoded = encode_constant(c, type, value);
    for (const struct constant *known = c->constants; known; known = known->next) {
        if (known->type == type && known->value.size == encoded.size &&
            memcmp(known->value.data, encoded.data, encoded.size) == 0) {
            bytes_free(&encoded);
            return known->key;
        }
    }
    uint64_t key;
    do
        key = c->layout.first_key + type->keys_given++ * c->layout.key_step;
    while (is_taken(c, type, key));
    append_constant(c, type, key, encoded);
    return key;
}

struct value intern_constant(struct chunk *c, const char *type, struct value value)
{
    return v_key(key_of(c, type_named(c, type), value));
}

static void put_text(struct chunk *c, struct bytes *out, struct value text)
{
    if (text.kind == IS_KEY || (text.size && encoding_of(c, text) == STRINGS_POOLED)) {
        put_big_endian(out, 2, 1);
        put_number(c, out, key_of(c, type_named(c, "java.lang.String"), text));
    } else {
        put_inline_text(c, out, text);
    }
}

static void put_element(struct chunk *c, struct bytes *out, const struct declared_field *field,
                        struct value value)
{
    if (field->pooled)
        put_number(c, out, key_of(c, field->type, value));
    else
        put_value(c, out, field->type, value);
}

static void put_field(struct chunk *c, struct bytes *out, const struct declared_field *field,
                      struct value value)
{
    if (!field->array || value.kind == IS_RAW) {
        put_element(c, out, field, value);
        return;
    }
    require(value.kind == IS_ARRAY || value.kind == IS_NULL, "%s is an array", field->name);
    const struct value *elements = value.data;
    put_number(c, out, value.size);
    for (size_t i = 0; i < value.size; i++)
        put_element(c, out, field, elements[i]);
}

static void put_fields(struct chunk *c, struct bytes *out, const struct declared_type *type,
                       const struct named_value *given)
{
    struct value values[MAX_FIELDS] = {0};
    for (; given && given->name; given++) {
        const struct declared_field *field = field_named(type, given->name);
        require(field, "%s has no field %s", type->name, given->name);
        values[field - type->fields] = given->value;
    }
    for (size_t i = 0; i < type->field_count; i++)
        put_field(c, out, &type->fields[i], values[i]);
}

static void put_value(struct chunk *c, struct bytes *out, const struct declared_type *type,
                      struct value value)
{
    union {
        double wide;
        float narrow;
        uint64_t wide_bits;
        uint32_t narrow_bits;
    } real = {.wide = value.real};

    if (value.kind == IS_RAW) {
        put_bytes(out, value.data, value.size);
    } else if (is(type, "boolean") || is(type, "byte")) {
        put_big_endian(out, (uint64_t)value.integer, 1);
    } else if (is(type, "char") || is(type, "short")) {
        put_number(c, out, (uint16_t)value.integer);
    } else if (is(type, "int")) {
        put_number(c, out, (uint32_t)value.integer);
    } else if (is(type, "long")) {
        put_number(c, out, (uint64_t)value.integer);
    } else if (is(type, "float")) {
        real.narrow = (float)value.real;
        put_big_endian(out, real.narrow_bits, 4);
    } else if (is(type, "double")) {
        put_big_endian(out, real.wide_bits, 8);
    } else if (is(type, "java.lang.String")) {
        put_text(c, out, value);
    } else if (value.kind == IS_STRUCT || value.kind == IS_NULL) {
        require(type->declaration, "%s is not declared", type->name);
        put_fields(c, out, type, value.data);
    } else {
        require(type->field_count == 1, "%s needs v_struct", type->name);
        put_field(c, out, type->fields, value);
    }
}

void put_event(const struct chunk *c, struct bytes *out, uint64_t id, const void *payload,
               size_t size)
{
    struct bytes body = {0};
    put_number(c, &body, id);
    put_bytes(&body, payload, size);
    unsigned width = c->layout.size_width; /* the size counts its own bytes */
    while ((body.size + width) >> 7 * width)
        width++;
    put_varint(out, body.size + width, width);
    put_bytes(out, body.data, body.size);
    bytes_free(&body);
}

void add_raw_event(struct chunk *c, uint64_t id, const void *payload, size_t size)
{
    put_event(c, &c->events, id, payload, size);
}

void add_event(struct chunk *c, const char *type, const struct named_value *fields)
{
    const struct declared_type *declared = type_named(c, type);
    require(declared->declaration, "%s is not declared", type);

    /* Of two values for a field the later one holds, so this is a default. */
    struct bytes given = {0}, payload = {0};
    if (field_named(declared, "startTime"))
        put_bytes(&given, FIELDS({"startTime", v_time(c, 0)}), sizeof *fields);
    for (; fields && fields->name; fields++)
        put_bytes(&given, fields, sizeof *fields);
    put_bytes(&given, &(struct named_value){0}, sizeof *fields);

    put_fields(c, &payload, declared, (const void *)given.data);
    add_raw_event(c, declared->id, payload.data, payload.size);
    bytes_free(&payload);
    bytes_free(&given);
}
