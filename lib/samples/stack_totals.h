/* Walks from stack to stack, adding up each method's, type's and row's total. A frame that many
 * stacks share is entered and left once, and gets what was counted in between. */
#ifndef JFRF_SAMPLES_STACK_TOTALS_H
#define JFRF_SAMPLES_STACK_TOTALS_H

#include "request/classify.h"
#include "samples/row_totals.h"

/* A frame of the current stack. */
struct jfrf_open_frame {
    jfrf_amount before; /* what had been counted when it was entered */
    struct jfrf_frame_key frame;
    size_t claim;       /* its method's, or 0 if a level below has that */
    uint32_t app_level; /* of the application's frame nearest the leaf, or 0 */
    uint32_t traits;    /* of the stack up to here */
};

/* What became of a stack's samples. */
struct jfrf_stack_result {
    uint32_t leaf_method;
    uint16_t leaf_type;
    uint8_t work;
    enum {
        JFRF_FILTERED_OUT,
        JFRF_REPEATED,
        JFRF_EMPTY,
        JFRF_COUNTED
    } __attribute__((packed)) fate;
};

/* Working memory, used again from batch to batch. */
struct jfrf_stack_totals {
    struct jfrf_symbols *symbols;
    const struct jfrf_request *request;
    struct jfrf_pending_counts postings; /* its tally may be NULL while nothing is counted */
    bool has_own_rows, has_filters;
    const char *repeated_from; /* see struct jfrf_sampler_type */

    JFRF_ARRAY(struct jfrf_open_frame) levels; /* root first, above a level 0 that is no frame */
    size_t depth;
    bool needs_ids;      /* of frames; it may be set while the stack is empty */
    bool needs_lines;    /* in those frames; likewise */
    jfrf_ids ids;        /* root first */
    size_t listed_depth; /* up to here, the stack is the one that was listed last */
    jfrf_ids run_ids;
    jfrf_ids lineless_ids; /* plus one, by method and by the commonest types */
    const struct jfrf_stack_run *run;
    const struct jfrf_frame_key *next_frame; /* of the run */
    bool is_truncated;
    jfrf_amount counted;

    JFRF_ARRAY(struct jfrf_walked_method) methods; /* by id plus one, after one that is ignored */
    JFRF_ARRAY(jfrf_amount) selves;                /* likewise */
    JFRF_ARRAY(jfrf_amount) types;
    JFRF_ARRAY(jfrf_amount) depths; /* two for each: whole and truncated */
    size_t depths_used;
    struct jfrf_row_totals rows; /* if it has its own */
    struct jfrf_count app_line;  /* the last stack's, not yet in the tally */
    struct jfrf_buffer scratch;
};

/* Call this whenever the symbols have been reset. */
void jfrf_stack_totals_start(struct jfrf_stack_totals *walk, struct jfrf_symbols *symbols,
                             const struct jfrf_request *request);
void jfrf_stack_totals_release(struct jfrf_context *context, struct jfrf_stack_totals *walk);

/* Readies the walk for a run's stacks, and tells whether it may go on to them. */
bool jfrf_stack_totals_prepare(struct jfrf_stack_totals *walk, const struct jfrf_stack_run *run);

/* Moves to the run's next stack. */
void jfrf_stack_totals_on(struct jfrf_stack_totals *walk, struct jfrf_stack_change change);

/* Moves on likewise, and counts samples of that stack if it is wanted. */
struct jfrf_stack_result jfrf_stack_totals_count(struct jfrf_stack_totals *walk,
                                                 const struct jfrf_stack_change *change,
                                                 const jfrf_amount *amount);

/* Leaves every frame, and moves all that was counted into the tally, whose index then lacks some of
 * its entries. */
void jfrf_stack_totals_finish(struct jfrf_stack_totals *walk);

static inline const struct jfrf_open_frame *
jfrf_stack_totals_leaf(const struct jfrf_stack_totals *walk)
{
    return &walk->levels.items[walk->depth];
}

/* These two need `needs_ids`. The first replaces `ids` with the stack's frames, leaf first; the
 * second adds the stack to the symbols' list, and returns its id. */
void jfrf_stack_totals_frames(struct jfrf_stack_totals *walk, jfrf_ids *ids);
uint32_t jfrf_stack_totals_list(struct jfrf_stack_totals *walk);

/* Whether the current stack passes the filters on frames. */
bool jfrf_stack_totals_is_wanted(const struct jfrf_stack_totals *walk);

/* Whether its leaf is of the class `repeated_from`. */
bool jfrf_stack_totals_repeats(const struct jfrf_stack_totals *walk);

#endif
