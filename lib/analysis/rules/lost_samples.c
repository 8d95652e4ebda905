#include "analysis/rule.h"

/* Less than this moves no share by a point. */
static const double least_share = 0.01;

static bool apply(struct jfrf_rule_input *c)
{
    uint64_t lost = (uint64_t)jfrf_stat_or(c->stats, "cpu.lost_samples", 0);
    double share = jfrf_share(lost, lost + c->samples);
    if (share < least_share)
        return true;
    const struct jfrf_rule_finding finding = {
        .cost = share,
        .figures = JFRF_FIGURES({"share", share}, {"lost_samples", (double)lost}),
        .message = jfrf_phrase(c, "The JVM lost %s CPU-time samples (%s).", jfrf_grouped(lost).text,
                               jfrf_percent(share).text),
        .advice = "Sample less often, with the throttle setting of jdk.CPUTimeSample.",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_lost_samples_rule = {
    .code = "lost-samples",
    .needs = JFRF_NEEDS_UNFILTERED | JFRF_NEEDS_CPU_COUNTED,
    .apply = apply,
};
