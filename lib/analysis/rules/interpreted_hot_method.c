#include "analysis/tiers.h"

/* In healthy services all interpreted methods together stay near 3%. */
static const double least_share = 0.1;

static bool apply(struct jfrf_rule_input *c)
{
    JFRF_EACH_HOT_METHOD(hot, c) {
        const double share = jfrf_share(hot->interpreted, c->samples);
        if (share < least_share || !jfrf_stays_interpreted(c, hot) || jfrf_is_huge(c, hot))
            continue;
        const char *name = jfrf_method_phrase(c, hot->method);
        bool may_be_huge = !hot->code_size && jfrf_skips_huge_methods(c->input);
        const struct jfrf_rule_finding finding = {
            .subject = name,
            .is_about_method = true,
            .cost = share,
            .figures = JFRF_FIGURES({"share", share}),
            .message = jfrf_phrase(c,
                                   "%s stays interpreted, where code runs several times slower, "
                                   "and takes %s of the samples.",
                                   name, jfrf_percent(share).text),
            .advice = jfrf_phrase(
                c,
                "The likely causes are %sa CompileCommand that excludes it, a failed compilation, "
                "or a debugger's breakpoint. -XX:+PrintCompilation tells which.",
                may_be_huge ? "over 8,000 bytes of bytecode (--classpath tells), " : ""),
        };
        jfrf_raise(c, finding);
    }
    return true;
}

const struct jfrf_rule jfrf_interpreted_hot_method_rule = {
    .code = "interpreted-hot-method",
    .is_warning = true,
    .needs = JFRF_NEEDS_TIERS,
    .apply = apply,
};
