#include "analysis/rule.h"

static bool apply(struct jfrf_rule_input *c)
{
    int64_t overrun = jfrf_stat_or(c->stats, "gaps.overrun_ns", -1);
    if (overrun <= 0)
        return overrun == 0;
    double share = (double)jfrf_stat_or(c->stats, "gaps.overrun_ppm", 0) / 1e6;
    const struct jfrf_rule_finding finding = {
        .cost = share,
        .figures = JFRF_FIGURES({"overrun_ns", (double)overrun}, {"overrun_share", share}),
        .message = jfrf_phrase(
            c,
            "The recording's clock contradicts its events, which run up to %s past the end of "
            "their chunk. Times and durations may be %s too long, in waits, in the timeline and "
            "for --from and --to. Counts and shares are not affected.",
            jfrf_duration((uint64_t)overrun).text, share < 1 ? jfrf_percent(share).text : "far"),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_wrong_clock_rule = {
    .code = "wrong-clock",
    .apply = apply,
};
