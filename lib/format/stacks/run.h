/* Stacks in a row, each as a change to the one before. */
#ifndef JFRF_FORMAT_STACKS_RUN_H
#define JFRF_FORMAT_STACKS_RUN_H

#include "base/array.h"

struct jfrf_frame_key {
    uint32_t method;
    uint32_t type;
    int32_t line; /* 0 if unknown */
    int32_t bci;  /* -1 if unknown */
};

/* Writers differ on how they say "unknown". */
static inline struct jfrf_frame_key jfrf_frame_of(uint32_t method, uint32_t type, bool has_lines,
                                                  int32_t line, int32_t bci)
{
    return (struct jfrf_frame_key){method, type, has_lines ? JFRF_MAX(line, 0) : 0,
                                   has_lines ? JFRF_MAX(bci, -1) : -1};
}

struct jfrf_stack_change {
    uint32_t kept;  /* frames at the root */
    uint32_t fresh; /* frames that replace the others */
    bool is_truncated;
};

typedef JFRF_ARRAY(struct jfrf_stack_change) jfrf_stack_changes;

struct jfrf_stack_run {
    jfrf_stack_changes changes;
    JFRF_ARRAY(struct jfrf_frame_key) frames; /* the fresh ones of each, leaf first */
};

#endif
