/* The heaviest line and class of one input's samples of a kind, for the rules to name. */
#ifndef JFRF_PROFILE_TOP_SITES_H
#define JFRF_PROFILE_TOP_SITES_H

#include "samples/sample_counts.h"
#include "samples/sampler_types.h"

struct jfrf_top_sites {
    jfrf_profile_kind kind;
    jfrf_amount samples;

    uint32_t method; /* 0 if no sample has a line of the user's code */
    uint32_t site;   /* a name: that line, with its main callee and caller */
    double line_share;

    uint32_t class_name; /* 0 if no sample has a class */
    double class_share;
};

struct jfrf_top_sites jfrf_find_top_sites(const struct jfrf_sample_counts *samples,
                                          const struct jfrf_sampler_type *sampler,
                                          struct jfrf_symbols *symbols);

#endif
