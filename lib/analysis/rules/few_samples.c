#include "analysis/rule.h"

static bool apply(struct jfrf_rule_input *c)
{
    if (c->samples >= JFRF_ENOUGH_SAMPLES)
        return true;
    const struct jfrf_sampler_type *sampler = c->input->sampler;
    bool has_cpu = sampler && sampler->kind == JFRF_PROFILE_CPU;
    return jfrf_raise(
        c,
        (struct jfrf_rule_finding){
            .subject = has_cpu ? "few" : "none",
            .message =
                has_cpu ? jfrf_phrase(c,
                                      "With %s CPU sample%s, shares are rough, and findings that "
                                      "need %d were not judged.",
                                      jfrf_grouped(c->samples).text, jfrf_plural(c->samples),
                                      JFRF_ENOUGH_SAMPLES)
                        : "There are no CPU samples, so findings that need them were not judged.",
            .advice = has_cpu ? "Record for longer, or under load." : "",
        });
}

const struct jfrf_rule jfrf_few_samples_rule = {"few-samples", false, JFRF_NEEDS_NOTHING, apply,
                                                ""};
