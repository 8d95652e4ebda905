#include "analysis/rule.h"

/* Less than this moves no share by a point. */
static const double least_share = 0.01;

static bool apply(struct jfrf_rule_input *c)
{
    uint64_t lost = (uint64_t)jfrf_fact_or(c->facts, JFRF_FACT_LOST_SAMPLES, 0);
    double share = jfrf_share(lost, lost + c->samples);
    return share < least_share ||
           jfrf_raise(
               c,
               (struct jfrf_rule_finding){
                   .cost = share,
                   .message = jfrf_phrase(c, "The JVM lost %s CPU-time samples (%s).",
                                          jfrf_grouped(lost).text, jfrf_percent(share).text),
                   .advice = "Sample less often, with the throttle setting of jdk.CPUTimeSample.",
               });
}

const struct jfrf_rule jfrf_lost_samples_rule = {"lost-samples", false, JFRF_NEEDS_NOTHING, apply,
                                                 ""};
