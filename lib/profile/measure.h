/* A measure from the inside: one kind of profile, added up over all the inputs. */
#ifndef JFRF_PROFILE_MEASURE_H
#define JFRF_PROFILE_MEASURE_H

#include "profile/tables.h"
#include "samples/sampler_types.h"

/* Samples that stay apart until the end, so that the order of the inputs does not matter: those of
 * saved profiles with another interval, and each JVM's last snapshot. */
struct jfrf_measure_part {
    struct jfrf_sample_counts samples;
    uint64_t snapshot_jvm; /* 0 for samples that add up */
    int64_t snapshot_ns;
};

struct jfrf_measure_counts {
    jfrf_measure measure;                    /* first, so that the public pointer leads here */
    jfrf_profile_kind key;                   /* see jfrf_measure_key() */
    const struct jfrf_sampler_type *sampler; /* gives the kind and unit; NULL without samples */
    bool lacks_samples;                      /* some input's could not be added */

    JFRF_ARRAY(struct jfrf_measure_part) parts;

    /* Once it is finished. */
    struct jfrf_sample_counts samples;
    struct jfrf_tables tables;
};

/* Takes over an input's samples. Where units differ, only the best is kept. */
void jfrf_measure_add(struct jfrf_measure_counts *measure, const struct jfrf_sampler_type *sampler,
                      struct jfrf_measure_part part, struct jfrf_symbols *symbols,
                      struct jfrf_keep keep);

void jfrf_measure_finish(struct jfrf_measure_counts *measure, bool is_main,
                         const struct jfrf_request *request, struct jfrf_symbols *symbols);

void jfrf_measure_release(struct jfrf_context *context, struct jfrf_measure_counts *measure);

#endif
