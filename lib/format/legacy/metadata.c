/* The metadata event of format 0.9: producers with their structs, event types and pools. */
#include "format/legacy/chunk.h"

struct reader {
    struct jfrf_legacy_chunk *chunk;
    struct jfrf_cursor c;
    size_t first_struct; /* of the current producer, which numbers its structs from there */
};

static bool goes_on(const struct reader *r)
{
    return !r->c.failed_at && !jfrf_stopped(r->chunk->context);
}

static void skip_texts(struct reader *r, uint32_t count)
{
    for (; count && goes_on(r); count--)
        jfrf_cursor_take(&r->c, jfrf_cursor_big_endian(&r->c, 2));
}

static uint32_t read_name(struct reader *r)
{
    size_t size = (size_t)jfrf_cursor_big_endian(&r->c, 2);
    const uint8_t *bytes = jfrf_cursor_take(&r->c, size);
    return bytes ? jfrf_intern(r->chunk->context, &r->chunk->names, bytes, size) : 0;
}

static bool has_room_for_type(struct reader *r)
{
    struct jfrf_legacy_chunk *chunk = r->chunk;
    if (chunk->structs.count + chunk->event_types.count + chunk->pools.count >=
        chunk->context->limits[JFRF_LIMIT_TYPES]) {
        jfrf_legacy_exceeds(chunk, r->c.pos, JFRF_LIMIT_TYPES);
        jfrf_cursor_fail(&r->c, r->c.pos);
    }
    return goes_on(r);
}

static void read_field(struct reader *r, uint32_t struct_count)
{
    struct jfrf_legacy_field field = {.name = read_name(r), .pool = JFRF_NONE};
    skip_texts(r, 2);        /* label, description */
    jfrf_cursor_byte(&r->c); /* transition */
    uint32_t data = jfrf_cursor_byte(&r->c);
    field.content = jfrf_legacy_read_u32(&r->c);
    uint32_t inner = jfrf_legacy_read_u32(&r->c);
    jfrf_legacy_read_u32(&r->c);

    field.is_array = data == JFRF_LEGACY_ARRAY || data == JFRF_LEGACY_STRUCT_ARRAY;
    if (data == JFRF_LEGACY_ARRAY && inner < JFRF_LEGACY_ARRAY)
        field.data = inner;
    else if (data < JFRF_LEGACY_ARRAY)
        field.data = data;
    else if ((data == JFRF_LEGACY_STRUCT || data == JFRF_LEGACY_STRUCT_ARRAY) &&
             inner < struct_count)
        field.data = JFRF_LEGACY_STRUCT;
    else
        field.data = JFRF_LEGACY_ARRAY; /* unreadable, which harms only the values that have it */
    field.inner = (uint32_t)r->first_struct + inner;
    (void)JFRF_PUSH(r->chunk->context, r->chunk->fields, field);
}

static void read_struct(struct reader *r, uint32_t struct_count)
{
    struct jfrf_legacy_struct layout = {.first_field = (uint32_t)r->chunk->fields.count};
    layout.field_count = jfrf_legacy_read_count(&r->c);
    for (uint32_t i = 0; i < layout.field_count && goes_on(r); i++)
        read_field(r, struct_count);
    (void)JFRF_PUSH(r->chunk->context, r->chunk->structs, layout);
}

/* Reads the number of a struct, and gives its fields to `layout`. */
static bool read_layout(struct reader *r, struct jfrf_legacy_struct *layout)
{
    size_t number = jfrf_legacy_read_u32(&r->c);
    if (number >= r->chunk->structs.count - r->first_struct) {
        jfrf_legacy_damaged(r->chunk, r->c.pos, "a type has an undeclared struct");
        return false;
    }
    layout->first_field = r->chunk->structs.items[r->first_struct + number].first_field;
    layout->field_count = r->chunk->structs.items[r->first_struct + number].field_count;
    return true;
}

static void add_event_type(struct jfrf_legacy_chunk *chunk, struct jfrf_legacy_event_type type)
{
    size_t known = chunk->event_types.count;
    if (JFRF_FIND_OR_ADD(chunk->context, chunk->event_types, &type.key) == known)
        chunk->event_types.items[known] = type;
}

static void read_event_type(struct reader *r, uint32_t producer)
{
    struct jfrf_legacy_event_type type = {.key = jfrf_legacy_read_u32(&r->c), .producer = producer};
    skip_texts(r, 2); /* label, description */
    type.layout.name = read_name(r);
    type.has_start = jfrf_cursor_byte(&r->c);
    type.has_thread = jfrf_cursor_byte(&r->c);
    type.has_stack = jfrf_cursor_byte(&r->c);
    jfrf_cursor_byte(&r->c); /* requestable */
    if (goes_on(r) && read_layout(r, &type.layout))
        add_event_type(r->chunk, type);
    jfrf_legacy_read_u32(&r->c);
}

static void read_pool(struct reader *r)
{
    struct jfrf_legacy_pool pool = {.key = jfrf_legacy_read_u32(&r->c)};
    pool.layout.name = read_name(r);
    skip_texts(r, 1); /* description */
    pool.key_data = jfrf_cursor_byte(&r->c);
    size_t known = r->chunk->pools.count;
    if (goes_on(r) && read_layout(r, &pool.layout) && jfrf_legacy_is_integer(pool.key_data) &&
        JFRF_FIND_OR_ADD(r->chunk->context, r->chunk->pools, &pool.key) == known)
        r->chunk->pools.items[known] = pool;
}

static void read_producer(struct reader *r)
{
    jfrf_legacy_read_u32(&r->c); /* id */
    skip_texts(r, 2);            /* name, description */
    uint32_t uri = read_name(r);
    skip_texts(r, jfrf_legacy_read_count(&r->c)); /* relations */

    r->first_struct = r->chunk->structs.count;
    uint32_t struct_count = jfrf_legacy_read_count(&r->c);
    for (uint32_t left = struct_count; left && has_room_for_type(r); left--)
        read_struct(r, struct_count);
    for (uint32_t left = jfrf_legacy_read_count(&r->c); left && has_room_for_type(r); left--)
        read_event_type(r, uri);
    for (uint32_t left = jfrf_legacy_read_count(&r->c); left && has_room_for_type(r); left--)
        read_pool(r);
}

/* The record of a lost buffer is built into the format, and no producer declares it. */
static void declare_data_loss(struct jfrf_legacy_chunk *chunk)
{
    enum { LOST_BUFFER_EVENT = 2 };
    struct jfrf_legacy_struct layout = {jfrf_legacy_name(chunk, "lost_buffer"),
                                        (uint32_t)chunk->fields.count, 1};
    struct jfrf_legacy_field amount = {jfrf_legacy_name(chunk, "amount"), JFRF_LEGACY_U32,
                                       .content = JFRF_LEGACY_BYTES, .pool = JFRF_NONE};
    uint32_t producer = jfrf_legacy_name(chunk, "http://www.oracle.com/hotspot/jfr-info/");
    if (JFRF_PUSH(chunk->context, chunk->fields, amount))
        add_event_type(chunk, (struct jfrf_legacy_event_type){LOST_BUFFER_EVENT, layout, producer,
                                                              .has_thread = true});
}

bool jfrf_legacy_read_metadata(struct jfrf_legacy_chunk *chunk)
{
    struct reader r = {.chunk = chunk, .c = jfrf_cursor_over(chunk->bytes, chunk->size)};
    jfrf_cursor_take(&r.c, 8); /* magic, version */
    uint64_t offset = jfrf_cursor_big_endian(&r.c, 8);
    jfrf_cursor_take(&r.c, offset - JFRF_LEGACY_HEADER_SIZE);
    chunk->metadata_offset = (size_t)(r.c.pos - chunk->bytes);
    jfrf_legacy_read_u32(&r.c); /* size */
    if (jfrf_legacy_read_u32(&r.c) != JFRF_METADATA_EVENT || r.c.failed_at) {
        jfrf_legacy_damaged(chunk, chunk->bytes + chunk->metadata_offset,
                            "the metadata is missing");
        return false;
    }

    for (uint32_t left = jfrf_legacy_read_count(&r.c); left && goes_on(&r); left--)
        read_producer(&r);
    chunk->start_ms = jfrf_cursor_big_endian(&r.c, 8);
    chunk->end_ms = jfrf_cursor_big_endian(&r.c, 8);
    chunk->start_ticks = jfrf_cursor_big_endian(&r.c, 8);
    chunk->ticks_per_second = jfrf_cursor_big_endian(&r.c, 8);
    chunk->last_checkpoint = jfrf_cursor_big_endian(&r.c, 8);
    if (r.c.failed_at) {
        jfrf_legacy_damaged(chunk, r.c.failed_at, "the metadata is damaged");
        return false;
    }
    skip_texts(&r, 1); /* locale */
    chunk->zone_ms = (int32_t)jfrf_legacy_read_u32(&r.c);
    declare_data_loss(chunk);
    return !jfrf_stopped(chunk->context);
}
