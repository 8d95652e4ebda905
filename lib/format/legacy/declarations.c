/* The converted types, declared as a metadata event of format 2 declares them. */
#include "format/legacy/chunk.h"
#include "format/text.h"

#include <inttypes.h>
#include <stdio.h>

enum built_in {
    BOOLEAN = 2,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    STRING,
    UNSIGNED,
    TIMESTAMP,
    TIMESPAN,
    DATA_AMOUNT,
    MEMORY_ADDRESS,
    PERCENTAGE,
    BUILT_IN_END
};

static const char *const built_in_names[] = {
    [BOOLEAN] = "boolean",
    [BYTE] = "byte",
    [SHORT] = "short",
    [INT] = "int",
    [LONG] = "long",
    [FLOAT] = "float",
    [DOUBLE] = "double",
    [STRING] = "java.lang.String",
    [UNSIGNED] = "jdk.jfr.Unsigned",
    [TIMESTAMP] = "jdk.jfr.Timestamp",
    [TIMESPAN] = "jdk.jfr.Timespan",
    [DATA_AMOUNT] = "jdk.jfr.DataAmount",
    [MEMORY_ADDRESS] = "jdk.jfr.MemoryAddress",
    [PERCENTAGE] = "jdk.jfr.Percentage",
};

struct annotation {
    enum built_in type; /* 0 for none */
    const char *value;
};

struct writer {
    struct jfrf_legacy_chunk *chunk;
    struct jfrf_buffer tree; /* follows the strings, which it adds to */
};

static void put_word(struct writer *w, const char *text)
{
    jfrf_put_varint(&w->tree, jfrf_legacy_name(w->chunk, text));
}

static void begin_element(struct writer *w, const char *name, unsigned attribute_count)
{
    put_word(w, name);
    jfrf_put_varint(&w->tree, attribute_count);
}

static void put_attribute(struct writer *w, const char *key, const char *value)
{
    put_word(w, key);
    put_word(w, value);
}

static void put_number(struct writer *w, const char *key, int64_t value)
{
    char text[24];
    (void)snprintf(text, sizeof text, "%" PRId64, value);
    put_attribute(w, key, text);
}

static void put_name(struct writer *w, uint32_t name)
{
    put_word(w, "name");
    jfrf_put_varint(&w->tree, name);
}

static void put_annotation(struct writer *w, struct annotation annotation)
{
    begin_element(w, "annotation", annotation.value ? 2 : 1);
    put_number(w, "class", annotation.type);
    if (annotation.value)
        put_attribute(w, "value", annotation.value);
    jfrf_put_varint(&w->tree, 0);
}

static struct annotation unit_of(const struct jfrf_legacy_field *field)
{
    static const struct annotation units[] = {
        [JFRF_LEGACY_BYTES] = {DATA_AMOUNT, "BYTES"},
        [JFRF_LEGACY_EPOCH_MS] = {TIMESTAMP, "MILLISECONDS_SINCE_EPOCH"},
        [JFRF_LEGACY_MS] = {TIMESPAN, "MILLISECONDS"},
        [JFRF_LEGACY_NS] = {TIMESPAN, "NANOSECONDS"},
        [JFRF_LEGACY_TICKS] = {TIMESPAN, "TICKS"},
        [JFRF_LEGACY_ADDRESS] = {MEMORY_ADDRESS, NULL},
        [JFRF_LEGACY_PERCENTAGE] = {PERCENTAGE, NULL},
    };
    if (field->role == JFRF_LEGACY_START_TIME)
        return (struct annotation){TIMESTAMP, "TICKS"};
    return units[field->content < JFRF_COUNT(units) ? field->content : JFRF_LEGACY_PLAIN];
}

static uint64_t type_of(const struct jfrf_legacy_chunk *chunk,
                        const struct jfrf_legacy_field *field)
{
    /* No value of the last was converted, so any type will do for it. */
    static const enum built_in by_data[JFRF_LEGACY_ARRAY + 1] = {
        BOOLEAN, BYTE, BYTE,  SHORT,  SHORT,  INT,    INT,
        LONG,    LONG, FLOAT, DOUBLE, STRING, STRING, INT};
    if (field->pool != JFRF_NONE)
        return jfrf_legacy_pool_id(
            chunk, chunk->pools.items[field->pool].wraps_thread ? chunk->thread_pool : field->pool);
    if (field->data == JFRF_LEGACY_STRUCT)
        return jfrf_legacy_struct_id(chunk, field->inner);
    return by_data[field->data];
}

static void put_field(struct writer *w, const struct jfrf_legacy_field *field)
{
    bool is_key = field->pool != JFRF_NONE;
    begin_element(w, "field", 2U + is_key + field->is_array);
    put_name(w, field->name);
    put_number(w, "class", (int64_t)type_of(w->chunk, field));
    if (is_key)
        put_attribute(w, "constantPool", "true");
    if (field->is_array)
        put_attribute(w, "dimension", "1");

    struct annotation unit = unit_of(field);
    bool is_unsigned = !is_key && jfrf_legacy_is_integer(field->data) && field->data % 2 == 0;
    jfrf_put_varint(&w->tree, (unit.type ? 1U : 0U) + is_unsigned);
    if (unit.type)
        put_annotation(w, unit);
    if (is_unsigned)
        put_annotation(w, (struct annotation){UNSIGNED, NULL});
}

/* `key` and `value` are one more attribute, or NULL. */
static void put_class(struct writer *w, uint64_t id, struct jfrf_legacy_struct layout,
                      const char *key, const char *value)
{
    begin_element(w, "class", key ? 3 : 2);
    put_number(w, "id", (int64_t)id);
    put_name(w, layout.name);
    if (key)
        put_attribute(w, key, value);
    jfrf_put_varint(&w->tree, layout.field_count);
    for (uint32_t i = 0; i < layout.field_count; i++)
        put_field(w, &w->chunk->fields.items[layout.first_field + i]);
}

static void put_classes(struct writer *w)
{
    struct jfrf_legacy_chunk *chunk = w->chunk;
    size_t count = BUILT_IN_END - BOOLEAN + chunk->event_types.count + chunk->pools.count;
    JFRF_EACH(layout, chunk->structs)
        count += layout->name != 0;
    jfrf_put_varint(&w->tree, count);

    for (enum built_in id = BOOLEAN; id < BUILT_IN_END; id++) {
        struct jfrf_legacy_struct layout = {.name = jfrf_legacy_name(chunk, built_in_names[id])};
        put_class(w, id, layout, id > STRING ? "superType" : NULL,
                  "java.lang.annotation.Annotation");
    }
    for (size_t i = 0; i < chunk->event_types.count; i++)
        put_class(w, jfrf_legacy_event_id(i), chunk->event_types.items[i].layout, "superType",
                  "jdk.jfr.Event");
    for (size_t i = 0; i < chunk->pools.count; i++) {
        struct jfrf_legacy_struct layout = chunk->pools.items[i].layout;
        put_class(w, jfrf_legacy_pool_id(chunk, i), layout,
                  layout.field_count == 1 ? "simpleType" : NULL, "true");
    }
    for (size_t i = 0; i < chunk->structs.count; i++)
        if (chunk->structs.items[i].name)
            put_class(w, jfrf_legacy_struct_id(chunk, i), chunk->structs.items[i], NULL, NULL);
}

void jfrf_legacy_write_types(struct jfrf_legacy_chunk *chunk, struct jfrf_buffer *out)
{
    struct writer w = {.chunk = chunk, .tree.context = chunk->context};
    begin_element(&w, "root", 0);
    jfrf_put_varint(&w.tree, 2);
    begin_element(&w, "metadata", 0);
    put_classes(&w);
    begin_element(&w, "region", 1);
    put_number(&w, "gmtOffset", chunk->zone_ms);
    jfrf_put_varint(&w.tree, 0);

    jfrf_put_varint(out, jfrf_interned_count(&chunk->names));
    for (uint32_t id = 0; id < jfrf_interned_count(&chunk->names); id++) {
        struct jfrf_bytes name = jfrf_interned_at(&chunk->names, id);
        jfrf_put_char(out, JFRF_STRING_UTF8);
        jfrf_put_varint(out, name.size);
        jfrf_put(out, name.bytes, name.size);
    }
    jfrf_put(out, w.tree.items, w.tree.count);
    jfrf_buffer_release(&w.tree);
}
