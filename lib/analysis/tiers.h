/* What the rules on the JIT compiler share: which code ran in the interpreter, and when. */
#ifndef JFRF_ANALYSIS_TIERS_H
#define JFRF_ANALYSIS_TIERS_H

#include "analysis/rule.h"

static inline double jfrf_interpreted_share(const struct jfrf_rule_input *c)
{
    return jfrf_share(c->cpu->measure.leaves[JFRF_INTERPRETED].count, c->samples);
}

/* The interpreted share of the slices from `first` up to `end`. */
double jfrf_interpreted_between(const struct jfrf_cpu_summary *cpu, size_t first, size_t end);

/* Whether nearly all of a method's own samples are interpreted, and not just for a moment. */
bool jfrf_stays_interpreted(const struct jfrf_rule_input *c, const struct jfrf_hot_method *hot);

/* Whether a method is known to be too large for HotSpot to compile. */
bool jfrf_is_huge(const struct jfrf_rule_input *c, const struct jfrf_hot_method *hot);

/* Whether the JVM's flags or arguments were recorded. */
bool jfrf_knows_flags(const struct jfrf_rule_input *c);

#define JFRF_EACH_HOT_METHOD(hot, c)                                                               \
    for (const struct jfrf_hot_method *(hot) = (c)->cpu->hot_methods;                              \
         (hot) < (c)->cpu->hot_methods + JFRF_HOT_METHODS && (hot)->interpreted; (hot)++)

#endif
