/* The limits on input. docs/command-line.md lists them for users. */
#ifndef JFRF_BASE_LIMITS_H
#define JFRF_BASE_LIMITS_H

#include <jfrframes/core.h>

enum jfrf_limit {
    JFRF_LIMIT_CHUNK_SIZE,
    JFRF_LIMIT_TYPES,
    JFRF_LIMIT_NESTING,
    JFRF_LIMIT_STACK_DEPTH,
    JFRF_LIMIT_STRING_LENGTH,
    JFRF_LIMIT_FRAME_TYPES,
    JFRF_LIMIT_EXPANSION,
    JFRF_LIMIT_REFERENCES,
    JFRF_LIMIT_CONSTANTS,
    JFRF_LIMIT_FIELD_VALUES,
    JFRF_LIMITS
};

struct jfrf_limit_info {
    const char *name; /* as in `--limit NAME=VALUE` */
    const char *excess;
    uint64_t standard, highest;
};

extern const struct jfrf_limit_info jfrf_limit_infos[JFRF_LIMITS];

/* Whether text of `size` bytes may be written for so many `items`, such as frames. It is the limit
 * on references: each item takes a few bytes of input, yet can spell out a name of any length. */
static inline bool jfrf_text_is_within_limit(const uint64_t *limits, uint64_t size, uint64_t items)
{
    enum { BYTES_PER_ITEM = 16, BYTES_BESIDES = 1 << 20 };
    uint64_t most;
    return __builtin_mul_overflow(items * BYTES_PER_ITEM + BYTES_BESIDES,
                                  limits[JFRF_LIMIT_REFERENCES], &most) ||
           size <= most;
}

/* Fails with JFRF_LIMIT_EXCEEDED, naming the limit and the option that raises it. */
jfrf_status jfrf_fail_limit(jfrf_error *error, const uint64_t *limits, enum jfrf_limit limit);

#endif
