/* Writes the declared types as a metadata event. */
#include "support/builder_internal.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct writer {
    const struct chunk *chunk;
    struct bytes strings; /* each with its NUL */
    size_t string_count;
    struct bytes elements;
};

struct attribute {
    const char *key, *value; /* left out when the value is NULL */
};

struct short_text {
    char text[256];
};

static struct short_text decimal(uint64_t number)
{
    struct short_text result;
    snprintf(result.text, sizeof result.text, "%" PRIu64, number);
    return result;
}

static struct short_text recorded_name(const struct chunk *c, const char *name)
{
    static const char *const prefixes_in_1_0[][2] = {
        {"jdk.jfr.", "jdk.jfr."},
        {"jdk.types.", "com.oracle.jfr.types."},
        {"jdk.", "com.oracle.jdk."},
    };
    const char *prefix = "";
    for (size_t i = 0; c->layout.format == FORMAT_1_0 && i < COUNT_OF(prefixes_in_1_0); i++) {
        size_t length = strlen(prefixes_in_1_0[i][0]);
        if (strncmp(name, prefixes_in_1_0[i][0], length) == 0) {
            prefix = prefixes_in_1_0[i][1];
            name += length;
            break;
        }
    }
    struct short_text result;
    require(snprintf(result.text, sizeof result.text, "%s%s", prefix, name) <
                (int)sizeof result.text,
            "the name %s is too long", name);
    return result;
}

static void put_string_index(struct writer *w, const char *text)
{
    size_t index = 0;
    for (const char *known = (const char *)w->strings.data;
         index < w->string_count && strcmp(known, text) != 0; known += strlen(known) + 1)
        index++;
    if (index == w->string_count) {
        put_bytes(&w->strings, text, strlen(text) + 1);
        w->string_count++;
    }
    put_number(w->chunk, &w->elements, index);
}

#define begin_element(w, name, children, ...)                                                      \
    put_element(w, name, children, (const struct attribute[]){__VA_ARGS__, {0}})

static void put_element(struct writer *w, const char *name, size_t children,
                        const struct attribute *attributes)
{
    size_t present = 0;
    for (const struct attribute *a = attributes; a->key; a++)
        present += a->value != NULL;
    put_string_index(w, name);
    put_number(w->chunk, &w->elements, present);
    for (const struct attribute *a = attributes; a->key; a++) {
        if (a->value) {
            put_string_index(w, a->key);
            put_string_index(w, a->value);
        }
    }
    put_number(w->chunk, &w->elements, children);
}

static void put_field(struct writer *w, const struct declared_field *field)
{
    struct short_text id = decimal(field->type->id);
    begin_element(w, "field", field->annotation != NULL, {"name", field->name}, {"class", id.text},
                  {"constantPool", field->pooled ? "true" : NULL},
                  {"dimension", field->array ? "1" : NULL});
    if (field->annotation) {
        id = decimal(field->annotation->id);
        begin_element(w, "annotation", 0, {"class", id.text}, {"value", field->annotation_value});
    }
}

static void put_class(struct writer *w, const struct declared_type *type)
{
    struct short_text id = decimal(type->id), name = recorded_name(w->chunk, type->name);
    bool simple = !type->super_type && type->field_count == 1 && !type->fields[0].array;
    begin_element(w, "class", type->field_count, {"name", name.text}, {"id", id.text},
                  {"superType", type->super_type}, {"simpleType", simple ? "true" : NULL});
    for (size_t i = 0; i < type->field_count; i++)
        put_field(w, &type->fields[i]);
}

void put_metadata(const struct chunk *c, struct bytes *out)
{
    struct writer w = {.chunk = c};
    size_t declared = 0;
    for (const struct declared_type *type = c->types; type; type = type->next)
        declared += type->declaration != NULL;
    begin_element(&w, "root", 2, {0});
    begin_element(&w, "metadata", declared, {0});
    for (const struct declared_type *type = c->types; type; type = type->next)
        if (type->declaration)
            put_class(&w, type);
    char zone[16];
    snprintf(zone, sizeof zone, "%d", c->layout.zone_ms);
    begin_element(&w, "region", 0, {"locale", "en_US"}, {"gmtOffset", zone});

    struct bytes payload = {0};
    put_number(c, &payload, (uint64_t)c->layout.start_ticks);
    put_number(c, &payload, 0); /* duration */
    put_number(c, &payload, 1); /* the id, which as in real files says nothing of the content */
    put_number(c, &payload, w.string_count);
    const char *text = (const char *)w.strings.data;
    for (size_t i = 0; i < w.string_count; i++, text += strlen(text) + 1)
        put_inline_text(c, &payload, v_text(text));
    put_bytes(&payload, w.elements.data, w.elements.size);
    put_event(c, out, 0, payload.data, payload.size);
    bytes_free(&payload);
    bytes_free(&w.elements);
    bytes_free(&w.strings);
}
