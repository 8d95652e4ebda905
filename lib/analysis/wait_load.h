/* What the rules on waiting share: the worst of a class of waits, what it costs, and its words. */
#ifndef JFRF_ANALYSIS_WAIT_LOAD_H
#define JFRF_ANALYSIS_WAIT_LOAD_H

#include "analysis/rule.h"
#include "analysis/wait_sites.h"

struct jfrf_wait_load {
    struct jfrf_wait_site site; /* the heaviest; its kind is JFRF_NO_WAIT if there is none */
    jfrf_amount amount;         /* with the pool's other sites that wait on the same thing */
    bool is_estimate;           /* some of it is from samples, so its count is not of waits */
    const char *rare_target;    /* then, what the few calls that left events waited on; or NULL */
    double threads;             /* that wait, on average */
    double peak_threads;        /* in the worst half minute of a longer recording, or -1 */
    double pool_threads;        /* 0 for virtual threads */
    double share;               /* of the time that the pool's threads were busy */
};

/* A pool's time in a stat by pool. */
static inline uint64_t jfrf_pool_ns(const struct jfrf_rule_input *c, const char *stat,
                                    uint32_t pool)
{
    return jfrf_weight_by_name(c->stats, &c->profile->symbols, stat, pool);
}

/* Tells the sites that may be judged. */
typedef bool jfrf_site_filter(struct jfrf_rule_input *c, const struct jfrf_wait_site *site);

/* Of the sites that are not mainly of `pool`. `counts` may be NULL. */
struct jfrf_wait_load jfrf_worst_wait_outside(struct jfrf_rule_input *c,
                                              enum jfrf_wait_class wait_class,
                                              jfrf_site_filter *counts, uint32_t pool);

static inline struct jfrf_wait_load jfrf_worst_wait(struct jfrf_rule_input *c,
                                                    enum jfrf_wait_class wait_class,
                                                    jfrf_site_filter *counts)
{
    return jfrf_worst_wait_outside(c, wait_class, counts, JFRF_NONE);
}

/* Whether so many threads wait, for such a share of their busy time; or for a while, several times
 * as many and a quarter of the pool. */
bool jfrf_wait_is_costly(const struct jfrf_wait_load *load, double least_threads,
                         double least_share);

/* Whether a recorder of waits had its say, so that none means none. */
bool jfrf_knows_waits(const struct jfrf_rule_input *c);

/* "On average 13 of the 16 threads of exec-# wait for a lock at A.b:22, called from C.d:7 (139 s in
 * 190 waits, the longest 1.4 s)." */
const char *jfrf_wait_phrase(struct jfrf_rule_input *c, const struct jfrf_wait_load *load,
                             const char *verb);

/* " of type Ledger" or " from db:5432", or "" if that is unknown. */
const char *jfrf_target_phrase(struct jfrf_rule_input *c, const struct jfrf_wait_site *site);

/* " Its holder is mostly asleep, at A.b:3.", or "" if that is unknown. */
const char *jfrf_holder_phrase(struct jfrf_rule_input *c, const struct jfrf_wait_site *site,
                               const char *subject);

/* Whether the holder is seen in I/O at the site that `slow-io` would name. */
bool jfrf_holder_is_in_io(struct jfrf_rule_input *c, const struct jfrf_wait_site *site);

/* Raises the rule's finding, with the load's cost and figures. */
bool jfrf_raise_wait(struct jfrf_rule_input *c, const struct jfrf_wait_load *load,
                     struct jfrf_rule_finding finding);

#endif
