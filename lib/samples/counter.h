/* Counts samples into a tally, wherever they came from.
 *
 * Samples are first added up in cells. Then each distinct stack is loaded and walked once, with the
 * amount of all its samples, so the work follows the stacks and not the events. */
#ifndef JFRF_SAMPLES_COUNTER_H
#define JFRF_SAMPLES_COUNTER_H

#include "samples/stack_totals.h"

typedef JFRF_ARRAY(struct jfrf_group) jfrf_group_list; /* in which a key may repeat */

struct jfrf_batch {
    const jfrf_group_list *cells; /* whose `stack` is below `stack_count`, or JFRF_NONE */
    size_t stack_count;
    /* Fills an empty run with the first of `stacks`, and with as many more as it likes. */
    void (*load_stacks)(void *user, const uint32_t *stacks, size_t count,
                        struct jfrf_stack_run *run);
    void *user;
    /* May be NULL. It is told which stacks will be loaded, and may choose their order. */
    void (*arrange_stacks)(void *user, jfrf_ids *stacks);
    const char *repeated_from; /* see struct jfrf_sampler_type */
    jfrf_amount filtered_out;  /* before the cells were made */
    bool may_be_wall_clock;
    bool is_of_chunk; /* whose symbols list their stacks */
};

/* Working memory, used again from batch to batch. */
struct jfrf_counter {
    struct jfrf_symbols *symbols;
    const struct jfrf_request *request;
    struct jfrf_stack_totals walk;
    JFRF_ARRAY(jfrf_amount) amounts;               /* by stack */
    JFRF_ARRAY(struct jfrf_stack_result) outcomes; /* likewise */
    jfrf_ids kept_ids; /* likewise: among the symbols' stacks, if cells keep more than those */
    JFRF_TABLE(struct jfrf_counted_group) groups;
    JFRF_ARRAY(uint8_t) names; /* verdicts on threads and states */
    jfrf_ids order, frames;
    struct jfrf_stack_run run;
};

/* Call this whenever the symbols have been reset. */
void jfrf_counter_start(struct jfrf_counter *counter, struct jfrf_symbols *symbols,
                        const struct jfrf_request *request);
void jfrf_counter_release(struct jfrf_context *context, struct jfrf_counter *counter);

/* The tally is left without whole indexes, and its keys may repeat: it is fit only to be merged. */
void jfrf_count_batch(struct jfrf_counter *counter, const struct jfrf_batch *batch,
                      struct jfrf_sample_counts *tally);

/* The filters on threads and states, for those who want samples one by one. */
bool jfrf_counter_wants_thread(struct jfrf_counter *counter, uint32_t thread);
bool jfrf_counter_wants_cell(struct jfrf_counter *counter, const struct jfrf_group_key *key);

#endif
