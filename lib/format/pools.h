/* Constant pools. A checkpoint is only walked, to learn where each entry lies. */
#ifndef JFRF_FORMAT_POOLS_H
#define JFRF_FORMAT_POOLS_H

#include "format/chunk.h"

/* What it takes to look keys up in one pool, in a form that a loop can keep in registers. */
struct jfrf_pool {
    const uint32_t *by_key;
    uint64_t least_key, key_count; /* a count of 0 means that keys are hashed */
    const struct jfrf_contents *contents;
    uint64_t seed;
};

void jfrf_pools_add_checkpoint(struct jfrf_chunk *chunk, struct jfrf_cursor payload);

void jfrf_pool_build_index(struct jfrf_chunk *chunk, struct jfrf_contents *contents);

JFRF_INLINE struct jfrf_pool jfrf_pool_of(struct jfrf_chunk *chunk, const struct jfrf_type *type)
{
    if (type->index == JFRF_NONE)
        return (struct jfrf_pool){.contents = jfrf_contents_of(chunk, NULL)};
    struct jfrf_contents *contents = &chunk->contents.items[type->index];
    if (!contents->is_indexed)
        jfrf_pool_build_index(chunk, contents);
    return (struct jfrf_pool){contents->by_key.items, contents->least_key, contents->by_key.count,
                              contents, chunk->context->seed};
}

/* The position of a key's earliest definition, or JFRF_NONE. An absent key is JFR's null, and
 * common in healthy files. */
JFRF_INLINE uint32_t jfrf_pool_position(const struct jfrf_pool *pool, uint64_t key)
{
    if (JFRF_LIKELY(key - pool->least_key < pool->key_count))
        return pool->by_key[key - pool->least_key] - 1;
    return pool->key_count ? JFRF_NONE : JFRF_FIND(pool, pool->contents->pool, &key);
}

JFRF_INLINE uint32_t jfrf_pool_find(struct jfrf_chunk *chunk, const struct jfrf_type *type,
                                    uint64_t key)
{
    struct jfrf_pool pool = jfrf_pool_of(chunk, type);
    return jfrf_pool_position(&pool, key);
}

JFRF_INLINE struct jfrf_cursor jfrf_constant_cursor(const struct jfrf_chunk *chunk,
                                                    const struct jfrf_type *type, uint32_t position)
{
    const struct jfrf_constant *constant = &chunk->contents.items[type->index].pool.items[position];
    return (struct jfrf_cursor){chunk->bytes + constant->offset, chunk->bytes + constant->end,
                                NULL};
}

/* Fetches a pool's index and constants in order, which is many times faster than missing them. */
void jfrf_pool_prefetch(struct jfrf_chunk *chunk, const struct jfrf_type *type);

/* jfrf_pool_find() for `count` keys, which lie `stride` apart. */
void jfrf_pool_find_all(struct jfrf_chunk *chunk, const struct jfrf_type *type,
                        const uint64_t *keys, size_t stride, size_t count, uint32_t *positions);

#endif
