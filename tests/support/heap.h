/* An allocator that counts what is held, and that can fail once. */
#ifndef TESTS_HEAP_H
#define TESTS_HEAP_H

#include <jfrframes.h>
#include <stdatomic.h>

struct heap {
    size_t failing_call; /* counted from 1 */
    atomic_size_t calls, blocks, bytes;
};

jfrf_allocator heap_allocator(struct heap *heap);

#endif
