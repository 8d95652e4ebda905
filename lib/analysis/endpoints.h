/* Reads the requests of each endpoint from a profile's or an input's stats. */
#ifndef JFRF_ANALYSIS_ENDPOINTS_H
#define JFRF_ANALYSIS_ENDPOINTS_H

#include "aggregate/endpoints.h"
#include "jvm/stats.h"

#include <jfrframes/analysis.h>

/* The counts of one endpoint, in the order of their tables and numbers. */
struct jfrf_endpoint_counts {
    const struct jfrf_count *items;
    size_t count;
    jfrf_endpoint figures;
};

struct jfrf_endpoints {
    JFRF_ARRAY(struct jfrf_endpoint_counts) all; /* those with the most time first */
    jfrf_count_list counts;
};

struct jfrf_endpoints jfrf_endpoints_of(struct jfrf_context *context, const jfrf_stats *stats,
                                        const struct jfrf_symbols *symbols);
void jfrf_endpoints_release(struct jfrf_context *context, struct jfrf_endpoints *endpoints);

/* Of one table: the sum in the bands from `first` up to `end`; the largest weight from `first`. */
jfrf_amount jfrf_endpoint_sum(const struct jfrf_endpoint_counts *endpoint,
                              enum jfrf_endpoint_table table, unsigned first, unsigned end);
uint64_t jfrf_endpoint_most(const struct jfrf_endpoint_counts *endpoint,
                            enum jfrf_endpoint_table table, unsigned first);

#endif
