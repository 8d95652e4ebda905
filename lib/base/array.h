/* Growable arrays of any type. A zeroed array is empty. The macros evaluate `array` many times. */
#ifndef JFRF_BASE_ARRAY_H
#define JFRF_BASE_ARRAY_H

#include "base/context.h"

#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression)
#define JFRF_ARRAY(type)                                                                           \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `total` items in all, and tells whether there is. */
#define JFRF_RESERVE(context, array, total)                                                        \
    (JFRF_LIKELY((array).capacity >= (total)) ||                                                   \
     ((array).items =                                                                              \
          jfrf_grow(context, (array).items, &(array).capacity, total, sizeof *(array).items),      \
      (array).capacity >= (total)))

/* Appends a value, unless memory has run out. */
#define JFRF_PUSH(context, array, ...)                                                             \
    (JFRF_RESERVE(context, array, (array).count + 1) &&                                            \
     ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))

/* Lengthens the array to at least `total` items, which start as zero. */
#define JFRF_EXTEND(context, array, total)                                                         \
    ((array).count >= (total) || (JFRF_RESERVE(context, array, total) &&                           \
                                  (memset((array).items + (array).count, 0,                        \
                                          ((total) - (array).count) * sizeof *(array).items),      \
                                   (array).count = (total))))

/* Gives back the room of an array that will grow no more. */
#define JFRF_TRIM(context, array)                                                                  \
    ((array).items = jfrf_trim(context, (array).items, &(array).capacity, (array).count,           \
                               sizeof *(array).items))

#define JFRF_SORT(array, compare)                                                                  \
    ((array).count ? qsort((array).items, (array).count, sizeof *(array).items, compare) : (void)0)

#define JFRF_RELEASE(context, array)                                                               \
    (jfrf_free(context, (array).items), (array).items = NULL, (array).count = (array).capacity = 0)

/* Points `item` at each item in turn. The array must not grow meanwhile. */
#define JFRF_EACH(item, array)                                                                     \
    for (__typeof__(*(array).items) *item = (array).items;                                         \
         item && item < (array).items + (array).count; item++)

/* For public accessors: a pointer to an item of `owner->array`, or NULL if there is none. */
#define JFRF_ITEM(owner, array, index)                                                             \
    ((owner) && (index) < (owner)->array.count ? &(owner)->array.items[index] : NULL)
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

/* For comparison functions: -1, 0 or 1. */
#define JFRF_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Compares items that start with an int64_t. */
static inline int jfrf_by_int64(const void *a, const void *b)
{
    return JFRF_ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

typedef JFRF_ARRAY(uint32_t) jfrf_ids;

/* Returns the items, moved or not. `*capacity` stays as it was when memory runs out. */
static inline void *jfrf_grow(struct jfrf_context *context, void *items, size_t *capacity,
                              size_t total, size_t item_size)
{
    size_t wanted = JFRF_MAX(total, *capacity * 2 + 8);
    void *grown = jfrf_resize(context, items, wanted, item_size);
    if (!grown)
        return items;
    *capacity = wanted;
    return grown;
}

static inline void *jfrf_trim(struct jfrf_context *context, void *items, size_t *capacity,
                              size_t count, size_t item_size)
{
    void *trimmed = count < *capacity ? jfrf_resize(context, items, count, item_size) : NULL;
    if (!trimmed)
        return items;
    *capacity = count;
    return trimmed;
}

#endif
