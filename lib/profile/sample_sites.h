/* The sites of samples: each line of the user's own code, with its callee and its main caller. */
#ifndef JFRF_PROFILE_SAMPLE_SITES_H
#define JFRF_PROFILE_SAMPLE_SITES_H

#include "request/own_code.h"
#include "samples/sample_counts.h"

/* Adds the site of each outline of an input's samples. */
void jfrf_choose_sites(struct jfrf_sample_counts *samples, struct jfrf_site_rule *rule,
                       struct jfrf_symbols *symbols);

struct jfrf_sample_site {
    struct jfrf_site_key {
        uint32_t method;
        int32_t line;
        uint64_t callee; /* a name, which overloads share; or 0 */
    } key;
    jfrf_amount amount;
    uint32_t caller; /* a name, or 0 unless one has over half of the amount */
};

typedef JFRF_TABLE(struct jfrf_sample_site) jfrf_sample_sites;

/* Of a count in JFRF_SITES. */
struct jfrf_site_key jfrf_site_key_of(const struct jfrf_count *count, struct jfrf_symbols *symbols);

/* With `by_count`, each sample weighs 1. */
jfrf_sample_sites jfrf_sum_sites(const struct jfrf_sample_counts *samples, bool by_count,
                                 struct jfrf_symbols *symbols);

#endif
