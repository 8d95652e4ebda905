#include "format/stack_order.h"

#include "base/sort.h"

enum {
    BLOCK = 32, /* bytes that give one digit of a key */
    DIGIT_BITS = 4,
    KEY_BYTES = 32 / DIGIT_BITS * BLOCK,
    MOST_SORTED_BYTES = 16 * KEY_BYTES,
    AHEAD = 8, /* stacks, for prefetching */
};

/* A digit for each block of a stack's bytes, from `skipped` before its end backwards. */
static uint32_t sort_key(const uint8_t *bytes, struct jfrf_constant stack, size_t skipped)
{
    size_t size = stack.end - stack.offset;
    size_t blocks = JFRF_MIN(size - JFRF_MIN(skipped, size), (size_t)KEY_BYTES) / BLOCK;
    uint32_t key = 0;
    for (size_t i = 1; i <= blocks; i++) {
        const uint8_t *block = bytes + stack.end - skipped - i * BLOCK;
        uint64_t sum = jfrf_load_word(block) + 3 * jfrf_load_word(block + 8) +
                       5 * jfrf_load_word(block + 16) + 9 * jfrf_load_word(block + 24);
        key |= (uint32_t)(sum * 0x9E3779B97F4A7C15 >> (64 - DIGIT_BITS)) << (32 - DIGIT_BITS * i);
    }
    return key;
}

/* Stacks that end alike come together, or nearly: a digit that collides only costs time. */
static void sort_stacks(const struct jfrf_stack_decoder *d, struct jfrf_keyed *items,
                        struct jfrf_keyed *spare, size_t count, size_t skipped)
{
    const struct jfrf_constant *pool = jfrf_stack_pool(d)->pool.items;
    for (size_t i = 0; i < count; i++) {
        size_t soon = pool[items[JFRF_MIN(i + AHEAD, count - 1)].value].end;
        soon -= JFRF_MIN(soon, skipped + KEY_BYTES);
#pragma GCC unroll 4
        for (size_t at = JFRF_CACHE_LINE; at <= KEY_BYTES; at += JFRF_CACHE_LINE)
            __builtin_prefetch(d->chunk->bytes + soon + at);
        items[i].key = sort_key(d->chunk->bytes, pool[items[i].value], skipped);
    }
    jfrf_sort_keyed(items, spare, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && items[end].key == items[first].key)
            end++;
        if (end - first > 2 && items[first].key && skipped + KEY_BYTES < MOST_SORTED_BYTES)
            sort_stacks(d, items + first, spare, end - first, skipped + KEY_BYTES);
    }
}

void jfrf_stacks_arrange(const struct jfrf_stack_decoder *d, jfrf_ids *handles)
{
    size_t count = handles->count;
    if (!d->is_usual || count < 3)
        return;
    struct jfrf_keyed *items = jfrf_resize(d->chunk->context, NULL, 2 * count, sizeof *items);
    if (!items)
        return;
    for (size_t i = 0; i < count; i++)
        items[i].value = handles->items[i];
    sort_stacks(d, items, items + count, count, 0);
    for (size_t i = 0; i < count; i++)
        handles->items[i] = items[i].value;
    jfrf_free(d->chunk->context, items);
}
