/* The stacks of two runs, with their methods matched by name. */
#ifndef JFRF_ANALYSIS_DIFF_STACKS_H
#define JFRF_ANALYSIS_DIFF_STACKS_H

#include "profile/profile.h"

enum jfrf_side { JFRF_BEFORE, JFRF_AFTER, JFRF_SIDES };

/* The main measure of a profile, or what one input gave to it. */
struct jfrf_run_stacks {
    const struct jfrf_profile *profile;
    const jfrf_recording *recording;
    jfrf_counts stacks; /* a key's `symbol` is a stack */
    jfrf_amount whole;
    double evidence;     /* what the samples are worth, in even ones */
    jfrf_ids method_ids; /* by method; 0 until it is needed */
};

/* Set `context` and leave the rest zero. */
struct jfrf_stack_pair {
    struct jfrf_context *context;
    struct jfrf_run_stacks sides[JFRF_SIDES];
    struct jfrf_interned methods; /* class, name and descriptor, with a NUL between */
};

/* `input` may be NULL. The profile needs stacks, and for an input JFRF_DETAIL_ALL. */
void jfrf_stack_pair_add(struct jfrf_stack_pair *pair, enum jfrf_side side,
                         const struct jfrf_profile *profile,
                         const struct jfrf_input_summary *input);

/* The id that a side's method has in the pair, from 1; or 0 if memory has run out. */
uint32_t jfrf_paired_method(struct jfrf_stack_pair *pair, enum jfrf_side side, uint32_t method);

/* Only the names are filled in. */
jfrf_row jfrf_paired_row(const struct jfrf_stack_pair *pair, uint32_t id);

static inline double jfrf_paired_share(const struct jfrf_stack_pair *pair, enum jfrf_side side,
                                       jfrf_amount amount)
{
    return jfrf_share(amount.weight, pair->sides[side].whole.weight);
}

/* How a share moved, and the variance that sampling gives that. */
struct jfrf_move {
    double size, variance;
};

struct jfrf_move jfrf_paired_move(const struct jfrf_stack_pair *pair,
                                  const jfrf_amount amounts[JFRF_SIDES]);

void jfrf_stack_pair_release(struct jfrf_stack_pair *pair);

#endif
