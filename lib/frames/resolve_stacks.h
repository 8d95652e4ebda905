/* Turns a chunk's stacks into frames of symbols. */
#ifndef JFRF_FRAMES_RESOLVE_STACKS_H
#define JFRF_FRAMES_RESOLVE_STACKS_H

#include "frames/resolver.h"

/* Fills an empty run with the first of `handles`, which may be JFRF_NONE if it is the only one, and
 * perhaps with more. The run goes on from the last stack that was resolved. */
void jfrf_resolve_stacks(struct jfrf_resolver *resolver, const uint32_t *handles, size_t count,
                         struct jfrf_stack_run *run);

/* Names the frames that `decoder`, the resolver's or a copy, has just left unnamed in `run`. */
void jfrf_finish_decoded_run(struct jfrf_resolver *resolver, struct jfrf_stack_decoder *decoder,
                             struct jfrf_stack_run *run);

/* When most will be needed, resolving them in one go is faster than between stacks, whose bytes
 * push the pools out of the processor's cache. */
void jfrf_resolve_all_methods(struct jfrf_resolver *resolver);

#endif
