/* Sorts stacks from the root up, by a number that the caller gives each frame. */
#ifndef JFRF_OUTPUT_EXPORT_STACK_SORT_H
#define JFRF_OUTPUT_EXPORT_STACK_SORT_H

#include "base/array.h"

struct jfrf_sorted_stack {
    uint64_t key;           /* the sort's own */
    const uint32_t *frames; /* leaf first */
    uint32_t depth;
    uint32_t last; /* the number of one more frame beyond the leaf, or 0 */
    uint64_t value;
};

/* `numbers` is by frame, and has numbers from 1 to `highest`. A stack precedes its extensions. */
void jfrf_sort_stacks(struct jfrf_context *context, struct jfrf_sorted_stack *stacks, size_t count,
                      const uint32_t *numbers, uint32_t highest);

#endif
