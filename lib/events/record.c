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

/* Elements differ in size, so the starts of those that have been passed are remembered. */
static jfrf_status enter_array(jfrf_chunk_view *view, struct jfrf_value *value, size_t index)
{
    struct jfrf_chunk *chunk = &view->open->chunk;
    const struct jfrf_field *array = value->field;
    struct jfrf_cursor c = jfrf_value_cursor(chunk, *value);
    jfrf_ids *starts = &view->element_starts;
    if (index >= jfrf_cursor_count(&c))
        return JFRF_NOT_FOUND;
    if (view->array.field != array || view->array.bits != value->bits)
        starts->count = 0;
    view->array = *value;
    size_t at = starts->count ? JFRF_MIN(index, starts->count - 1) : 0;
    if (starts->count)
        c.pos = chunk->bytes + starts->items[at];
    else if (!JFRF_PUSH(chunk->context, *starts, (uint32_t)(c.pos - chunk->bytes)))
        return jfrf_context_status(chunk->context, NULL);
    for (; at <= index && !c.failed_at; at++) {
        *value = jfrf_read_element(chunk, &c, array);
        if (at + 1 == starts->count && !c.failed_at)
            (void)JFRF_PUSH(chunk->context, *starts, (uint32_t)(c.pos - chunk->bytes));
    }
    return JFRF_OK;
}

/* A name or an index. It remembers the field that it stood for last. */
struct step {
    const char *name;
    size_t size, index; /* the index is SIZE_MAX if it is none */
    const struct jfrf_type *type;
    const struct jfrf_field *field;
};

/* Where the rest of a path led from a constant that one of its steps gave. */
struct shortcut {
    const struct step *step;
    struct jfrf_value key, end;
};

enum { SHORTCUTS = 4096, USES_BEFORE_SHORTCUTS = 256 };

struct jfrf_path {
    const jfrf_chunk_view *view;
    size_t uses;
    struct shortcut *shortcuts;
    size_t count;
    struct step steps[];
};

static struct step parse_step(const char **text)
{
    struct step step = {*text, strcspn(*text, "."), 0, NULL, NULL};
    for (size_t i = 0; i < step.size && step.index != SIZE_MAX; i++)
        step.index = jfrf_is_digit(step.name[i]) && step.index < UINT32_MAX / 10
                         ? step.index * 10 + (size_t)(step.name[i] - '0')
                         : SIZE_MAX;
    step.index = step.size ? step.index : SIZE_MAX;
    *text += step.size + (step.name[step.size] == '.');
    return step;
}

static jfrf_status enter_struct(struct jfrf_chunk *chunk, struct jfrf_value *value,
                                struct step *step)
{
    if (step->type != value->field->type) {
        step->type = value->field->type;
        step->field = jfrf_path_step(step->type, step->name, step->size);
    }
    if (!step->field)
        return JFRF_NOT_FOUND;
    *value = jfrf_member_at(chunk, *value, step->field);
    return JFRF_OK;
}

JFRF_INLINE jfrf_status enter(jfrf_chunk_view *view, struct jfrf_value *value, struct step *step)
{
    return value->is_array ? enter_array(view, value, step->index)
                           : enter_struct(&view->open->chunk, value, step);
}

JFRF_INLINE jfrf_status open_value(struct jfrf_chunk *chunk, struct jfrf_value *value)
{
    *value = jfrf_open_wrappers(chunk, *value);
    if (value->field)
        return JFRF_OK;
    return jfrf_stopped(chunk->context) ? jfrf_context_status(chunk->context, NULL)
                                        : JFRF_NULL_VALUE;
}

static jfrf_status take_step(jfrf_chunk_view *view, struct jfrf_value *value, struct step *step)
{
    const jfrf_status status = enter(view, value, step);
    return status ? status : open_value(&view->open->chunk, value);
}

static jfrf_status begin(const jfrf_record *record, bool has_arguments, struct jfrf_value *value)
{
    *value = value_in(record);
    if (!value->field || !has_arguments)
        return JFRF_INVALID_ARGUMENT;
    jfrf_chunk_renew_budget(&record->chunk->open->chunk); /* the caller decides how much is read */
    return JFRF_OK;
}

static jfrf_status follow(const jfrf_record *record, const char *path, const void *result,
                          struct jfrf_value *value)
{
    jfrf_status status = begin(record, path && result, value);
    while (!status && *path) {
        struct step step = parse_step(&path);
        status = take_step(record->chunk, value, &step);
    }
    return status;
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

JFRF_INLINE jfrf_status give(const jfrf_record *from, jfrf_status status, struct jfrf_value found,
                             jfrf_record *value)
{
    if (value)
        *value = status ? (jfrf_record){0} : record_of(from->chunk, found);
    return status;
}

jfrf_status jfrf_record_get(const jfrf_record *record, const char *path, jfrf_record *value)
{
    struct jfrf_value found;
    const jfrf_status status = follow(record, path, value, &found);
    return give(record, status, found, value);
}

jfrf_path *jfrf_chunk_path(jfrf_chunk_view *chunk, const char *text)
{
    if (!chunk || !text)
        return NULL;
    struct jfrf_context *context = chunk->open->chunk.context;
    size_t count = 0;
    for (const char *rest = text; *rest; count++)
        (void)parse_step(&rest);
    text = jfrf_arena_copy(context, &chunk->paths, text, strlen(text));
    jfrf_path *path =
        jfrf_arena_take(context, &chunk->paths, sizeof *path + count * sizeof *path->steps);
    if (jfrf_stopped(context))
        return NULL;
    *path = (jfrf_path){chunk, .count = count};
    for (size_t i = 0; i < count; i++)
        path->steps[i] = parse_step(&text);
    return path;
}

/* The place of a key's shortcut, or NULL while the path is too little used to be worth any. */
static struct shortcut *shortcut_for(jfrf_chunk_view *view, jfrf_path *path, uint64_t key)
{
    const size_t size = SHORTCUTS * sizeof *path->shortcuts;
    if (++path->uses == USES_BEFORE_SHORTCUTS &&
        (path->shortcuts = jfrf_arena_take(view->open->chunk.context, &view->paths, size)))
        memset(path->shortcuts, 0, size);
    return path->shortcuts ? &path->shortcuts[(key * 0x9E3779B97F4A7C15 >> 32) % SHORTCUTS] : NULL;
}

static jfrf_status follow_compiled(jfrf_chunk_view *view, jfrf_path *path, struct jfrf_value *value)
{
    struct shortcut *known = NULL, found = {0};
    for (struct step *step = path->steps; step < path->steps + path->count; step++) {
        jfrf_status status = enter(view, value, step);
        if (!status && !known && value->is_key && (known = shortcut_for(view, path, value->bits))) {
            if (known->step == step && known->key.field == value->field &&
                known->key.bits == value->bits) {
                *value = known->end;
                return JFRF_OK;
            }
            found = (struct shortcut){step, .key = *value};
        }
        if (status || (status = open_value(&view->open->chunk, value)))
            return status;
    }
    found.end = *value;
    if (known)
        *known = found;
    return JFRF_OK;
}

jfrf_status jfrf_record_at(const jfrf_record *record, jfrf_path *path, jfrf_record *value)
{
    struct jfrf_value found;
    jfrf_status status =
        begin(record, record && path && value && path->view == record->chunk, &found);
    if (!status)
        status = follow_compiled(record->chunk, path, &found);
    return give(record, status, found, value);
}

jfrf_status jfrf_record_element(const jfrf_record *array, size_t index, jfrf_record *element)
{
    struct jfrf_value found;
    jfrf_status status = begin(array, element && value_in(array).is_array, &found);
    if (!status)
        status = take_step(array->chunk, &found, &(struct step){.index = index});
    return give(array, status, found, element);
}

uint32_t jfrf_record_id(const jfrf_record *record)
{
    const struct jfrf_value value = value_in(record);
    if (!value.field)
        return 0;
    const enum jfrf_primitive primitive = value.field->type->primitive;
    const bool has_offset = value.is_array || primitive == JFRF_STRUCT || primitive == JFRF_STRING;
    return has_offset ? (uint32_t)value.bits : 0;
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
    struct jfrf_bytes kept = {0};
    if (!status) {
        struct jfrf_buffer *decoded = jfrf_buffer_reset(&record->chunk->open->text);
        bool is_there = jfrf_value_text(CHUNK, found, decoded);
        kept = (struct jfrf_bytes){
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
