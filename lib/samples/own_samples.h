/* Samples that the caller gives one by one. Together they are one input. */
#ifndef JFRF_SAMPLES_OWN_SAMPLES_H
#define JFRF_SAMPLES_OWN_SAMPLES_H

#include "profile/profile.h"
#include "samples/counter.h"

/* A zeroed one is empty. Samples wait in batches, so memory does not grow with their number. */
struct jfrf_own_samples {
    struct jfrf_input_counts part;
    struct jfrf_window window;
    struct jfrf_interned stacks; /* of the batch: frame ids, then whether it is truncated */
    jfrf_group_list cells[JFRF_PROFILE_EVENT + 1];
    size_t waiting; /* frames and cells */
    jfrf_ids frames;
    struct jfrf_counter counter;
};

jfrf_status jfrf_own_samples_add(struct jfrf_own_samples *own, struct jfrf_profile *profile,
                                 const jfrf_sample *sample, jfrf_error *error);

/* Adds them to the profile, if there are any. */
void jfrf_own_samples_finish(struct jfrf_own_samples *own, struct jfrf_profile *profile);

void jfrf_own_samples_release(struct jfrf_context *context, struct jfrf_own_samples *own);

#endif
