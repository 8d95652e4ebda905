/* Interned runs of bytes (strings, stacks), each with a dense id. A zeroed set is empty. */
#ifndef JFRF_BASE_INTERN_H
#define JFRF_BASE_INTERN_H

#include "base/arena.h"
#include "base/table.h"

/* Borrowed bytes. Those from an intern set or a buffer have a NUL after them. */
struct jfrf_bytes {
    const char *bytes;
    size_t size;
};

struct jfrf_interned {
    JFRF_TABLE(struct jfrf_bytes) entries; /* for the ids from 1 */
    struct jfrf_arena arena;
};

/* The empty run has id 0, which is also the result when memory has run out. */
uint32_t jfrf_intern(struct jfrf_context *context, struct jfrf_interned *set, const void *bytes,
                     size_t size);

/* The same for a few dozen, whose cache misses then overlap. */
void jfrf_intern_all(struct jfrf_context *context, struct jfrf_interned *set,
                     const struct jfrf_bytes *entries, size_t count, uint32_t *ids);

/* The id of bytes that are already there, or 0. */
uint32_t jfrf_interned_find(const struct jfrf_context *context, const struct jfrf_interned *set,
                            const void *bytes, size_t size);

void jfrf_interned_clear(struct jfrf_context *context, struct jfrf_interned *set);
void jfrf_interned_release(struct jfrf_context *context, struct jfrf_interned *set);

/* The bytes are aligned to 8, and stay where they are until the set is cleared. */
static inline struct jfrf_bytes jfrf_interned_at(const struct jfrf_interned *set, uint32_t id)
{
    static const uint64_t nothing = 0;
    return id ? set->entries.items[id - 1] : (struct jfrf_bytes){(const char *)&nothing, 0};
}

static inline size_t jfrf_interned_count(const struct jfrf_interned *set)
{
    return set->entries.count + 1;
}

static inline struct jfrf_bytes jfrf_bytes_of(const char *text)
{
    return (struct jfrf_bytes){text ? text : "", text ? strlen(text) : 0};
}

static inline bool jfrf_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool jfrf_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

#endif
