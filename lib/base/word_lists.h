/* Lists of words, which end in NULL, and tests of a text against them. */
#ifndef JFRF_BASE_WORD_LISTS_H
#define JFRF_BASE_WORD_LISTS_H

#include "base/intern.h"

#define JFRF_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline bool jfrf_equals_any(const char *text, const char *const *words)
{
    while (*words && !jfrf_equal(text, *words))
        words++;
    return *words;
}

static inline bool jfrf_starts_with_any(const char *text, const char *const *words)
{
    while (*words && !(*text == **words && jfrf_starts_with(text, *words)))
        words++;
    return *words;
}

/* In upper or lower case. */
static inline bool jfrf_has_any(const char *text, const char *const *words)
{
    while (*words && !strcasestr(text, *words))
        words++;
    return *words;
}

#endif
