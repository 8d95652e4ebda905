/* A hash table is an array of records, in order of arrival, with an index beside it. A record's
 * position is its id, and nothing that iterates depends on a hash. A zeroed table is empty.
 *
 * A record's first member is named `key` and has no padding, for keys are compared as bytes. */
#ifndef JFRF_BASE_TABLE_H
#define JFRF_BASE_TABLE_H

#include "base/array.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* No id: a key that is absent, or one that there was no memory to add. */
#define JFRF_NONE UINT32_MAX

struct jfrf_index_slot {
    uint32_t hash;
    uint32_t position; /* the record's id plus one; 0 marks a free slot */
};

struct jfrf_index {
    struct jfrf_index_slot *slots;
    size_t size; /* a power of two, and at least twice the number of records */
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define JFRF_TABLE(type)                                                                           \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
        struct jfrf_index index;                                                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* The id of the record whose key equals `*wanted`, or JFRF_NONE. */
#define JFRF_FIND(context, table, wanted)                                                          \
    jfrf_table_find((context)->seed, &(table).index, (table).items, sizeof *(table).items, wanted, \
                    sizeof(table).items->key)

/* As JFRF_FIND, but an absent key gets a record, which is zero apart from the key. */
#define JFRF_FIND_OR_ADD(context, table, wanted)                                                   \
    (JFRF_RESERVE(context, table, (table).count + 1)                                               \
         ? jfrf_table_find_or_add(context, &(table).index, (table).items, &(table).count,          \
                                  sizeof *(table).items, wanted, sizeof(table).items->key)         \
         : JFRF_NONE)

/* Says that these `records` will be looked up next, so that their cache misses overlap. */
#define JFRF_PREFETCH_KEYS(context, table, records, count)                                         \
    jfrf_table_prefetch((context)->seed, &(table).index, (table).items, sizeof *(table).items,     \
                        records, sizeof *(records), count, sizeof(table).items->key)

/* Says that up to `more` records will be added next. It makes room, and fetches the index in order,
 * which is many times faster than missing it at random. */
#define JFRF_TABLE_EXPECT(context, table, more)                                                    \
    (void)(JFRF_RESERVE(context, table, (table).count + (more)) &&                                 \
           jfrf_index_fetch(context, &(table).index, (table).count + (more), more))

enum { JFRF_MOST_PREFETCHED = 64 };

#define JFRF_TABLE_CLEAR(context, table)                                                           \
    (jfrf_index_clear(context, &(table).index, (table).count), (table).count = 0)

#define JFRF_TABLE_RELEASE(context, table)                                                         \
    (jfrf_index_release(context, &(table).index), JFRF_RELEASE(context, table))

/* Makes room for `count` records. */
bool jfrf_index_grow(struct jfrf_context *context, struct jfrf_index *index, size_t count);
bool jfrf_index_fetch(struct jfrf_context *context, struct jfrf_index *index, size_t count,
                      size_t lookups);
void jfrf_index_clear(struct jfrf_context *context, struct jfrf_index *index, size_t count);
void jfrf_index_release(struct jfrf_context *context, struct jfrf_index *index);

JFRF_INLINE uint32_t jfrf_hash(uint64_t seed, const void *bytes, size_t size)
{
    return (uint32_t)XXH3_64bits_withSeed(bytes, size, seed);
}

/* For a table's keys, which are a few words. Loading word by word lets a key that was just put
 * together stay in registers. */
JFRF_INLINE uint32_t jfrf_hash_key(uint64_t seed, const void *key, size_t size)
{
    uint64_t hash = seed ^ 0x9E3779B97F4A7C15,
             other = (seed << 32 | seed >> 32) ^ 0xD6E8FEB86659FD93;
#pragma GCC unroll 4
    for (size_t at = 0; at < size; at += 2 * sizeof hash) {
        uint64_t first = 0, second = 0;
        memcpy(&first, (const char *)key + at, JFRF_MIN(sizeof first, size - at));
        if (size - at > sizeof first)
            memcpy(&second, (const char *)key + at + sizeof first,
                   JFRF_MIN(sizeof second, size - at - sizeof first));
        hash = XXH3_mul128_fold64(hash ^ first, other ^ second);
    }
    return (uint32_t)(hash * 0xC2B2AE3D27D4EB4F >> 32);
}

/* The slot that holds the key, or the free one where it belongs. */
JFRF_INLINE struct jfrf_index_slot *jfrf_index_probe(const struct jfrf_index *index, uint32_t hash,
                                                     const void *items, size_t item_size,
                                                     const void *key, size_t key_size)
{
    for (size_t i = hash;; i++) {
        struct jfrf_index_slot *slot = &index->slots[i & (index->size - 1)];
        if (!slot->position ||
            (slot->hash == hash &&
             memcmp((const char *)items + (slot->position - 1) * item_size, key, key_size) == 0))
            return slot;
    }
}

JFRF_INLINE uint32_t jfrf_table_find(uint64_t seed, const struct jfrf_index *index,
                                     const void *items, size_t item_size, const void *key,
                                     size_t key_size)
{
    if (!index->size)
        return JFRF_NONE;
    uint32_t hash = jfrf_hash_key(seed, key, key_size);
    return jfrf_index_probe(index, hash, items, item_size, key, key_size)->position - 1;
}

JFRF_INLINE uint32_t jfrf_table_find_or_add(struct jfrf_context *context, struct jfrf_index *index,
                                            void *items, size_t *count, size_t item_size,
                                            const void *key, size_t key_size)
{
    if (*count >= index->size / 2 && !jfrf_index_grow(context, index, *count + 1))
        return JFRF_NONE;
    uint32_t hash = jfrf_hash_key(context->seed, key, key_size);
    struct jfrf_index_slot *slot = jfrf_index_probe(index, hash, items, item_size, key, key_size);
    if (!slot->position) {
        char *item = (char *)items + *count * item_size;
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the caller has made room
        memset(item, 0, item_size);
        memcpy(item, key, key_size);
        *slot = (struct jfrf_index_slot){hash, (uint32_t)++ * count};
    }
    return slot->position - 1;
}

JFRF_INLINE void jfrf_table_prefetch(uint64_t seed, const struct jfrf_index *index,
                                     const void *items, size_t item_size, const void *records,
                                     size_t record_size, size_t count, size_t key_size)
{
    const struct jfrf_index_slot *slots[JFRF_MOST_PREFETCHED];
    count = index->size ? JFRF_MIN(count, JFRF_COUNT(slots)) : 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t hash = jfrf_hash_key(seed, (const char *)records + i * record_size, key_size);
        __builtin_prefetch(slots[i] = &index->slots[hash & (index->size - 1)]);
    }
    for (size_t i = 0; i < count && items; i++) /* a free slot gives the first item */
        __builtin_prefetch((const char *)items +
                           (slots[i]->position - !!slots[i]->position) * item_size);
}

#endif
