#include "base/table.h"

bool jfrf_index_grow(struct jfrf_context *context, struct jfrf_index *index, size_t count)
{
    if (count > INT32_MAX) {
        jfrf_context_stop(context, JFRF_OUT_OF_MEMORY);
        return false;
    }
    size_t size = JFRF_MAX(index->size, 16);
    while (size / 2 < count)
        size *= 2;
    if (size == index->size)
        return true;
    struct jfrf_index_slot *slots = jfrf_allocate(context, size, sizeof *slots);
    if (!slots)
        return false;
    for (size_t old = 0; old < index->size; old++) {
        if (!index->slots[old].position)
            continue;
        size_t i = index->slots[old].hash & (size - 1);
        while (slots[i].position)
            i = (i + 1) & (size - 1);
        slots[i] = index->slots[old];
    }
    jfrf_free(context, index->slots);
    *index = (struct jfrf_index){slots, size};
    return true;
}

bool jfrf_index_fetch(struct jfrf_context *context, struct jfrf_index *index, size_t count,
                      size_t lookups)
{
    enum { CACHE_SIZE = 1 << 20 };
    if (!jfrf_index_grow(context, index, count))
        return false;
    size_t size = index->size * sizeof *index->slots;
    if (size <= CACHE_SIZE && size / JFRF_CACHE_LINE <= 4 * lookups)
        jfrf_prefetch_all(index->slots, size);
    return true;
}

void jfrf_index_clear(struct jfrf_context *context, struct jfrf_index *index, size_t count)
{
    /* One large chunk must not make every small one after it pay for wiping a large index. */
    if (index->size / 32 > count || !index->size)
        jfrf_index_release(context, index);
    else
        memset(index->slots, 0, index->size * sizeof *index->slots);
}

void jfrf_index_release(struct jfrf_context *context, struct jfrf_index *index)
{
    jfrf_free(context, index->slots);
    *index = (struct jfrf_index){0};
}
