#include "base/arena.h"

#include <string.h>

enum { FIRST_PAGE = 4 << 10, LARGEST_PAGE = (8 << 20) - 8192 /* fits whole huge pages */ };

struct jfrf_arena_page {
    struct jfrf_arena_page *previous;
    uint8_t bytes[];
};

void *jfrf_arena_take(struct jfrf_context *context, struct jfrf_arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (!arena->page || size > arena->size - arena->used) {
        size_t usual = JFRF_MIN(arena->size * 2 + FIRST_PAGE, LARGEST_PAGE);
        size_t page_size = JFRF_MAX(size, usual);
        struct jfrf_arena_page *page = jfrf_resize(context, NULL, 1, sizeof *page + page_size);
        if (!page)
            return NULL;
        page->previous = arena->page;
        *arena = (struct jfrf_arena){.page = page, .size = page_size};
    }
    arena->used += size;
    return arena->page->bytes + arena->used - size;
}

const char *jfrf_arena_copy(struct jfrf_context *context, struct jfrf_arena *arena,
                            const void *bytes, size_t size)
{
    char *copy = jfrf_arena_take(context, arena, size + 1);
    if (!copy)
        return "";
    if (size)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

void jfrf_arena_clear(struct jfrf_context *context, struct jfrf_arena *arena)
{
    if (!arena->page)
        return;
    jfrf_arena_release(context, &(struct jfrf_arena){.page = arena->page->previous});
    arena->page->previous = NULL;
    arena->used = 0;
}

void jfrf_arena_release(struct jfrf_context *context, struct jfrf_arena *arena)
{
    while (arena->page) {
        struct jfrf_arena_page *page = arena->page;
        arena->page = page->previous;
        jfrf_free(context, page);
    }
    *arena = (struct jfrf_arena){0};
}
