#include "analysis/rule.h"

/* Samples at their period seldom account for more than the load. On a machine that is shared with
 * as much work again, they can be twice as much. */
static const double least_ratio = 4;

static const double least_threads = 0.3;

static bool apply(struct jfrf_rule_input *c)
{
    const jfrf_recording *r = &c->input->recording;
    double cores = jfrf_cores_used(r), threads = jfrf_sampled_threads(c);
    if (r->cores_user < 0 || threads < 0)
        return false;
    if (threads < least_threads || threads < least_ratio * cores)
        return true;
    const struct jfrf_rule_finding finding = {
        .cost = 1 - cores / threads,
        .figures = JFRF_FIGURES({"used_cores", cores}, {"running_threads", threads}),
        .message = jfrf_phrase(c,
                               "The recorded load is %s cores, but the samples found %s threads "
                               "running, on average. Either they waited for a processor, or the "
                               "load is wrong, as it is from older JDKs on Apple processors.",
                               jfrf_fixed(cores, 2).text, jfrf_fixed(threads, 1).text),
        .advice = "See whether the machine was full, in jfrframes events --event CPULoad.",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_doubtful_load_rule = {
    .code = "doubtful-load",
    .needs = JFRF_NEEDS_CPU_SAMPLES,
    .apply = apply,
};
