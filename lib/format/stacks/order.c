#include "format/stacks/order.h"

#include "base/parts.h"
#include "base/sort.h"

enum {
    BLOCK = 32, /* bytes that give one digit of a key */
    DIGIT_BITS = 4,
    KEY_DIGITS = 64 / DIGIT_BITS,
    KEY_BYTES = KEY_DIGITS * BLOCK,
    MOST_SORTED_BYTES = 8 * KEY_BYTES,
    FEWEST_PER_PART = 4096,
    AHEAD = 6, /* stacks, for prefetching */
};

struct sorter {
    struct jfrf_context *context;
    const uint8_t *bytes;
    const struct jfrf_constant *pool;
    size_t count;       /* of all the items, each of which has a spare that far after it */
    uint32_t *low_keys; /* by handle */
};

/* How many whole blocks of a stack give a key, from `skipped` bytes before its end backwards. */
static size_t blocks_of(struct jfrf_constant stack, size_t skipped)
{
    size_t size = stack.end - stack.offset;
    return JFRF_MIN(size - JFRF_MIN(skipped, size), (size_t)KEY_BYTES) / BLOCK;
}

static uint64_t sort_key(const uint8_t *block, const uint8_t *end)
{
    uint64_t key = 0;
    for (; block < end; block += BLOCK) {
        uint64_t sum = (jfrf_load_word(block) + jfrf_load_word(block + 8)) ^
                       (jfrf_load_word(block + 16) - jfrf_load_word(block + 24));
        key = key >> DIGIT_BITS | (sum * 0x9E3779B97F4A7C15 & ~(UINT64_MAX >> DIGIT_BITS));
    }
    return key;
}

static void make_keys(const struct sorter *s, struct jfrf_keyed *items, size_t count,
                      size_t skipped)
{
    for (size_t i = 0; i < count; i++) {
        struct jfrf_constant soon = s->pool[items[JFRF_MIN(i + AHEAD, count - 1)].value];
        const uint8_t *soon_end = s->bytes + JFRF_MAX(soon.end, skipped + KEY_BYTES) - skipped;
#pragma GCC unroll 5
        for (size_t line = 0; line < 5; line++)
            __builtin_prefetch(soon_end - 1 - line * JFRF_CACHE_LINE);
        struct jfrf_constant stack = s->pool[items[i].value];
        const uint8_t *end = s->bytes + stack.end - JFRF_MIN(skipped, stack.end);
        uint64_t key = sort_key(end - blocks_of(stack, skipped) * BLOCK, end);
        items[i].key = (uint32_t)(key >> 32);
        s->low_keys[items[i].value] = (uint32_t)key;
    }
}

/* Stacks that agree in their last `skipped` bytes, cut into parts. */
struct stretch {
    const struct sorter *sorter;
    struct jfrf_keyed *items;
    size_t skipped;
    size_t cuts[JFRF_SLOTS + 1];
};

/* Reaching a stack's bytes is slow, so that gives both halves of a key. */
static void give_keys(void *stretch, size_t part, size_t slot)
{
    (void)slot;
    const struct stretch *t = stretch;
    struct jfrf_keyed *items = t->items + t->cuts[part];
    const size_t count = t->cuts[part + 1] - t->cuts[part];
    if (t->skipped % KEY_BYTES)
        for (size_t i = 0; i < count; i++)
            items[i].key = t->sorter->low_keys[items[i].value];
    else
        make_keys(t->sorter, items, count, t->skipped);
}

static void sort_stacks(const struct sorter *s, struct jfrf_keyed *items, size_t count,
                        size_t skipped);

static void sort_ties(void *stretch, size_t part, size_t slot)
{
    (void)slot;
    const struct stretch *t = stretch;
    struct jfrf_keyed *items = t->items;
    const size_t limit = t->cuts[part + 1], skipped = t->skipped + KEY_BYTES / 2;
    for (size_t first = t->cuts[part], end = first; first < limit; first = end) {
        while (end < limit && items[end].key == items[first].key)
            end++;
        if (end - first > 2 && items[first].key & 0xFF && skipped < MOST_SORTED_BYTES)
            sort_stacks(t->sorter, items + first, end - first, skipped);
    }
}

/* Stacks that end alike come together, or nearly: a digit that collides only costs time. They are
 * sorted by half a key at a time. */
static void sort_stacks(const struct sorter *s, struct jfrf_keyed *items, size_t count,
                        size_t skipped)
{
    const size_t parts = JFRF_MIN(count / FEWEST_PER_PART + 1, (size_t)JFRF_SLOTS);
    struct stretch t = {s, items, .skipped = skipped};
    for (size_t i = 1; i <= parts; i++)
        t.cuts[i] = i < parts ? count / parts * i : count;
    jfrf_do_parts(s->context, parts, give_keys, &t);
    jfrf_sort_keyed(items, items + s->count, count);
    for (size_t *cut = t.cuts + 1; cut < t.cuts + parts; cut++)
        while (*cut < count && items[*cut].key == items[*cut - 1].key)
            ++*cut;
    jfrf_do_parts(s->context, parts, sort_ties, &t);
}

void jfrf_stacks_arrange(const struct jfrf_stack_decoder *d, jfrf_ids *handles)
{
    size_t count = handles->count;
    if (!d->is_standard || count < 3)
        return;
    struct jfrf_context *context = d->chunk->context;
    const struct jfrf_contents *stacks = jfrf_stack_pool(d);
    struct jfrf_keyed *items = jfrf_resize(context, NULL, 2 * count, sizeof *items);
    uint32_t *low_keys = jfrf_resize(context, NULL, stacks->pool.count, sizeof *low_keys);
    if (items && low_keys) {
        for (size_t i = 0; i < count; i++)
            items[i].value = handles->items[i];
        struct sorter sorter = {context, d->chunk->bytes, stacks->pool.items, count, low_keys};
        sort_stacks(&sorter, items, count, 0);
        for (size_t i = 0; i < count; i++)
            handles->items[i] = items[i].value;
    }
    jfrf_free(context, low_keys);
    jfrf_free(context, items);
}
