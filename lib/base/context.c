#include "base/context.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

/* Precedes each block, since the allocator and the limit both need its size. */
union header {
    size_t size;
    max_align_t alignment;
};

enum { HUGE_PAGE = 2 << 20, PAGE = 4096, MALLOC_OVERHEAD = 64 };

/* Faulting a chunk's buffer in by small pages costs more than reading the chunk. */
static void prefer_huge_pages(char *block, size_t size)
{
#ifdef MADV_HUGEPAGE
    size_t slack = (uintptr_t)block % PAGE;
    madvise(block - slack, size + slack, MADV_HUGEPAGE);
#else
    (void)block, (void)size;
#endif
}

static void *resize_with_libc(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user, (void)old_size;
    if (!new_size) {
        free(block);
        return NULL;
    }
    bool is_huge = new_size >= HUGE_PAGE;
    /* Linux aligns a mapping of whole huge pages, which it needs to keep them when it moves one.
     * A power of two and its header are not worth a whole page more. */
    if (is_huge && new_size % HUGE_PAGE > PAGE)
        new_size =
            (new_size + MALLOC_OVERHEAD + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE - MALLOC_OVERHEAD;
    block = realloc(block, new_size);
    if (block && is_huge)
        prefer_huge_pages(block, new_size);
    return block;
}

static enum jfrf_ways chosen_ways(void)
{
    const char *ways = getenv("JFRFRAMES_WAYS");
    return !ways                           ? JFRF_FASTEST_WAYS
           : strcmp(ways, "general") == 0  ? JFRF_GENERAL_WAYS
           : strcmp(ways, "portable") == 0 ? JFRF_PORTABLE_WAYS
                                           : JFRF_FASTEST_WAYS;
}

void jfrf_context_init(struct jfrf_context *context, const jfrf_allocator *allocator,
                       size_t memory_limit)
{
    *context = (struct jfrf_context){
        .allocator = allocator ? *allocator : (jfrf_allocator){resize_with_libc, NULL},
        .memory_limit = memory_limit ? memory_limit : SIZE_MAX / 2,
        .ways = chosen_ways(),
    };
    (void)!getentropy(&context->seed, sizeof context->seed); /* any seed gives the same results */
    for (size_t i = 0; i < JFRF_LIMITS; i++)
        context->limits[i] = jfrf_limit_infos[i].standard;
}

void jfrf_context_fork(struct jfrf_context *child, const struct jfrf_context *parent)
{
    *child = (struct jfrf_context){
        .allocator = parent->allocator,
        .memory_limit = parent->memory_limit,
        .memory_used = atomic_load(&parent->memory_used),
        .seed = parent->seed,
        .ways = parent->ways,
    };
    memcpy(child->limits, parent->limits, sizeof child->limits);
}

void *jfrf_owner_new(const struct jfrf_context *parent, size_t size)
{
    struct jfrf_context context;
    jfrf_context_fork(&context, parent);
    struct jfrf_context *owner = jfrf_allocate(&context, 1, size);
    if (owner)
        jfrf_context_fork(owner, &context);
    return owner;
}

void jfrf_owner_free(void *owner)
{
    struct jfrf_context context;
    jfrf_context_fork(&context, owner);
    jfrf_free(&context, owner);
}

void jfrf_context_stop(struct jfrf_context *context, jfrf_status status)
{
    int running = JFRF_OK;
    atomic_compare_exchange_strong(&context->stop, &running, (int)status);
}

jfrf_status jfrf_context_status(const struct jfrf_context *context, jfrf_error *error)
{
    jfrf_status status = (jfrf_status)atomic_load(&context->stop);
    if (status == JFRF_OUT_OF_MEMORY && context->memory_limit < SIZE_MAX / 2)
        return jfrf_fail(error, status, "out of memory (the limit is %zu bytes)",
                         context->memory_limit);
    return status ? jfrf_fail(error, status, "%s", jfrf_status_text(status)) : JFRF_OK;
}

void *jfrf_resize(struct jfrf_context *context, void *block, size_t count, size_t item_size)
{
    union header *old = block ? (union header *)block - 1 : NULL, *new = NULL;
    size_t old_size = old ? old->size : 0, size;
    if (!__builtin_mul_overflow(count, item_size, &size) && size < context->memory_limit) {
        size += sizeof *new;
        size_t growth = size - old_size; /* wraps, rightly, when the block shrinks */
        if (atomic_fetch_add(&context->memory_used, growth) + growth <= context->memory_limit)
            new = context->allocator.resize(context->allocator.user, old, old_size, size);
        if (!new)
            atomic_fetch_sub(&context->memory_used, growth);
    }
    if (!new) {
        jfrf_context_stop(context, JFRF_OUT_OF_MEMORY);
        return NULL;
    }
    new->size = size;
    return new + 1;
}

void *jfrf_allocate(struct jfrf_context *context, size_t count, size_t item_size)
{
    void *block = jfrf_resize(context, NULL, count, item_size);
    return block ? memset(block, 0, count * item_size) : NULL;
}

void jfrf_free(struct jfrf_context *context, void *block)
{
    if (!block)
        return;
    union header *header = (union header *)block - 1;
    atomic_fetch_sub(&context->memory_used, header->size);
    context->allocator.resize(context->allocator.user, header, header->size, 0);
}
