/* Values of format 0.9, written again with varints and with keys that mean one thing only. */
#include "format/legacy/chunk.h"
#include "format/text.h"

#include <inttypes.h>
#include <stdio.h>

static void put_number(struct jfrf_legacy_copy *copy, uint64_t number)
{
    if (copy->out)
        jfrf_put_varint(copy->out, number);
}

static void copy_bytes(struct jfrf_legacy_copy *copy, size_t size)
{
    const uint8_t *bytes = jfrf_cursor_take(&copy->c, size);
    if (bytes && copy->out)
        jfrf_put(copy->out, bytes, size);
}

static void copy_string(struct jfrf_legacy_copy *copy, enum jfrf_legacy_data data)
{
    bool is_utf8 = data == JFRF_LEGACY_UTF8;
    size_t length =
        is_utf8 ? (size_t)jfrf_cursor_big_endian(&copy->c, 2) : jfrf_legacy_read_count(&copy->c);
    put_number(copy, is_utf8 ? JFRF_STRING_UTF8 : JFRF_STRING_UTF16);
    put_number(copy, length);
    if (is_utf8)
        copy_bytes(copy, length);
    else
        for (; length && !copy->c.failed_at; length--)
            put_number(copy, jfrf_cursor_big_endian(&copy->c, 2));
}

static void put_string(struct jfrf_legacy_copy *copy, const char *text)
{
    put_number(copy, JFRF_STRING_UTF8);
    put_number(copy, strlen(text));
    jfrf_put_text(copy->out, text);
}

/* Writes osName, osThreadId, javaName, javaThreadId and group. */
static void copy_thread(struct jfrf_legacy_copy *copy, enum jfrf_legacy_data data)
{
    struct jfrf_legacy_copy again = *copy;
    copy_string(copy, data);
    if (!copy->constant)
        return;
    struct jfrf_legacy_constant java = {0};
    put_number(copy, copy->constant->key);
    if (copy->constant->partner) {
        java = copy->chunk->constants.items[copy->constant->partner - 1];
        copy_string(&again, data);
    } else {
        put_number(copy, JFRF_STRING_NULL);
    }
    put_number(copy, java.key);
    put_number(copy, java.group);
}

static void copy_integer(struct jfrf_legacy_copy *copy, const struct jfrf_legacy_field *field)
{
    const struct jfrf_legacy_chunk *chunk = copy->chunk;
    uint64_t number = jfrf_legacy_read_integer(&copy->c, field->data);
    if (!copy->out)
        return;
    if (field->pool != JFRF_NONE) {
        number = jfrf_legacy_resolve(chunk, field->pool, number, copy->time);
    } else if (field->role == JFRF_LEGACY_EVENT_ID) {
        uint32_t index =
            JFRF_FIND(chunk->context, chunk->event_types, &(uint32_t){(uint32_t)number});
        number = index == JFRF_NONE ? 0 : jfrf_legacy_event_id(index);
    }
    put_number(copy, number);
    if (field->role == JFRF_LEGACY_PERIOD) {
        char period[32];
        (void)snprintf(period, sizeof period, "%" PRId64 " ms", (int64_t)number);
        put_string(copy, "period");
        put_string(copy, period);
    }
}

static void exceed(struct jfrf_legacy_copy *copy, enum jfrf_limit limit)
{
    jfrf_legacy_exceeds(copy->chunk, copy->c.pos, limit);
    jfrf_cursor_fail(&copy->c, copy->c.pos);
}

static void copy_element(struct jfrf_legacy_copy *copy, const struct jfrf_legacy_field *field)
{
    if (!copy->chunk->budget) {
        exceed(copy, JFRF_LIMIT_REFERENCES);
        return;
    }
    copy->chunk->budget--;
    if (field->data == JFRF_LEGACY_STRUCT)
        jfrf_legacy_copy_struct(copy, copy->chunk->structs.items[field->inner]);
    else if (field->data <= JFRF_LEGACY_U8 && field->pool == JFRF_NONE)
        copy_bytes(copy, 1);
    else if (jfrf_legacy_is_integer(field->data))
        copy_integer(copy, field);
    else if (field->data == JFRF_LEGACY_FLOAT || field->data == JFRF_LEGACY_DOUBLE)
        copy_bytes(copy, field->data == JFRF_LEGACY_FLOAT ? 4 : 8);
    else if (field->role == JFRF_LEGACY_THREAD_NAME)
        copy_thread(copy, field->data);
    else if (field->data == JFRF_LEGACY_UTF8 || field->data == JFRF_LEGACY_UTF16)
        copy_string(copy, field->data);
    else
        jfrf_cursor_fail(&copy->c, copy->c.pos);
}

void jfrf_legacy_copy_field(struct jfrf_legacy_copy *copy, const struct jfrf_legacy_field *field)
{
    uint32_t count = field->role < JFRF_LEGACY_ADDED;
    if (field->is_array) {
        count = jfrf_legacy_read_count(&copy->c);
        put_number(copy, count);
    }
    for (; count && !copy->c.failed_at; count--)
        copy_element(copy, field);
}

void jfrf_legacy_copy_struct(struct jfrf_legacy_copy *copy, struct jfrf_legacy_struct layout)
{
    if (copy->depth++ > copy->chunk->context->limits[JFRF_LIMIT_NESTING])
        exceed(copy, JFRF_LIMIT_NESTING);
    for (uint32_t i = 0; i < layout.field_count && !copy->c.failed_at; i++)
        jfrf_legacy_copy_field(copy, &copy->chunk->fields.items[layout.first_field + i]);
    copy->depth--;
}
