/* Where a kind of profile differs from the stacks that were recorded: it leaves some out, and cuts
 * frames that are no work of the program's off others. */
#ifndef JFRF_SAMPLES_STACK_EDITS_H
#define JFRF_SAMPLES_STACK_EDITS_H

#include "samples/sampler_types.h"
#include "samples/stack_totals.h"

typedef JFRF_ARRAY(struct jfrf_frame_key) jfrf_frame_keys;

/* Working memory, used again from batch to batch. */
struct jfrf_stack_editor {
    struct jfrf_symbols *symbols;
    const struct jfrf_sampler_type *sampler;
    bool is_active;                   /* most batches need no edit, and their runs pass untouched */
    bool has_edited;                  /* since it began */
    jfrf_frame_keys recorded, edited; /* the last stack, root first */
    struct jfrf_stack_run run;
    JFRF_ARRAY(uint8_t) statuses; /* by stack of the run: JFRF_COUNTED, or why it is left out */
};

/* `sampler` is NULL for stacks that stay as recorded. */
void jfrf_stack_editor_begin(struct jfrf_stack_editor *editor, struct jfrf_symbols *symbols,
                             const struct jfrf_sampler_type *sampler);
void jfrf_stack_editor_release(struct jfrf_context *context, struct jfrf_stack_editor *editor);

/* Gives the run that `totals` should go on with. A stack that is left out is empty in it. The class
 * of each stack's samples is `classes[numbers[i]]`, if the sampler `starts_in_constructors`.
 * `totals` may be NULL after jfrf_resolve_all_methods(), for the first run then shows what to edit.
 */
const struct jfrf_stack_run *jfrf_edit_stacks(struct jfrf_stack_editor *editor,
                                              const struct jfrf_stack_totals *totals,
                                              const struct jfrf_stack_run *run,
                                              const uint32_t *numbers, const uint32_t *classes);

JFRF_INLINE enum jfrf_stack_status jfrf_edited_status(const struct jfrf_stack_editor *editor,
                                                      size_t stack)
{
    return editor->is_active ? editor->statuses.items[stack] : JFRF_COUNTED;
}

/* Whether a sample's stack can decide that it does not count. */
static inline bool jfrf_leaves_stacks_out(const struct jfrf_sampler_type *sampler)
{
    return sampler && (sampler->repeated_from || sampler->may_wait_for_work);
}

#endif
