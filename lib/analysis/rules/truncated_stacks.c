#include "analysis/rule.h"

/* Frameworks pass 64 frames now and then. From one stack in five, callers' totals show it. */
static const double least_share = 0.2;

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_cpu_summary *cpu = c->cpu;
    const double share = jfrf_share(cpu->at_depth_limit, c->samples);
    if (share < least_share)
        return true;
    const struct jfrf_rule_finding finding = {
        .cost = share,
        .figures = JFRF_FIGURES({"share", share}, {"limit_frames", (double)cpu->depth_limit}),
        .message =
            jfrf_phrase(c,
                        "%s of the stacks are cut off at the limit of %s frames, so the "
                        "totals of methods near the root are too low. Self is not affected.",
                        jfrf_percent(share).text, jfrf_grouped((uint64_t)cpu->depth_limit).text),
        .advice = cpu->measure.is_profiler
                      ? "Raise the profiler's stack depth (jstackdepth)."
                      : "Record with -XX:FlightRecorderOptions=stackdepth=1024.",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_truncated_stacks_rule = {
    .code = "truncated-stacks",
    .is_warning = true,
    .urgency = JFRF_DOUBT,
    .needs = JFRF_NEEDS_CPU_SAMPLES,
    .apply = apply,
};
