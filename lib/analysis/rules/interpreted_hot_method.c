#include "analysis/rule.h"

/* In healthy services all interpreted methods together stay near 3%. */
static const double least_share = 0.1;

static bool apply(struct jfrf_rule_input *c)
{
    JFRF_EACH_SUSPECT(s, c) {
        if (jfrf_share(s->interpreted, c->samples) < least_share || !jfrf_stays_interpreted(c, s) ||
            jfrf_is_huge(c, s))
            continue;
        const char *name = jfrf_method_phrase(c, s->method);
        bool may_be_huge = !s->code_size && jfrf_skips_huge_methods(c->input);
        jfrf_raise(
            c,
            (struct jfrf_rule_finding){
                .subject = name,
                .is_about_method = true,
                .cost = jfrf_share(s->interpreted, c->samples),
                .message = jfrf_phrase(c,
                                       "%s stays interpreted, where code runs several times "
                                       "slower, and takes %s of the samples.",
                                       name, jfrf_of_samples(c, s->interpreted).text),
                .advice = jfrf_phrase(
                    c,
                    "The likely causes are %sa CompileCommand that excludes it, a failed "
                    "compilation, or a debugger's breakpoint. -XX:+PrintCompilation tells which.",
                    may_be_huge ? "over 8,000 bytes of bytecode (--classpath tells), " : ""),
            });
    }
    return true;
}

const struct jfrf_rule jfrf_interpreted_hot_method_rule = {"interpreted-hot-method", true,
                                                           JFRF_NEEDS_TIERS, apply, ""};
