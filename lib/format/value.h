/* Values of any type, read on demand. Whatever is missing, null or unreadable is an absent value,
 * which has no members and reads as 0 or as no text, so that lookups can be chained. */
#ifndef JFRF_FORMAT_VALUE_H
#define JFRF_FORMAT_VALUE_H

#include "base/quantity.h"
#include "format/pools.h"
#include "format/skip.h"

struct jfrf_value {
    const struct jfrf_field *field; /* NULL if the value is absent */
    uint64_t bits; /* a number or key as recorded; of a string, struct or array, its offset */
    uint32_t end;  /* of the event or constant that holds the value */
    bool is_array, is_key;
};

#define JFRF_ABSENT ((struct jfrf_value){0})

static inline struct jfrf_value jfrf_event_value(const struct jfrf_chunk *chunk,
                                                 const struct jfrf_type *type, uint32_t offset)
{
    struct jfrf_cursor c = jfrf_event_payload(chunk, offset);
    return (struct jfrf_value){&type->itself, (uint64_t)(c.pos - chunk->bytes),
                               (uint32_t)(c.end - chunk->bytes), false, false};
}

/* A cursor at the start of a string, struct or array. */
static inline struct jfrf_cursor jfrf_value_cursor(const struct jfrf_chunk *chunk,
                                                   struct jfrf_value value)
{
    return (struct jfrf_cursor){chunk->bytes + value.bits, chunk->bytes + value.end, NULL};
}

/* These read the value at the cursor and step over it. */
struct jfrf_value jfrf_read_field(struct jfrf_chunk *chunk, struct jfrf_cursor *c,
                                  const struct jfrf_field *field);
struct jfrf_value jfrf_read_element(struct jfrf_chunk *chunk, struct jfrf_cursor *c,
                                    const struct jfrf_field *array);

/* The `bits` of a struct's first `count` fields: the fast way through many events of one type. */
JFRF_INLINE void jfrf_read_fields(struct jfrf_chunk *chunk, struct jfrf_cursor *c,
                                  const struct jfrf_type *type, size_t count, uint64_t *bits)
{
    const uint8_t *readable = chunk->bytes + chunk->size;
    size_t i = JFRF_MIN(count, type->leading_varints);
    jfrf_read_varints(c, readable, bits, i);
    for (; i < count; i++) {
        if (JFRF_LIKELY(jfrf_field_is_varint(&type->fields[i]))) {
            bits[i] = jfrf_cursor_varint(c);
        } else {
            struct jfrf_cursor copy = *c; /* lets the original live in registers */
            bits[i] = jfrf_read_field(chunk, &copy, &type->fields[i]).bits;
            *c = copy;
        }
    }
}

/* Makes a value of what jfrf_read_fields() gave for `field`, which may be NULL. */
JFRF_INLINE struct jfrf_value jfrf_field_value(const struct jfrf_type *type,
                                               const struct jfrf_field *field, const uint64_t *bits,
                                               uint32_t end)
{
    if (!field)
        return JFRF_ABSENT;
    return (struct jfrf_value){field, bits[field - type->fields], end, field->is_array,
                               field->is_constant && !field->is_array};
}

/* The chunk-wide handle of the constant that a key names, or JFRF_NONE. */
JFRF_INLINE uint32_t jfrf_value_handle(struct jfrf_chunk *chunk, struct jfrf_value value)
{
    uint32_t position =
        value.is_key ? jfrf_pool_find(chunk, value.field->type, value.bits) : JFRF_NONE;
    if (position == JFRF_NONE)
        return JFRF_NONE;
    return chunk->contents.items[value.field->type->index].first_handle + position;
}

/* The value of the constant at `position` in the pool of `field`'s type. */
struct jfrf_value jfrf_constant_value(struct jfrf_chunk *chunk, const struct jfrf_field *field,
                                      uint32_t position);

/* Follows a key to its constant. The functions below do so themselves. */
struct jfrf_value jfrf_resolve(struct jfrf_chunk *chunk, struct jfrf_value value);

/* Also looks inside the types that the metadata marks as simple. */
struct jfrf_value jfrf_open_wrappers(struct jfrf_chunk *chunk, struct jfrf_value value);

/* Also looks inside any struct of one field, for not every writer marks them. */
struct jfrf_value jfrf_unwrap(struct jfrf_chunk *chunk, struct jfrf_value value);

struct jfrf_value jfrf_member(struct jfrf_chunk *chunk, struct jfrf_value value, const char *name);

/* The same, for a value that is resolved and a field of its type, or NULL. */
struct jfrf_value jfrf_member_at(struct jfrf_chunk *chunk, struct jfrf_value value,
                                 const struct jfrf_field *wanted);

/* Appends a string, or the string inside a wrapper. False if there is none, or it is null. */
bool jfrf_value_text(struct jfrf_chunk *chunk, struct jfrf_value value, struct jfrf_buffer *out);

/* The short way to the text of most constants: a string, or a wrapper of one, that is ASCII without
 * NULs and is borrowed from the chunk. For any other, `bytes` is NULL. */
struct jfrf_bytes jfrf_constant_ascii(const struct jfrf_chunk *chunk, const struct jfrf_type *type,
                                      uint32_t position);

int64_t jfrf_any_integer(struct jfrf_chunk *chunk, struct jfrf_value value);

JFRF_INLINE int64_t jfrf_value_integer(struct jfrf_chunk *chunk, struct jfrf_value value)
{
    bool is_plain = value.field && !value.is_key && !value.is_array;
    if (is_plain && value.field->type->primitive == JFRF_LONG)
        return (int64_t)value.bits;
    if (is_plain && value.field->type->primitive == JFRF_INT && !value.field->is_unsigned)
        return (int32_t)value.bits;
    return jfrf_any_integer(chunk, value);
}

double jfrf_value_real(struct jfrf_chunk *chunk, struct jfrf_value value);

/* Dividing in doubles, as the JDK does, gives its times to the nanosecond. */
JFRF_INLINE int64_t jfrf_ticks_to_epoch_ns(const struct jfrf_chunk *chunk, uint64_t ticks)
{
    int64_t since_start = (int64_t)(ticks - (uint64_t)chunk->header.start_ticks);
    return chunk->header.start_ns + jfrf_clamp((double)since_start / chunk->ticks_per_ns);
}

int64_t jfrf_to_ns(const struct jfrf_chunk *chunk, int64_t number, enum jfrf_time_unit unit);

/* A moment since the epoch or a duration, in nanoseconds, by the field's annotation. */
JFRF_INLINE int64_t jfrf_value_ns(struct jfrf_chunk *chunk, struct jfrf_value value)
{
    int64_t number = jfrf_value_integer(chunk, value);
    return value.field && value.field->time_unit ? jfrf_to_ns(chunk, number, value.field->time_unit)
                                                 : number;
}

#endif
