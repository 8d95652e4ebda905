#include "analysis/rule.h"

/* This is about the measure that is shown: what it leaves out must not go unsaid. */
static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_measure_summary *shown = &c->input->shown;
    if (!shown->idle.count)
        return shown->sampler && shown->sampler->kind == JFRF_PROFILE_LOCK;
    const struct jfrf_rule_finding finding = {
        .cost = jfrf_share(shown->idle.weight, shown->idle.weight + shown->samples.weight),
        .figures = JFRF_FIGURES({"idle_ns", (double)shown->idle.weight},
                                {"waits", (double)shown->idle.count}),
        .message =
            jfrf_phrase(c, "Waiting for work is left out: %s in %s wait%s of idle threads.",
                        jfrf_duration(shown->idle.weight).text,
                        jfrf_grouped(shown->idle.count).text, jfrf_plural(shown->idle.count)),
        .advice = "--event jdk.ThreadPark has them.",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_idle_waits_rule = {
    .code = "idle-waits",
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
};
