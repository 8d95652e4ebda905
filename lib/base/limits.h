/* The limits on input. docs/input.md lists them for users. */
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
    JFRF_LIMITS
};

struct jfrf_limit_info {
    const char *name; /* as in `--limit NAME=VALUE` */
    const char *excess;
    uint64_t standard, highest;
};

extern const struct jfrf_limit_info jfrf_limit_infos[JFRF_LIMITS];

/* Fails with JFRF_LIMIT_EXCEEDED, naming the limit and the option that raises it. */
jfrf_status jfrf_fail_limit(jfrf_error *error, const uint64_t *limits, enum jfrf_limit limit);

#endif
