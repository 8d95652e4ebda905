#include "base/intern.h"

/* The slot that holds these bytes, or the free one where they belong. */
static struct jfrf_index_slot *probe(const struct jfrf_interned *set, uint32_t hash,
                                     const void *bytes, size_t size)
{
    const struct jfrf_index *index = &set->entries.index;
    for (size_t i = hash;; i++) {
        struct jfrf_index_slot *slot = &index->slots[i & (index->size - 1)];
        if (!slot->position)
            return slot;
        const struct jfrf_bytes *known = &set->entries.items[slot->position - 1];
        if (slot->hash == hash && known->size == size && memcmp(known->bytes, bytes, size) == 0)
            return slot;
    }
}

uint32_t jfrf_interned_find(const struct jfrf_context *context, const struct jfrf_interned *set,
                            const void *bytes, size_t size)
{
    if (!set->entries.count)
        return 0;
    return probe(set, jfrf_hash(context->seed, bytes, size), bytes, size)->position;
}

static uint32_t intern(struct jfrf_context *context, struct jfrf_interned *set, uint32_t hash,
                       const void *bytes, size_t size)
{
    struct jfrf_index *index = &set->entries.index;
    if (!size || (set->entries.count >= index->size / 2 &&
                  !jfrf_index_grow(context, index, set->entries.count + 1)))
        return 0;
    struct jfrf_index_slot *slot = probe(set, hash, bytes, size);
    if (slot->position)
        return slot->position;

    char *copy = jfrf_arena_take(context, &set->arena, size + 1);
    if (!copy || !JFRF_PUSH(context, set->entries, (struct jfrf_bytes){copy, size}))
        return 0;
    memcpy(copy, bytes, size);
    copy[size] = '\0';
    *slot = (struct jfrf_index_slot){hash, (uint32_t)set->entries.count};
    return slot->position;
}

uint32_t jfrf_intern(struct jfrf_context *context, struct jfrf_interned *set, const void *bytes,
                     size_t size)
{
    return intern(context, set, jfrf_hash(context->seed, bytes, size), bytes, size);
}

void jfrf_intern_all(struct jfrf_context *context, struct jfrf_interned *set,
                     const struct jfrf_bytes *entries, size_t count, uint32_t *ids)
{
    const struct jfrf_index *index = &set->entries.index;
    uint32_t *hashes = ids;
    for (size_t i = 0; i < count; i++) {
        hashes[i] = jfrf_hash(context->seed, entries[i].bytes, entries[i].size);
        if (index->size)
            __builtin_prefetch(&index->slots[hashes[i] & (index->size - 1)]);
    }
    for (size_t i = 0; i < count && set->entries.count; i++) {
        uint32_t position = index->slots[hashes[i] & (index->size - 1)].position;
        __builtin_prefetch(&set->entries.items[position - !!position]);
    }
    for (size_t i = 0; i < count && set->entries.count; i++) {
        struct jfrf_index_slot slot = index->slots[hashes[i] & (index->size - 1)];
        if (slot.position && slot.hash == hashes[i])
            jfrf_prefetch_all(set->entries.items[slot.position - 1].bytes,
                              set->entries.items[slot.position - 1].size);
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = intern(context, set, hashes[i], entries[i].bytes, entries[i].size);
}

void jfrf_interned_clear(struct jfrf_context *context, struct jfrf_interned *set)
{
    JFRF_TABLE_CLEAR(context, set->entries);
    jfrf_arena_release(context, &set->arena);
}

void jfrf_interned_release(struct jfrf_context *context, struct jfrf_interned *set)
{
    JFRF_TABLE_RELEASE(context, set->entries);
    jfrf_arena_release(context, &set->arena);
}
