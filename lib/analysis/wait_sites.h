/* Puts together what the stats say of the sites at which threads wait. */
#ifndef JFRF_ANALYSIS_WAIT_SITES_H
#define JFRF_ANALYSIS_WAIT_SITES_H

#include "jvm/stats.h"
#include "jvm/wait_kinds.h"

/* A detail that is unknown, or that holds for under half of the time, is "". */
struct jfrf_wait_site {
    enum jfrf_wait_kind kind;
    const char *line, *caller, *target;
    bool is_own;   /* the line is the user's, and not a library's */
    bool is_local; /* it mostly reads from a peer on this host */
    uint32_t pool; /* a name: the one with the most time, however little */
    jfrf_amount amount;
    uint64_t longest_ns; /* 0 if unknown */
    const char *holder;  /* "in a socket read from db:5432, at Rates.fetch:17" */
    uint64_t holder_ns;
};

/* Of a count of "waits.sites". Its kind is JFRF_NO_WAIT if the count is not of one site. */
struct jfrf_wait_site jfrf_describe_site(const jfrf_stats *stats,
                                         const struct jfrf_symbols *symbols,
                                         const struct jfrf_count *site);

/* A name's weight in a stat by name. */
uint64_t jfrf_weight_by_name(const jfrf_stats *stats, const struct jfrf_symbols *symbols,
                             const char *stat, uint32_t name);

/* Appends what a site waited on: a peer or a path as it is, and a class without its package. */
void jfrf_put_target(struct jfrf_buffer *out, const struct jfrf_wait_site *site);

#endif
