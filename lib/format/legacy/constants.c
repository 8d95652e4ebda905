/* The constants of format 0.9, whose keys are used again for other values as time goes on. */
#include "format/legacy/chunk.h"

static void add_pool(struct jfrf_legacy_copy *skip, uint32_t index)
{
    struct jfrf_legacy_chunk *chunk = skip->chunk;
    const struct jfrf_legacy_pool *pool = &chunk->pools.items[index];
    for (uint32_t left = jfrf_legacy_read_u32(&skip->c); left; left--) {
        if (chunk->constants.count == chunk->context->limits[JFRF_LIMIT_CONSTANTS]) {
            jfrf_legacy_exceeds(chunk, skip->c.pos, JFRF_LIMIT_CONSTANTS);
            jfrf_cursor_fail(&skip->c, skip->c.pos);
            return;
        }
        struct jfrf_legacy_constant constant = {.time = skip->time, .pool = index};
        constant.key = jfrf_legacy_read_integer(&skip->c, pool->key_data);
        constant.offset = (uint32_t)(skip->c.pos - chunk->bytes);
        jfrf_legacy_copy_struct(skip, pool->layout);
        if (skip->c.failed_at || !JFRF_PUSH(chunk->context, chunk->constants, constant))
            return;
    }
}

void jfrf_legacy_add_checkpoint(struct jfrf_legacy_chunk *chunk, struct jfrf_cursor payload)
{
    struct jfrf_legacy_copy skip = {.chunk = chunk, .c = payload};
    skip.time = (int64_t)jfrf_cursor_big_endian(&skip.c, 8);
    jfrf_cursor_take(&skip.c, 8); /* link to the previous checkpoint */
    while (jfrf_cursor_left(&skip.c) && !jfrf_stopped(chunk->context)) {
        const uint8_t *start = skip.c.pos;
        uint32_t id = jfrf_legacy_read_u32(&skip.c);
        uint32_t index = JFRF_FIND(chunk->context, chunk->pools, &id);
        if (index != JFRF_NONE) {
            add_pool(&skip, index);
        } else if (jfrf_legacy_read_u32(&skip.c)) { /* entries have no size to step by */
            jfrf_legacy_damaged(chunk, start, "a constant pool has an undeclared type");
            return;
        }
    }
    if (skip.c.failed_at)
        jfrf_legacy_damaged(chunk, skip.c.failed_at, "a constant runs past its checkpoint");
}

uint32_t jfrf_legacy_resolve(const struct jfrf_legacy_chunk *chunk, uint32_t pool, uint64_t key,
                             int64_t time)
{
    /* A checkpoint describes the events before it: find the first that is not too early. */
    const struct jfrf_legacy_constant *constants = chunk->constants.items;
    uint32_t low = chunk->pools.items[pool].first_constant;
    const uint32_t end = low + chunk->pools.items[pool].constant_count;
    for (uint32_t high = end; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (constants[middle].key < key ||
            (constants[middle].key == key && constants[middle].time < time))
            low = middle + 1;
        else
            high = middle;
    }
    if (low == end || constants[low].key != key)
        return 0;
    return chunk->pools.items[pool].wraps_thread ? constants[low].partner : low + 1;
}

/* Ties a JavaThread or VMThread to its thread, for format 2 has one type for all three. */
static void link_thread(struct jfrf_legacy_chunk *chunk, struct jfrf_legacy_constant *wrapper)
{
    const struct jfrf_legacy_pool *pool = &chunk->pools.items[wrapper->pool];
    struct jfrf_legacy_copy skip = {
        .chunk = chunk,
        .c = jfrf_cursor_over(chunk->bytes + wrapper->offset, chunk->size - wrapper->offset)};
    for (uint32_t i = 0; i < pool->layout.field_count && !skip.c.failed_at; i++) {
        const struct jfrf_legacy_field *field = &chunk->fields.items[pool->layout.first_field + i];
        if (field->pool == JFRF_NONE || field->is_array ||
            chunk->pools.items[field->pool].wraps_thread) {
            jfrf_legacy_copy_field(&skip, field);
            continue;
        }
        uint64_t key = jfrf_legacy_read_integer(&skip.c, field->data);
        uint32_t resolved = jfrf_legacy_resolve(chunk, field->pool, key, wrapper->time);
        if (field->pool == chunk->thread_pool)
            wrapper->partner = resolved;
        else if (jfrf_equal(jfrf_legacy_text(chunk, field->name), "group"))
            wrapper->group = resolved;
    }
    if (wrapper->partner && pool->key == JFRF_LEGACY_JAVA_THREAD)
        chunk->constants.items[wrapper->partner - 1].partner =
            (uint32_t)(wrapper - chunk->constants.items) + 1;
}

static int compare_constants(const void *left, const void *right)
{
    const struct jfrf_legacy_constant *a = left, *b = right;
    return a->pool != b->pool   ? JFRF_ORDER(a->pool, b->pool)
           : a->key != b->key   ? JFRF_ORDER(a->key, b->key)
           : a->time != b->time ? JFRF_ORDER(a->time, b->time)
                                : JFRF_ORDER(a->offset, b->offset);
}

void jfrf_legacy_order_constants(struct jfrf_legacy_chunk *chunk)
{
    JFRF_SORT(chunk->constants, compare_constants);
    for (uint32_t i = 0; i < chunk->constants.count; i++) {
        struct jfrf_legacy_pool *pool = &chunk->pools.items[chunk->constants.items[i].pool];
        if (!pool->constant_count++)
            pool->first_constant = i;
    }
    JFRF_EACH(constant, chunk->constants)
        if (chunk->pools.items[constant->pool].wraps_thread)
            link_thread(chunk, constant);
}
