/* The current stack, as a caller's `on_sample` sees it. It lies at the end of its arrays, root
 * last, so the frames that the next stack shares stay where they are. */
#ifndef JFRF_SAMPLES_GIVEN_STACK_H
#define JFRF_SAMPLES_GIVEN_STACK_H

#include "request/filters.h"

struct jfrf_given_stack {
    const struct jfrf_symbols *symbols;
    const struct jfrf_request *request;
    struct jfrf_type_table *lasting_types;
    JFRF_ARRAY(struct jfrf_given_method) methods; /* by id */
    JFRF_ARRAY(const jfrf_frame_type *) types;    /* by the chunk's number */
    struct jfrf_buffer scratch;

    JFRF_ARRAY(jfrf_frame) frames;
    jfrf_ids method_ids;
    size_t depth;
    size_t shared; /* frames that have stayed since it was last given */
};

/* For each chunk. The frames' types will come from `lasting_types`. */
void jfrf_given_stack_start(struct jfrf_given_stack *stack, const struct jfrf_symbols *symbols,
                            const struct jfrf_request *request,
                            struct jfrf_type_table *lasting_types);
void jfrf_given_stack_release(struct jfrf_context *context, struct jfrf_given_stack *stack);

/* Gets ready for a run's stacks, and tells whether it may go on to them. */
bool jfrf_given_stack_prepare(struct jfrf_given_stack *stack, const struct jfrf_stack_run *run);

/* Moves to the run's next stack, and tells whether that passes the filters. */
bool jfrf_given_stack_change(struct jfrf_given_stack *stack, const struct jfrf_stack_change *change,
                             const struct jfrf_frame_key *fresh);

/* Sets the members of a sample that hold its frames. */
void jfrf_give_frames(struct jfrf_given_stack *stack, jfrf_sample *sample);

#endif
