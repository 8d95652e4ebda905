/* Reads one sampler's events in a chunk into groups, and cuts them to the time filter. */
#ifndef JFRF_SAMPLES_INTAKE_H
#define JFRF_SAMPLES_INTAKE_H

#include "samples/corrections.h"
#include "samples/durations.h"
#include "samples/thinning.h"
#include "samples/timed_samples.h"

/* Some of a sampler's events, which the settings of earlier chunks will treat alike. */
struct jfrf_intake_part {
    jfrf_group_list groups;
    struct jfrf_timed_samples timed; /* if the request keeps ticks; from jfrf_take_in_all() */
    jfrf_duration_list durations;    /* for rows by a field */
    struct jfrf_intake_sums {
        jfrf_amount all, in_window;
        int64_t first_ns, last_ns; /* in the window */
    } sums;
    int64_t covered_ns; /* the time in which it took samples */
};

/* A sampler that awaits settings has two parts, by jfrf_has_default_state(). One with a least
 * weight has a part for each power of two. Any other has one. */
enum { JFRF_MOST_INTAKE_PARTS = 65 };

/* Working memory, used again from sampler to sampler. */
struct jfrf_intake {
    struct jfrf_intake_part parts[JFRF_MOST_INTAKE_PARTS];

    bool joins_groups;      /* not worth trying where most samples have a stack of their own */
    int64_t bucket;         /* the last sample's */
    jfrf_ids recent_groups; /* by hash */
    struct jfrf_thinning thinning;
};

void jfrf_take_in_all(struct jfrf_intake *intake, const struct jfrf_sample_source *source,
                      const struct jfrf_corrections *corrections);

/* Groups only some picks, for a sampler that has one part. `rival_weight` is that of the samplers
 * that share its measure, and an infinite one says that it will probably be passed over. */
void jfrf_take_in_thinned(struct jfrf_intake *intake, const struct jfrf_sample_source *source,
                          const struct jfrf_corrections *corrections, double rival_weight);

/* As `covered_ns` without a time filter, but from a few events that are spread through the file. */
int64_t jfrf_estimate_coverage(struct jfrf_open_chunk *open, const struct jfrf_type *event);

void jfrf_intake_release(struct jfrf_context *context, struct jfrf_intake *intake);

bool jfrf_has_default_state(const struct jfrf_symbols *symbols,
                            const struct jfrf_sampler_type *sampler, uint32_t fields);

#endif
