/* How a stack differs from the one before. */
#ifndef JFRF_FORMAT_STACK_CHANGE_H
#define JFRF_FORMAT_STACK_CHANGE_H

#include "base/array.h"

struct jfrf_stack_change {
    uint32_t kept;  /* frames at the root */
    uint32_t fresh; /* frames that replace the others */
    bool is_truncated;
};

typedef JFRF_ARRAY(struct jfrf_stack_change) jfrf_stack_changes;

#endif
