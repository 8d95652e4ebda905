/* A measure from the inside: one kind of profile, added up over all the inputs. */
#ifndef JFRF_PROFILE_MEASURE_H
#define JFRF_PROFILE_MEASURE_H

#include "profile/tables.h"
#include "samples/samplers.h"

struct jfrf_measure_counts {
    jfrf_measure measure;                    /* first, so that the public pointer leads here */
    jfrf_profile_kind key;                   /* see jfrf_measure_key() */
    const struct jfrf_sampler_type *sampler; /* gives the kind and unit; NULL without samples */
    bool lacks_samples;                      /* some input's could not be added */

    /* Saved profiles can have different intervals. They stay apart until the end, so that their
     * order does not matter. */
    JFRF_ARRAY(struct jfrf_sample_counts) by_interval;

    /* Once it is finished. */
    struct jfrf_sample_counts samples;
    struct jfrf_tables tables;
};

/* Adds an input's samples, and leaves those empty. Where units differ, only the best is kept. */
void jfrf_measure_add(struct jfrf_measure_counts *measure, const struct jfrf_sampler_type *sampler,
                      struct jfrf_sample_counts *samples, struct jfrf_symbols *symbols,
                      struct jfrf_keep keep);

void jfrf_measure_finish(struct jfrf_measure_counts *measure, bool is_main,
                         const struct jfrf_request *request, struct jfrf_symbols *symbols);

void jfrf_measure_release(struct jfrf_context *context, struct jfrf_measure_counts *measure);

#endif
