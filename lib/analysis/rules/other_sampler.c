#include "analysis/rule.h"

/* Of the samplers of a kind, the choice goes by the time that each covers. So a time filter can
 * change it, and then the report is not just a part of the unfiltered one. */

static const struct jfrf_request no_options;

static jfrf_input_samplers list_samplers(struct jfrf_rule_input *c, bool of_whole_time)
{
    const jfrf_counts *coverage = jfrf_stat_counts(c->stats, "recording.whole_coverage_ns");
    jfrf_input_samplers samplers = {0};
    JFRF_EACH(sampler, c->input->samplers) {
        struct jfrf_sampler_info info = sampler->info;
        jfrf_amount whole = jfrf_counts_get(c->context, coverage,
                                            jfrf_count_key(0, info.event, info.is_profiler, 0));
        if (of_whole_time)
            info.covered_ns = jfrf_clamp((double)whole.weight);
        (void)JFRF_PUSH(c->context, samplers, (struct jfrf_sampler_counts){.info = info});
    }
    return samplers;
}

static const char *describe(struct jfrf_rule_input *c, const struct jfrf_sampler_info *sampler)
{
    return jfrf_phrase(c, "the %s's %s", sampler->is_profiler ? "profiler" : "JVM",
                       jfrf_name_of(c, sampler->event));
}

static void compare(struct jfrf_rule_input *c, const struct jfrf_sampler_info *used,
                    const struct jfrf_sampler_info *usual)
{
    if (!used->covered_ns || jfrf_sampler_joins(used, usual, &no_options))
        return;
    const char *kind = jfrf_profile_kind_name(used->type->kind);
    const struct jfrf_rule_finding finding = {
        .subject = kind,
        .message = jfrf_phrase(c,
                               "In this window the %s profile comes from %s, but for the whole "
                               "recording from %s, so the two don't compare.",
                               kind, describe(c, used), describe(c, usual)),
        .advice = used->event == usual->event ? "" : "--event chooses a sampler.",
    };
    jfrf_raise(c, finding);
}

static bool apply(struct jfrf_rule_input *c)
{
    if (!jfrf_stat(c->stats, "recording.whole_coverage_ns"))
        return jfrf_stat(c->stats, "recording.from_ns");
    jfrf_input_samplers within = list_samplers(c, false), whole = list_samplers(c, true);
    for (size_t rank = 0; rank < jfrf_kind_count; rank++) {
        jfrf_profile_kind kind = jfrf_kinds[rank].kind;
        const struct jfrf_sampler_counts *used = jfrf_choose_sampler(&within, &no_options, kind),
                                         *usual = jfrf_choose_sampler(&whole, &no_options, kind);
        if (used && usual && kind != JFRF_PROFILE_EVENT)
            compare(c, &used->info, &usual->info);
    }
    JFRF_RELEASE(c->context, within);
    JFRF_RELEASE(c->context, whole);
    return true;
}

const struct jfrf_rule jfrf_other_sampler_rule = {
    .code = "other-sampler",
    .apply = apply,
};
