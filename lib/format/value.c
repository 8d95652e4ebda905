#include "format/value.h"

#include "base/quantity.h"
#include "format/text.h"

/* Reads a number or key. Anything else is only located, and the cursor stays. */
JFRF_INLINE struct jfrf_value locate(const struct jfrf_chunk *chunk, struct jfrf_cursor *c,
                                     const struct jfrf_field *field, bool is_array, bool is_key)
{
    enum jfrf_primitive primitive = field->type->primitive;
    struct jfrf_value value = {field, (uint64_t)(c->pos - chunk->bytes),
                               (uint32_t)(c->end - chunk->bytes), is_array, is_key && !is_array};
    if (!is_array && (is_key || jfrf_is_varint(primitive)))
        value.bits = jfrf_varint_within(c, chunk->bytes + chunk->size);
    else if (!is_array && jfrf_fixed_width(primitive))
        value.bits = jfrf_cursor_big_endian(c, jfrf_fixed_width(primitive));
    return c->failed_at ? JFRF_ABSENT : value;
}

struct jfrf_value jfrf_read_element(struct jfrf_chunk *chunk, struct jfrf_cursor *c,
                                    const struct jfrf_field *array)
{
    const uint8_t *start = c->pos;
    struct jfrf_value value = locate(chunk, c, array, false, array->is_constant);
    if (c->pos == start)
        jfrf_skip_value(chunk, c, array->type, 0);
    return c->failed_at ? JFRF_ABSENT : value;
}

struct jfrf_value jfrf_read_field(struct jfrf_chunk *chunk, struct jfrf_cursor *c,
                                  const struct jfrf_field *field)
{
    if (!field->is_array)
        return jfrf_read_element(chunk, c, field);
    struct jfrf_value value = locate(chunk, c, field, true, false);
    jfrf_skip_field(chunk, c, field, 0);
    return c->failed_at ? JFRF_ABSENT : value;
}

struct jfrf_value jfrf_constant_value(struct jfrf_chunk *chunk, const struct jfrf_field *field,
                                      uint32_t position)
{
    if (position == JFRF_NONE)
        return JFRF_ABSENT;
    struct jfrf_cursor c = jfrf_constant_cursor(chunk, field->type, position);
    return locate(chunk, &c, field, false, false);
}

struct jfrf_value jfrf_resolve(struct jfrf_chunk *chunk, struct jfrf_value value)
{
    if (!value.is_key)
        return value;
    return jfrf_constant_value(chunk, value.field,
                               jfrf_pool_find(chunk, value.field->type, value.bits));
}

static bool is_struct(struct jfrf_value value)
{
    return value.field && !value.is_array && value.field->type->primitive == JFRF_STRUCT;
}

struct jfrf_value jfrf_member_at(struct jfrf_chunk *chunk, struct jfrf_value value,
                                 const struct jfrf_field *wanted)
{
    if (!wanted || !is_struct(value) || !chunk->reference_budget)
        return JFRF_ABSENT;
    const struct jfrf_type *type = value.field->type;
    struct jfrf_cursor c = jfrf_value_cursor(chunk, value);
    const uint8_t *start = c.pos;
    for (const struct jfrf_field *field = type->fields; field < wanted; field++) {
        if (jfrf_field_is_varint(field))
            jfrf_cursor_varint(&c);
        else
            jfrf_skip_field(chunk, &c, field, 0);
    }
    struct jfrf_value member = locate(chunk, &c, wanted, wanted->is_array, wanted->is_constant);
    if (c.failed_at)
        jfrf_chunk_damaged(chunk, start, "a value of %s runs past its end", type->name);
    uint64_t cost = (uint64_t)(c.pos - start) + (uint64_t)(wanted - type->fields);
    return jfrf_chunk_spend(chunk, start, cost) ? member : JFRF_ABSENT;
}

struct jfrf_value jfrf_member(struct jfrf_chunk *chunk, struct jfrf_value value, const char *name)
{
    value = jfrf_resolve(chunk, value);
    if (!is_struct(value) ||
        !jfrf_chunk_spend(chunk, chunk->bytes + value.bits, value.field->type->field_count))
        return JFRF_ABSENT;
    return jfrf_member_at(chunk, value, jfrf_field_named(value.field->type, name));
}

static struct jfrf_value unwrap(struct jfrf_chunk *chunk, struct jfrf_value value, bool needs_mark)
{
    for (uint64_t depth = 0; depth <= chunk->context->limits[JFRF_LIMIT_NESTING]; depth++) {
        value = jfrf_resolve(chunk, value);
        if (!is_struct(value) || value.field->type->field_count != 1 ||
            (needs_mark && !value.field->type->is_simple))
            return value;
        const struct jfrf_field *inner = value.field->type->fields;
        struct jfrf_cursor c = jfrf_value_cursor(chunk, value);
        value = locate(chunk, &c, inner, inner->is_array, inner->is_constant);
    }
    return JFRF_ABSENT;
}

struct jfrf_value jfrf_open_wrappers(struct jfrf_chunk *chunk, struct jfrf_value value)
{
    return unwrap(chunk, value, true);
}

struct jfrf_value jfrf_unwrap(struct jfrf_chunk *chunk, struct jfrf_value value)
{
    return unwrap(chunk, value, false);
}

bool jfrf_value_text(struct jfrf_chunk *chunk, struct jfrf_value value, struct jfrf_buffer *out)
{
    value = jfrf_unwrap(chunk, value);
    for (int hops = 0; hops < 4; hops++) { /* a pooled string may name another, or itself */
        if (!value.field || value.is_array || value.field->type->primitive != JFRF_STRING)
            return false;
        struct jfrf_cursor c = jfrf_value_cursor(chunk, value);
        const uint8_t *start = c.pos;
        struct jfrf_string string = jfrf_string_begin(&c);
        if (string.encoding == JFRF_STRING_POOLED) {
            value = jfrf_resolve(chunk, (struct jfrf_value){.field = &chunk->string_type->itself,
                                                            .bits = string.length,
                                                            .is_key = true});
            continue;
        }
        if (string.length > chunk->context->limits[JFRF_LIMIT_STRING_LENGTH]) {
            jfrf_chunk_exceeds(chunk, start, JFRF_LIMIT_STRING_LENGTH);
            return false;
        }
        if (!jfrf_chunk_spend(chunk, start, string.length))
            return false;
        jfrf_string_decode(&c, string, out);
        if (c.failed_at)
            jfrf_chunk_damaged(chunk, start, "a string runs past its event");
        return string.encoding != JFRF_STRING_NULL;
    }
    return false;
}

static bool is_ascii_without_nul(const uint8_t *bytes, size_t size)
{
    uint64_t seen = 0;
    for (size_t i = 0; size < 8 && i < size; i++)
        seen |= bytes[i] | (bytes[i] - 1U);
    for (size_t i = 0; size >= 8 && i < size; i += 8) {
        uint64_t word = jfrf_load_word(bytes + JFRF_MIN(i, size - 8));
        seen |= word | (word - 0x0101010101010101);
    }
    return !(seen & 0x8080808080808080);
}

struct jfrf_bytes jfrf_constant_ascii(const struct jfrf_chunk *chunk, const struct jfrf_type *type,
                                      uint32_t position)
{
    bool is_wrapper = type->primitive == JFRF_STRUCT && type->field_count == 1 &&
                      jfrf_field_is_plain(type->fields, JFRF_STRING);
    if (position == JFRF_NONE || !(is_wrapper || type->primitive == JFRF_STRING))
        return (struct jfrf_bytes){0};
    struct jfrf_cursor c = jfrf_constant_cursor(chunk, type, position);
    struct jfrf_string string = jfrf_string_begin(&c);
    if ((string.encoding != JFRF_STRING_UTF8 && string.encoding != JFRF_STRING_LATIN1) ||
        string.length > chunk->context->limits[JFRF_LIMIT_STRING_LENGTH] ||
        !is_ascii_without_nul(c.pos, (size_t)string.length))
        return (struct jfrf_bytes){0};
    return (struct jfrf_bytes){(const char *)c.pos, (size_t)string.length};
}

JFRF_INLINE struct jfrf_value number_in(struct jfrf_chunk *chunk, struct jfrf_value value)
{
    if (value.field && (value.is_key || value.field->type->primitive == JFRF_STRUCT))
        value = jfrf_unwrap(chunk, value);
    return value.is_array ? JFRF_ABSENT : value;
}

int64_t jfrf_any_integer(struct jfrf_chunk *chunk, struct jfrf_value value)
{
    value = number_in(chunk, value);
    bool is_unsigned = value.field && value.field->is_unsigned;
    switch (value.field ? value.field->type->primitive : JFRF_UNDECLARED) {
    case JFRF_LONG:
        return (int64_t)value.bits;
    case JFRF_INT:
        return is_unsigned ? (int64_t)(uint32_t)value.bits : (int32_t)value.bits;
    case JFRF_SHORT:
        return is_unsigned ? (uint16_t)value.bits : (int16_t)value.bits;
    case JFRF_CHAR:
        return (uint16_t)value.bits;
    case JFRF_BYTE:
        return is_unsigned ? (uint8_t)value.bits : (int8_t)value.bits;
    case JFRF_BOOLEAN:
        return value.bits != 0;
    case JFRF_FLOAT:
    case JFRF_DOUBLE:
        return jfrf_clamp(jfrf_value_real(chunk, value));
    default:
        return 0;
    }
}

double jfrf_value_real(struct jfrf_chunk *chunk, struct jfrf_value value)
{
    value = number_in(chunk, value);
    union {
        uint64_t bits;
        double real;
    } wide = {value.bits};
    union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)value.bits};
    enum jfrf_primitive primitive = value.field ? value.field->type->primitive : JFRF_UNDECLARED;
    return primitive == JFRF_DOUBLE  ? wide.real
           : primitive == JFRF_FLOAT ? narrow.real
                                     : (double)jfrf_value_integer(chunk, value);
}

static int64_t scaled(int64_t number, int64_t ns_each)
{
    int64_t ns;
    if (__builtin_mul_overflow(number, ns_each, &ns))
        return number < 0 ? INT64_MIN : INT64_MAX;
    return ns;
}

int64_t jfrf_to_ns(const struct jfrf_chunk *chunk, int64_t number, enum jfrf_time_unit unit)
{
    switch (unit) {
    case JFRF_AT_TICKS:
        return jfrf_ticks_to_epoch_ns(chunk, (uint64_t)number);
    case JFRF_FOR_TICKS:
        return jfrf_clamp((double)number / chunk->ticks_per_ns);
    case JFRF_FOR_S:
        return scaled(number, JFRF_SECOND);
    case JFRF_AT_EPOCH_MS:
    case JFRF_FOR_MS:
        return scaled(number, JFRF_MILLISECOND);
    case JFRF_FOR_US:
        return scaled(number, 1000);
    default:
        return number;
    }
}
