/* Resolves many of a chunk's stacks, in the best order and with the help of idle threads. Those
 * sort and decode, which needs no symbols. */
#ifndef JFRF_FRAMES_STACK_LOADER_H
#define JFRF_FRAMES_STACK_LOADER_H

#include "base/parts.h"
#include "frames/resolver.h"

/* The rest starts zeroed. */
struct jfrf_stack_loader {
    struct jfrf_resolver *resolver;
    bool needs_most_methods;

    jfrf_ids handles; /* borrowed */
    struct jfrf_parts parts;
    struct jfrf_decoded_stacks *slots; /* NULL unless the stacks are decoded in parts */
};

/* Puts `handles` in order, and borrows them until the loader is stopped. */
void jfrf_stack_loader_start(struct jfrf_stack_loader *loader, jfrf_ids *handles);

/* As jfrf_resolve_stacks(), for the handles that are left. */
void jfrf_stack_loader_next(struct jfrf_stack_loader *loader, const uint32_t *handles, size_t count,
                            struct jfrf_stack_run *run);

void jfrf_stack_loader_stop(struct jfrf_stack_loader *loader);

#endif
