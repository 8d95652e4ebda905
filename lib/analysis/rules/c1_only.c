#include "analysis/rule.h"

enum { C2_TIER = 4 };

static bool apply(struct jfrf_rule_input *c)
{
    int64_t top = jfrf_stat_or(c->stats, "flags.TieredStopAtLevel", C2_TIER);
    if (top < 1 || top >= C2_TIER || !jfrf_stat_or(c->stats, "flags.UseCompiler", true) ||
        !jfrf_stat_or(c->stats, "flags.TieredCompilation", true))
        return jfrf_knows_flags(c);
    return jfrf_raise(
        c, (struct jfrf_rule_finding){
               .cost = 0.5,
               .figures = JFRF_FIGURES({"top_tier", (double)top}),
               .message = jfrf_phrase(c,
                                      "Compilation stops at tier %d (-XX:TieredStopAtLevel=%d), so "
                                      "the optimizing compiler never "
                                      "runs, and hot code can take twice as long or more.",
                                      (int)top, (int)top),
               .advice = "Remove the flag from anything that runs for long. IDEs and build tools "
                         "add it for a quicker start.",
           });
}

const struct jfrf_rule jfrf_c1_only_rule = {
    .code = "c1-only",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
};
