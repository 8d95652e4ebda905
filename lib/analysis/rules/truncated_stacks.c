#include "analysis/rule.h"

/* Frameworks pass 64 frames now and then. From one stack in five, callers' totals are visibly low.
 */
static const double least_share = 0.2;

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_cpu_summary *cpu = c->cpu;
    if (jfrf_share(cpu->at_depth_limit, c->samples) < least_share)
        return true;
    return jfrf_raise(
        c, (struct jfrf_rule_finding){
               .cost = jfrf_share(cpu->at_depth_limit, c->samples),
               .figures = JFRF_FIGURES({"share", jfrf_share(cpu->at_depth_limit, c->samples)},
                                       {"limit_frames", (double)cpu->depth_limit}),
               .message = jfrf_phrase(c,
                                      "%s of the stacks are cut off at the limit of %s "
                                      "frames, so the totals of methods near the root "
                                      "are too low. Self is not affected.",
                                      jfrf_of_samples(c, cpu->at_depth_limit).text,
                                      jfrf_grouped((uint64_t)cpu->depth_limit).text),
               .advice = cpu->measure.is_profiler
                             ? "Raise the profiler's stack depth (jstackdepth)."
                             : "Record with -XX:FlightRecorderOptions=stackdepth=1024.",
           });
}

const struct jfrf_rule jfrf_truncated_stacks_rule = {
    .code = "truncated-stacks",
    .is_warning = true,
    .urgency = JFRF_DOUBT,
    .needs = JFRF_NEEDS_CPU_SAMPLES,
    .apply = apply,
};
