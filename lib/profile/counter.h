/* Counts samples into a tally, wherever they came from.
 *
 * Samples are first added up in cells. Then each distinct stack is loaded and walked once, with the
 * amount of all its samples, so the work follows the stacks and not the events. */
#ifndef JFRF_PROFILE_COUNTER_H
#define JFRF_PROFILE_COUNTER_H

#include "profile/tally.h"
#include "profile/traits.h"

/* Replaces `frames` with those of a stack, leaf first, and tells whether it is truncated. */
typedef bool jfrf_stack_loader(void *user, uint32_t stack, jfrf_ids *frames);

typedef JFRF_ARRAY(struct jfrf_cell) jfrf_cell_list; /* in which a key may repeat */

struct jfrf_batch {
    const jfrf_cell_list *cells; /* whose `stack` is below `stack_count`, or JFRF_NONE */
    size_t stack_count;
    jfrf_stack_loader *load_stack;
    void *user;
    const char *repeated_from; /* see struct jfrf_source */
    bool may_be_wall_clock;
};

/* Working memory, used again from batch to batch. */
struct jfrf_counter {
    struct jfrf_symbols *symbols;
    const struct jfrf_request *request;
    JFRF_ARRAY(struct jfrf_counted_stack) stacks;
    JFRF_ARRAY(struct jfrf_counted_frame) frames;
    JFRF_ARRAY(struct jfrf_counted_method) methods;
    JFRF_ARRAY(jfrf_amount) types;
    JFRF_TABLE(struct jfrf_counted_group) groups;
    jfrf_ids frame_rows;
    JFRF_TABLE(struct jfrf_counted_row) rows;
    JFRF_ARRAY(uint8_t) names; /* verdicts on threads and states */
    uint32_t stamp;            /* numbers the stacks, to count a method once in each */
    jfrf_ids stack;
    struct jfrf_buffer scratch;
};

/* Call this whenever the symbols have been reset. */
void jfrf_counter_start(struct jfrf_counter *counter, struct jfrf_symbols *symbols,
                        const struct jfrf_request *request);
void jfrf_counter_release(struct jfrf_context *context, struct jfrf_counter *counter);

void jfrf_count(struct jfrf_counter *counter, const struct jfrf_batch *batch,
                struct jfrf_tally *tally);

/* The filters other than time, for those who want samples one by one. */
bool jfrf_counter_wants_thread(struct jfrf_counter *counter, uint32_t thread);
bool jfrf_counter_wants_cell(struct jfrf_counter *counter, const struct jfrf_cell_key *key);
bool jfrf_counter_wants_stack(struct jfrf_counter *counter, const jfrf_ids *frames);
bool jfrf_stack_repeats(const struct jfrf_symbols *symbols, const jfrf_ids *frames,
                        const char *repeated_from);

#endif
