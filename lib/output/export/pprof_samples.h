/* A profile's stacks as pprof sees them, in an order that depends on their names alone. */
#ifndef JFRF_OUTPUT_EXPORT_PPROF_SAMPLES_H
#define JFRF_OUTPUT_EXPORT_PPROF_SAMPLES_H

#include "frames/named_fields.h"
#include "profile/profile.h"

struct jfrf_pprof_sample {
    const uint32_t *locations; /* by frame, the same for every sample */
    struct jfrf_stack stack;
    const char *thread, *leaf_type;
    const struct jfrf_symbols *symbols;
    struct jfrf_pairs fields;
    const char *by_value; /* of the state or the class, if `by` names that; else "" */
    jfrf_amount amount;
};

struct jfrf_pprof_samples {
    jfrf_ids locations; /* by frame; those with one method and line share a number, from 1 */
    JFRF_ARRAY(struct jfrf_pprof_sample) samples; /* those that have a stack */
};

struct jfrf_pprof_samples jfrf_pprof_samples_of(struct jfrf_context *context,
                                                const jfrf_profile *profile);
void jfrf_pprof_samples_release(struct jfrf_context *context, struct jfrf_pprof_samples *all);

#endif
