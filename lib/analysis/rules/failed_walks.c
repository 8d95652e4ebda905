#include "analysis/rule.h"

/* Every profiler fails a percent or two. */
static const double least_share = 0.05;

static bool apply(struct jfrf_rule_input *c)
{
    double share = jfrf_share(c->cpu->failed_walks, c->samples);
    if (share < least_share)
        return true;
    const struct jfrf_rule_finding finding = {
        .cost = share,
        .figures = JFRF_FIGURES({"share", share}),
        .message = jfrf_phrase(c,
                               "%s of the stacks are marked as truncated, but they are failed "
                               "walks, far from the depth limit. Their callers are missing.",
                               jfrf_percent(share).text),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_failed_walks_rule = {
    .code = "failed-walks",
    .needs = JFRF_NEEDS_CPU_SAMPLES,
    .apply = apply,
};
