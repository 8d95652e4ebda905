/* A three-way radix quicksort. Reaching a stack's frames is slow, so each key holds several. */
#include "output/export/stack_sort.h"

enum { AHEAD = 8 }; /* stacks, for prefetching */

/* Stacks that agree below `level`. */
struct range {
    struct jfrf_sorted_stack *first, *end;
    size_t level;
    bool has_keys;
};

struct sorter {
    const uint32_t *numbers;
    unsigned bits, per_key;
};

static void make_keys(const struct sorter *sorter, struct range range)
{
    const uint32_t *numbers = sorter->numbers;
    const uint64_t radix = UINT64_C(1) << sorter->bits;
    const size_t per_key = sorter->per_key;
    for (struct jfrf_sorted_stack *stack = range.first; stack < range.end; stack++) {
        if (range.end - stack > AHEAD && stack[AHEAD].depth > range.level)
            __builtin_prefetch(&stack[AHEAD].frames[stack[AHEAD].depth - 1 - range.level]);
        size_t left = stack->depth - JFRF_MIN(range.level, stack->depth);
        size_t taken = JFRF_MIN(left, per_key);
        uint64_t key = 0;
        for (const uint32_t *frame = stack->frames + left, *end = frame - taken; frame > end;)
            key = key * radix + numbers[*--frame];
        for (size_t level = range.level + taken; level < range.level + per_key; level++)
            key = key * radix + (level == stack->depth ? stack->last : 0);
        stack->key = key;
    }
}

static void swap(struct jfrf_sorted_stack *a, struct jfrf_sorted_stack *b)
{
    struct jfrf_sorted_stack first = *a;
    *a = *b;
    *b = first;
}

/* Returns the part that has the pivot's key, which is often nearly all and then barely moves. */
static struct range partition(struct range range, uint64_t pivot)
{
    for (struct jfrf_sorted_stack *stack = range.first; stack < range.end;) {
        if (stack->key == pivot)
            stack++;
        else if (stack->key < pivot)
            swap(stack++, range.first++);
        else
            swap(stack, --range.end);
    }
    return range;
}

void jfrf_sort_stacks(struct jfrf_context *context, struct jfrf_sorted_stack *stacks, size_t count,
                      const uint32_t *numbers, uint32_t highest)
{
    unsigned bits = 32 - (unsigned)__builtin_clz(highest | 1);
    const struct sorter sorter = {numbers, bits, 64 / bits};
    JFRF_ARRAY(struct range) ranges = {0}; /* stacks are too deep for recursion */
    uint64_t random = context->seed;
    if (count > 1)
        (void)JFRF_PUSH(context, ranges, (struct range){stacks, stacks + count, 0, false});
    while (ranges.count && JFRF_RESERVE(context, ranges, ranges.count + 2)) {
        struct range range = ranges.items[--ranges.count];
        if (!range.has_keys)
            make_keys(&sorter, range);
        random = random * 6364136223846793005 + 1;
        uint64_t pivot = range.first[(random >> 32) * (size_t)(range.end - range.first) >> 32].key;
        struct range equal = partition(range, pivot);
        if (range.end - equal.end > 1)
            ranges.items[ranges.count++] = (struct range){equal.end, range.end, range.level, true};
        if (equal.first - range.first > 1)
            ranges.items[ranges.count++] =
                (struct range){range.first, equal.first, range.level, true};
        bool has_ended = !(pivot << (64 - bits));
        if (equal.end - equal.first > 1 && !has_ended)
            ranges.items[ranges.count++] =
                (struct range){equal.first, equal.end, range.level + sorter.per_key, false};
    }
    JFRF_RELEASE(context, ranges);
}
