#include "format/pools.h"

#include "format/skip.h"

#include <inttypes.h>

enum { MANY_CONSTANTS = 4096 }; /* fewer stay in the cache */

static void add_pool(struct jfrf_chunk *chunk, struct jfrf_cursor *payload,
                     const struct jfrf_type *type, uint64_t count)
{
    struct jfrf_contents *contents = &chunk->contents.items[type->index];
    const uint8_t *bytes = chunk->bytes, *start = payload->pos;
    struct jfrf_cursor c = {payload->pos, payload->end, NULL};
    const size_t count_before = contents->pool.count;
    const uint64_t allowed =
        JFRF_MIN(count, chunk->context->limits[JFRF_LIMIT_CONSTANTS] - chunk->handle_count);
    size_t believed =
        (size_t)JFRF_MIN(allowed, jfrf_cursor_left(&c) / sizeof(struct jfrf_constant));
    if (!JFRF_RESERVE(chunk->context, contents->pool, contents->pool.count + believed))
        return;
    for (uint64_t left = allowed; left; left--) {
        start = c.pos;
        __builtin_prefetch(start + JFRF_READ_AHEAD);
        uint64_t key = jfrf_varint_within(&c, c.end);
        uint32_t offset = (uint32_t)(c.pos - bytes);
        jfrf_skip_value(chunk, &c, type, 0);
        if (c.failed_at ||
            !JFRF_PUSH(chunk->context, contents->pool,
                       (struct jfrf_constant){key, offset, (uint32_t)(c.pos - bytes)}))
            break;
    }
    chunk->handle_count += (uint32_t)(contents->pool.count - count_before);
    payload->pos = c.pos;
    if (c.failed_at) {
        jfrf_cursor_fail(payload, c.failed_at);
        jfrf_chunk_damaged(chunk, start, "a constant of %s runs past its checkpoint", type->name);
        chunk->lost_bytes += (uint64_t)(c.end - start);
    } else if (allowed < count) {
        jfrf_cursor_fail(payload, c.pos);
        jfrf_chunk_exceeds(chunk, c.pos, JFRF_LIMIT_CONSTANTS);
        chunk->lost_bytes += jfrf_cursor_left(&c);
    }
}

void jfrf_pools_add_checkpoint(struct jfrf_chunk *chunk, struct jfrf_cursor payload)
{
    struct jfrf_cursor *c = &payload;
    for (int i = 0; i < 3; i++) /* time, duration, link to the previous checkpoint */
        jfrf_cursor_varint(c);
    jfrf_cursor_byte(c); /* why it was written */

    uint64_t pools = jfrf_cursor_varint(c);
    for (; pools && !c->failed_at && !jfrf_stopped(chunk->context); pools--) {
        const uint8_t *start = c->pos;
        uint64_t type_id = jfrf_cursor_varint(c), count = jfrf_cursor_varint(c);
        uint32_t index = JFRF_FIND(chunk->context, chunk->types.table, &type_id);
        if (index != JFRF_NONE) {
            add_pool(chunk, c, &chunk->types.table.items[index], count);
        } else if (count) { /* entries have no size, so the rest cannot be found */
            jfrf_chunk_damaged(chunk, start, "a constant pool has the undeclared type %" PRIu64,
                               type_id);
            break;
        }
    }
    if (c->failed_at || c->pos < c->end)
        jfrf_chunk_damaged(chunk, c->pos, "a checkpoint does not end where its size says");
    chunk->lost_bytes += jfrf_cursor_left(c);
}

/* Most writers number their constants with a counter. */
static bool index_by_key(struct jfrf_chunk *chunk, struct jfrf_contents *contents)
{
    uint64_t least = UINT64_MAX, most = 0;
    JFRF_EACH(constant, contents->pool) {
        least = JFRF_MIN(least, constant->key);
        most = JFRF_MAX(most, constant->key);
    }
    contents->by_key.count = 0;
    contents->least_key = least;
    if (!contents->pool.count || most - least > 8 * (uint64_t)contents->pool.count ||
        !JFRF_EXTEND(chunk->context, contents->by_key, (size_t)(most - least) + 1))
        return false;
    for (size_t i = contents->pool.count; i--;) /* backwards, to keep the earliest */
        contents->by_key.items[contents->pool.items[i].key - least] = (uint32_t)i + 1;
    return true;
}

void jfrf_pool_build_index(struct jfrf_chunk *chunk, struct jfrf_contents *contents)
{
    struct jfrf_index *index = &contents->pool.index;
    contents->is_indexed = true;
    if (jfrf_takes_short_ways(chunk->context) && index_by_key(chunk, contents))
        return;
    jfrf_index_clear(chunk->context, index, contents->pool.count);
    if (!contents->pool.count || !jfrf_index_grow(chunk->context, index, contents->pool.count))
        return;
    for (uint32_t i = 0; i < contents->pool.count; i++) {
        const uint64_t *key = &contents->pool.items[i].key;
        uint32_t hash = jfrf_hash_key(chunk->context->seed, key, sizeof *key);
        struct jfrf_index_slot *slot = jfrf_index_probe(
            index, hash, contents->pool.items, sizeof *contents->pool.items, key, sizeof *key);
        if (!slot->position) /* the JDK, too, keeps the earliest */
            *slot = (struct jfrf_index_slot){hash, i + 1};
    }
}

void jfrf_pool_prefetch(struct jfrf_chunk *chunk, const struct jfrf_type *type)
{
    const struct jfrf_pool pool = jfrf_pool_of(chunk, type);
    const struct jfrf_contents *contents = pool.contents;
    if (pool.key_count)
        jfrf_prefetch_all(pool.by_key, (size_t)pool.key_count * sizeof *pool.by_key);
    else if (contents->pool.index.size)
        jfrf_prefetch_all(contents->pool.index.slots,
                          contents->pool.index.size * sizeof *contents->pool.index.slots);
    JFRF_EACH(constant, contents->pool)
        __builtin_prefetch(chunk->bytes + constant->offset);
}

void jfrf_pool_find_all(struct jfrf_chunk *chunk, const struct jfrf_type *type,
                        const uint64_t *keys, size_t stride, size_t count, uint32_t *positions)
{
    const struct jfrf_pool pool = jfrf_pool_of(chunk, type);
    const struct jfrf_contents *contents = pool.contents;
    if (!pool.key_count && contents->pool.count > MANY_CONSTANTS)
        jfrf_table_prefetch(pool.seed, &contents->pool.index, contents->pool.items,
                            sizeof *contents->pool.items, keys, stride * sizeof *keys, count,
                            sizeof *keys);
    for (size_t i = 0; i < count; i++)
        positions[i] = jfrf_pool_position(&pool, keys[i * stride]);
}
