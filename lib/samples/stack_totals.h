/* Goes from stack to stack, adding up each method's, type's and row's total. A frame that many
 * stacks share is opened and closed once, and gets what was counted in between. */
#ifndef JFRF_SAMPLES_STACK_TOTALS_H
#define JFRF_SAMPLES_STACK_TOTALS_H

#include "request/filters.h"
#include "samples/row_totals.h"

/* A frame of the current stack. */
struct jfrf_open_frame {
    jfrf_amount before; /* what had been counted when it was opened */
    struct jfrf_frame_key frame;
    size_t total_offset; /* where its amount goes: see struct jfrf_method_total */
    uint32_t code_depth; /* of the own or library's frame nearest the leaf, or 0 */
    uint32_t traits;     /* of the stack up to here */
};

enum jfrf_stack_status {
    JFRF_FILTERED_OUT,
    /* These two are not even among the unfiltered. */
    JFRF_REPEATED, /* it repeats another event */
    JFRF_IDLE,     /* it waits for work */
    JFRF_NO_FRAMES,
    JFRF_COUNTED
};

/* Whether the samples are part of the measure. */
JFRF_INLINE bool jfrf_status_counts(unsigned status)
{
    return status == JFRF_COUNTED || status == JFRF_NO_FRAMES;
}

/* What became of a stack's samples. */
struct jfrf_stack_result {
    uint32_t leaf_method;
    uint16_t leaf_type;
    uint8_t work;   /* enum jfrf_work */
    uint8_t status; /* enum jfrf_stack_status */
};

/* What is asked of the stacks that follow. */
struct jfrf_stack_task {
    bool keeps_methods;   /* otherwise only the application's lines are counted */
    bool needs_frame_ids; /* for jfrf_stack_totals_frames() and jfrf_stack_totals_list() */
    bool needs_lines;     /* in those frames */
};

/* What the latest line or outline has got, by the leaf's type, and has not yet handed on. */
struct jfrf_latest_line {
    struct jfrf_count_key key; /* with type 0 */
    uint32_t types;            /* a bit for each amount in use */
    jfrf_amount amounts[32];
};

/* Working memory, used again from batch to batch. */
struct jfrf_stack_totals {
    struct jfrf_symbols *symbols;
    const struct jfrf_request *request;
    struct jfrf_stack_task task;
    bool has_rows, has_filters;
    struct jfrf_pending_counts pending;

    JFRF_ARRAY(struct jfrf_open_frame) open; /* root first, after one that is no frame */
    size_t depth;
    bool is_truncated;
    jfrf_amount counted;
    const struct jfrf_stack_run *run;
    const struct jfrf_frame_key *next_frame; /* of the run */

    jfrf_ids ids;        /* of the current stack's frames, root first */
    size_t listed_depth; /* up to here, the stack is the one that was listed last */
    jfrf_ids run_ids;
    jfrf_ids lineless_ids; /* plus one, by method and by the commonest types */

    JFRF_ARRAY(struct jfrf_method_total) methods; /* by id plus one, after one that is ignored */
    JFRF_ARRAY(jfrf_amount) selves;               /* likewise */
    JFRF_ARRAY(jfrf_amount) types;
    JFRF_ARRAY(jfrf_amount) depths; /* two for each: whole and truncated */
    size_t depths_used;
    struct jfrf_row_totals rows;
    struct jfrf_latest_line app_line, outline;
    /* That outline holds while the stack keeps its innermost own frame, and that has this callee.
     */
    size_t outlined_depth;
    uint32_t outlined_callee;
    struct jfrf_interned packages; /* the top ones of own code */
    jfrf_ids package_ids;          /* plus one, as `methods`; 0 for other code */
    struct jfrf_buffer scratch;
};

/* Call this whenever the symbols have been reset. */
void jfrf_stack_totals_start(struct jfrf_stack_totals *totals, struct jfrf_symbols *symbols,
                             const struct jfrf_request *request);
void jfrf_stack_totals_release(struct jfrf_context *context, struct jfrf_stack_totals *totals);

/* Begins with an empty stack. `target` takes the counts, and may be NULL if none will be made. */
void jfrf_stack_totals_begin(struct jfrf_stack_totals *totals, struct jfrf_stack_task task,
                             jfrf_counts *target);

/* Gets ready for a run's stacks, and tells whether it may go on to them. */
bool jfrf_stack_totals_prepare(struct jfrf_stack_totals *totals, const struct jfrf_stack_run *run);

/* Moves to the run's next stack, and tells what would become of its samples. */
enum jfrf_stack_status jfrf_stack_totals_visit(struct jfrf_stack_totals *totals,
                                               const struct jfrf_stack_change *change);

/* Moves on likewise, and counts samples of that stack unless they are left out. */
struct jfrf_stack_result jfrf_stack_totals_count(struct jfrf_stack_totals *totals,
                                                 const struct jfrf_stack_change *change,
                                                 const jfrf_amount *amount);

/* Closes every frame, and hands on what was counted: methods' own counts to `counted`, and the
 * others to the target. */
void jfrf_stack_totals_end(struct jfrf_stack_totals *totals, struct jfrf_counted *counted);

/* The first replaces `ids` with the current stack's frames, leaf first. The second appends the
 * stack to a list, and returns its number there. */
void jfrf_stack_totals_frames(struct jfrf_stack_totals *totals, jfrf_ids *ids);
uint32_t jfrf_stack_totals_list(struct jfrf_stack_totals *totals, struct jfrf_stack_list *list);

#endif
