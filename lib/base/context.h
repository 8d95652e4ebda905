/* The context carries the allocator, the limits and the one flag that stops all work.
 *
 * Running out of memory sticks, as a cursor's error does. A function that cannot allocate does as
 * little as is safe (an id of 0, a row left out), and the public entry point that called it checks
 * jfrf_context_status() once, so that an incomplete result never reaches the caller. */
#ifndef JFRF_BASE_CONTEXT_H
#define JFRF_BASE_CONTEXT_H

#include "base/error.h"
#include "base/limits.h"

#include <stdatomic.h>

// NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers
#define JFRF_COUNT(array) (sizeof(array) / sizeof *(array))
#define JFRF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define JFRF_MAX(a, b) ((a) > (b) ? (a) : (b))
#define JFRF_INLINE static inline __attribute__((always_inline))
#define JFRF_LIKELY(condition) __builtin_expect(!!(condition), 1)

enum { JFRF_CACHE_LINE = 64, JFRF_READ_AHEAD = 2048 /* bytes, for prefetching */ };

/* For a range that is not empty. */
JFRF_INLINE void jfrf_prefetch_all(const void *start, size_t size)
{
    const char *last = (const char *)start + size - 1;
    for (const char *line = start; line < last; line += JFRF_CACHE_LINE)
        __builtin_prefetch(line);
    __builtin_prefetch(last);
}

/* Some work has several ways, with one result. For tests, the environment variable JFRFRAMES_WAYS
 * forces the others: `portable` uses no vector instructions, and `general` no short way either. */
enum jfrf_ways { JFRF_FASTEST_WAYS, JFRF_PORTABLE_WAYS, JFRF_GENERAL_WAYS };

struct jfrf_context {
    jfrf_allocator allocator;
    size_t memory_limit;
    atomic_size_t memory_used;
    atomic_int stop; /* JFRF_OK, or the status that ended all work */
    uint64_t seed;   /* for hashes, so that no file can choose keys that collide */
    uint64_t limits[JFRF_LIMITS];
    enum jfrf_ways ways;
    struct jfrf_team *team; /* NULL unless other threads may help: see base/parts.h */
};

/* `allocator` may be NULL, and a `memory_limit` of 0 is none. */
void jfrf_context_init(struct jfrf_context *context, const jfrf_allocator *allocator,
                       size_t memory_limit);

/* A context for one call on a finished object, whose failure leaves that object usable. */
void jfrf_context_fork(struct jfrf_context *child, const struct jfrf_context *parent);

/* Allocates a zeroed object whose first member is a context, forked from `parent`. */
void *jfrf_owner_new(const struct jfrf_context *parent, size_t size);
void jfrf_owner_free(void *owner);

void jfrf_context_stop(struct jfrf_context *context, jfrf_status status);
jfrf_status jfrf_context_status(const struct jfrf_context *context, jfrf_error *error);

static inline bool jfrf_stopped(const struct jfrf_context *context)
{
    return atomic_load_explicit(&context->stop, memory_order_relaxed) != JFRF_OK;
}

static inline bool jfrf_takes_short_ways(const struct jfrf_context *context)
{
    return context->ways != JFRF_GENERAL_WAYS;
}

/* As calloc, realloc and free. A failure stops the context. */
void *jfrf_allocate(struct jfrf_context *context, size_t count, size_t item_size);
void *jfrf_resize(struct jfrf_context *context, void *block, size_t count, size_t item_size);
void jfrf_free(struct jfrf_context *context, void *block);

#endif
