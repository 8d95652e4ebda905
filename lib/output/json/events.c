/* Events as JSON, one a line, shaped as `jfr print --json` shapes them. Most of the output is the
 * same few constants again and again, so each is printed once and its text is kept. */
#include "base/unicode.h"
#include "events/chunk_events.h"
#include "output/json/java_time.h"
#include "output/json/writer.h"

#include <math.h>
#include <stdio.h>

enum {
    USUAL_STACK_DEPTH = 5,
    KEPT_TEXT = 16 << 20,
    BYTES_PER_VALUE = 128,  /* of the chunk: enough for its own strings, however they are escaped */
    LINKS_PER_NESTING = 32, /* a leak's path to its root is a chain of hundreds of constants */
};

struct printed {
    const char *text; /* or NULL */
    uint32_t size, values;
    bool is_open; /* it is being printed */
};

struct printer {
    struct jfrf_writer *w;
    struct jfrf_chunk *chunk;
    size_t stack_depth;
    struct printed *constants; /* by handle */
    struct jfrf_arena texts;
    size_t kept;
    struct jfrf_buffer string;
    uint64_t cycles; /* that were cut: text around one depends on where it began */
    size_t event_start;
    uint64_t bytes, values; /* of the events so far; the last one has only its values here */
    bool has_failed;
};

static void print_text(struct printer *p, const char *text)
{
    jfrf_json_print(p->w, cJSON_CreateStringReference(text));
}

static void print_name(struct printer *p, const char *name)
{
    const char *end = name;
    while ((*end | 0x20) >= 'a' && (*end | 0x20) <= 'z')
        end++;
    if (*end) {
        print_text(p, name);
        return;
    }
    jfrf_put_char(&p->w->out, '"'); /* a plain word, as nearly all are */
    jfrf_put(&p->w->out, name, (size_t)(end - name));
    jfrf_put_char(&p->w->out, '"');
}

/* cJSON stops at a NUL, so that goes through it in the JVM's two-byte form. */
static void print_string(struct printer *p)
{
    struct jfrf_buffer *whole = jfrf_buffer_reset(&p->w->scratch);
    struct jfrf_bytes text = jfrf_buffer_bytes(&p->string);
    for (const char *part = text.bytes; part <= text.bytes + text.size; part += strlen(part) + 1) {
        jfrf_put_text(whole, part == text.bytes ? "" : "\xC0\x80");
        jfrf_put_text(whole, part);
    }
    print_text(p, jfrf_buffer_text(whole));
}

/* With the fewest digits that read back as the same number. */
static void print_real(struct printer *p, double real, bool is_float)
{
    char text[40] = "null";
    for (int digits = is_float ? 6 : 15; isfinite(real) && digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, real);
        if (is_float ? strtof(text, NULL) == (float)real : strtod(text, NULL) == real)
            break;
    }
    size_t whole = strspn(text, "-0123456789nul"), point = strcspn(text + whole, "0123456789e");
    jfrf_put(&p->w->out, text, whole);
    jfrf_put_text(&p->w->out, point ? "." : ""); /* whatever the host's locale has */
    jfrf_put_text(&p->w->out, text + whole + point);
}

static void print_integer(struct printer *p, struct jfrf_value value)
{
    struct jfrf_buffer *out = &p->w->out;
    if (value.field->time_unit) {
        jfrf_put_char(out, '"');
        jfrf_put_java_time(out, p->chunk, value);
        jfrf_put_char(out, '"');
        return;
    }
    int64_t integer = jfrf_value_integer(p->chunk, value);
    bool is_negative = integer < 0 && !value.field->is_unsigned;
    jfrf_put_text(out, is_negative ? "-" : "");
    jfrf_put_decimal(out, is_negative ? -(uint64_t)integer : (uint64_t)integer);
}

static void print_value(struct printer *p, struct jfrf_value value, uint64_t depth);

static void check(struct printer *p, const struct jfrf_cursor *c, const struct jfrf_type *type)
{
    if (c->failed_at)
        jfrf_chunk_damaged(p->chunk, c->failed_at, "a value of %s runs past its end", type->name);
}

static void print_array(struct printer *p, struct jfrf_value array, uint64_t depth)
{
    struct jfrf_cursor c = jfrf_value_cursor(p->chunk, array);
    uint64_t count = jfrf_cursor_varint(&c);
    if (jfrf_equal(array.field->type->name, "jdk.types.StackFrame"))
        count = JFRF_MIN(count, p->stack_depth);
    jfrf_put_char(&p->w->out, '[');
    for (uint64_t i = 0; i < count && !c.failed_at && !p->has_failed; i++) {
        jfrf_put_text(&p->w->out, i ? "," : "");
        print_value(p, jfrf_read_element(p->chunk, &c, array.field), depth + 1);
    }
    jfrf_put_char(&p->w->out, ']');
    check(p, &c, array.field->type);
}

static void print_struct(struct printer *p, struct jfrf_value value, uint64_t depth)
{
    const struct jfrf_type *type = value.field->type;
    struct jfrf_cursor c = jfrf_value_cursor(p->chunk, value);
    if (type->is_simple && type->field_count == 1) {
        print_value(p, jfrf_read_field(p->chunk, &c, type->fields), depth + 1);
        return;
    }
    jfrf_put_char(&p->w->out, '{');
    for (uint32_t i = 0; i < type->field_count && !p->has_failed; i++) {
        jfrf_put_text(&p->w->out, i ? "," : "");
        print_name(p, type->fields[i].name);
        jfrf_put_char(&p->w->out, ':');
        print_value(p, jfrf_read_field(p->chunk, &c, &type->fields[i]), depth + 1);
    }
    jfrf_put_char(&p->w->out, '}');
    check(p, &c, type);
}

static void print_constant(struct printer *p, struct jfrf_value key, uint64_t depth)
{
    struct jfrf_buffer *out = &p->w->out;
    uint32_t handle = jfrf_value_handle(p->chunk, key);
    struct printed *printed = handle == JFRF_NONE ? NULL : &p->constants[handle];
    if (!printed || printed->is_open) {
        p->cycles += printed != NULL;
        jfrf_put_text(out, "null");
        return;
    }
    if (printed->text) {
        jfrf_put(out, printed->text, printed->size);
        p->values += printed->values;
        return;
    }
    size_t start = out->count;
    uint64_t cycles = p->cycles, values = p->values;
    printed->is_open = true;
    print_value(p, jfrf_resolve(p->chunk, key), depth);
    printed->is_open = false;
    size_t size = out->count - start;
    bool depends_on_field =
        jfrf_is_varint(key.field->type->primitive) || key.field->type->primitive == JFRF_BYTE;
    if (cycles == p->cycles && !depends_on_field && p->kept + size <= KEPT_TEXT && !p->has_failed) {
        *printed =
            (struct printed){jfrf_arena_copy(&p->w->context, &p->texts, out->items + start, size),
                             (uint32_t)size, (uint32_t)(p->values - values), false};
        p->kept += size;
    }
}

/* Constants that name each other many times over could make one event's text any size. One long
 * constant in many events could do that to the chunk's text. */
static bool is_within_limits(struct printer *p, uint64_t depth)
{
    const uint64_t *limits = p->w->context.limits;
    bool is_too_deep = depth > limits[JFRF_LIMIT_NESTING] * LINKS_PER_NESTING;
    uint64_t size = p->w->out.count - p->event_start;
    if (is_too_deep || !jfrf_text_is_within_limit(limits, size, 0) ||
        !jfrf_text_is_within_limit(limits, p->bytes + size,
                                   p->values + p->chunk->size / BYTES_PER_VALUE)) {
        jfrf_chunk_exceeds(p->chunk, p->chunk->bytes,
                           is_too_deep ? JFRF_LIMIT_NESTING : JFRF_LIMIT_REFERENCES);
        p->has_failed = true;
    }
    p->has_failed |= jfrf_stopped(&p->w->context);
    return !p->has_failed;
}

static void print_value(struct printer *p, struct jfrf_value value, uint64_t depth)
{
    enum jfrf_primitive primitive = value.field ? value.field->type->primitive : JFRF_UNDECLARED;
    char unit[4];
    if (!is_within_limits(p, depth))
        return;
    p->values++;
    if (value.field && value.is_key) {
        print_constant(p, value, depth);
    } else if (value.field && value.is_array) {
        print_array(p, value, depth);
    } else if (primitive == JFRF_STRUCT) {
        print_struct(p, value, depth);
    } else if (primitive == JFRF_BOOLEAN) {
        jfrf_put_text(&p->w->out, value.bits ? "true" : "false");
    } else if (primitive == JFRF_CHAR) {
        jfrf_put(jfrf_buffer_reset(&p->string), unit, jfrf_utf8_put(unit, value.bits & 0xFFFF));
        print_string(p);
    } else if (primitive <= JFRF_LONG) {
        print_integer(p, value);
    } else if (primitive <= JFRF_DOUBLE) {
        print_real(p, jfrf_value_real(p->chunk, value), primitive == JFRF_FLOAT);
    } else if (jfrf_value_text(p->chunk, value, jfrf_buffer_reset(&p->string))) {
        print_string(p);
    } else {
        jfrf_put_text(&p->w->out, "null");
    }
}

static void print_event(struct printer *p, struct jfrf_value event)
{
    struct jfrf_buffer *out = &p->w->out;
    if (p->kept > KEPT_TEXT - KEPT_TEXT / 16) {
        memset(p->constants, 0, p->chunk->handle_count * sizeof *p->constants);
        jfrf_arena_release(&p->w->context, &p->texts);
        p->kept = 0;
    }
    jfrf_chunk_renew_budget(p->chunk);
    p->event_start = out->count;
    jfrf_put_text(out, "{\"type\":");
    print_text(p, event.field->type->name);
    jfrf_put_text(out, ",\"values\":");
    print_struct(p, event, 0);
    jfrf_put_text(out, "}\n");
    if (p->has_failed)
        out->count = p->event_start;
    p->bytes += out->count - p->event_start;
}

jfrf_status jfrf_chunk_write_events(jfrf_chunk_view *chunk, const jfrf_output *output,
                                    jfrf_error *error)
{
    enum { MOST_REFUSALS = 4 }; /* each has cost as much as its limit allows */
    if (!chunk)
        return JFRF_MISUSE(error, "`chunk` is null");
    struct jfrf_writer w;
    jfrf_status status = jfrf_writer_begin(&w, chunk->open->chunk.context, output, error);
    if (status)
        return status;
    struct printer p = {&w, &chunk->open->chunk,
                        w.options.stack_depth ? w.options.stack_depth : USUAL_STACK_DEPTH,
                        .string.context = &w.context};
    p.constants = jfrf_allocate(&w.context, p.chunk->handle_count, sizeof *p.constants);
    struct jfrf_value event;
    for (int refusals = 0; refusals < MOST_REFUSALS && jfrf_writer_pump(&w) &&
                           (event = jfrf_next_event(chunk)).field;) {
        p.has_failed = false;
        print_event(&p, event);
        refusals += p.has_failed;
    }
    jfrf_free(&w.context, p.constants);
    jfrf_arena_release(&w.context, &p.texts);
    jfrf_buffer_release(&p.string);
    status = jfrf_writer_end(&w, error);
    return status ? status : jfrf_context_status(p.chunk->context, error);
}
