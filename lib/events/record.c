/* The public records: a value with its chunk, and paths into it. */
#include "base/unicode.h"
#include "events/chunk_events.h"
#include "events/field_path.h"

_Static_assert(sizeof(struct jfrf_value) <= sizeof((jfrf_record *)0)->place,
               "a record holds a value");

static jfrf_record record_of(jfrf_chunk_view *view, struct jfrf_value value)
{
    jfrf_record record = {.chunk = value.field ? view : NULL};
    memcpy(record.place, &value, sizeof value);
    return record;
}

static struct jfrf_value value_in(const jfrf_record *record)
{
    struct jfrf_value value = JFRF_ABSENT;
    if (record && record->chunk)
        memcpy(&value, record->place, sizeof value);
    return value;
}

jfrf_status jfrf_chunk_next_event(jfrf_chunk_view *chunk, jfrf_record *event)
{
    if (event)
        *event = (jfrf_record){0};
    if (!chunk || !event)
        return JFRF_INVALID_ARGUMENT;
    *event = record_of(chunk, jfrf_next_event(chunk));
    jfrf_status status = jfrf_context_status(chunk->open->chunk.context, NULL);
    return status ? status : event->chunk ? JFRF_OK : JFRF_END;
}

const jfrf_type *jfrf_record_type(const jfrf_record *record)
{
    struct jfrf_value value = value_in(record);
    return value.field ? value.field->type : NULL;
}

static jfrf_status enter_array(struct jfrf_chunk *chunk, struct jfrf_value *value, const char *step,
                               size_t size)
{
    struct jfrf_cursor c = jfrf_value_cursor(chunk, *value);
    size_t count = jfrf_cursor_count(&c), index = 0;
    for (size_t i = 0; i < size; i++) {
        if (!jfrf_is_digit(step[i]) || index >= count)
            return JFRF_NOT_FOUND;
        index = index * 10 + (size_t)(step[i] - '0');
    }
    if (!size || index >= count)
        return JFRF_NOT_FOUND;
    const struct jfrf_field *array = value->field;
    for (size_t i = 0; i <= index && !c.failed_at; i++)
        *value = jfrf_read_element(chunk, &c, array);
    return JFRF_OK;
}

static jfrf_status enter_struct(struct jfrf_chunk *chunk, struct jfrf_value *value,
                                const char *step, size_t size)
{
    const struct jfrf_field *field = jfrf_path_step(value->field->type, step, size);
    if (!field)
        return JFRF_NOT_FOUND;
    *value = jfrf_member_at(chunk, *value, field);
    return JFRF_OK;
}

static jfrf_status follow(const jfrf_record *record, const char *path, const void *result,
                          struct jfrf_value *value)
{
    *value = value_in(record);
    if (!value->field || !path || !result)
        return JFRF_INVALID_ARGUMENT;
    struct jfrf_chunk *chunk = &record->chunk->open->chunk;
    jfrf_chunk_renew_budget(chunk); /* the caller decides how much is read */
    while (*path) {
        size_t size = strcspn(path, ".");
        jfrf_status status =
            (value->is_array ? enter_array : enter_struct)(chunk, value, path, size);
        if (status)
            return status;
        *value = jfrf_open_wrappers(chunk, *value);
        if (!value->field)
            return jfrf_stopped(chunk->context) ? jfrf_context_status(chunk->context, NULL)
                                                : JFRF_NULL_VALUE;
        path += size + (path[size] == '.');
    }
    return JFRF_OK;
}

/* The same, to a single value whose type is from `first` to `last`. */
static jfrf_status follow_to(const jfrf_record *record, const char *path, const void *result,
                             struct jfrf_value *value, enum jfrf_primitive first,
                             enum jfrf_primitive last)
{
    jfrf_status status = follow(record, path, result, value);
    if (!status && (value->is_array || value->field->type->primitive < first ||
                    value->field->type->primitive > last))
        return JFRF_INVALID_ARGUMENT;
    return status;
}

#define CHUNK (&record->chunk->open->chunk)

jfrf_status jfrf_record_get(const jfrf_record *record, const char *path, jfrf_record *value)
{
    struct jfrf_value found;
    jfrf_status status = follow(record, path, value, &found);
    if (value)
        *value = status ? (jfrf_record){0} : record_of(record->chunk, found);
    return status;
}

jfrf_status jfrf_record_length(const jfrf_record *record, const char *path, size_t *length)
{
    struct jfrf_value found;
    jfrf_status status = follow(record, path, length, &found);
    if (!length)
        return status;
    *length = 0;
    if (status || !found.is_array)
        return status ? status : JFRF_INVALID_ARGUMENT;
    struct jfrf_cursor c = jfrf_value_cursor(CHUNK, found);
    *length = jfrf_cursor_count(&c);
    return c.failed_at ? JFRF_CORRUPT : JFRF_OK;
}

jfrf_status jfrf_record_boolean(const jfrf_record *record, const char *path, bool *value)
{
    struct jfrf_value found;
    jfrf_status status = follow_to(record, path, value, &found, JFRF_BOOLEAN, JFRF_BOOLEAN);
    if (value)
        *value = !status && found.bits;
    return status;
}

jfrf_status jfrf_record_integer(const jfrf_record *record, const char *path, int64_t *value)
{
    struct jfrf_value found;
    jfrf_status status = follow_to(record, path, value, &found, JFRF_BYTE, JFRF_LONG);
    if (value)
        *value = status ? 0 : jfrf_value_integer(CHUNK, found);
    return status;
}

static double real_of(struct jfrf_chunk *chunk, struct jfrf_value value)
{
    bool is_unsigned_long = value.field->is_unsigned && value.field->type->primitive == JFRF_LONG;
    return is_unsigned_long ? (double)value.bits : jfrf_value_real(chunk, value);
}

jfrf_status jfrf_record_real(const jfrf_record *record, const char *path, double *value)
{
    struct jfrf_value found;
    jfrf_status status = follow_to(record, path, value, &found, JFRF_BYTE, JFRF_DOUBLE);
    if (value)
        *value = status ? 0 : real_of(CHUNK, found);
    return status;
}

jfrf_status jfrf_record_nanoseconds(const jfrf_record *record, const char *path, int64_t *value)
{
    struct jfrf_value found;
    jfrf_status status = follow_to(record, path, value, &found, JFRF_BYTE, JFRF_LONG);
    if (!status && !found.field->time_unit)
        status = JFRF_INVALID_ARGUMENT;
    if (!status && jfrf_value_integer(CHUNK, found) == INT64_MIN) /* the JVM's "not available" */
        status = JFRF_NULL_VALUE;
    if (value)
        *value = status ? 0 : jfrf_value_ns(CHUNK, found);
    return status;
}

jfrf_status jfrf_record_bytes(const jfrf_record *record, const char *path, double *value)
{
    struct jfrf_value found;
    jfrf_status status = follow_to(record, path, value, &found, JFRF_BYTE, JFRF_DOUBLE);
    if (value)
        *value = status ? 0 : real_of(CHUNK, found) / (found.field->is_in_bits ? 8 : 1);
    return status;
}

jfrf_status jfrf_record_text(const jfrf_record *record, const char *path, const char **text,
                             size_t *size)
{
    struct jfrf_value found;
    jfrf_status status = follow_to(record, path, text, &found, JFRF_STRING, JFRF_STRING);
    struct jfrf_span kept = {0};
    if (!status) {
        struct jfrf_buffer *decoded = jfrf_buffer_reset(&record->chunk->open->text);
        bool is_there = jfrf_value_text(CHUNK, found, decoded);
        kept = (struct jfrf_span){
            jfrf_arena_copy(CHUNK->context, &record->chunk->texts, decoded->items, decoded->count),
            decoded->count};
        status = jfrf_context_status(CHUNK->context, NULL);
        status = status || is_there ? status : JFRF_NULL_VALUE;
    }
    if (text)
        *text = status ? NULL : kept.bytes;
    if (size)
        *size = status ? 0 : kept.size;
    return status;
}
