/* An arena hands out small blocks that never move, and frees them all at once. */
#ifndef JFRF_BASE_ARENA_H
#define JFRF_BASE_ARENA_H

#include "base/context.h"

struct jfrf_arena {
    struct jfrf_arena_page *page; /* the newest; zero for an empty arena */
    size_t used, size;
};

/* Blocks are aligned to 8 bytes and not zeroed. NULL when memory has run out. */
void *jfrf_arena_take(struct jfrf_context *context, struct jfrf_arena *arena, size_t size);

/* A copy that ends in NUL, or "" when memory has run out. */
const char *jfrf_arena_copy(struct jfrf_context *context, struct jfrf_arena *arena,
                            const void *bytes, size_t size);

/* Takes all blocks back, and keeps the newest page for the next ones. */
void jfrf_arena_clear(struct jfrf_context *context, struct jfrf_arena *arena);

void jfrf_arena_release(struct jfrf_context *context, struct jfrf_arena *arena);

#endif
