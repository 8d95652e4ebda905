#include "analysis/tiers.h"

/* The cause is proved, by the code's size or a bytecode index past the limit, so a smaller share is
 * worth a warning than for a method whose cause is unknown. */
static const double least_share = 0.05;

static void consider(struct jfrf_rule_input *c, const struct jfrf_hot_method *hot)
{
    double share = jfrf_share(hot->interpreted, c->samples);
    if (share < least_share || !jfrf_is_huge(c, hot))
        return;
    const char *name = jfrf_method_phrase(c, hot->method);
    uint64_t size = hot->code_size ? hot->code_size : (uint64_t)hot->farthest_bci;
    const struct jfrf_rule_finding finding = {
        .subject = name,
        .is_about_method = true,
        .cost = share,
        .figures = JFRF_FIGURES({"share", share},
                                {"code_bytes", hot->code_size ? (double)hot->code_size : -1},
                                {"least_code_bytes", (double)size}),
        .message = jfrf_phrase(
            c,
            "%s is never compiled, for it has %s%s bytes of bytecode and HotSpot's limit is 8,000. "
            "It takes %s of the samples in the interpreter, where code runs several times slower.",
            name, hot->code_size ? "" : "over ", jfrf_grouped(size).text, jfrf_percent(share).text),
        .advice = "Split the method, or try -XX:-DontCompileHugeMethods.",
    };
    jfrf_raise(c, finding);
}

/* Where the writer saw no tiers, the size alone tells that HotSpot interpreted a method. */
static bool judge_by_size(struct jfrf_rule_input *c)
{
    bool knows_a_size = false;
    JFRF_EACH_HOT_METHOD(hot, c) {
        knows_a_size |= hot->code_size > 0;
        consider(c, hot);
    }
    return knows_a_size;
}

static bool apply(struct jfrf_rule_input *c)
{
    if (!jfrf_cpu_has_tiers(c->cpu))
        return judge_by_size(c);
    JFRF_EACH_HOT_METHOD(hot, c)
        if (jfrf_stays_interpreted(c, hot))
            consider(c, hot);
    return true;
}

const struct jfrf_rule jfrf_huge_method_rule = {
    .code = "huge-method",
    .is_warning = true,
    .needs = JFRF_NEEDS_CPU_SAMPLES,
    .apply = apply,
};
