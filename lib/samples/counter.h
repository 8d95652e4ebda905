/* Counts samples, whether they come from a chunk, a saved profile or a caller.
 *
 * Samples are first added up by stack. Then each distinct stack is loaded and totalled once, with
 * the amount of all its samples, so the work follows the stacks and not the events. */
#ifndef JFRF_SAMPLES_COUNTER_H
#define JFRF_SAMPLES_COUNTER_H

#include "samples/durations.h"
#include "samples/short_stacks.h"

/* Stacks that are known by their numbers, from 0, until they are needed. */
struct jfrf_stack_source {
    size_t count;
    void *user;
    /* Fills an empty run with the first of `stacks`, and with as many more as it likes. */
    void (*load)(void *user, const uint32_t *stacks, size_t count, struct jfrf_stack_run *run);
    /* May be NULL. It is told which stacks will be loaded, and may choose their order. */
    void (*arrange)(void *user, jfrf_ids *stacks);
};

struct jfrf_batch {
    const jfrf_group_list *groups; /* whose stacks are numbers in `stacks`, or JFRF_NONE */
    struct jfrf_stack_source stacks;
    struct jfrf_time_axis axis;
    struct jfrf_keep keep;
    const struct jfrf_sampler_type
        *estimated;                         /* whose stacks to edit; NULL keeps them as recorded */
    jfrf_amount filtered_out, idle;         /* before the groups were made */
    const struct jfrf_timed_samples *timed; /* the same samples with their own times, or NULL */
    const jfrf_duration_list *durations;    /* likewise, with how long each took */
    bool may_be_wall_clock;
    bool is_thinned;
};

/* Working memory, used again from batch to batch. */
struct jfrf_counter {
    struct jfrf_symbols *symbols;
    const struct jfrf_request *request;
    struct jfrf_filters filters;
    struct jfrf_stack_totals totals;
    struct jfrf_stack_editor editor;
    struct jfrf_stack_shortener shortener;
    jfrf_counts counts;
    /* By stack. A batch may use few of very many, so it leaves these zeroed for the next. */
    JFRF_ARRAY(jfrf_amount) amounts;
    JFRF_ARRAY(struct jfrf_stack_result) results;
    JFRF_ARRAY(uint64_t) wanted; /* a bit for each that must be loaded */

    jfrf_ids classes; /* by stack, if the editor needs them */
    jfrf_ids listed;  /* by stack: its number among the counted, if groups have more than a stack */
    JFRF_TABLE(struct jfrf_leaf_group) leaves;
    jfrf_ids order;
    struct jfrf_stack_run run;
};

/* Call this whenever the symbols have been reset. */
void jfrf_counter_start(struct jfrf_counter *counter, struct jfrf_symbols *symbols,
                        const struct jfrf_request *request);
void jfrf_counter_release(struct jfrf_context *context, struct jfrf_counter *counter);

/* `counted` starts zeroed. */
void jfrf_count_batch(struct jfrf_counter *counter, const struct jfrf_batch *batch,
                      struct jfrf_counted *counted);

/* Counts a batch straight into sample counts that have the counter's own symbols. */
void jfrf_count_batch_into(struct jfrf_counter *counter, const struct jfrf_batch *batch,
                           struct jfrf_sample_counts *samples);

#endif
