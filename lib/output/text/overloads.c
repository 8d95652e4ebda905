#include "output/text/overloads.h"

#include "base/last_byte.h"
#include "bytecode/descriptor.h"

/* What follows a name. Parameters are not enough for a bridge method, or for two classes `Date`. */
enum detail { NO_DETAIL, PARAMETERS, DESCRIPTOR };

struct jfrf_name_use {
    const char *class_name, *descriptor; /* of the first row that has the name */
    bool is_shared;
};

/* As in source, without the package. */
static void put_type(struct jfrf_buffer *out, struct jfrf_bytes type)
{
    static const char letters[] = "ZBCSIJFD";
    static const char *const primitives[] = {"boolean", "byte", "char",  "short",
                                             "int",     "long", "float", "double"};
    size_t dimensions = strspn(type.bytes, "[");
    const char *element = type.bytes + dimensions, *end = type.bytes + type.size - 1;
    if (*element == 'L') {
        const char *slash = jfrf_last_byte(element, '/', (size_t)(end - element));
        element = (slash ? slash : element) + 1;
        jfrf_put(out, element, (size_t)(end - element));
    } else {
        jfrf_put_text(out, primitives[strchr(letters, *element) - letters]);
    }
    while (dimensions--)
        jfrf_put_text(out, "[]");
}

static void put_detail(struct jfrf_buffer *out, const jfrf_row *row, enum detail detail)
{
    struct jfrf_descriptor parsed;
    if (detail == NO_DETAIL)
        return;
    if (!*row->descriptor) {
        if (*row->class_name)
            jfrf_putf(out, " (%s)", row->class_name);
    } else if (detail == DESCRIPTOR || jfrf_descriptor_parse(row->descriptor, &parsed, NULL)) {
        jfrf_put_text(out, row->descriptor);
    } else {
        jfrf_put_char(out, '(');
        for (size_t i = 0; i < parsed.argument_count; i++) {
            jfrf_put_text(out, i ? ", " : "");
            put_type(out, parsed.arguments[i].text);
        }
        jfrf_put_char(out, ')');
    }
}

/* NULL if memory has run out. */
static struct jfrf_name_use *use_of(struct jfrf_overloads *o, const jfrf_row *row,
                                    enum detail detail)
{
    struct jfrf_buffer *name = jfrf_buffer_reset(&o->w->scratch);
    jfrf_put_char(name, (char)detail);
    jfrf_put_row_name(name, row);
    put_detail(name, row, detail);
    size_t id = jfrf_intern(&o->w->context, &o->names, name->items, name->count);
    return id && JFRF_EXTEND(&o->w->context, o->uses, id + 1) ? &o->uses.items[id] : NULL;
}

void jfrf_overloads_add(struct jfrf_overloads *o, const jfrf_row *row)
{
    for (enum detail detail = NO_DETAIL; detail < DESCRIPTOR; detail++) {
        struct jfrf_name_use *use = use_of(o, row, detail);
        if (use && !use->descriptor)
            *use = (struct jfrf_name_use){row->class_name, .descriptor = row->descriptor};
        else if (use)
            use->is_shared |= !jfrf_equal(use->class_name, row->class_name) ||
                              !jfrf_equal(use->descriptor, row->descriptor);
    }
}

struct jfrf_overloads jfrf_overloads_in(struct jfrf_writer *w, const jfrf_measure *measure,
                                        jfrf_table table, size_t count)
{
    struct jfrf_overloads overloads = {.w = w};
    const jfrf_row *row;
    for (size_t i = 0; i < count && (row = jfrf_measure_row(measure, table, i)); i++)
        jfrf_overloads_add(&overloads, row);
    return overloads;
}

static enum detail detail_needed(struct jfrf_overloads *o, const jfrf_row *row)
{
    enum detail detail = NO_DETAIL;
    for (const struct jfrf_name_use *use;
         detail < DESCRIPTOR && (use = use_of(o, row, detail)) && use->is_shared;)
        detail++;
    return detail;
}

static void put_ending(struct jfrf_buffer *out, const jfrf_row *row, enum detail detail)
{
    put_detail(out, row, detail);
    if (row->line)
        jfrf_putf(out, ":%d", row->line);
}

static jfrf_row without_line(jfrf_row row)
{
    row.line = 0;
    return row;
}

void jfrf_put_distinct_name(struct jfrf_buffer *out, struct jfrf_overloads *o, const jfrf_row *row)
{
    jfrf_row bare = without_line(*row);
    jfrf_put_row_name(out, &bare);
    put_ending(out, row, detail_needed(o, row));
}

void jfrf_say_distinct_row(struct jfrf_overloads *o, const jfrf_row *row, size_t room)
{
    enum detail detail = detail_needed(o, row);
    if (detail == NO_DETAIL) {
        jfrf_say_row(o->w, row, room);
        return;
    }
    struct jfrf_buffer ending = {.context = &o->w->context};
    put_ending(&ending, row, detail);
    jfrf_row bare = without_line(*row);
    size_t end = jfrf_column(o->w) + room;
    jfrf_say_row(o->w, &bare, room - JFRF_MIN(ending.count, room / 2));
    jfrf_say_name(o->w, jfrf_buffer_text(&ending), end);
    jfrf_buffer_release(&ending);
}

void jfrf_overloads_release(struct jfrf_overloads *o)
{
    jfrf_interned_release(&o->w->context, &o->names);
    JFRF_RELEASE(&o->w->context, o->uses);
}
