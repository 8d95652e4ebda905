#include "support/heap.h"

#include <stdlib.h>

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    struct heap *heap = user;
    if (new_size && ++heap->calls == heap->failing_call)
        return NULL;
    heap->blocks += (size_t)(new_size != 0) - (block != NULL);
    heap->bytes += new_size - old_size;
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

jfrf_allocator heap_allocator(struct heap *heap)
{
    return (jfrf_allocator){resize, heap};
}
