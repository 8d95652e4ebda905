/* A short stack has only the frames by which a diff tells a shift (analysis/diff/shifts.h): the
 * leaf, the user's line with its callee and its caller, and those that the line is inlined in.
 * Very many stacks have the same short one. */
#ifndef JFRF_SAMPLES_SHORT_STACKS_H
#define JFRF_SAMPLES_SHORT_STACKS_H

#include "request/own_code.h"
#include "samples/stack_edits.h"

/* Working memory, used again from batch to batch. */
struct jfrf_stack_shortener {
    struct jfrf_site_rule rule;
    jfrf_frame_keys frames; /* of the last stack, root first */
};

/* Call this whenever the symbols have been reset. */
void jfrf_stack_shortener_start(struct jfrf_stack_shortener *shortener,
                                const struct jfrf_symbols *symbols,
                                const struct jfrf_request *request);
void jfrf_stack_shortener_release(struct jfrf_context *context,
                                  struct jfrf_stack_shortener *shortener);

/* As jfrf_stack_totals_list(), for a stack that has frames. */
uint32_t jfrf_list_short_stack(struct jfrf_stack_shortener *shortener,
                               struct jfrf_stack_totals *totals, struct jfrf_stack_list *list);

#endif
