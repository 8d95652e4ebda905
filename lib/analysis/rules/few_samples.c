#include "analysis/rule.h"

static bool apply(struct jfrf_rule_input *c)
{
    if (c->samples >= JFRF_ENOUGH_SAMPLES)
        return true;
    bool has_cpu = c->cpu->measure.sampler;
    const struct jfrf_rule_finding finding = {
        .subject = has_cpu ? "few" : "none",
        .figures = JFRF_FIGURES({"samples", (double)c->samples}),
        .message = has_cpu
                       ? jfrf_phrase(c,
                                     "With %s CPU sample%s, shares are rough, and findings that "
                                     "need %d were not judged.",
                                     jfrf_grouped(c->samples).text, jfrf_plural(c->samples),
                                     JFRF_ENOUGH_SAMPLES)
                       : "There are no CPU samples, so findings that need them were not judged.",
        .advice = has_cpu && jfrf_seconds(c) > 0 ? "Record for longer, or under load." : "",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_few_samples_rule = {
    .code = "few-samples",
    .needs = JFRF_NEEDS_UNFILTERED | JFRF_NEEDS_CPU_COUNTED,
    .apply = apply,
};
