#include "analysis/rule.h"

static bool apply(struct jfrf_rule_input *c)
{
    const jfrf_counts *limits = jfrf_stat_counts(c->stats, "throttle.at_limit_ns");
    const struct jfrf_count *worst = NULL;
    const char *others = "";
    JFRF_EACH(limit, *limits) {
        const char *event = jfrf_name_of(c, (uint32_t)limit->key.symbol);
        if (!limit->amount.weight || jfrf_equal(event, "jdk.JavaExceptionThrow"))
            continue;
        if (!worst)
            worst = limit;
        else if (limit->key.symbol != worst->key.symbol && !strstr(others, event))
            others = jfrf_phrase(c, "%s%s%s", others, *others ? ", " : ", and so was ", event);
    }
    if (!worst)
        return jfrf_stat(c->stats, "throttle.chunks");
    const char *event = jfrf_name_of(c, (uint32_t)worst->key.symbol);
    const uint64_t span = (uint64_t)jfrf_stat_or(c->stats, "recording.jvm_span_ns", 0);
    const uint64_t at_limit = JFRF_MIN(worst->amount.weight, span);
    const double share = jfrf_share(at_limit, span);
    const struct jfrf_rule_finding finding = {
        .cost = share,
        .figures = JFRF_FIGURES({"share", share}, {"at_limit_ns", (double)at_limit}),
        .message = jfrf_phrase(
            c,
            "%s was at or near the JVM's throttle of %s for %s of the time%s. The io "
            "profile is a lower bound, and its shares understate the busiest calls.",
            event, jfrf_name_of(c, worst->key.number), jfrf_percent(share).text, others),
        .advice = jfrf_phrase(c,
                              "-XX:StartFlightRecording=%s#throttle=off keeps them all, at a cost "
                              "in speed and file size.",
                              event),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_throttled_io_rule = {
    .code = "throttled-io",
    .apply = apply,
};
