#include "analysis/rule.h"

/* The first sample comes a moment after the start. */
static const double least_share = 0.05;

static bool apply(struct jfrf_rule_input *c)
{
    int64_t chunks = jfrf_stat_or(c->stats, "gaps.overwritten_chunks", -1);
    if (chunks <= 0)
        return chunks == 0;
    uint64_t lost = (uint64_t)jfrf_stat_or(c->stats, "gaps.overwritten_ns", 0);
    uint64_t left = (uint64_t)jfrf_stat_or(c->stats, "recording.jvm_span_ns", 0);
    double share = jfrf_share(lost, lost + left);
    const struct jfrf_rule_finding finding = {
        .cost = share,
        .figures = JFRF_FIGURES({"share", share}, {"overwritten_ns", (double)lost},
                                {"surviving_ns", (double)left}),
        .message = jfrf_phrase(
            c,
            "The recording was kept in memory, and its older events were overwritten. %sTotals of "
            "GC pauses, waits and allocation are lower bounds.",
            share < least_share
                ? ""
                : jfrf_phrase(c, "Only the last %s of %s survive, and only they were judged. ",
                              jfrf_duration(left).text, jfrf_duration(lost + left).text)),
        .advice = "Record to disk, with -XX:StartFlightRecording=disk=true.",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_overwritten_rule = {
    .code = "overwritten",
    .apply = apply,
};
