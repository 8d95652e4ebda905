/* Constant pools. A checkpoint is only walked, to learn where each entry lies. */
#ifndef JFRF_FORMAT_POOLS_H
#define JFRF_FORMAT_POOLS_H

#include "format/chunk.h"

void jfrf_pools_add_checkpoint(struct jfrf_chunk *chunk, struct jfrf_cursor payload);

void jfrf_pool_build_index(struct jfrf_chunk *chunk, struct jfrf_contents *contents);

/* The position of a key's earliest definition in the pool of `type`, or JFRF_NONE. An absent key
 * is JFR's null, and common in healthy files. */
JFRF_INLINE uint32_t jfrf_pool_find(struct jfrf_chunk *chunk, const struct jfrf_type *type,
                                    uint64_t key)
{
    if (type->index == JFRF_NONE)
        return JFRF_NONE;
    struct jfrf_contents *contents = &chunk->contents.items[type->index];
    if (!contents->is_indexed)
        jfrf_pool_build_index(chunk, contents);
    if (!contents->by_key.count)
        return JFRF_FIND(chunk->context, contents->pool, &key);
    key -= contents->least_key;
    return key < contents->by_key.count ? contents->by_key.items[key] - 1 : JFRF_NONE;
}

#endif
